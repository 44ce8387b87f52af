#include "formats/btf/plan.h"

#include "query/lookup.h"
#include "query/number_names.h"
#include "query/scalars.h"
#include "query/types.h"

namespace ctf::btf {
namespace {

constexpr Planned written(std::optional<uint64_t> size) {
  return {.fate = Fate::written, .size = size};
}

} // namespace

bool is_narrow_integer(Type type) { return is_integer_bit_field(type) && !is_bit_int(type); }

Plan::Plan(const Dict& dict, const Plan* parent, std::span<const uint32_t> given, uint32_t first_id,
           bool fits_kernel, Losses& losses)
    : dict_(dict), parent_(parent), fits_kernel_(fits_kernel), losses_(losses),
      planned_(dict.types().size()) {
  for (const Type type : dict.own_types())
    visit(type);

  for (TypeIndex index; index.value < given.size(); ++index.value)
    if (Planned& type = planned_[index];
        given[index.value] != 0 && (type.fate == Fate::written || type.fate == Fate::lost)) {
      type.fate = Fate::given;
      type.id = given[index.value];
    }
  const std::vector<TypeIndex> all = order_;
  std::erase_if(order_, [&](TypeIndex index) { return planned_[index].fate != Fate::written; });
  put_root_types_first();
  if (fits_kernel)
    place_stepping_stones();
  first_id += stepping_stones_.size();
  for (const TypeIndex index : order_)
    planned_[index].id = first_id++;
  for (const TypeIndex index : all)
    if (Planned& type = planned_[index]; type.fate == Fate::passed_on)
      type.id = (*this)[type.stand_in].id;
}

const Planned& Plan::operator[](TypeId id) const {
  static constexpr Planned undescribed{.fate = Fate::lost};
  if (!id)
    return undescribed;
  if (dict_.owns(id))
    return planned_[dict_.own(id).index];
  if (!parent_ || !dict_.ids().is_inherited(id))
    fail(ECTF_BADID, "a reference leads to 0x%x, which is no type", id.value);
  return (*parent_)[id];
}

/// A pointer needs nothing of a struct, so it breaks every cycle that C can have.
bool Plan::must_wait(Type type, TypeId cited) const {
  if (!dict_.owns(cited))
    return false;
  if (type.kind() != Kind::pointer)
    return true;
  const Result<Type> target = resolve(dict_, cited);
  return target && target->kind() == Kind::pointer;
}

void Plan::visit(Type first) {
  struct Level {
    Type type;
    uint32_t next_field;
  };
  if (planned_[first.index].fate != Fate::unseen)
    return;
  for (std::vector<Level> levels{{first, 0}}; !levels.empty();) {
    const Type type = levels.back().type;
    const uint32_t at = levels.back().next_field++;
    planned_[type.index].fate = Fate::waiting;
    // An array's index type is a mere remark.
    const IdFields fields = type.record().id_fields();
    if (at == (type.kind() == Kind::array ? 1 : fields.size())) {
      planned_[type.index] = decide(type);
      order_.push_back(type.index);
      levels.pop_back();
    } else if (const TypeId cited = type.record().id_in(fields[at]); must_wait(type, cited)) {
      if ((*this)[cited].fate == Fate::waiting)
        fail(ECTF_CORRUPT, "type 0x%x is made of itself", cited.value);
      if ((*this)[cited].fate == Fate::unseen)
        levels.push_back({dict_.own(cited), 0});
    }
  }
}

Planned Plan::lose(Loss loss, Type type) {
  losses_.note(loss, type.name());
  return {.fate = Fate::lost};
}

Planned Plan::decide(Type type) {
  const Record record = type.record();
  switch (type.kind()) {
  case Kind::unknown:
    return type.is_annotation() ? Planned{.fate = Fate::lost} : lose(Loss::unknown_types, type);
  case Kind::integer:
  case Kind::floating:
    return decide_number(type);
  case Kind::pointer:
    return written(dict_.pointer_size());
  case Kind::array:
    return decide_array(type);
  case Kind::function:
    return decide_function(type);
  case Kind::structure:
  case Kind::union_:
    return written(record.size());
  case Kind::enumeration:
    return written(record.enum_size());
  case Kind::forward:
    return written(record.name_space() == Namespace::enums ? std::optional(4) : std::nullopt);
  case Kind::typedef_:
  case Kind::volatile_:
  case Kind::const_:
  case Kind::restrict_:
  case Kind::slice:
    break;
  }
  const TypeId cited = *reference_of(type);
  Planned alias = (*this)[cited];
  if (alias.fate == Fate::lost)
    return cited ? alias : lose(Loss::unknown_types, type);
  const bool says_nothing =
      type.kind() == Kind::slice || (type.kind() == Kind::typedef_ && !*type.name());
  return {says_nothing ? Fate::passed_on : Fate::written, alias.is_void, 0, alias.size, cited};
}

Planned Plan::decide_number(Type type) {
  const Record record = type.record();
  const uint32_t bits = record.encoding().cte_bits;
  if (type.kind() == Kind::integer && bits == 0 &&
      (record.size() == 0 || std::strcmp(type.name(), "void") == 0))
    return {.fate = Fate::void_, .is_void = true};
  if (is_narrow_integer(type))
    return decide_narrow_integer(type);
  const uint64_t size = or_fail(own_size(type));
  return written(size != 0 ? size : size_for_bits(bits));
}

Planned Plan::decide_narrow_integer(Type type) {
  const ctf_encoding_t encoding = type.record().encoding();
  const std::string_view name = unmarked_name(type.name());
  const auto pass_on = [](TypeId id, uint64_t size) {
    return Planned{.fate = Fate::passed_on, .size = size, .stand_in = id};
  };
  // An enum's bit-field is an integer named after the tag.
  const Namespace space = short_spelling(type) ? Namespace::ordinary : Namespace::enums;
  if (const Result<Type> whole = dict_.find(find_name(dict_, space, name));
      whole && !is_narrow_integer(*whole) &&
      (whole->kind() == Kind::integer || whole->kind() == Kind::enumeration)) {
    const uint64_t size =
        whole->kind() == Kind::integer ? own_size(*whole).value_or(0) : whole->record().enum_size();
    if (size != 0 && size * 8 >= encoding.cte_bits)
      return pass_on(whole->id(), size);
  }

  const uint64_t unit = unit_of_bit_field(type, 0, encoding.cte_bits).value_or({}).size;
  const uint64_t size = std::bit_ceil(std::min<uint64_t>(
      std::max<uint64_t>({unit, type.record().size(), size_for_bits(encoding.cte_bits)}),
      1U << 16));
  const auto [first, is_new] = widened_.try_emplace({name, size, encoding.cte_format}, type.id());
  return is_new ? written(size) : pass_on(first->second, size);
}

Planned Plan::decide_array(Type type) {
  const Array array = type.record().array();
  const Planned& element = (*this)[array.element];
  if (!array.element)
    losses_.note(Loss::unknown_types);
  uint64_t size = 0;
  if (element.size && !__builtin_mul_overflow(*element.size, array.count, &size) &&
      (size <= UINT32_MAX || !fits_kernel_))
    return written(size);
  return fits_kernel_ ? lose(Loss::types, type) : written(std::nullopt);
}

Planned Plan::decide_function(Type type) {
  const Record record = type.record();
  // Sun's files give void as ID 0 too.
  const Planned& result = (*this)[record.reference()];
  bool is_taken = !record.reference() || result.is_void || result.size;
  for (uint32_t at = 0; at < record.vlen() - record.is_variadic(); ++at)
    is_taken &= (*this)[record.argument(at)].size.has_value();
  // Without a name, a last parameter of ID 0 would read as "...".
  const bool ends_in_nothing = record.vlen() > 0 && !record.is_variadic() &&
                               (*this)[record.argument(record.vlen() - 1)].fate >= Fate::void_;
  if (fits_kernel_ ? is_taken : !ends_in_nothing)
    return written(std::nullopt);
  return lose(fits_kernel_ ? Loss::types : Loss::unknown_types, type);
}

void Plan::place_stepping_stones() {
  constexpr uint32_t stretch = 16;
  ByIndex<Table<uint32_t>> depths(planned_.size());
  const auto link_at = [&](TypeId id) -> std::optional<Type> {
    if (dict_.owns(id))
      if (const Type type = dict_.own(id); is_alias(type.kind()) || type.kind() == Kind::pointer)
        return type;
    return std::nullopt;
  };
  std::vector<std::pair<uint32_t, TypeId>> stones;
  std::vector<Type> waiting;
  for (const TypeIndex index : order_) {
    std::optional<Type> link = link_at(dict_.ids().id_at(index));
    for (; link && depths[link->index] == 0; link = link_at(link->record().reference())) {
      depths[link->index] = 1;
      waiting.push_back(*link);
    }
    for (uint32_t depth = link ? depths[link->index] : 0; !waiting.empty(); waiting.pop_back()) {
      depths[waiting.back().index] = ++depth;
      if (depth % stretch == 0)
        stones.emplace_back(depth, waiting.back().id());
    }
  }
  std::ranges::sort(stones);
  for (const auto& [depth, id] : stones)
    stepping_stones_.push_back(id);
}

/// Readers take the first type of a name.
void Plan::put_root_types_first() {
  ByIndex<Table<uint32_t>> places(planned_.size());
  for (uint32_t place = 0; place < order_.size(); ++place)
    places[order_[place]] = place;
  for (uint32_t place = 0; place < order_.size(); ++place) {
    const Type type = dict_.at(order_[place]);
    const Namespace space = type.record().name_space();
    if (space == Namespace::none || type.kind() == Kind::function || type.kind() == Kind::forward ||
        !*type.name() || type.acts_as_root() || is_narrow_integer(type))
      continue;
    const TypeId holder = dict_.indexes().names(space).find(type.name());
    if (!dict_.traits().has_namesakes() && dict_.traits().annotated < Annotated::converted)
      losses_.note(Loss::root_flags, type.name());
    if (holder && places[dict_.own(holder).index] > place) {
      uint32_t& later = places[dict_.own(holder).index];
      std::swap(order_[place], order_[later]);
      std::swap(places[type.index], later);
    }
  }
}

} // namespace ctf::btf
