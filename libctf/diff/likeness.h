// Whether two cited types are the same to C. Those with names are the same if their names are, and
// what is in them is left to a subject of their own, so that a change is found in one place only.
#pragma once

#include "diff/subjects.h"
#include "query/c_tokens.h"

namespace ctf::diff {

enum class Likeness : uint8_t {
  same,
  /// They are laid out and passed alike, as long and long long may be.
  compatible,
  different,
};

struct Citation {
  /// Gets the links. With 0 none is made.
  SubjectId from = 0;
  const char* member = "";
  /// The outermost qualifiers of a parameter or result mean nothing.
  bool is_passed = false;
  bool is_bit_field = false;
};

class TypeComparer {
public:
  explicit TypeComparer(Subjects& subjects) : subjects_(subjects) {}

  Likeness compare(TypeId before, TypeId after, const Citation& citation);

private:
  /// A place in a chain of types, with the qualifiers that have been passed since the last pointer.
  struct Cursor {
    const Side* side;
    TypeId id;
    Qualifiers qualifiers = 0;
    /// Nothing if it is not described.
    std::optional<Type> type{};
  };
  struct Task {
    Cursor before;
    Cursor after;
    bool is_held;
    bool ignores_qualifiers;
  };

  void peel(Cursor& cursor);
  void pass_typedef(Cursor& cursor);
  bool leads_to_typedef(Cursor cursor, const char* name);
  Qualifiers all_qualifiers(Cursor cursor);
  std::vector<uint32_t> take_bounds(Cursor& cursor, bool passes_typedefs);

  /// Each returns false once the task is done.
  bool step(Task& task);
  bool step_past_typedef(Task& task);
  bool step_past_arrays(Task& task);
  void compare_qualifiers(const Task& task);
  void compare_functions(Type before, Type after);
  void compare_tagged(const Task& task, Type before, Type after);
  void compare_numbers(Type before, Type after);
  void link(const Task& task, Type before, Type after);
  void note(Likeness likeness) { found_ = std::max(found_, likeness); }

  Subjects& subjects_;
  Citation citation_{};
  Likeness found_{};
  std::vector<Task> waiting_;
};

/// Without a last "...". A last parameter that is not described looks like one, but has a name.
uint32_t parameter_count(Type function);
/// A function that has only "..." has no prototype, which not every format tells from (void).
bool has_same_arity(Type one, Type other);

} // namespace ctf::diff
