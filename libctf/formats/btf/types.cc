// The entries of types, but for structs and unions.
#include "convert/fitted_types.h"
#include "formats/btf/kernel.h"
#include "formats/btf/lower.h"
#include "formats/btf/numbers.h"
#include "query/details.h"
#include "query/lookup.h"
#include "query/number_names.h"

namespace ctf::btf {

void Lowering::put_types() {
  for (const TypeIndex index : plan_.order())
    if (const Type type = dict_.at(index); is_number(type.kind()))
      out_.offer(number_entry(type), plan_[type.id()].id);

  for (const TypeId id : plan_.stepping_stones())
    out_.put_planned(new_entry(0, Code::pointer, plan_[id].id));
  for (const TypeIndex index : plan_.order()) {
    const Type type = dict_.at(index);
    out_.put_planned(entry_for(type));
    if (!has_members(type.kind()))
      put_declaration_tags(type, plan_[type.id()].id, [](uint32_t) { return std::nullopt; });
  }

  // Readers learn the size of pointers from a long, and a kernel refuses a file without types.
  const auto has_type = [&](const char* name) {
    return static_cast<bool>(find_name(dict_, Namespace::ordinary, name));
  };
  if ((dict_.pointer_size() == 4 && !plan_.order().empty() &&
       std::ranges::none_of(names_of_long, has_type)) ||
      (fits_kernel_ && out_.type_count() == 0))
    out_.put_once(integer_entry(out_.text("long int"), dict_.pointer_size(), CTF_INT_SIGNED,
                                8 * dict_.pointer_size()));
}

Words Lowering::entry_for(Type type) {
  const Record record = type.record();
  const auto citer = [&](Code code, uint32_t name = 0) {
    return new_entry(name, code, cite(type, record.reference()));
  };
  switch (type.kind()) {
  case Kind::integer:
  case Kind::floating:
    return number_entry(type);
  case Kind::pointer:
    return citer(Code::pointer);
  case Kind::array:
    return array_entry(cite(type, record.array().element), record.array().index,
                       record.array().count);
  case Kind::function:
    return prototype_entry(type, is_declared_[type.index.value]);
  case Kind::structure:
  case Kind::union_:
    return container_entry(type);
  case Kind::enumeration:
    return enum_entry(type);
  case Kind::typedef_:
    return citer(Code::typedef_, out_.identifier(type.name(), true));
  case Kind::volatile_:
    return citer(Code::volatile_);
  case Kind::const_:
    return citer(Code::const_);
  case Kind::restrict_:
    return citer(Code::restrict_);
  case Kind::forward:
  case Kind::unknown: // These two are never planned.
  case Kind::slice:
    break;
  }
  const uint32_t name = out_.identifier(type.name(), true);
  if (record.name_space() == Namespace::enums)
    return new_entry(name, Code::enumeration, 4);
  return new_entry(name, Code::forward, 0, 0, record.name_space() == Namespace::unions);
}

Words Lowering::integer_entry(uint32_t name, uint64_t size, uint32_t format, uint32_t bits) {
  Words entry = new_entry(name, Code::integer, size);
  // Readers take only one of the three.
  entry.push_back(CTF_INT_DATA(format & CTF_INT_BOOL     ? CTF_INT_BOOL
                               : format & CTF_INT_SIGNED ? CTF_INT_SIGNED
                                                         : format & CTF_INT_CHAR,
                               0U, bits));
  return entry;
}

Words Lowering::number_entry(Type type) {
  const uint64_t size = *plan_[type.id()].size;
  const ctf_encoding_t encoding = type.record().encoding();
  std::string_view name = type.name();
  if (type.kind() == Kind::floating) {
    if (size <= INT32_MAX && (!fits_kernel_ || kernel::takes_float(size)))
      return new_entry(out_.text(type.name()), Code::floating, size);
    constexpr std::string_view complex = "complex ";
    if (!name.starts_with(complex) || size % 2 != 0 || !kernel::takes_float(size / 2))
      return entry_of_bytes(type, size);
    losses_.note(Loss::odd_numbers, type.name());
    const uint32_t part = out_.text(type.name() + complex.size());
    return array_entry(out_.put_once(new_entry(part, Code::floating, size / 2)), {}, 2);
  }

  const bool is_widened = fits_kernel_ || is_narrow_integer(type);
  const uint64_t bits = is_widened ? size * 8 : encoding.cte_bits;
  if (fits_kernel_ ? !kernel::takes_integer(size) : bits > UINT8_MAX || size > INT32_MAX)
    return entry_of_bytes(type, size);
  if (is_narrow_integer(type))
    name = unmarked_name(name);
  const uint32_t implied = is_character(name) ? CTF_INT_CHAR : 0;
  return integer_entry(out_.own_text(name), size, encoding.cte_format & ~implied, bits);
}

Words Lowering::entry_of_bytes(Type type, uint64_t size) {
  if (size > UINT32_MAX)
    refuse(EOVERFLOW, type, "has too many bytes", UINT32_MAX);
  losses_.note(Loss::odd_numbers, type.name());
  return array_entry(out_.put_once(integer_entry(out_.text("unsigned char"), 1, 0, 8)), {}, size);
}

Words Lowering::array_entry(uint32_t element, TypeId index, uint32_t count) {
  const Result<Type> found = dict_.find(index);
  const bool is_usable = found && found->kind() == Kind::integer && !is_narrow_integer(*found) &&
                         kernel::takes_integer(plan_[index].size.value_or(0));
  Words entry = new_entry(0, Code::array, 0);
  entry.insert(entry.end(),
               {element,
                is_usable ? plan_[index].id
                          : out_.put_once(integer_entry(out_.text(array_index_name), 4, 0, 32)),
                count});
  return entry;
}

Words Lowering::enum_entry(Type type) {
  const uint64_t size = *plan_[type.id()].size;
  if (fits_kernel_ ? !kernel::takes_enum(size) : size > INT32_MAX)
    return entry_of_bytes(type, size);
  const WholeEnumerators all(type);
  const bool is_signed = all.is_signed();
  bool is_wide = size > 4;
  for (uint32_t at = 0; at < all.size(); ++at)
    is_wide |= is_signed ? !std::in_range<int32_t>(all[at].value)
                         : !std::in_range<uint32_t>(all[at].value);
  Words entry = new_entry(out_.identifier(type.name(), false),
                          is_wide ? Code::wide_enumeration : Code::enumeration, size,
                          checked_count(type, all.size()), is_signed);
  for (uint32_t at = 0; at < all.size(); ++at) {
    const auto value = static_cast<uint64_t>(all[at].value);
    entry.insert(entry.end(), {out_.identifier(all[at].name, true), static_cast<uint32_t>(value)});
    if (is_wide)
      entry.push_back(value >> 32);
  }
  return entry;
}

Words Lowering::prototype_entry(Type type, bool needs_names) {
  const Record record = type.record();
  const bool returns_bare_void = fits_kernel_ && plan_[record.reference()].is_void;
  Words entry =
      new_entry(0, Code::prototype, returns_bare_void ? 0 : cite(type, record.reference()),
                checked_count(type, record.vlen()));
  for (uint32_t at = 0; at < record.vlen(); ++at) {
    const bool is_ellipsis = at + 1 == record.vlen() && record.is_variadic();
    uint32_t name =
        is_ellipsis && fits_kernel_ ? 0 : out_.identifier(parameter_name(type, at), false);
    if (name == 0 && needs_names && !is_ellipsis) {
      losses_.note(Loss::parameter_names);
      Text invented;
      name = out_.own_text((invented << "arg" << Decimal{at + 1}).view());
    }
    entry.insert(entry.end(), {name, cite(type, record.argument(at), at)});
  }
  return entry;
}

uint32_t Lowering::id_of_type(TypeId id) const {
  const Planned& planned = plan_[id];
  return planned.fate == Fate::given && dict_.find(id)->is_annotation() ? 0 : planned.id;
}

uint32_t Lowering::cite(Type citer, TypeId id, uint32_t item) {
  uint32_t cited = id_of_type(id);
  if (!citer.owner->is_annotated())
    return cited;
  const DetailList tags = citer.details().about(Subject::type_tag, item);
  for (auto tag = tags.rbegin(); tag != tags.rend(); ++tag) {
    const char* text = citer.owner->strings()[tag->name];
    if (fits_kernel_ && (tag->is_attribute || !*text || citer.kind() != Kind::pointer))
      losses_.note(Loss::tags, text);
    else
      cited =
          out_.put_once(new_entry(out_.text(text), Code::type_tag, cited, 0, tag->is_attribute));
  }
  return cited;
}

void Lowering::put_declaration_tags(
    Type target, uint32_t id, const std::function<std::optional<uint32_t>(uint32_t)>& new_item) {
  const bool may_have_tags =
      has_members(target.kind()) || target.kind() == Kind::typedef_ || target.is_annotation();
  for (const Detail& tag : target.details().about(Subject::declaration_tag)) {
    const char* text = dict_.strings()[tag.name];
    const std::optional<uint32_t> item =
        tag.item == Detail::whole_type ? tag.item : new_item(tag.item);
    if (fits_kernel_ && (tag.is_attribute || !*text || !item || !may_have_tags)) {
      losses_.note(Loss::tags, text);
      continue;
    }
    Words entry = new_entry(out_.text(text), Code::declaration_tag, id, 0, tag.is_attribute);
    entry.push_back(item.value_or(tag.item));
    out_.put_extra(entry);
  }
}

uint32_t Lowering::checked_count(Type type, size_t count) const {
  if (const uint32_t limit = fits_kernel_ ? kernel::most_items : most_items; count > limit)
    refuse(ECTF_DTFULL, type, "has too many members, enumerators, parameters or entries", limit);
  return count;
}

void Lowering::refuse(int code, Type type, const char* problem, uint64_t limit) const {
  refuse_type(code, dict_, type, problem, fits_kernel_ ? "BTF for a kernel" : "BTF", limit);
}

} // namespace ctf::btf
