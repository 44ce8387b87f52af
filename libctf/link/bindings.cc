// Variables and symbols, first come, first served. One goes to the parent if its type is there
// and its name is free, and otherwise to the child of its input.
#include "link/plan.h"

namespace ctf {
namespace {

class BindingPlacer {
public:
  BindingPlacer(const Link& link, Plan& plan) : link_(link), plan_(plan) {}

  void place_variables() {
    seed(BindingKind::variable);
    for_each_input([&](uint32_t input) {
      // Symbols are offered as variables too, but get no child on that account.
      for (const BindingKind origin :
           {BindingKind::variable, BindingKind::object, BindingKind::function})
        for_each_binding(input, origin, [&](const InputBinding& binding) {
          place_variable(input, binding, origin == BindingKind::variable);
        });
    });
  }

  void place_symbols() {
    in_parent_ = {};
    seed(BindingKind::object);
    seed(BindingKind::function);
    for_each_input([&](uint32_t input) {
      for (const BindingKind kind : {BindingKind::object, BindingKind::function})
        for_each_binding(input, kind,
                         [&](const InputBinding& binding) { place_symbol(input, binding, kind); });
    });
  }

  /// Clashes are left for the final link, which has a child to settle them in.
  void pass_all_on() {
    for (uint32_t input = 0; input < link_.inputs.size(); ++input)
      for (const BindingKind kind : binding_kinds)
        for_each_binding(input, kind, [&](const InputBinding& binding) {
          plan_.parent_bindings[kind].push_back(
              {binding.name.text.data(), link_.class_of({input, binding.type})});
        });
  }

private:
  /// Data and function symbols share their names, so a claim says which of the two it is.
  static uint32_t claim(uint32_t type, BindingKind kind) {
    return type << 1 | (kind == BindingKind::function);
  }

  void seed(BindingKind kind) {
    size_t symbols = 0;
    for (const Input& input : link_.inputs)
      symbols +=
          input.bindings[BindingKind::object].size() + input.bindings[BindingKind::function].size();
    in_parent_.reserve(symbols);
    for (const Binding& binding : link_.output.bindings(kind).read_all())
      in_parent_[binding.name] = claim(binding.type.value, kind);
  }

  template <class Visit> void for_each_input(Visit visit) {
    for (uint32_t input = 0; input < link_.inputs.size(); ++input) {
      in_child_ = {};
      visit(input);
    }
  }

  template <class Visit> void for_each_binding(uint32_t input, BindingKind kind, Visit visit) {
    constexpr size_t lookahead = 8;
    const std::vector<InputBinding>& bindings = link_.inputs[input].bindings[kind];
    for (size_t at = 0; at < bindings.size(); ++at) {
      if (at + lookahead < bindings.size())
        in_parent_.prefetch(bindings[at + lookahead].name);
      visit(bindings[at]);
    }
  }

  /// True if the parent has the binding now.
  bool offer_to_parent(const HashedName& name, ClassId type, BindingKind kind) {
    const TypeId id = plan_.parent.id_of(type);
    if (!id)
      return false;
    uint32_t& held = in_parent_[name];
    if (held == 0) {
      plan_.parent_bindings[kind].push_back({name.text.data(), type});
      held = claim(id.value, kind);
    }
    return held == claim(id.value, kind);
  }

  bool offer_to_child(uint32_t input, const InputBinding& binding, ClassId type, BindingKind kind) {
    uint32_t& held = in_child_[binding.name];
    if (held == 0) {
      plan_.child_with({input, binding.type})
          .bindings[kind]
          .push_back({binding.name.text.data(), type});
      held = claim(type, kind);
    }
    return held == claim(type, kind);
  }

  void place_variable(uint32_t input, const InputBinding& binding, bool is_true_variable) {
    if (const auto& drops = link_.options.drops_variable;
        drops && drops(*link_.inputs[input].dict, binding.name.text.data(), binding.type))
      return;
    const ClassId type = link_.class_of({input, binding.type});
    if (link_.classes[type].is_representable &&
        !offer_to_parent(binding.name, type, BindingKind::variable) && is_true_variable)
      offer_to_child(input, binding, type, BindingKind::variable);
  }

  void place_symbol(uint32_t input, const InputBinding& binding, BindingKind kind) {
    const ClassId type = link_.class_of({input, binding.type});
    if (!offer_to_parent(binding.name, type, kind) && !offer_to_child(input, binding, type, kind))
      link_.output.messages().warn(
          "symbol %s in input file %s found conflicting even when trying in per-CU dict: skipped",
          binding.name.text.data(), link_.inputs[input].file);
  }

  const Link& link_;
  Plan& plan_;
  NameMap in_parent_;
  NameMap in_child_;
};

} // namespace

void place_bindings(const Link& link, Plan& plan) {
  BindingPlacer placer(link, plan);
  if (link.options.into_one_dict)
    return placer.pass_all_on();
  if (!link.options.omit_variables)
    placer.place_variables();
  placer.place_symbols();
}

} // namespace ctf
