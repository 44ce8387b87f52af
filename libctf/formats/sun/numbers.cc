#include "formats/sun/numbers.h"

#include "query/details.h"
#include "query/number_names.h"
#include "query/types.h"

namespace ctf::sun {
namespace {

std::string_view spelling_of(Type number) {
  const char* spelling = short_spelling(number);
  return spelling ? spelling : unmarked_name(number.name());
}

StringRef bit_field_name(std::string_view base, uint32_t bits, Rewriter& out) {
  Text name;
  name << base << ':' << Decimal{bits};
  return out.add_own_name(name.view());
}

const char* integer_of_size(uint64_t size, bool is_signed) {
  if (size == 1)
    return is_signed ? "signed char" : "unsigned char";
  if (size == 2)
    return is_signed ? "short" : "unsigned short";
  if (size == 8)
    return is_signed ? "long long" : "unsigned long long";
  return is_signed ? "int" : "unsigned int";
}

BitField describe(Type base) {
  const Record record = base.record();
  if (is_number(base.kind()))
    return {spelling_of(base), base.kind(), record.encoding().cte_format, record.size()};
  if (base.kind() != Kind::enumeration)
    return {};
  const bool is_signed = WholeEnumerators(base).is_signed();
  const uint64_t size = record.enum_size();
  return {*base.name() ? base.name() : integer_of_size(size, is_signed), Kind::integer,
          is_signed ? CTF_INT_SIGNED : 0U, size};
}

} // namespace

void put_number(Type number, Rewriter& out) {
  std::byte* copy = out.copy(number);
  const std::string_view name = number.name();
  if (unmarked_name(name).size() < name.size())
    return;
  // A narrow integer that its name finds is a type in its own right.
  if (number.record().is_bit_field() && !number.acts_as_root())
    store(copy + Record::name_field,
          bit_field_name(spelling_of(number), number.record().encoding().cte_bits, out));
  else if (const char* spelling = short_spelling(number); spelling && spelling != name)
    store(copy + Record::name_field, out.add_name(spelling));
}

BitField BitField::of(Type slice) {
  const Result<Type> found = resolve_unsliced(*slice.owner, *slice.owner, slice.id());
  if (found.failed_with(ECTF_NOPARENT))
    fail(ECTF_NOPARENT, "bit-field type 0x%x has its base in the parent, which is not imported",
         slice.id().value);
  BitField field = found ? describe(*found) : BitField();
  field.size = std::max(field.size, slice.record().size());
  field.bits = slice.record().slice().bits;
  return field;
}

void put_slice(Type slice, Rewriter& out) {
  const BitField field = BitField::of(slice);
  const uint32_t encoding = CTF_INT_DATA(field.format, 0U, field.bits);
  out.add({bit_field_name(field.base_name, field.bits, out), field.kind, false, 0, field.size},
          bytes_at(&encoding, sizeof encoding));
}

} // namespace ctf::sun
