// Which type of one side is which of the other. Their uses tell first, and then their names.
#include "diff/pairing.h"

#include "diff/symbols.h"
#include "diff/twins.h"
#include "query/declaration.h"
#include "query/details.h"

namespace ctf::diff {
namespace {

class Pairing {
public:
  explicit Pairing(Subjects& subjects)
      : subjects_(subjects), before_(subjects.before()), after_(subjects.after()),
        finder_(subjects) {}

  std::vector<SubjectId> run(bool takes_lone_types) {
    compare_machines();
    std::vector<Side::Name> disputed;
    for (const Side::Name& name : before_.names())
      if (!pair_if_unique(name))
        disputed.push_back(name);
    takes_lone_types |= !compare_symbols(subjects_, finder_, selected_);
    compare_pairs();
    for (const Side::Name& name : disputed)
      pair_twins(subjects_, finder_, name, unpaired_twins_);
    pair_by_enumerators();
    compare_pairs();
    subjects_.link_tags();

    for (SubjectId id = 1; id < subjects_.end(); ++id)
      if (const Subject& subject = subjects_[id]; subject.sort == Subject::Sort::type)
        if (const bool was_named = is_named(subject.before); is_named(subject.after) || was_named)
          selected_.push_back(id);
    add_lone_types(before_, after_, takes_lone_types);
    add_lone_types(after_, before_, takes_lone_types);
    return std::move(selected_);
  }

private:
  bool is_named(Type type) const {
    const bool is_named_first = before_.selection().names(type);
    return after_.selection().names(type) || is_named_first;
  }

  void compare_machines() {
    const Dict& one = before_.source();
    const Dict& other = after_.source();
    if (!one.stored_form().knows_data_model || !other.stored_form().knows_data_model ||
        one.pointer_size() == other.pointer_size())
      return;
    selected_.push_back(subjects_.add({Subject::Sort::machine, "pointers"}));
    subjects_.add_change(selected_.back(),
                         change_of_size(one.pointer_size(), other.pointer_size()));
  }

  void compare_pairs() {
    for (; compared_ < subjects_.end(); ++compared_)
      if (subjects_[compared_].sort == Subject::Sort::type)
        finder_.compare(compared_);
  }

  /// Returns false if a side has several definitions.
  bool pair_if_unique(const Side::Name& name) {
    const std::vector<Type> one = before_.definitions(name.is_tag, name.text);
    const std::vector<Type> other = after_.definitions(name.is_tag, name.text);
    if (one.size() == 1 && other.size() == 1 &&
        (before_.is_selected(one[0]) || after_.is_selected(other[0]) || is_named(one[0])))
      subjects_.pair(one[0], other[0]);
    return other.empty() || one.size() + other.size() == 2;
  }

  static std::vector<Type> enums_without_namesakes(const Side& side, const Side& other) {
    std::vector<Type> found;
    for (const Type type : side.enums())
      if (!other.defines_tag(plain_name(type)))
        found.push_back(type);
    return found;
  }

  /// The enum that has each enumerator, where that is only one.
  static NameMapTo<std::optional<Type>> by_enumerator(std::span<const Type> enums) {
    NameMapTo<std::optional<Type>> owners;
    for (const Type type : enums) {
      const WholeEnumerators all(type);
      for (uint32_t at = 0; at < all.size(); ++at) {
        std::optional<Type>& owner = owners[all[at].name];
        owner = owner && *owner != type ? Type() : type;
      }
    }
    return owners;
  }

  /// For those that have no tag, or have got another.
  void pair_by_enumerators() {
    const std::vector<Type> enums = enums_without_namesakes(before_, after_);
    owners_ = {by_enumerator(enums), by_enumerator(enums_without_namesakes(after_, before_))};
    for (const Type type : enums) {
      const WholeEnumerators all(type);
      for (uint32_t at = 0;
           at < all.size() && before_.is_selected(type) && !subjects_.is_paired(before_, type);
           ++at)
        if (const std::optional<Type> other = owners_[1].find(all[at].name);
            other && other->owner && owners_[0].find(all[at].name) == type &&
            !subjects_.is_paired(after_, *other))
          subjects_.pair(type, *other);
    }
  }

  void add_lone(const Side& side, Type type, bool takes_all) {
    const bool is_wanted = is_named(type);
    if (!(is_wanted || takes_all) || !side.is_selected(type) || subjects_.is_paired(side, type))
      return;
    const bool is_added = &side == &after_;
    const SubjectId id = subjects_.add(
        {Subject::Sort::type, "", is_added ? Type() : type, is_added ? type : Type()});
    const std::string text = brief_definition(side.dict(), type);
    subjects_.add_change(
        id, is_added ? Change{What::added, Effect::addition, "", "", text, "added: " + text}
                     : Change{What::removed, Effect::source, "", text, "", "removed: " + text});
    if (is_wanted)
      selected_.push_back(id);
  }

  void add_lone_types(const Side& side, const Side& other, bool takes_all) {
    if (!takes_all && !side.selection().has_names() && !other.selection().has_names())
      return;
    for (const Type type : unpaired_twins_[&side == &after_])
      add_lone(side, type, takes_all);
    for (const Side::Name& name : side.names()) {
      const bool is_lone = other.definitions(name.is_tag, name.text).empty();
      for (const Type type : side.definitions(name.is_tag, name.text))
        if (is_lone)
          add_lone(side, type, takes_all);
        else
          is_named(type); // It has matched, even if it has no pair.
    }
    for (const Type type : side.enums()) {
      const WholeEnumerators all(type);
      if (!*type.name() && all.size() > 0 && !owners_[&other == &after_].find(all[0].name))
        add_lone(side, type, takes_all);
      else
        is_named(type);
    }
  }

  Subjects& subjects_;
  Side& before_;
  Side& after_;
  ChangeFinder finder_;
  SubjectId compared_ = 1;
  std::vector<SubjectId> selected_;
  Rivals unpaired_twins_;
  std::array<NameMapTo<std::optional<Type>>, 2> owners_;
};

} // namespace

std::vector<SubjectId> compare_programs(Subjects& subjects, bool takes_lone_types) {
  return Pairing(subjects).run(takes_lone_types);
}

} // namespace ctf::diff
