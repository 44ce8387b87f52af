// The fixed texts of a header: what surrounds its definitions, and what stands in for types that
// not every compiler has.
#pragma once

#include "source/identifiers.h"
#include "source/numbers.h"

namespace ctf::source {

inline constexpr std::string_view kfunc_tag = "bpf_kfunc";
inline constexpr char kfunc_attributes[] = " __attribute__((weak, section(\".ksyms\")))";
inline constexpr char builtin_va_list[] = "__builtin_va_list";

/// It is made once every name has been asked for.
class Frame {
public:
  Frame(const Identifiers& identifiers, bool is_for_bpf, size_t expected_bytes);

  Text& body() { return text_; }
  template <class Put> void put_symbols(bool are_kfuncs, Put put) {
    text_ << (are_kfuncs ? "#if defined __bpf__ && !defined BPF_NO_KFUNC_PROTOTYPES\n" : "");
    put();
    text_ << (are_kfuncs ? "#endif\n\n" : "\n");
  }
  /// The whole header, and a NUL.
  Buffer finish();

private:
  const Identifiers& identifiers_;
  bool is_for_bpf_;
  Text text_;
  size_t body_start_;
};

/// Defines `name` as an extended number where the compiler has that, and else as something of its
/// size and alignment.
void append_stand_in(Type number, const Number& spelling, const char* name, Text& out);

/// Declares `name` as the compiler's own va_list, unless that differs in size from the recorded
/// one.
void append_choice_of_va_list(const char* recorded, const char* name, Text& out);

} // namespace ctf::source
