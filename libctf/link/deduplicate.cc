#include "link/deduplicate.h"

#include "edit/editor.h"
#include "link/outputs.h"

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
                                       int data_model) {
  ChildNames names;
  std::vector<LinkedChild> children;
  const auto add = [&](const char* cu_name, Extension extension) {
    DictParts parts;
    parts.ids = wide_ids.as_child();
    parts.data_model = data_model;
    const DictRef dict = DictRef::create(std::move(parts));
    outputs.filler.fill(*dict, std::move(extension), cu_name);
    children.push_back({names.claim(cu_name, *dict), dict});
  };
  for (LinkOutputs::Part& child : outputs.children)
    add(child.cu_name, std::move(child.extension));
  for (const char* name : options.required_children)
    if (!names.is_taken(name))
      add(name, {});
  return children;
}

} // namespace

std::vector<LinkedChild> deduplicate(std::span<const LinkInput> inputs, const LinkOptions& options,
                                     Dict& parent) {
  if (inputs.empty())
    return {};
  if (parent.ids() != wide_ids || parent.traits().names_repeat)
    fail(EINVAL, "a link's output must be a parent dict of GNU's dialect with 32-bit IDs");
  LinkOutputs outputs =
      (settings().gnu_compatible ? link_like_gnu : link_exactly)(inputs, options, parent);
  std::vector<LinkedChild> children = make_children(outputs, options, parent.data_model());
  Editor& editor = Editor::of(parent);
  outputs.filler.fill(parent, std::move(outputs.parent.extension), outputs.parent.cu_name);
  editor.forget_history();
  return children;
}

} // namespace ctf
