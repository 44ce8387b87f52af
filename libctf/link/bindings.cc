// Variables and symbols, first come, first served. One goes to the parent if its type is there
// and its name is free, and otherwise to the child of its input. Where the inputs' symbol tables
// tell which of several namesakes is the global, the parent's name is kept for that one.
#include "link/bindings.h"

namespace ctf {
namespace {

class BindingPlacer {
public:
  BindingPlacer(const Classification& all, const LinkOptions& options, Dict& output,
                BindingHomes& homes)
      : all_(all), options_(options), output_(output), homes_(homes) {
    find_globals();
  }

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

  /// A name in one dict.
  struct Holding {
    uint32_t claim;
    /// One more than the position of its entry that no local symbol needs; 0 if it has none.
    uint32_t shared_entry;
  };
  static constexpr uint32_t not_planned = UINT32_MAX;

  struct Global {
    Linkage linkage = Linkage::absent;
    uint32_t claim = 0;
    /// Some input has a symbol of the name, global or not.
    bool is_real = false;
  };

  /// As in the linker, a strong definition wins, and then the first weak one.
  void find_globals() {
    if (std::ranges::none_of(all_.inputs, [](const Input& input) { return !!input.claims; }))
      return;
    globals_.resize(all_.name_count());
    for (const Input& input : all_.inputs)
      for (const BindingKind kind : {BindingKind::object, BindingKind::function})
        for (const InputBinding& binding : input.bindings[kind]) {
          Global& best = globals_[binding.name_number];
          best.is_real |= binding.linkage != Linkage::absent;
          if (binding.linkage <= Linkage::declared && binding.linkage < best.linkage)
            best = {binding.linkage, claim(homes_.type_of(binding), kind), true};
        }
  }

  /// Null unless the name is known to be that of a global of another type.
  const Global* rival_of(const InputBinding& binding, BindingKind kind) const {
    if (globals_.empty())
      return nullptr;
    const Global& global = globals_[binding.name_number];
    const ClassId type = homes_.type_of(binding);
    const bool is_same = kind == BindingKind::variable ? global.claim >> 1 == type
                                                       : global.claim == claim(type, kind);
    return global.claim == 0 || global.linkage == Linkage::unknown || is_same ? nullptr : &global;
  }

  /// An entry for no symbol, which readers could take for that of a real one of its name.
  bool is_misleading(const InputBinding& binding, BindingKind kind) const {
    if (binding.linkage == Linkage::weak)
      return rival_of(binding, kind) != nullptr;
    return binding.linkage == Linkage::absent && globals_[binding.name_number].is_real;
  }

  /// Each local symbol has an entry of its own, so that readers can count them. Others share one.
  void hold(Holding& held, const InputBinding& binding, BindingKind kind,
            std::vector<PlannedBinding>& entries) const {
    Linkage linkage = kind == BindingKind::variable ? Linkage::unknown : binding.linkage;
    if (linkage == Linkage::declared && rival_of(binding, kind))
      linkage = Linkage::superseded;
    if (held.shared_entry == not_planned)
      return;
    PlannedBinding* shared = held.shared_entry != 0 ? &entries[held.shared_entry - 1] : nullptr;
    if (shared && linkage != Linkage::local) {
      shared->linkage = std::min(shared->linkage, linkage);
    } else {
      entries.push_back({binding.name, homes_.type_of(binding), linkage});
      held.shared_entry = linkage == Linkage::local ? held.shared_entry : entries.size();
    }
  }

  void start(Kinds kinds) {
    in_parent_.assign(all_.name_count(), {});
    for (const BindingKind kind : kinds)
      for (const Binding& binding : output_.bindings(kind).read_all())
        in_parent_[all_.number_of_name(binding.name)] = {claim(binding.type.value, kind),
                                                         not_planned};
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
            if (!is_misleading(binding, kind))
              visit(binding, kind);
    }
  }

  /// True if the parent has the binding now.
  bool offer_to_parent(const InputBinding& binding, BindingKind kind) {
    const ClassId type = homes_.type_of(binding);
    const TypeId id = homes_.id_in_parent(input_, type);
    Holding& held = in_parent_[binding.name_number];
    if (!id || (held.claim != 0 && held.claim != claim(id.value, kind)) || rival_of(binding, kind))
      return false;
    hold(held, binding, kind, homes_.parent_bindings[kind]);
    held.claim = claim(id.value, kind);
    return true;
  }

  bool offer_to_child(const InputBinding& binding, BindingKind kind) {
    const ClassId type = homes_.type_of(binding);
    Holding& held = in_child_[binding.name_number];
    if (held.claim != 0 && held.claim != claim(type, kind))
      return false;
    if (held.claim == 0 || binding.linkage != Linkage::unknown)
      hold(held, binding, kind, homes_.bindings_of_child({input_, binding.id})[kind]);
    held.claim = claim(type, kind);
    return true;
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
  /// These are by the number of the name. Without symbol tables, no globals are known.
  Table<Global> globals_;
  Table<Holding> in_parent_;
  IntegerMap<uint32_t, Holding> in_child_;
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
