// Writing the result of a link.
#include "link/gnu_table_order.h"
#include "link/linker.h"
#include "support/callback.h"
#include "support/parallel.h"

namespace ctf {
namespace {

/// Repeated names come last, and stay out of the table, in which they would all collide.
std::vector<Binding> in_gnu_order(std::vector<Binding> entries) {
  const auto is_local = [](Binding entry) { return entry.linkage == Linkage::local; };
  std::vector<Binding> repeats;
  if (std::ranges::any_of(entries, is_local)) {
    NameMapTo<bool> seen;
    for (const Binding& entry : std::exchange(entries, {}))
      (std::exchange(seen[entry.name], true) ? repeats : entries).push_back(entry);
  }
  entries = in_gnu_table_order(entries, [](Binding entry) { return entry.name; });
  entries.insert(entries.end(), repeats.begin(), repeats.end());
  return entries;
}

WrittenBindings unfiltered(const Dict& dict, unsigned workers) {
  WrittenBindings all;
  parallel_for(2, workers, [&](unsigned, size_t task) {
    if (task == 0) {
      all.variables = sorted_by_name(dict.variables().read_all());
    } else {
      all.objects.entries = in_gnu_order(dict.objects().read_all());
      all.functions.entries = in_gnu_order(dict.functions().read_all());
    }
  });
  return all;
}

} // namespace

WriteRequest Linker::request_for(const Dict& dict, bool shares_strings) const {
  WriteRequest request = WriteRequest::plain();
  request.keeps_array_flag = !settings().is_gnu_2_47;
  constexpr size_t types_worth_a_thread = 16000;
  request.workers = &dict == &output_ ? workers_for(dict.types().size(), types_worth_a_thread) : 1;
  request.bindings = keeps_all_symbols_ ? unfiltered(dict, request.workers) : reported.filter(dict);
  request.external_strings = shares_strings ? reported.strings() : nullptr;
  return request;
}

const char* Linker::changed_name(const char* name) {
  const auto& name_changer = output_.attached().name_changer;
  const MallocText changed(
      name_changer.function
          ? call_back(name_changer.function, output_.handle(), name, name_changer.argument)
          : nullptr);
  return changed ? names_.keep(changed.get()) : name;
}

std::vector<NamedOutput> Linker::write(const FormatWriter& writer, size_t threshold) {
  std::vector<const LinkedChild*> children;
  for (const LinkedChild& child : children_)
    children.push_back(&child);
  children = in_gnu_table_order(children, [](const LinkedChild* child) { return child->name; });

  std::vector<NamedOutput> members;
  members.push_back({children.empty() ? "" : changed_name(linked_parent_name), {}});
  size_t types = output_.types().size();
  for (const LinkedChild* child : children) {
    members.push_back({changed_name(child->name), {}});
    types += child->dict->types().size();
  }

  // The parent is the longest task by far, so it starts first. Large dicts are compressed
  // afterwards by all the cores together, unless the bytes must be GNU's.
  constexpr size_t types_worth_a_thread = 4000;
  std::vector<uint8_t> waits(members.size());
  parallel_for(members.size(), workers_for(types, types_worth_a_thread), [&](unsigned, size_t at) {
    const LinkedChild* child = at > 0 ? children[at - 1] : nullptr;
    Dict& dict = child ? *child->dict : output_;
    WriteRequest request =
        request_for(dict, !child || child < children_.data() + children_sharing_strings_);
    if (child)
      request.parent_name = written_parent_name(members[0].name);
    Written& written = members[at].written = Written(dict, writer, std::move(request));
    waits[at] = is_worth_sharding(written.bytes()) && !settings().gnu_compatible;
    if (!waits[at])
      written.compress(threshold);
  });
  for (size_t at = 0; at < members.size(); ++at)
    if (waits[at])
      members[at].written.compress(threshold, deflate_in_shards);
  return members;
}

} // namespace ctf
