// The words and marks of a C type name.
#pragma once

#include "model/record.h"

#include <string_view>

namespace ctf {

constexpr bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

inline const char* skip_spaces(const char* text) {
  while (is_space(*text))
    ++text;
  return text;
}

/// The tags' name space for "struct", "union" and "enum"; else the ordinary one.
constexpr Namespace namespace_of_keyword(std::string_view word) {
  if (word == "struct")
    return Namespace::structs;
  if (word == "union")
    return Namespace::unions;
  return word == "enum" ? Namespace::enums : Namespace::ordinary;
}

/// A set of qualifiers.
using Qualifiers = uint8_t;

constexpr Qualifiers qualifier_of(Kind kind) {
  return 1 << (static_cast<int>(kind) - CTF_K_VOLATILE);
}

/// 0 for any other word.
constexpr Qualifiers qualifier_of(std::string_view word) {
  if (word == "const")
    return qualifier_of(Kind::const_);
  if (word == "volatile")
    return qualifier_of(Kind::volatile_);
  return word == "restrict" || word == "_Restrict" ? qualifier_of(Kind::restrict_) : 0;
}

constexpr bool is_storage_class(std::string_view word) {
  return word == "static" || word == "extern" || word == "auto" || word == "register";
}

class Tokens {
public:
  explicit Tokens(const char* text) : token_(text, text) { take(); }

  /// Empty at the end.
  std::string_view peek() const { return token_; }
  bool at_word() const { return !token_.empty() && is_word_letter(token_[0]); }

  std::string_view take() {
    const char* first = skip_spaces(token_.data() + token_.size());
    const char* last = first;
    while (is_word_letter(*last))
      ++last;
    if (last == first && *first)
      last += std::strncmp(first, "...", 3) == 0 ? 3 : 1;
    return std::exchange(token_, {first, last});
  }
  bool take(std::string_view wanted) { return token_ == wanted && !take().empty(); }

private:
  static constexpr bool is_word_letter(char letter) {
    return ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || (letter >= '0' && letter <= '9') ||
           letter == '_' || letter == '$' || (letter & 0x80);
  }

  std::string_view token_;
};

} // namespace ctf
