#include "query/scalars.h"

#include "query/lookup.h"
#include "query/number_names.h"

namespace ctf {
namespace {

/// The size that the words before the colon of `unsigned long:19` spell; 0 for an enum's tag.
uint64_t spelt_size(std::string_view words, uint64_t size_of_long) {
  uint64_t size = 4;
  for (unsigned longs = 0; !words.empty();) {
    const std::string_view word = words.substr(0, words.find(' '));
    words.remove_prefix(std::min(words.size(), word.size() + 1));
    if (word == "char" || word == "_Bool" || word == "bool")
      size = 1;
    else if (word == "short")
      size = 2;
    else if (word == "long")
      size = ++longs == 1 ? size_of_long : 8;
    else if (word == "__int128")
      size = 16;
    else if (word != "int" && word != "signed" && word != "unsigned")
      return 0;
  }
  return size;
}

/// The size of the type that a name such as `colour:4` speaks of; 0 if the dict lacks it.
uint64_t declared_size(const Dict& dict, std::string_view name) {
  if (const uint64_t size = spelt_size(name, dict.pointer_size()))
    return size;
  const Result<Type> found = dict.find(find_name(dict, Namespace::enums, HashedName(name)));
  return found ? own_size(*found).value_or(0) : 0;
}

} // namespace

uint64_t wide_integer_size(Type integer) {
  const uint64_t recorded = integer.record().size();
  const uint64_t unit = machine_for(integer).bit_int_unit;
  if (unit == 0 || settings().gnu_compatible || !is_bit_int(integer))
    return recorded;
  // GCC records the next power of two.
  return std::min(recorded,
                  round_up((uint64_t{integer.record().encoding().cte_bits} + 7) / 8, unit));
}

uint64_t unusual_scalar_alignment(Type scalar, uint64_t natural) {
  const Machine& machine = machine_for(scalar);
  const uint64_t most = std::min<uint64_t>(natural, natural < 16 ? machine.align_of_8_bytes
                                                                 : machine.align_of_16_bytes);
  if (!machine.is_known)
    return most > 1 ? Alignment{1, most, most}.code() : most;
  if (!is_bit_int(scalar))
    return most;
  if (machine.bit_int_unit != 0)
    return machine.bit_int_unit;
  return Alignment{machine.align_of_8_bytes, most, most}.code();
}

bool stands_for_bit_field(Type integer) {
  return integer.record().is_bit_field() ? !is_bit_int(integer)
                                         : std::strchr(integer.name(), ':') != nullptr;
}

Result<BitFieldUnit> unit_of_bit_field(Type base, uint64_t first_bit, uint64_t bits) {
  const Machine& machine = machine_for(base);
  const auto aligning = [&](uint64_t size) {
    return Alignment::of_code(scalar_alignment(base, size));
  };
  uint64_t size = CTF_TRY(own_size(base));
  if (!machine.aligns_bit_fields_by_type) {
    const Alignment whole = aligning(std::has_single_bit(bits) ? bits / 8 : 1);
    return BitFieldUnit{first_bit % (whole.least * 8) == 0 ? whole : Alignment{}, 0};
  }
  // Some producers give such an integer only the bytes that its bits need.
  if (const char* colon = base.kind() == Kind::integer ? std::strchr(base.name(), ':') : nullptr;
      colon && size <= std::bit_ceil((bits + 7) / 8)) {
    const uint64_t declared = declared_size(*base.owner, {base.name(), colon});
    size = std::max(declared, std::bit_ceil(size));
    if (declared == 0 && size < 4) {
      const Alignment of_int = aligning(4);
      return BitFieldUnit{{aligning(size).least, of_int.most, aligning(size).plausible}, 0};
    }
  }
  const Alignment alignment = aligning(size);
  return BitFieldUnit{alignment, alignment.is_certain() ? size : 0};
}

} // namespace ctf
