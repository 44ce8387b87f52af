#include "query/fields.h"

#include "query/lookup.h"
#include "query/members.h"
#include "query/number_names.h"
#include "query/scalars.h"

namespace ctf {
namespace {

/// Throws if the reason is damage.
bool is_described(const Result<Type>& found) {
  if (!found && !found.failed_with(ECTF_NONREPRESENTABLE) && !found.failed_with(ECTF_NOPARENT))
    fail(found.error().code);
  return static_cast<bool>(found);
}

bool can_be_element(Type type) {
  if (type.kind() == Kind::enumeration)
    return type.record().size() <= 8 && std::popcount(type.record().size()) <= 1;
  return type.kind() != Kind::forward && type.kind() != Kind::function &&
         type.kind() != Kind::slice && !is_void(type);
}

// These fill their results in place. One that is built on the stack and copied stalls the
// processor.
[[gnu::always_inline]] inline void find_contents(const Dict& dict, Type outermost,
                                                 std::optional<Contents>& contents) {
  Type type = outermost;
  uint64_t size = 1;
  bool overflows = false;
  for (LoopWatch<Type> watch; type.kind() == Kind::array;) {
    if (watch.steps() == limits::declarator_links)
      fail(beyond_limit(dict, outermost.id(), "arrays", limits::declarator_links).code);
    if (watch.returns_to(type))
      fail(cycle_at(dict, outermost.id()).code);
    const Array array = type.record().array();
    overflows |= __builtin_mul_overflow(size, array.count, &size);
    const Result<Type> element = resolve_in(dict, *type.owner, array.element);
    if (!is_described(element))
      return;
    type = *element;
  }
  if (!can_be_element(type))
    return;
  if (overflows || __builtin_mul_overflow(size, or_fail(own_size(type)), &size) ||
      size > most_bits / 8)
    fail(EOVERFLOW);
  contents.emplace();
  contents->element = type;
  contents->size = size;
  contents->is_array = outermost.kind() == Kind::array;
}

void describe_bit_field(const Dict& dict, Type type, MemberField& field) {
  const bool is_slice = type.kind() == Kind::slice;
  const Record record = type.record();
  field.is_bit_field = true;
  field.first_bit += is_slice ? record.slice().offset : record.encoding().cte_offset;
  field.bits = is_slice ? record.slice().bits : record.encoding().cte_bits;
  const Result<Type> base = is_slice ? resolve_unsliced(dict, *type.owner, record.slice().base)
                                     : declared_base(dict, type);
  if (is_described(base))
    find_contents(dict, *base, field.contents);
}

void describe_field(const Dict& dict, Type container, MemberField& field) {
  const Result<Type> found = resolve_in(dict, *container.owner, field.type);
  if (!is_described(found))
    return;
  const Type type = *found;
  const Kind kind = type.kind();
  if (kind == Kind::slice || (kind == Kind::integer && is_integer_bit_field(type) &&
                              !is_whole_boolean(type) && !is_void(type)))
    return describe_bit_field(dict, type, field);
  find_contents(dict, type, field.contents);
  field.bits = field.contents ? field.contents->size * 8 : 0;
}

[[gnu::always_inline]] inline void read_field(const Dict& dict, Type container, uint32_t at,
                                              MemberField& field) {
  const Member member = container.member(at);
  field.name = container.owner->strings()[member.name];
  field.type = member.type;
  field.position = at;
  field.first_bit = member.bit_offset;
  // Some producers extend a large offset by its sign. Such a member is then of no size.
  if (member.bit_offset <= most_bits)
    describe_field(dict, container, field);
}

/// Some producers give a bit-field its plain type, so that only its neighbours tell.
void fit_to_room(MemberField& field, uint64_t room) {
  if (!field.contents) {
    field.bits = field.is_bit_field ? field.bits : room;
    return;
  }
  const Type element = field.contents->element;
  if (field.is_bit_field || field.contents->is_array || room == 0 || field.bits == 0 ||
      (field.first_bit % 8 == 0 && room >= field.bits) ||
      (element.kind() != Kind::integer && element.kind() != Kind::enumeration)) {
    field.overlaps = !field.is_bit_field && room != 0 && room < field.bits;
    return;
  }
  field.is_bit_field = field.is_width_guessed = true;
  field.bits = is_whole_boolean(element) ? 1
               : room <= field.bits      ? room
                                         : field.bits - field.first_bit % field.bits;
}

} // namespace

std::optional<Contents> contents_of(const Dict& dict, TypeId id) {
  std::optional<Contents> contents;
  if (const Result<Type> type = resolve(dict, id); is_described(type))
    find_contents(dict, *type, contents);
  return contents;
}

uint64_t bits_in(Type container) {
  if (container.record().size() > most_bits / 8)
    fail(EOVERFLOW);
  return container.record().size() * 8;
}

void append_fields(const Dict& dict, Type container, std::vector<MemberField>& fields) {
  const size_t first = fields.size();
  const uint64_t size = bits_in(container);
  const uint32_t count = container.record().vlen();
  for (uint32_t at = 0; at < count; ++at) {
    MemberField& field = fields.emplace_back();
    read_field(dict, container, at, field);
    if (field.is_bit_field && !*field.name)
      fields.pop_back();
  }
  const std::span<MemberField> own = std::span(fields).subspan(first);
  const bool is_struct = container.kind() == Kind::structure;
  if (is_struct && !std::ranges::is_sorted(own, {}, &MemberField::first_bit))
    std::ranges::stable_sort(own, {}, &MemberField::first_bit);
  for (size_t at = 0; at < own.size(); ++at) {
    const uint64_t next = is_struct && at + 1 < own.size() ? own[at + 1].first_bit : size;
    fit_to_room(own[at], std::min(next, size) - std::min(own[at].first_bit, size));
  }
}

std::optional<MemberField> plain_field(const Dict& dict, Type container, std::string_view name) {
  const std::optional<uint32_t> at = position_of(container, name);
  if (!at)
    return std::nullopt;
  MemberField field;
  read_field(dict, container, *at, field);
  const bool is_last = container.kind() == Kind::union_ || *at + 1 == container.record().vlen();
  const uint64_t next = is_last ? bits_in(container) : container.member(*at + 1).bit_offset;
  const bool is_plain = field.is_bit_field || (field.first_bit % 8 == 0 && field.end() <= next);
  return field.contents && is_plain ? std::optional(field) : std::nullopt;
}

size_t append_named_fields(const Dict& dict, Type container, std::vector<MemberField>& fields) {
  const size_t first = fields.size();
  append_fields(dict, container, fields);
  size_t passed = fields.size() - first;
  if (std::ranges::all_of(std::span(fields).subspan(first),
                          [](const MemberField& field) { return *field.name; }))
    return passed;

  // The next is at the back.
  std::vector<std::pair<MemberField, LoopWatch<TypeId>>> waiting;
  const auto postpone = [&](size_t from, uint64_t base, const LoopWatch<TypeId>& watch) {
    for (; fields.size() > from; fields.pop_back()) {
      MemberField& field = waiting.emplace_back(fields.back(), watch).first;
      if (field.first_bit <= most_bits && (field.first_bit += base) > most_bits)
        fail(EOVERFLOW);
    }
  };
  postpone(first, 0, {});
  while (!waiting.empty()) {
    auto [field, watch] = waiting.back();
    waiting.pop_back();
    if (*field.name)
      fields.push_back(field);
    if (!field.is_transparent())
      continue;
    if (watch.returns_to(field.type))
      fail(cycle_at(dict, field.type).code);
    if ((passed += field.contents->element.record().vlen()) > limits::members_walked)
      fail(too_many_members(dict, container.id()).code);
    const size_t inner = fields.size();
    append_fields(dict, field.contents->element, fields);
    postpone(inner, field.first_bit, watch);
  }
  return passed;
}

Type declared_base(const Dict& dict, Type type) {
  if (!is_integer_bit_field(type) || short_spelling(type))
    return type;
  const Result<Type> found =
      dict.find(find_name(dict, Namespace::enums, unmarked_name(type.name())));
  return found && found->kind() == Kind::enumeration ? *found : type;
}

} // namespace ctf
