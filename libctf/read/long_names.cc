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

void spend_names(const Dict& dict, NameBudget& budget) {
  for_each_string_ref(dict, [&](StringRef ref) {
    if (!budget.spend(std::strlen(dict.strings()[ref])))
      fail(ECTF_CORRUPT, "names add up to more than the limit at string 0x%x", ref.value);
  });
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
  spend_names(dict, budget);
}

void check_long_names(std::span<const DictRef> dicts) {
  uint64_t size = 0;
  // By address: 1 for a table of short strings, and 2 for any other.
  IntegerMap<uint64_t, uint8_t> verdicts;
  const auto is_doubtful = [&](const StringSection& table) {
    uint8_t& verdict = verdicts[reinterpret_cast<uintptr_t>(table.view().data()) + 1];
    if (verdict == 0) {
      verdict = 1 + may_have_long_string(table.view(), SIZE_MAX);
      size += table.size();
    }
    return verdict == 2;
  };
  std::vector<const Dict*> doubtful;
  for (const DictRef& dict : dicts) {
    size += dict->stored_form().body_size;
    if (is_doubtful(dict->strings().stored()) || is_doubtful(dict->strings().external()))
      doubtful.push_back(dict.get());
  }
  NameBudget budget(size);
  for (const Dict* dict : doubtful)
    spend_names(*dict, budget);
}

} // namespace ctf
