// Each compiled file repeats the types of its headers, so a kernel's three million types are some
// hundred thousand distinct ones. These are the classes. Two types are in one class if their
// records are equal and so is all that they cite, except that a named struct or union is cited
// by its tag alone:
//
//   a.c: struct s { int x; };  struct s *p;      parent:  int, long, struct s (forward), struct s *
//   b.c: struct s { long y; }; struct s *q;      a.c:     struct s { int x; }
//                                                b.c:     struct s { long y; }
//
// Every cycle in C passes through a tag, so classes are found in one sweep, with no fixed point.
// Classes that compete for a name are conflicted, and go to a child for each input that has them.
//
// The result is GNU's, ID for ID, and depends on neither hashes nor threads.
#include "link/deduplicate.h"

#include "edit/editor.h"
#include "link/emit.h"

namespace ctf {
namespace {

/// A parent that the caller imported by hand becomes an input too.
void take_inputs(Link& link, std::vector<LinkInput> inputs) {
  IntegerMap<uint64_t> ordinals;
  const auto key_of = [](const Dict* dict) { return reinterpret_cast<uintptr_t>(dict); };
  const auto add = [&](LinkInput input) {
    link.inputs.push_back({std::move(input)});
    ordinals[key_of(link.inputs.back().dict.get())] = link.inputs.size();
  };
  link.inputs.reserve(inputs.size());
  for (LinkInput& input : inputs)
    add(std::move(input));
  for (size_t number = 0; number < link.inputs.size(); ++number) {
    Dict* parent = link.inputs[number].dict->parent();
    if (!parent)
      continue;
    if (parent->is_child())
      fail(ECTF_CORRUPT, "the parent of input file %s is itself a child", link.inputs[number].file);
    if (ordinals.find(key_of(parent)) == 0)
      add({DictRef(parent), link.inputs[number].file, parent->cu_name});
    link.inputs[number].parent = ordinals.find(key_of(parent)) - 1;
  }
}

/// Gives each child a name of its own, by the first free suffix of #0, #1 and so on.
class ChildNames {
public:
  ChildNames() { suffixes_[".ctf"] = 1; }

  bool is_taken(const char* name) const { return suffixes_.find(name) != 0; }

  const char* claim(const char* wanted, Arena& storage) {
    Text name;
    name << wanted;
    const size_t length = name.size();
    while (suffixes_.find(name.view()) != 0) {
      name.truncate(length);
      name << '#' << Decimal{suffixes_.existing(wanted)++ - 1};
    }
    const char* kept = storage.keep(name.view());
    suffixes_[kept] = 1;
    return kept;
  }

private:
  /// One more than the next suffix to try.
  NameMap suffixes_;
};

/// What holds for an output only if it holds for every input.
struct Heritage {
  Provenance provenance;
  uint8_t flags = CTF_F_ARRNELEMS;

  explicit Heritage(const Link& link) : provenance(link.inputs[0].dict->provenance) {
    for (const Input& input : link.inputs) {
      flags &= input.dict->header.flags;
      if (input.dict->provenance != provenance)
        provenance = {};
    }
  }
  void pass_to(Dict& dict) const {
    dict.provenance = provenance;
    dict.header.flags |= flags;
  }
};

std::vector<LinkedChild> make_children(const Link& link, const Plan& plan, Outputs& outputs,
                                       const std::shared_ptr<const void>& names_owner) {
  const Heritage heritage(link);
  ChildNames names;
  std::vector<LinkedChild> children;
  const auto add = [&](const char* cu_name) -> Dict& {
    DictRef dict = DictRef::create();
    dict->become_child();
    dict->parent_name = ".ctf";
    dict->cu_name = dict->arena.keep(cu_name);
    dict->set_data_model(link.output.data_model());
    heritage.pass_to(*dict);
    children.push_back({names.claim(cu_name, dict->arena), dict});
    return *dict;
  };
  for (size_t at = 0; at < plan.children.size(); ++at) {
    outputs.children[at].extension.names_owner = names_owner;
    add(plan.children[at].cu_name).extend(std::move(outputs.children[at].extension));
  }
  for (const char* name : link.options.required_children)
    if (!names.is_taken(name))
      add(name);
  return children;
}

} // namespace

std::vector<LinkedChild> deduplicate(std::vector<LinkInput> inputs, const LinkOptions& options,
                                     Dict& parent) {
  if (inputs.empty())
    return {};
  if (parent.is_child() || parent.dialect->is_sun() ||
      parent.dialect->parent_max != wide_parent_max)
    fail(EINVAL, "a link's output must be a parent dict of GNU's dialect with 32-bit IDs");
  Link link(options, parent);
  take_inputs(link, std::move(inputs));

  classify(link);
  find_conflicts(link);
  order_occurrences(link);
  Plan plan(link);
  plan.place_types();
  place_bindings(link, plan);
  Outputs outputs = emit(link, plan);
  if (settings().gnu_compatible)
    apply_gnu_sizes(link, plan, outputs);

  const auto keys = std::make_shared<Arena>(link.table.release());
  std::vector<LinkedChild> children = make_children(link, plan, outputs, keys);
  const char* sole_name = link.inputs.size() == 1 ? link.inputs[0].cu_name : nullptr;
  const char* cu_name = sole_name ? parent.arena.keep(sole_name) : parent.cu_name;
  outputs.parent.extension.names_owner = keys;
  Editor& editor = Editor::of(parent);
  parent.extend(std::move(outputs.parent.extension));

  // Nothing fails from here on.
  parent.cu_name = cu_name;
  Heritage(link).pass_to(parent);
  editor.seal();
  return children;
}

} // namespace ctf
