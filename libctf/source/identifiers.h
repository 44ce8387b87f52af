// From a name in a file, which may hold any bytes, to one that gcc and clang take.
#pragma once

#include "support/arena.h"
#include "support/text.h"

#include <string>

namespace ctf::source {

/// Invented names start with these.
inline constexpr char anonymous_stem[] = "__anonymous_";
inline constexpr char own_prefix[] = "__ctf";

class Identifiers {
public:
  /// Otherwise letters beyond ASCII become universal character names.
  explicit Identifiers(bool keeps_utf8) : keeps_utf8_(keeps_utf8) {}

  /// The name itself if it will do. Any other answer lasts as long as this object.
  const char* of(const char* name);
  /// The same for a typedef, enumerator or symbol that is being declared. A builtin's name is
  /// changed too, since a compiler may have another meaning for it.
  const char* of_ordinary(const char* name);
  /// The stem with a number after it.
  const char* numbered(std::string_view stem, uint64_t number);
  /// For the second or a later one to want a name, such as "name___2".
  const char* twin(const char* wanted, uint64_t number) {
    return numbered(std::string(wanted) + "___", number);
  }
  const char* keep(std::string_view text) { return texts_.keep(text); }

  /// Some names are keywords only in C23, or macros only on some machines. These directives go
  /// around a text, and make those that have been asked for ordinary within it.
  void append_shield(Text& out) const;
  void append_end_of_shield(Text& out) const;
  void shield_those_of(const Identifiers& other) { shielded_ |= other.shielded_; }

private:
  const char* spell_out(const char* name);

  bool keeps_utf8_;
  uint64_t shielded_ = 0;
  Arena texts_;
};

} // namespace ctf::source
