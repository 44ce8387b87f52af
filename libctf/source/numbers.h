// C's words for an integer or float of exactly the recorded size.
#pragma once

#include "model/dict.h"

namespace ctf::source {

struct Number {
  enum class Sort : uint8_t {
    /// Every compiler has it.
    standard,
    /// Such as _Float128 or _BitInt(7).
    extended,
    /// C has no words for it.
    opaque,
  };
  Sort sort = Sort::opaque;
  std::string text{};
  /// For a bit-field, that of the type in its name.
  uint64_t size = 0;
  /// For an extended one, the preprocessor's test for a compiler that has it.
  std::string condition{};
};

Number spell_number(Type number);

/// Null if C has none of that size.
const char* integer_of_size(uint64_t size, bool is_signed);

bool is_signed_integer(Type integer);
/// Some producers store a float as an integer of its name.
bool is_floating(Type type);
bool is_complex(Type number);

/// Spells each number once.
class Numbers {
public:
  const Number& operator[](Type number) {
    const Number*& known = by_id_[number.id()];
    if (!known)
      known = all_.emplace_back(std::make_unique<Number>(spell_number(number))).get();
    return *known;
  }

private:
  IntegerMap<TypeId, const Number*> by_id_;
  std::vector<std::unique_ptr<Number>> all_;
};

} // namespace ctf::source
