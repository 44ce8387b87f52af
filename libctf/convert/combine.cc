#include "convert/combine.h"

#include "convert/roots.h"
#include "support/lists.h"
#include "support/parallel.h"

namespace ctf {
namespace {

std::vector<SourceDict> sources_of(const Units& units) {
  std::vector<SourceDict> sources;
  sources.reserve(units.dicts().size());
  for (size_t unit = 0; unit < units.dicts().size(); ++unit)
    sources.push_back(units.source(unit));
  return sources;
}

/// Remembers pairs of a name and a number.
class SeenPairs {
public:
  bool is_new(std::string_view name, uint64_t number) {
    Slot& slot =
        table_.claim(hash_bytes(name.data(), name.size(), hash_integer(number)),
                     [&](const Slot& held) { return held.number == number && held.name == name; });
    if (slot.used())
      return false;
    slot.name = name.data();
    slot.number = number;
    return true;
  }

private:
  struct Slot {
    const char* name;
    uint64_t number;
    uint32_t hash;
    bool used() const { return name != nullptr; }
  };
  FlatTable<Slot> table_;
};

class UnitMerge {
public:
  UnitMerge(const Units& units, DictParts& parts)
      : units_(units), parts_(parts),
        graph_(sources_of(units), {.reads_variables = false,
                                   .reads_symbols = false,
                                   .compares_details = units.has_details()}),
        ids_(graph_.size()) {}

  DictRef run() {
    for (const ctf_ext_declaration_t& declaration : units_.declarations())
      declared_.push_back({graph_.node_at(graph_.inputs()[declaration.unit],
                                          wide_ids.index_of(TypeId(declaration.type)))});
    side_by_side(
        graph_.workers(),
        [&] {
          out_ = make_extension(graph_, place_types(), 0, [&](NodeId id) { return ids_[id]; });
        },
        [&] { study_declarations(); });
    put_bindings();
    if (units_.has_details())
      put_annotations();
    DictRef merged = DictRef::create(std::move(parts_));
    OutputFiller(graph_.inputs(), graph_.release_names())
        .fill(*merged, std::move(out_), nullptr, {});
    return merged;
  }

private:
  struct Entry {
    TypeId type;
    StringRef name;
    uint32_t symbol;
    Linkage linkage;
  };

  struct Declared {
    NodeId node;
    BindingKind kind{};
    /// An earlier annotation says all that this would.
    bool is_repeat = false;
    /// These are copies. A variable's name is null if an earlier one has it with the same type.
    const char* name = nullptr;
    const char* variable = nullptr;
    StringRef ref{};
  };

  void study_declarations() {
    SeenPairs variables;
    SeenPairs annotations;
    for (size_t at = 0; const ctf_ext_declaration_t& declaration : units_.declarations()) {
      Declared& own = declared_[at++];
      own.kind = units_.kind_of(declaration);
      own.name = parts_.texts.keep(declaration.name);
      if (declaration.variable && variables.is_new(declaration.variable, own.node))
        own.variable = std::strcmp(declaration.variable, own.name) == 0
                           ? own.name
                           : parts_.texts.keep(declaration.variable);
      // A global's symbol has no namesake.
      const bool is_unique =
          declaration.section != 0 || declaration.tag_count != 0 ||
          (declaration.symbol != 0 && declaration.linkage == CTF_EXT_LINKAGE_GLOBAL);
      own.is_repeat = !is_unique &&
                      !annotations.is_new(own.name, uint64_t{own.node} << 2 | declaration.linkage);
    }
  }

  /// A converter cannot know which of a unit's functions will turn out to have symbols.
  Table<PlacedType> place_types() {
    const Table<NodeId> order = graph_.in_order();
    std::vector<bool> is_used(graph_.size());
    for (const Declared& each : declared_)
      is_used[each.node] = true;
    for (std::span rest = order; !rest.empty(); rest = rest.subspan(1)) {
      graph_.fetch_ahead(rest, std::identity());
      graph_.for_each_target(rest[0], [&](NodeId target) { is_used[target] = true; });
    }
    Table<PlacedType> types;
    types.reserve(order.size());
    for (const NodeId id : order)
      if (is_used[id] || graph_[id].kind() != Kind::function) {
        ids_[id] = wide_ids.id_at(TypeIndex(types.size()));
        types.push_back({id, graph_[id].is_root});
      }
    choose_roots(graph_, types);
    return types;
  }

  /// The text must outlive the dict.
  StringRef refer_to(const char* text) {
    if (!*text)
      return {};
    out_.names.push_back(text);
    return Strings::added_ref(out_.names.size() - 1);
  }
  StringRef add_name(const char* text) { return refer_to(parts_.texts.keep(text)); }

  void put_bindings() {
    ByBindingKind<Buffer> tables;
    for (size_t at = 0; const ctf_ext_declaration_t& declaration : units_.declarations()) {
      Declared& own = declared_[at++];
      own.ref = refer_to(own.name);
      Entry entry{ids_[own.node], own.ref, declaration.symbol, units_.linkage_of(declaration)};
      store(tables[own.kind].extend(sizeof entry), entry);
      if (own.variable) {
        entry.name = own.variable == own.name ? own.ref : refer_to(own.variable);
        entry.symbol = 0;
        store(tables[BindingKind::variable].extend(sizeof entry), entry);
      }
    }
    for (const BindingKind kind : binding_kinds) {
      const Bytes rows = parts_.hold(std::move(tables[kind]));
      parts_.bindings[kind] = {Column<TypeId>(rows, sizeof(Entry), offsetof(Entry, type)),
                               Column<StringRef>(rows, sizeof(Entry), offsetof(Entry, name)),
                               Column<uint32_t>(rows, sizeof(Entry), offsetof(Entry, symbol)),
                               Column<Linkage>(rows, sizeof(Entry), offsetof(Entry, linkage))};
    }
    parts_.traits.symbols.are_numbered = true;
  }

  TypeIndex add_annotation(Role role, StringRef name, TypeId type, uint64_t value) {
    const TypeIndex index(out_.records.size());
    if (index.value >= wide_ids.capacity())
      fail(ECTF_FULL);
    out_.records.push_back(annotation_record());
    out_.facts.set(index, Flag::unlisted);
    out_.facts.add(
        index,
        {.subject = Subject::annotation, .role = role, .name = name, .type = type, .value = value});
    return index;
  }

  void put_annotations() {
    const std::span<const ctf_ext_declaration_t> declarations = units_.declarations();
    std::vector<TypeId> annotations(declarations.size());
    const size_t total = out_.records.size() + declarations.size() + units_.sections().size();
    out_.records.reserve(total);
    out_.facts.expect(total);
    out_.facts.reserve_details(total, out_.facts.details().all().size() + 2 * declarations.size() +
                                          units_.sections().size());
    for (size_t at = 0; at < declarations.size(); ++at) {
      const ctf_ext_declaration_t& declaration = declarations[at];
      const Declared& own = declared_[at];
      if (own.is_repeat)
        continue;
      const TypeIndex index =
          add_annotation(own.kind == BindingKind::function ? Role::function : Role::variable,
                         own.ref, ids_[own.node], declaration.linkage);
      annotations[at] = wide_ids.id_at(index);
      const Strings& strings = units_.dicts()[declaration.unit]->strings();
      for (const ctf_ext_detail_t& tag : std::span(declaration.tags, declaration.tag_count))
        out_.facts.add(index, {.subject = Subject::declaration_tag,
                               .item = tag.item,
                               .name = add_name(strings[StringRef(tag.name)])});
    }
    put_sections(annotations);
    parts_.traits.annotated = Annotated::converted;
  }

  void put_sections(std::span<const TypeId> annotations) {
    const std::span<const ctf_ext_declaration_t> declarations = units_.declarations();
    Lists<uint32_t> by_section(units_.sections().size() + 1, [&](auto put) {
      for (uint32_t at = 0; at < declarations.size(); ++at)
        put(declarations[at].section, at);
    });
    for (uint32_t number = 0; const auto& [name, size] : units_.sections()) {
      const std::span<uint32_t> entries = by_section[++number];
      std::ranges::stable_sort(entries, {}, [&](uint32_t at) { return declarations[at].offset; });
      const TypeIndex index = add_annotation(Role::section, add_name(name), {}, size);
      for (uint32_t item = 0; const uint32_t at : entries)
        out_.facts.add(index,
                       {.subject = Subject::entry,
                        .item = item++,
                        .type = annotations[at],
                        .value = uint64_t{declarations[at].offset} << 32 | declarations[at].size});
    }
  }

  const Units& units_;
  DictParts& parts_;
  TypeGraph graph_;
  /// By node; 0 for one that is left out.
  Table<TypeId> ids_;
  /// By declaration.
  Table<Declared> declared_;
  Extension out_;
};

} // namespace

DictRef merge_units(const Units& units, DictParts parts) { return UnitMerge(units, parts).run(); }

} // namespace ctf
