#include "convert/combine.h"

#include "convert/roots.h"
#include "support/lists.h"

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
    out_ = make_extension(graph_, place_types(), 0, [&](NodeId id) { return ids_[id]; });
    for (size_t at = 0; const ctf_ext_declaration_t& declaration : units_.declarations())
      declared_[at++].name = add_name(declaration.name);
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
    StringRef name;
  };

  /// The merged record is nearer at hand than the unit's.
  BindingKind kind_of(size_t at) const {
    const Kind kind = out_.records[wide_ids.index_of(ids_[declared_[at].node]).value].kind();
    return is_alias(kind)           ? units_.kind_of(units_.declarations()[at])
           : kind == Kind::function ? BindingKind::function
                                    : BindingKind::object;
  }

  /// A converter cannot know which of a unit's functions will turn out to have symbols.
  Table<PlacedType> place_types() {
    const Table<NodeId> order = graph_.in_order();
    std::vector<bool> is_used(graph_.size());
    declared_.reserve(units_.declarations().size());
    for (const ctf_ext_declaration_t& declaration : units_.declarations())
      declared_.push_back({graph_.node_at(graph_.inputs()[declaration.unit],
                                          wide_ids.index_of(TypeId(declaration.type))),
                           {}});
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

  StringRef add_name(const char* text) {
    if (!*text)
      return {};
    out_.names.push_back(parts_.texts.keep(text));
    return Strings::added_ref(out_.names.size() - 1);
  }

  void put_bindings() {
    ByBindingKind<Buffer> tables;
    SeenPairs variables;
    for (size_t at = 0; at < declared_.size(); ++at) {
      const ctf_ext_declaration_t& declaration = units_.declarations()[at];
      Entry entry{ids_[declared_[at].node], declared_[at].name, declaration.symbol,
                  units_.linkage_of(declaration)};
      store(tables[kind_of(at)].extend(sizeof entry), entry);
      if (declaration.variable && variables.is_new(declaration.variable, entry.type.value)) {
        if (std::strcmp(declaration.variable, declaration.name) != 0)
          entry.name = add_name(declaration.variable);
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
    SeenPairs seen;
    for (size_t at = 0; at < declarations.size(); ++at) {
      const ctf_ext_declaration_t& declaration = declarations[at];
      const TypeId type = ids_[declared_[at].node];
      // A global's symbol has no namesake.
      const bool is_unique =
          declaration.section != 0 || declaration.tag_count != 0 ||
          (declaration.symbol != 0 && declaration.linkage == CTF_EXT_LINKAGE_GLOBAL);
      if (!is_unique &&
          !seen.is_new(declaration.name, uint64_t{type.value} << 2 | declaration.linkage))
        continue;
      const bool is_function = kind_of(at) == BindingKind::function;
      const TypeIndex index = add_annotation(is_function ? Role::function : Role::variable,
                                             declared_[at].name, type, declaration.linkage);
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
