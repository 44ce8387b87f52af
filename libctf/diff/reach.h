// Which exported symbols lead to a subject.
//
// Most of a kernel's symbols reach most of its structs, so a search from each would take too long.
// Subjects that lead to each other count as one, and 64 are followed at once, as the bits of a
// word.
#pragma once

#include "diff/subjects.h"

namespace ctf::diff {

struct Reach {
  size_t count = 0;
  /// The first by name.
  std::vector<const char*> symbols;
};

class ReachFinder {
public:
  static constexpr size_t batch = 64;

  explicit ReachFinder(const Subjects& subjects);

  /// For at most `batch` subjects.
  std::vector<Reach> find(std::span<const SubjectId> subjects, size_t most_names);

private:
  void find_groups();
  std::vector<uint32_t> groups_above(std::span<const SubjectId> subjects);

  const Subjects& subjects_;
  /// By subject.
  Table<uint32_t> groups_;
  uint32_t group_count_ = 0;
  /// By group.
  Lists<uint32_t> citers_;
  Table<uint64_t> reached_;
  Table<uint8_t> is_visited_;
  /// One more than the position in by_name_ of the exported symbol that it is, or 0.
  Table<uint32_t> ranks_;
  std::vector<SubjectId> by_name_;
};

} // namespace ctf::diff
