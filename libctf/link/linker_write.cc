// Writing the result of a link.
#include "format/archive.h"
#include "link/linker.h"
#include "link/slot_order.h"
#include "support/callback.h"
#include "support/parallel.h"
#include "write/archive.h"
#include "write/compress.h"

namespace ctf {
namespace {

Contents unfiltered(const Dict& dict) {
  const auto symbols = [](const Bindings& bindings) {
    return SymbolSection{
        in_slot_order(bindings.read_all(), [](Binding entry) { return entry.name; })};
  };
  Contents contents = bare_contents(dict);
  contents.objects = symbols(dict.objects);
  contents.functions = symbols(dict.functions);
  contents.variables = sorted_by_name(dict.variables.read_all());
  return contents;
}

} // namespace

Buffer Linker::serialize_member(Dict& dict, bool shares_strings) const {
  Contents contents = keeps_all_symbols_ ? unfiltered(dict) : reported.filter(dict);
  contents.flags |= dict.header.flags & CTF_F_ARRNELEMS;
  contents.external_strings = shares_strings ? reported.strings() : nullptr;
  return serialize(dict, contents, default_write_order());
}

const char* Linker::changed_name(const char* name) {
  const auto& name_changer = output_.name_changer;
  const MallocText changed(
      name_changer.function
          ? call_back(name_changer.function, output_.handle(), name, name_changer.argument)
          : nullptr);
  return changed ? names_.keep(changed.get()) : name;
}

Buffer Linker::write(size_t threshold) {
  std::vector<const LinkedChild*> children;
  for (const LinkedChild& child : children_)
    children.push_back(&child);
  children = in_slot_order(children, [](const LinkedChild* child) { return child->name; });

  std::vector<ArchiveMember> members;
  members.push_back({children.empty() ? "" : changed_name(archive_format::default_member), {}});
  size_t types = output_.records.size();
  for (const LinkedChild* child : children) {
    members.push_back({changed_name(child->name), {}});
    child->dict->parent_name = members[0].name;
    types += child->dict->records.size();
  }

  // The parent is the longest task by far, so it starts first. Large dicts are compressed
  // afterwards by all the cores together, unless the bytes must be GNU's.
  constexpr size_t types_worth_a_thread = 4000;
  std::vector<Buffer> large(members.size());
  parallel_for(members.size(), workers_for(types, types_worth_a_thread), [&](unsigned, size_t at) {
    const LinkedChild* child = at > 0 ? children[at - 1] : nullptr;
    Dict& dict = child ? *child->dict : output_;
    Buffer bytes =
        serialize_member(dict, !child || child < children_.data() + children_sharing_strings_);
    if (bytes.size() >= threshold && is_worth_sharding(bytes) && !settings().gnu_compatible)
      large[at] = std::move(bytes);
    else
      members[at].bytes = compress_from(threshold, std::move(bytes));
  });
  for (size_t at = 0; at < members.size(); ++at)
    if (large[at].size() != 0)
      members[at].bytes = compress_in_shards(large[at]);

  if (children.empty())
    return std::move(members[0].bytes);
  return assemble_archive(members, output_.data_model());
}

} // namespace ctf
