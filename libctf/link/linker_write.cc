// Writing the result of a link.
#include "link/gnu_table_order.h"
#include "link/linker.h"
#include "support/callback.h"
#include "support/parallel.h"

namespace ctf {
namespace {

WrittenBindings unfiltered(const Dict& dict, unsigned workers) {
  WrittenBindings all;
  parallel_for(2, workers, [&](unsigned, size_t task) {
    const auto symbols = [](const Bindings& bindings) {
      return in_gnu_table_order(bindings.read_all(), [](Binding entry) { return entry.name; });
    };
    if (task == 0) {
      all.variables = sorted_by_name(dict.variables().read_all());
    } else {
      all.objects.entries = symbols(dict.objects());
      all.functions.entries = symbols(dict.functions());
    }
  });
  return all;
}

} // namespace

WriteRequest Linker::request_for(const Dict& dict, bool shares_strings) const {
  WriteRequest request = WriteRequest::plain();
  request.keeps_array_order = true;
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
