#include "link/deduplicate.h"

#include "dedup/array_order.h"
#include "edit/editor.h"
#include "link/outputs.h"
#include "query/arrays.h"
#include "query/details.h"

namespace ctf {
namespace {

/// Gives each child a name of its own, by the first free suffix of #0, #1 and so on.
class ChildNames {
public:
  ChildNames() { suffixes_[linked_parent_name] = 1; }

  bool is_taken(const char* name) const { return suffixes_.find(name) != 0; }

  const char* claim(const char* wanted, Dict& owner) {
    Text name;
    name << wanted;
    const size_t length = name.size();
    while (suffixes_.find(name.view()) != 0) {
      name.truncate(length);
      name << '#' << Decimal{suffixes_.existing(wanted)++ - 1};
    }
    const char* kept = owner.keep(name.view());
    suffixes_[kept] = 1;
    return kept;
  }

private:
  /// One more than the next suffix to try.
  NameMap suffixes_;
};

std::vector<LinkedChild> make_children(LinkOutputs& outputs, const LinkOptions& options,
                                       int data_model, const ArrayTraits& arrays) {
  ChildNames names;
  std::vector<LinkedChild> children;
  const auto add = [&](const char* cu_name, Extension extension) {
    DictParts parts;
    parts.ids = wide_ids.as_child();
    parts.data_model = data_model;
    const DictRef dict = DictRef::create(std::move(parts));
    outputs.filler.fill(*dict, std::move(extension), cu_name, arrays);
    children.push_back({names.claim(cu_name, *dict), dict});
  };
  for (LinkOutputs::Part& child : outputs.children)
    add(child.cu_name, std::move(child.extension));
  for (const char* name : options.required_children)
    if (!names.is_taken(name))
      add(name, {});
  return children;
}

/// GNU pays no heed to the order, and its bytes say nothing of it.
ArrayTraits arrays_as_gnu_leaves_them(std::span<const LinkInput> inputs) {
  ArrayTraits arrays{.order = inputs[0].dict->traits().arrays.order, .is_flagged = true};
  for (const LinkInput& input : inputs)
    for (const Dict* dict = input.dict.get(); dict; dict = dict->parent()) {
      arrays.is_flagged &= dict->traits().arrays.is_flagged;
      if (dict->traits().arrays.order != arrays.order)
        arrays.order = ArrayOrder::unknown;
    }
  return arrays;
}

ArrayTraits settle_array_order(std::span<LinkInput> inputs, const LinkOptions& options,
                               Dict& output) {
  if (settings().gnu_compatible)
    return arrays_as_gnu_leaves_them(inputs);
  std::vector<Dict*> dicts;
  for (const LinkInput& input : inputs)
    dicts.push_back(input.dict.get());
  CommonArrayOrder order(dicts, !options.renests_arrays && !has_uneven_arrays(output),
                         output.messages());
  for (LinkInput& input : inputs)
    input.dict = order.conform(*input.dict);
  return order.traits();
}

void warn_of_losses(std::span<const LinkInput> inputs, MessageQueue& messages) {
  std::vector<const Dict*> annotated;
  IntegerMap<uint32_t, bool> is_listed;
  for (const LinkInput& input : inputs)
    for (const Dict* dict = input.dict.get(); dict; dict = dict->parent())
      if (dict->is_annotated() && !std::exchange(is_listed[dict->identity()], true))
        annotated.push_back(dict);
  warn_of_dropped_details(annotated, messages);
  if (std::ranges::any_of(annotated, [](const Dict* dict) { return dict->traits().is_outline; }))
    warn_of_outline(messages);
}

} // namespace

std::vector<LinkedChild> deduplicate(std::vector<LinkInput> inputs, const LinkOptions& options,
                                     Dict& parent) {
  if (inputs.empty())
    return {};
  if (parent.ids() != wide_ids || parent.traits().has_namesakes())
    fail(EINVAL, "a link's output must be a parent dict of GNU's dialect with 32-bit IDs");
  warn_of_losses(inputs, parent.messages());
  const ArrayTraits arrays = settle_array_order(inputs, options, parent);
  LinkOutputs outputs =
      (settings().gnu_compatible ? link_like_gnu : link_exactly)(inputs, options, parent);
  std::vector<LinkedChild> children = make_children(outputs, options, parent.data_model(), arrays);
  Editor& editor = Editor::of(parent);
  outputs.filler.fill(parent, std::move(outputs.parent.extension), outputs.parent.cu_name, arrays);
  editor.forget_history();
  return children;
}

} // namespace ctf
