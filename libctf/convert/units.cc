#include "convert/units.h"

#include "dedup/type_graph.h"
#include "query/types.h"
#include "read/long_names.h"
#include "read/records.h"
#include "support/parallel.h"

namespace ctf {
namespace {

template <class T> std::span<const T> given_array(const T* first, size_t count) {
  if (!first && count != 0)
    fail(EINVAL, "an array of %zu elements is NULL", count);
  return {first, count};
}

/// By CTF_EXT_DETAIL_, from 1.
constexpr Subject given_subjects[] = {Subject::enumerator, Subject::sign, Subject::parameter_name,
                                      Subject::type_tag, Subject::declaration_tag};

/// `earlier` is how many details of its subject the type has had.
bool suits_record(const ctf_ext_detail_t& detail, Record record, uint32_t earlier) {
  const bool is_whole = detail.item == CTF_EXT_NO_ITEM;
  const bool is_item = has_items(record.kind()) && detail.item < record.vlen();
  switch (detail.subject) {
  case CTF_EXT_DETAIL_ENUMERATOR:
    return record.kind() == Kind::enumeration && detail.item == earlier;
  case CTF_EXT_DETAIL_SIGN:
    return record.kind() == Kind::enumeration && is_whole && earlier == 0 && detail.value <= 1;
  case CTF_EXT_DETAIL_PARAMETER:
    return record.kind() == Kind::function && is_item;
  case CTF_EXT_DETAIL_TYPE_TAG:
  case CTF_EXT_DETAIL_DECL_TAG:
    return record.kind() != Kind::unknown && (is_whole || is_item);
  default:
    return false;
  }
}

void take_details(std::span<const ctf_ext_detail_t> details, DictParts& parts) {
  if (details.empty())
    return;
  parts.facts.reserve_details(parts.records.size(), details.size());
  const auto order_of = [](const ctf_ext_detail_t& detail) {
    return std::tuple(detail.type, detail.subject, detail.item);
  };
  for (uint32_t at = 0, earlier = 0; at < details.size(); ++at) {
    const ctf_ext_detail_t& detail = details[at];
    const ctf_ext_detail_t next = at + 1 < details.size() ? details[at + 1] : ctf_ext_detail_t{};
    const bool is_last = next.type != detail.type || next.subject != detail.subject;
    const TypeIndex index = wide_ids.index_of(TypeId(detail.type));
    if (index.value >= parts.records.size() ||
        !suits_record(detail, parts.records[index.value], earlier) ||
        (at > 0 && order_of(detail) < order_of(details[at - 1])) ||
        (detail.subject == CTF_EXT_DETAIL_PARAMETER && !is_last && next.item == detail.item) ||
        !parts.strings.find(StringRef(detail.name)) ||
        (detail.subject == CTF_EXT_DETAIL_ENUMERATOR && is_last &&
         earlier + 1 < parts.records[index.value].vlen()))
      fail(EINVAL, "detail %u of a unit is out of order, or does not suit type 0x%x", at,
           detail.type);
    const bool has_value = detail.subject <= CTF_EXT_DETAIL_SIGN;
    parts.facts.add(index, {.subject = given_subjects[detail.subject - 1],
                            .item = detail.item,
                            .name = StringRef(detail.name),
                            .value = has_value ? detail.value : 0});
    earlier = is_last ? 0 : earlier + 1;
  }
}

DictRef dict_of_unit(const ctf_ext_unit_t& unit, const SymbolTable& symbols,
                     const Provenance& provenance, bool has_details) {
  const auto strings_at = [](const char* first, size_t size) {
    if (size > INT32_MAX)
      fail(EINVAL, "a unit's strings pass the limit of %d bytes", INT32_MAX);
    return StringSection(std::as_bytes(given_array(first, size)));
  };
  DictParts parts;
  parts.strings = Strings(strings_at(unit.strings, unit.strings_size),
                          strings_at(unit.more_strings, unit.more_strings_size));
  take_records(given_array(static_cast<const std::byte*>(unit.types), unit.types_size), Kind::slice,
               parts);
  if (has_details && unit.detail_count != 0) {
    take_details(given_array(unit.details, unit.detail_count), parts);
    parts.traits.annotated = Annotated::converted;
  }
  parts.symbols = symbols;
  parts.provenance = provenance;
  parts.data_model = provenance.elf_model;
  parts.form.knows_data_model = true;
  parts.form.body_size = unit.types_size;
  DictRef dict = DictRef::create(std::move(parts));
  dict->set_cu_name(unit.name);
  return dict;
}

} // namespace

Units::Units(const ctf_ext_program_t& program, const SymbolTable& symbols,
             const Provenance& provenance)
    : declarations_(given_array(program.declarations, program.declaration_count)),
      sections_(given_array(program.sections, program.section_count)), symbols_(symbols),
      has_details_(program.form == CTF_EXT_COMBINE_ANNOTATED) {
  const std::span<const ctf_ext_unit_t> units = given_array(program.units, program.unit_count);
  if (units.empty())
    fail(EINVAL, "the program has no units");
  size_t bytes = 0;
  for (const ctf_ext_unit_t& unit : units)
    bytes += unit.types_size;
  dicts_.resize(units.size());
  constexpr size_t bytes_worth_a_thread = size_t{1} << 20;
  parallel_for(units.size(), workers_for(bytes, bytes_worth_a_thread), [&](unsigned, size_t at) {
    dicts_[at] = dict_of_unit(units[at], symbols, provenance, has_details_);
  });
  check_long_names(dicts_);

  for (const ctf_ext_declaration_t& declaration : declarations_)
    check(declaration);
  for (const ctf_ext_data_section_t& section : sections_)
    if (!section.name)
      fail(EINVAL, "a data section has no name");
  settle_rivals();
}

/// Only the units that have rivals are compared, which are few.
void Units::settle_rivals() {
  std::vector<uint8_t> counts(symbols_.size());
  for (const ctf_ext_declaration_t& declaration : declarations_)
    if (declaration.symbol != 0 && counts[declaration.symbol] < 2)
      ++counts[declaration.symbol];
  const auto has_rival = [&](const ctf_ext_declaration_t& declaration) {
    return declaration.symbol != 0 && counts[declaration.symbol] > 1;
  };
  std::vector<SourceDict> sources;
  std::vector<uint32_t> positions(dicts_.size(), UINT32_MAX);
  for (const ctf_ext_declaration_t& declaration : declarations_)
    if (has_rival(declaration) && positions[declaration.unit] == UINT32_MAX) {
      positions[declaration.unit] = sources.size();
      sources.push_back(source(declaration.unit));
    }
  if (sources.empty())
    return;

  const TypeGraph graph(std::move(sources), {.reads_variables = false, .reads_symbols = false});
  constexpr NodeId several = UINT32_MAX;
  IntegerMap<uint32_t, NodeId> types;
  size_t disputed = 0;
  const char* example = nullptr;
  for (const ctf_ext_declaration_t& declaration : declarations_)
    if (has_rival(declaration)) {
      const NodeId type =
          graph.node_at(graph.inputs()[positions[declaration.unit]], type_of(declaration).index);
      NodeId& known = types[declaration.symbol];
      if (known != 0 && known != type && known != several && disputed++ == 0)
        example = declaration.name;
      known = known == 0 || known == type ? type : several;
    }
  for (const ctf_ext_declaration_t& declaration : declarations_)
    if (!has_rival(declaration) ||
        std::exchange(types.existing(declaration.symbol), several) != several)
      settled_.push_back(declaration);
  declarations_ = settled_;
  if (disputed != 0)
    open_messages().warn("%zu symbols, such as %s, get no type: they are defined with several, and "
                         "nothing says which one the linker has kept",
                         disputed, example);
}

void Units::check(const ctf_ext_declaration_t& declaration) const {
  if (!declaration.name || !*declaration.name)
    fail(EINVAL, "a declaration has no name");
  if (declaration.unit >= dicts_.size() || declaration.linkage > CTF_EXT_LINKAGE_EXTERN ||
      declaration.section > sections_.size() ||
      (declaration.symbol != 0 && declaration.symbol >= symbols_.size()) ||
      !dicts_[declaration.unit]->owns(TypeId(declaration.type)))
    fail(EINVAL, "the declaration of %s has a field that is out of range", declaration.name);
  const std::span<const ctf_ext_detail_t> tags =
      given_array(declaration.tags, declaration.tag_count);
  const auto is_tag = [&](const ctf_ext_detail_t& tag) {
    const Result<Type> function =
        resolve_function(*dicts_[declaration.unit], TypeId(declaration.type));
    return tag.subject == CTF_EXT_DETAIL_DECL_TAG &&
           (tag.item == CTF_EXT_NO_ITEM || (function && tag.item < function->record().vlen())) &&
           dicts_[declaration.unit]->strings().find(StringRef(tag.name));
  };
  if (!std::ranges::all_of(tags, is_tag) ||
      !std::ranges::is_sorted(tags, {}, &ctf_ext_detail_t::item))
    fail(EINVAL, "the tags of %s are damaged or out of order", declaration.name);
}

BindingKind Units::kind_of(const ctf_ext_declaration_t& declaration) const {
  const Type type = type_of(declaration);
  const bool is_function = type.kind() == Kind::function ||
                           (is_alias(type.kind()) && resolve_function(*type.owner, type.id()));
  return is_function ? BindingKind::function : BindingKind::object;
}

Linkage Units::linkage_of(const ctf_ext_declaration_t& declaration) const {
  if (declaration.symbol != 0)
    return ctf::linkage_of(symbols_[declaration.symbol]);
  if (declaration.linkage == CTF_EXT_LINKAGE_STATIC)
    return Linkage::local;
  return declaration.linkage == CTF_EXT_LINKAGE_GLOBAL ? Linkage::strong : Linkage::declared;
}

} // namespace ctf
