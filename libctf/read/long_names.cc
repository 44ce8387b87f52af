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
  const uint64_t size = dict.header.body_size();
  if (!may_have_long_string(dict.strings.stored.view(), SIZE_MAX) &&
      !may_have_long_string(dict.strings.external.view(), size / 16))
    return;

  NameBudget budget(size + dict.strings.external.size());
  const auto use = [&](StringRef ref) {
    if (!budget.spend(std::strlen(dict.strings[ref])))
      fail(ECTF_CORRUPT, "names add up to more than the limit at string 0x%x", ref);
  };
  const auto use_all = [&](Section section, size_t stride) {
    const Bytes entries = dict.sections[section];
    for (size_t at = 0; at + stride <= entries.size(); at += stride)
      use(load<StringRef>(&entries[at]));
  };
  for (const Record record : dict.records)
    record.for_each_name_field([&](size_t field) { use(record.word(field)); });
  use_all(label_section, sizeof(ctf_lblent_t));
  use_all(variable_section, sizeof(ctf_varent_t));
  use_all(object_index_section, sizeof(StringRef));
  use_all(function_index_section, sizeof(StringRef));
}

} // namespace ctf
