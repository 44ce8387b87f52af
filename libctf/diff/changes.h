// The changes of one subject in itself.
#pragma once

#include "diff/likeness.h"
#include "query/fields.h"

namespace ctf::diff {

class ChangeFinder {
public:
  explicit ChangeFinder(Subjects& subjects) : subjects_(subjects), comparer_(subjects) {}

  /// Adds the changes and links of a pair of types.
  void compare(SubjectId id);
  void compare_symbol(SubjectId id, TypeId before, TypeId after);
  /// Adds nothing, and does not look into the types that they cite.
  bool look_alike(Type before, Type after);

private:
  /// A run of members that have all moved by as much.
  struct Move {
    const MemberField* before = nullptr;
    const MemberField* after = nullptr;
    size_t followers = 0;
  };

  void compare_pair(Type before, Type after);
  void compare_enums(Type before, Type after);
  void compare_containers(Type before, Type after);
  std::vector<uint32_t> match_members();
  void compare_members(const MemberField& before, const MemberField& after);
  void note_move(const Move& move);
  void note_member(const MemberField& field, bool is_added, Effect effect);
  /// The noun and the part make the title of a change.
  void compare_cited(TypeId before, TypeId after, Citation citation, const char* noun,
                     const char* part = "");
  void note_size(uint64_t before, uint64_t after);
  /// The text is "TITLE changed from BEFORE to AFTER".
  void note_change(What what, Effect effect, std::string_view title, std::string part,
                   std::string before, std::string after);
  void note(Change change);

  Subjects& subjects_;
  TypeComparer comparer_;
  /// 0 while it is only a trial.
  SubjectId id_ = 0;
  size_t found_ = 0;
  std::vector<MemberField> before_;
  std::vector<MemberField> after_;
};

} // namespace ctf::diff
