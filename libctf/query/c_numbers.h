#pragma once

#include "model/dict.h"

namespace ctf {

/// The words of an arithmetic type, which C takes in any order and each producer writes in one.
class NumberWords {
public:
  /// False if it is no such word.
  bool add(std::string_view word);
  bool empty() const { return total_ == 0; }

  /// The type under whichever spelling the dict or its parent has; else 0.
  TypeId find(const Dict& dict) const;
  /// Such as "unsigned long"; null if the words make no type.
  const char* short_spelling() const;

private:
  /// Four bits count each word.
  uint64_t counts_ = 0;
  unsigned total_ = 0;
};

} // namespace ctf
