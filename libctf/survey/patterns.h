#pragma once

#include "model/dict.h"

namespace ctf::survey {

/// Shell patterns for names, each of which may follow a tag's keyword. It borrows their texts.
class Patterns {
public:
  void add(const char* text);
  bool empty() const { return all_.empty(); }

  /// Notes which patterns have matched.
  bool match(Namespace space, const char* name);
  /// By its own name or, for a number, by any spelling.
  bool match(Type type);
  bool has_matched(size_t number) const { return all_[number].has_matched; }

private:
  struct Pattern {
    const char* text;
    /// The ordinary one stands for any.
    Namespace space;
    /// One more than the number of another plain pattern with this text.
    uint32_t next;
    bool has_matched;
  };

  std::vector<Pattern> all_;
  NameMap plain_;
  std::vector<uint32_t> wild_;
  /// Those that are C's words for a number, with its short spelling.
  std::vector<std::pair<const char*, uint32_t>> numbers_;
};

/// The text after any keyword, and the name space that the keyword means.
std::pair<const char*, Namespace> split_keyword(const char* text);

} // namespace ctf::survey
