#pragma once

#include "model/facts.h"
#include "model/record.h"
#include "support/result.h"

namespace ctf {

class Dict;

/// A type that is known to exist. The IDs in its record mean what they do in `owner`.
/// It is kept small enough that even a Result of one travels in registers.
/// The functions that look into the owner are defined in dict.h.
struct Type {
  Type() = default;
  Type(const Dict* owner, TypeIndex index) : owner(owner), index(index) {}
  bool operator==(const Type&) const = default;

  const Dict* owner = nullptr;
  TypeIndex index;

  inline Record record() const;
  inline TypeId id() const;
  Kind kind() const { return record().kind(); }
  inline const char* name() const;
  inline bool is_stored() const;
  inline bool has(Flag flag) const;
  bool is_listed() const { return !has(Flag::unlisted); }
  inline DetailList details() const;
  bool is_annotation() const { return kind() == Kind::unknown && !is_listed(); }
  const Detail& annotation() const { return details()[0]; }
  /// What callers are told.
  inline bool is_root() const;
  /// Whether it would be root in a dict whose names do not repeat.
  inline bool acts_as_root() const;
  inline Result<Type> follow(TypeId reference) const;

  Member member(uint32_t at) const {
    Member found = record().member(at);
    if (found.bit_offset > INT32_MAX) [[unlikely]]
      found.bit_offset |= uint64_t{upper_half_of(*this, at)} << 32;
    return found;
  }

private:
  bool holds_repeated_name() const;
  [[gnu::cold]] static uint32_t upper_half_of(Type type, uint32_t item);
};

/// The types that a dict has when a loop over them starts.
struct OwnTypes {
  struct Iterator {
    Type type;
    Type operator*() const { return type; }
    void operator++() { ++type.index.value; }
    bool operator!=(TypeIndex end) const { return type.index != end; }
  };

  const Dict* dict;
  TypeIndex past_last;

  Iterator begin() const { return {{dict, TypeIndex(0)}}; }
  TypeIndex end() const { return past_last; }
};

} // namespace ctf
