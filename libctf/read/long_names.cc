#include "read/long_names.h"

#include "support/name_budget.h"

namespace ctf {
namespace {

/// Probing costs a cache line for each block, and finds any string of two blocks or more.
bool may_have_long_string(std::string_view table, size_t most_probes) {
  constexpr size_t block = 1024;
  if (table.size() / block > most_probes)
    return true;
  for (; table.size() >= block; table.remove_prefix(block))
    if (!std::memchr(table.data(), '\0', block))
      return true;
  return false;
}

} // namespace

void check_long_names(const Dict& dict) {
  // Each member of an archive is opened with the whole of the ELF file's strings.
  const uint64_t size = dict.stored_form().body_size;
  const Strings& strings = dict.strings();
  if (!may_have_long_string(strings.stored().view(), SIZE_MAX) &&
      !may_have_long_string(strings.external().view(), size / 16))
    return;

  NameBudget budget(size + strings.external().size());
  for_each_string_ref(dict, [&](StringRef ref) {
    if (!budget.spend(std::strlen(strings[ref])))
      fail(ECTF_CORRUPT, "names add up to more than the limit at string 0x%x", ref.value);
  });
}

} // namespace ctf
