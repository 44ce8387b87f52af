// Variables and symbols, first come, first served. One goes to the parent if its type is there
// and its name is free, and otherwise to the child of its input.
#include "link/bindings.h"

namespace ctf {
namespace {

class BindingPlacer {
public:
  BindingPlacer(const Classification& all, const LinkOptions& options, Dict& output,
                BindingHomes& homes)
      : all_(all), options_(options), output_(output), homes_(homes) {}

  /// Symbols become variables too. GNU drops those that the parent cannot take, and the name then
  /// finds another input's type.
  void place_variables() {
    start({BindingKind::variable});
    children_of_variables_.resize(all_.name_count());
    for_each_binding(
        {BindingKind::variable, BindingKind::object, BindingKind::function},
        [&](const InputBinding& binding, BindingKind origin) { place_variable(binding, origin); });
  }

  void place_symbols() {
    start({BindingKind::object, BindingKind::function});
    for_each_binding({BindingKind::object, BindingKind::function},
                     [&](const InputBinding& binding, BindingKind kind) {
                       if (!offer_to_parent(binding, kind) && !offer_to_child(binding, kind))
                         warn_of_clash("symbol", binding);
                     });
  }

  /// Clashes are left for the final link, which has a child to settle them in.
  void pass_all_on() {
    for_each_binding(
        {BindingKind::object, BindingKind::function, BindingKind::variable},
        [&](const InputBinding& binding, BindingKind kind) {
          homes_.parent_bindings[kind].push_back({binding.name, homes_.type_of(binding)});
        });
  }

private:
  using Kinds = std::initializer_list<BindingKind>;

  /// Data and function symbols share their names, so a claim says which of the two it is.
  static uint32_t claim(uint32_t type, BindingKind kind) {
    return type << 1 | (kind == BindingKind::function);
  }

  void start(Kinds kinds) {
    in_parent_.assign(all_.name_count(), 0);
    for (const BindingKind kind : kinds)
      for (const Binding& binding : output_.bindings(kind).read_all())
        in_parent_[all_.number_of_name(binding.name)] = claim(binding.type.value, kind);
  }

  /// Child by child, and within each, kind by kind.
  template <class Visit> void for_each_binding(Kinds kinds, Visit visit) {
    for (uint32_t first = 0, end = 1; first < all_.inputs.size(); first = end++) {
      while (end < all_.inputs.size() && homes_.shares_child(end))
        ++end;
      in_child_ = {};
      ++child_ordinal_;
      for (const BindingKind kind : kinds)
        for (input_ = first; input_ < end; ++input_)
          for (const InputBinding& binding : all_.inputs[input_].bindings[kind])
            visit(binding, kind);
    }
  }

  /// True if the parent has the binding now.
  bool offer_to_parent(const InputBinding& binding, BindingKind kind) {
    const ClassId type = homes_.type_of(binding);
    const TypeId id = homes_.id_in_parent(input_, type);
    if (!id)
      return false;
    uint32_t& held = in_parent_[binding.name_number];
    if (held == 0) {
      homes_.parent_bindings[kind].push_back({binding.name, type});
      held = claim(id.value, kind);
    }
    return held == claim(id.value, kind);
  }

  bool offer_to_child(const InputBinding& binding, BindingKind kind) {
    const ClassId type = homes_.type_of(binding);
    uint32_t& held = in_child_[binding.name_number];
    if (held == 0) {
      homes_.bindings_of_child({input_, binding.id})[kind].push_back({binding.name, type});
      held = claim(type, kind);
    }
    return held == claim(type, kind);
  }

  void place_variable(const InputBinding& binding, BindingKind origin) {
    if (const auto& drops = options_.drops_variable;
        drops && drops(*all_.inputs[input_].dict, binding.name, binding.id))
      return;
    if (!homes_.is_representable(homes_.type_of(binding)))
      return;
    constexpr BindingKind kind = BindingKind::variable;
    const bool follows_gnu = settings().gnu_compatible;
    uint32_t& latest_child = children_of_variables_[binding.name_number];
    if (origin == kind) {
      latest_child = child_ordinal_;
      if (!offer_to_parent(binding, kind) && !offer_to_child(binding, kind) && !follows_gnu)
        warn_of_clash("variable", binding);
    } else if (!offer_to_parent(binding, kind) && !follows_gnu && latest_child != child_ordinal_) {
      offer_to_child(binding, kind);
    }
  }

  void warn_of_clash(const char* noun, const InputBinding& binding) const {
    output_.messages().warn(
        "%s %s in input file %s found conflicting even when trying in per-CU dict: skipped", noun,
        binding.name, all_.inputs[input_].file);
  }

  const Classification& all_;
  const LinkOptions& options_;
  Dict& output_;
  BindingHomes& homes_;
  uint32_t input_ = 0;
  uint32_t child_ordinal_ = 0;
  /// For each name, the latest child whose inputs have a true variable that a symbol must not hide.
  Table<uint32_t> children_of_variables_;
  /// The claims to each name, by its number.
  Table<uint32_t> in_parent_;
  IntegerMap<uint32_t> in_child_;
};

} // namespace

void place_bindings(const Classification& all, const LinkOptions& options, Dict& output,
                    BindingHomes& homes) {
  BindingPlacer placer(all, options, output, homes);
  if (options.into_one_dict)
    return placer.pass_all_on();
  if (!options.omit_variables)
    placer.place_variables();
  placer.place_symbols();
}

} // namespace ctf
