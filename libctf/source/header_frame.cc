#include "source/header_frame.h"

#include "query/scalars.h"

#include <zlib.h>

namespace ctf::source {
namespace {

constexpr std::string_view relocatable =
    "#if defined __bpf__ && defined __clang__ && !defined BPF_NO_PRESERVE_ACCESS_INDEX\n";
constexpr std::string_view blank_sum = "00000000";

} // namespace

Frame::Frame(const Identifiers& identifiers, bool is_for_bpf, size_t expected_bytes)
    : identifiers_(identifiers), is_for_bpf_(is_for_bpf) {
  text_.expect(in_huge_pages(expected_bytes + expected_bytes / 8));
  for (const char* directive : {"#ifndef ", "#define "})
    if (is_for_bpf)
      text_ << directive << "__VMLINUX_H__\n";
    else
      text_ << directive << "__CTF_HEADER_" << blank_sum << '\n';
  text_ << '\n';
  body_start_ = text_.size();
  identifiers.append_shield(text_);
  if (is_for_bpf)
    text_ << relocatable
          << "#pragma clang attribute push (__attribute__((preserve_access_index)), apply_to = "
             "record)\n#endif\n\n";
}

Buffer Frame::finish() {
  if (is_for_bpf_)
    text_ << relocatable << "#pragma clang attribute pop\n#endif\n\n";
  identifiers_.append_end_of_shield(text_);
  text_ << "#endif\n";
  if (!is_for_bpf_) {
    // Headers with other contents must not share a guard.
    const std::string_view body = text_.view().substr(body_start_);
    std::array<char, blank_sum.size() + 1> sum{};
    snprintf(sum.data(), sum.size(), "%08lX",
             crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
    const std::string_view guard = text_.view().substr(0, body_start_);
    for (const size_t at : {guard.find(blank_sum), guard.rfind(blank_sum)})
      std::memcpy(text_.data() + at, sum.data(), blank_sum.size());
  }
  return text_.release();
}

void append_stand_in(Type number, const Number& spelling, const char* name, Text& out) {
  out << "#if " << spelling.condition << "\ntypedef " << spelling.text << ' ' << name
      << ";\n#else\ntypedef ";
  if (!is_floating(number) && spelling.size <= 8)
    out << integer_of_size(spelling.size, is_signed_integer(number));
  else
    out << "struct { unsigned char bytes[" << Unsigned{spelling.size}
        << "]; } __attribute__((aligned("
        << Unsigned{Alignment::of_code(scalar_alignment(number, spelling.size)).most} << ")))";
  out << ' ' << name << ";\n#endif\n";
}

void append_choice_of_va_list(const char* recorded, const char* name, Text& out) {
  out << "typedef __typeof__(*__builtin_choose_expr(\n  sizeof(" << builtin_va_list
      << ") == sizeof(" << recorded << "),\n  (" << builtin_va_list << " *)0, (" << recorded
      << " *)0)) " << name;
}

} // namespace ctf::source
