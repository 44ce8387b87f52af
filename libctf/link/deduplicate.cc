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
      add({DictRef(parent), link.inputs[number].file, parent->cu_name()});
    link.inputs[number].parent = ordinals.find(key_of(parent)) - 1;
  }
}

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

/// What holds for an output only if it holds for every input.
struct CommonGround {
  Provenance provenance;
  bool states_array_order = true;

  explicit CommonGround(const Link& link) : provenance(link.inputs[0].dict->provenance()) {
    for (const Input& input : link.inputs) {
      states_array_order &= input.dict->traits().states_array_order;
      if (input.dict->provenance() != provenance)
        provenance = {};
    }
  }
};

class OutputFiller {
public:
  explicit OutputFiller(Link& link)
      : common_(link), names_owner_(std::make_shared<Arena>(link.table.release())) {}

  /// A failure changes nothing.
  void fill(Dict& dict, Extension extension, const char* cu_name) const {
    extension.names_owner = names_owner_;
    extension.cu_name = cu_name;
    extension.provenance = common_.provenance;
    extension.states_array_order = common_.states_array_order;
    dict.extend(std::move(extension));
  }

private:
  CommonGround common_;
  std::shared_ptr<const void> names_owner_;
};

std::vector<LinkedChild> make_children(const Link& link, const Plan& plan, Outputs& outputs,
                                       const OutputFiller& filler) {
  ChildNames names;
  std::vector<LinkedChild> children;
  const auto add = [&](const char* cu_name, Extension extension) {
    DictParts parts;
    parts.ids = wide_ids.as_child();
    parts.data_model = link.output.data_model();
    const DictRef dict = DictRef::create(std::move(parts));
    filler.fill(*dict, std::move(extension), cu_name);
    children.push_back({names.claim(cu_name, *dict), dict});
  };
  for (size_t at = 0; at < plan.children.size(); ++at)
    add(plan.children[at].cu_name, std::move(outputs.children[at].extension));
  for (const char* name : link.options.required_children)
    if (!names.is_taken(name))
      add(name, {});
  return children;
}

} // namespace

std::vector<LinkedChild> deduplicate(std::vector<LinkInput> inputs, const LinkOptions& options,
                                     Dict& parent) {
  if (inputs.empty())
    return {};
  if (parent.ids() != wide_ids || parent.traits().names_repeat)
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

  const OutputFiller filler(link);
  std::vector<LinkedChild> children = make_children(link, plan, outputs, filler);
  Editor& editor = Editor::of(parent);
  filler.fill(parent, std::move(outputs.parent.extension),
              link.inputs.size() == 1 ? link.inputs[0].cu_name : nullptr);
  editor.forget_history();
  return children;
}

} // namespace ctf
