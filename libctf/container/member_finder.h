// Tells a search through an archive which members it can pass over.
#pragma once

#include "model/dict.h"

namespace ctf {

class Archive;

class MemberFinder {
public:
  enum class Subject : uint8_t { symbols, types_and_enumerators };

  /// The first member at or after `from` that a search for the name must ask, or the number of
  /// members. Until searches have cost more than an index would, that is `from`.
  size_t next(const Archive& archive, Subject subject, const HashedName& name, size_t from) const;

  /// The archive has dropped its shared dicts.
  void forget();

private:
  struct Index {
    /// The hash of each name above the number of a member that has it, ascending.
    std::vector<uint64_t> holders;
    /// The members that can answer, or fail, whatever the name. The last is one past the end.
    std::vector<size_t> always_asked;
  };

  void build(const Archive& archive, Subject subject, Index& into) const;

  std::array<Lazy<Index>, 2> indexes_;
  mutable std::atomic<size_t> members_asked_ = 0;
  /// Set once a caller has changed a member, after which the indexes are not used.
  Lazy<std::shared_ptr<std::atomic<bool>>> has_changed_;
};

} // namespace ctf
