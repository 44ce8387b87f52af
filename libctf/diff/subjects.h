// What is compared: pairs of types, and symbols. Each has the changes that are its own, and links
// to the pairs that it cites.
#pragma once

#include "diff/side.h"
#include "support/lists.h"
#include "survey/budget.h"

namespace ctf::diff {

enum class Effect : uint8_t {
  addition = CTF_EXT_EFFECT_ADDITION,
  source = CTF_EXT_EFFECT_SOURCE,
  break_ = CTF_EXT_EFFECT_BREAK,
};

enum class What : uint8_t {
  added,
  removed,
  renamed,
  size,
  alignment,
  offset,
  width,
  type,
  value,
  signature
};

struct Change {
  What what;
  Effect effect;
  /// Each of these three is empty if there is none.
  std::string part;
  std::string before;
  std::string after;
  std::string text;
};

Change change_of_size(uint64_t before, uint64_t after);

using SubjectId = uint32_t;

struct Subject {
  enum class Sort : uint8_t {
    type,
    function,
    variable,
    symbol,
    machine,
    /// It stands for a forward whose tag has several definitions, and links to them all.
    tag
  };

  Sort sort;
  /// Of a symbol or, for a type without a tag, of the member that leads to it, if any.
  const char* name;
  /// For a type. A side that lacks it has one without an owner.
  Type before{};
  Type after{};
  /// For a type without a tag, the subject that first led to it; else 0.
  SubjectId context = 0;
  uint32_t first_change = 0;
  uint32_t change_count = 0;
  bool is_exported = false;
  /// Its members are the same and in the same order, so only their offsets or its size differ.
  bool has_only_moved = false;

  Type either() const { return before.owner ? before : after; }
};

struct Link {
  SubjectId from;
  SubjectId to;
  /// No pointer lies between.
  bool is_held;
};

class Subjects {
public:
  Subjects(Side& before, Side& after);

  Side& before() const { return before_; }
  Side& after() const { return after_; }
  survey::Budget& budget() { return budget_; }

  /// IDs start at 1.
  size_t end() const { return all_.size(); }
  Subject& operator[](SubjectId id) { return all_[id]; }
  const Subject& operator[](SubjectId id) const { return all_[id]; }
  SubjectId add(const Subject& subject);
  /// The subject for these two, which is made if need be.
  SubjectId pair(Type before, Type after, SubjectId context = 0, const char* member = "");
  /// The subject of Sort::tag for that name, which is made if need be.
  SubjectId any_with_tag(const char* name);
  /// Once all the pairs are made.
  void link_tags();
  bool is_paired(const Side& side, Type type) const {
    return is_paired_[&side == &after_][side.program().number_of(type)];
  }

  void link(const Link& link) { links_.push_back(link); }
  std::span<const Link> links() const { return links_; }
  /// For each subject, where its links lead.
  Lists<SubjectId> cited() const;

  /// A subject's changes must be added in one run.
  void add_change(SubjectId id, Change change);
  std::span<const Change> changes_of(SubjectId id) const {
    return std::span(changes_).subspan(all_[id].first_change, all_[id].change_count);
  }

  /// As C has it, or else the way to it.
  std::string name_of(SubjectId id) const;
  const char* kind_of(SubjectId id) const;

private:
  Side& before_;
  Side& after_;
  survey::Budget budget_;
  Table<Subject> all_{Subject{}};
  IntegerMap<uint64_t, SubjectId> pairs_;
  NameMap tags_;
  std::array<std::vector<bool>, 2> is_paired_;
  Table<Link> links_;
  std::vector<Change> changes_;
};

} // namespace ctf::diff
