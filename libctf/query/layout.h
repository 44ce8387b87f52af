// Sizes and alignments.
#pragma once

#include "query/types.h"

#include <ctf-ext.h>

namespace ctf {

// Kinds follow each other unpredictably, so each group is told apart by one branch.
inline constexpr KindSet addresses =
    KindSet::where([](Kind kind) { return kind == Kind::pointer || kind == Kind::function; });

/// Whether obvious_size applies.
inline bool has_obvious_size(Type type) {
  constexpr KindSet common =
      KindSet::where([](Kind kind) { return addresses.has(kind) || has_members(kind); });
  return common.has(type.kind()) && type.record().word(Record::size_field) <= INT32_MAX;
}
inline uint32_t obvious_size(Type type) {
  const Kind kind = type.kind();
  return type.record().word(Record::size_field) * !addresses.has(kind) +
         type.owner->pointer_size() * (kind == Kind::pointer);
}

/// Whether it aligns like the size of a pointer, by the compiler's rule and by GNU's.
inline bool has_obvious_alignment(Type type) {
  const Machine& machine = type.owner->provenance().machine;
  return addresses.has(type.kind()) && machine.is_known &&
         machine.align_of_8_bytes >= type.owner->pointer_size();
}

/// `type` is resolved. The size always fits an int64_t.
Result<uint64_t> size_of(const Dict& dict, Type type);
/// Fails with ECTF_NONREPRESENTABLE if the dict leaves the alignment in doubt.
Result<uint64_t> alignment_of(const Dict& dict, Type type);
/// For placing a new member, where doubt is no reason to refuse.
Result<uint64_t> plausible_alignment_of(const Dict& dict, Type type);

/// The bits that a member of the resolved type takes up.
Result<ctf_ext_extent_t> extent_of(const Dict& dict, Type type);

/// GNU's answer: a struct aligns like its first member, and a scalar like its size.
Result<uint64_t> gnu_alignment_of(const Dict& dict, Type type);

} // namespace ctf
