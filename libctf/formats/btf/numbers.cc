#include "formats/btf/numbers.h"

namespace ctf::btf {
namespace {

bool is_long(std::string_view name) { return std::ranges::count(names_of_long, name) != 0; }

uint32_t float_encoding(std::string_view name, uint64_t size, bool has_short_long_double) {
  const bool is_complex = name.find("omplex") != name.npos;
  const bool is_long_double = name.ends_with("long double");
  const uint64_t part = is_complex ? size / 2 : size;
  uint64_t bits = std::min<uint64_t>(size * 8, UINT16_MAX);
  // GCC rounds the 12 bytes of these machines up to 16. In CTF the bits tell.
  if (is_long_double && part == 16 && has_short_long_double)
    bits = bits / 4 * 3;
  const uint32_t format = is_long_double || part > 8 ? (is_complex ? CTF_FP_LDCPLX : CTF_FP_LDOUBLE)
                          : part == 8                ? (is_complex ? CTF_FP_DCPLX : CTF_FP_DOUBLE)
                                                     : (is_complex ? CTF_FP_CPLX : CTF_FP_SINGLE);
  return CTF_FP_DATA(format, 0, bits);
}

} // namespace

bool is_character(std::string_view name) {
  return name == "char" || name == "signed char" || name == "unsigned char";
}

void refine_numbers(std::span<const TypeIndex> numbers, const Remark& said, DictParts& parts,
                    Remark& needed) {
  const bool has_short_long_double =
      said.has_short_long_double || parts.provenance.machine.align_of_8_bytes < 8;
  uint64_t pointer_size = 0;
  for (const TypeIndex index : numbers) {
    const Record number = parts.records[index.value];
    // No name that matters here is longer, and many numbers could share a huge one.
    const char* text = parts.strings[number.name()];
    const std::string_view name(text, strnlen(text, 64));
    auto* encoding = const_cast<std::byte*>(number.payload());
    if (number.kind() == Kind::floating) {
      store(encoding, float_encoding(name, number.size(), has_short_long_double));
      needed.has_short_long_double |=
          number.encoding().cte_bits < number.size() * 8 && has_short_long_double;
    } else if (is_character(name)) {
      store<uint32_t>(encoding, load<uint32_t>(encoding) | CTF_INT_DATA(CTF_INT_CHAR, 0, 0));
    } else if (pointer_size == 0 && is_long(name) && (number.size() == 4 || number.size() == 8)) {
      pointer_size = number.size();
    }
  }
  if (!parts.form.knows_data_model && (pointer_size != 0 || said.has_short_pointers)) {
    parts.data_model =
        pointer_size == 4 || said.has_short_pointers ? CTF_MODEL_ILP32 : CTF_MODEL_LP64;
    parts.form.knows_data_model = true;
  }
  needed.has_short_pointers =
      parts.form.knows_data_model && parts.data_model == CTF_MODEL_ILP32 && pointer_size != 4;
}

} // namespace ctf::btf
