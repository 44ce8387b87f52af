// Variables and symbols, first come, first served. One goes to the parent if its type is there
// and its name is free, and otherwise to the child of its input.
#include "link/bindings.h"

namespace ctf {
namespace {

class BindingPlacer {
public:
  BindingPlacer(std::span<const Input> inputs, const LinkOptions& options, Dict& output,
                BindingHomes& homes)
      : inputs_(inputs), options_(options), output_(output), homes_(homes) {}

  void place_variables() {
    seed(BindingKind::variable);
    for_each_input([&](uint32_t input) {
      // Symbols become variables too. GNU drops those that the parent cannot take, and the name
      // then finds another input's type.
      for (const BindingKind origin :
           {BindingKind::variable, BindingKind::object, BindingKind::function})
        for_each_binding(input, origin, [&](const InputBinding& binding) {
          place_variable(input, binding,
                         origin == BindingKind::variable || !settings().gnu_compatible);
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
    for (uint32_t input = 0; input < inputs_.size(); ++input)
      for (const BindingKind kind : binding_kinds)
        for_each_binding(input, kind, [&](const InputBinding& binding) {
          homes_.parent_bindings[kind].push_back(
              {binding.name.text.data(), homes_.type_of({input, binding.type})});
        });
  }

private:
  /// Data and function symbols share their names, so a claim says which of the two it is.
  static uint32_t claim(uint32_t type, BindingKind kind) {
    return type << 1 | (kind == BindingKind::function);
  }

  void seed(BindingKind kind) {
    size_t symbols = 0;
    for (const Input& input : inputs_)
      symbols +=
          input.bindings[BindingKind::object].size() + input.bindings[BindingKind::function].size();
    in_parent_.reserve(symbols);
    for (const Binding& binding : output_.bindings(kind).read_all())
      in_parent_[binding.name] = claim(binding.type.value, kind);
  }

  template <class Visit> void for_each_input(Visit visit) {
    for (uint32_t input = 0; input < inputs_.size(); ++input) {
      if (!homes_.shares_child(input))
        in_child_ = {};
      visit(input);
    }
  }

  template <class Visit> void for_each_binding(uint32_t input, BindingKind kind, Visit visit) {
    constexpr size_t lookahead = 8;
    const std::vector<InputBinding>& bindings = inputs_[input].bindings[kind];
    for (size_t at = 0; at < bindings.size(); ++at) {
      if (at + lookahead < bindings.size())
        in_parent_.prefetch(bindings[at + lookahead].name);
      visit(bindings[at]);
    }
  }

  /// True if the parent has the binding now.
  bool offer_to_parent(uint32_t input, const HashedName& name, ClassId type, BindingKind kind) {
    const TypeId id = homes_.id_in_parent(input, type);
    if (!id)
      return false;
    uint32_t& held = in_parent_[name];
    if (held == 0) {
      homes_.parent_bindings[kind].push_back({name.text.data(), type});
      held = claim(id.value, kind);
    }
    return held == claim(id.value, kind);
  }

  bool offer_to_child(uint32_t input, const InputBinding& binding, ClassId type, BindingKind kind) {
    uint32_t& held = in_child_[binding.name];
    if (held == 0) {
      homes_.bindings_of_child({input, binding.type})[kind].push_back(
          {binding.name.text.data(), type});
      held = claim(type, kind);
    }
    return held == claim(type, kind);
  }

  void place_variable(uint32_t input, const InputBinding& binding, bool may_go_to_child) {
    if (const auto& drops = options_.drops_variable;
        drops && drops(*inputs_[input].dict, binding.name.text.data(), binding.type))
      return;
    const ClassId type = homes_.type_of({input, binding.type});
    if (homes_.is_representable(type) &&
        !offer_to_parent(input, binding.name, type, BindingKind::variable) && may_go_to_child)
      offer_to_child(input, binding, type, BindingKind::variable);
  }

  void place_symbol(uint32_t input, const InputBinding& binding, BindingKind kind) {
    const ClassId type = homes_.type_of({input, binding.type});
    if (!offer_to_parent(input, binding.name, type, kind) &&
        !offer_to_child(input, binding, type, kind))
      output_.messages().warn(
          "symbol %s in input file %s found conflicting even when trying in per-CU dict: skipped",
          binding.name.text.data(), inputs_[input].file);
  }

  std::span<const Input> inputs_;
  const LinkOptions& options_;
  Dict& output_;
  BindingHomes& homes_;
  NameMap in_parent_;
  NameMap in_child_;
};

} // namespace

void place_bindings(std::span<const Input> inputs, const LinkOptions& options, Dict& output,
                    BindingHomes& homes) {
  BindingPlacer placer(inputs, options, output, homes);
  if (options.into_one_dict)
    return placer.pass_all_on();
  if (!options.omit_variables)
    placer.place_variables();
  placer.place_symbols();
}

} // namespace ctf
