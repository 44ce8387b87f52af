// Whether a type, function or variable holds a type, points to one, or has a member of some name.
#pragma once

#include "survey/budget.h"
#include "survey/patterns.h"

namespace ctf::search {

class MentionTest {
public:
  /// Each pattern may be null.
  MentionTest(const char* holds, const char* points_to, const char* has_member,
              survey::Budget& budget);

  bool is_needed() const { return wanted_ != 0; }
  /// `id` is a struct or union itself, or else what a typedef or symbol is.
  bool passes(const Dict& dict, TypeId id, bool is_definition);
  /// Those that have made the last one pass.
  std::span<const char* const> members() const { return members_; }

private:
  enum Test : unsigned { holds = 1, points_to = 2, has_member = 4 };

  unsigned follow(const Dict& dict, TypeId id, bool enters_function);

  survey::Patterns held_;
  survey::Patterns pointed_to_;
  survey::Patterns member_names_;
  unsigned wanted_ = 0;
  survey::Budget& budget_;
  std::vector<const char*> members_;
  /// Functions, and structs and unions without tags, whose parts count as the subject's.
  std::vector<Type> waiting_;
};

} // namespace ctf::search
