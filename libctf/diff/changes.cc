// Typedefs, enums and symbols. changes_members.cc has structs and unions.
#include "diff/changes.h"

#include "query/declaration.h"
#include "query/details.h"
#include "query/scalars.h"

namespace ctf::diff {
namespace {

std::string digits_of(int64_t value, bool is_signed) {
  return is_signed ? std::to_string(value) : std::to_string(static_cast<uint64_t>(value));
}

/// An enum's enumerators, as its side could record them.
class Enumerators {
public:
  Enumerators(const Side& side, const Side& other, Type type)
      : all(type), is_signed(all.is_signed()), is_wide_(side.has_whole_enumerators()),
        may_wrap_(side.may_wrap_enumerators(other)) {
    for (uint32_t at = 0; at < all.size(); ++at)
      is_wide_ |= !std::in_range<int32_t>(all[at].value) && !std::in_range<uint32_t>(all[at].value);
    size_ = or_fail(own_size(type));
    may_lack_size = size_ == 4 && side.may_lack_enum_sizes(other);
  }

  /// It is quickest if the position is right.
  std::optional<uint32_t> find(const char* name, uint32_t guess) {
    if (guess < all.size() && std::strcmp(all[guess].name, name) == 0)
      return guess;
    for (uint32_t at = ordinals_.size() == 0 ? all.size() : 0; at > 0; --at)
      ordinals_[all[at - 1].name] = at;
    const uint32_t ordinal = ordinals_.find(name);
    return ordinal != 0 ? std::optional(ordinal - 1) : std::nullopt;
  }
  bool would_have(const Enumerators& other, int64_t value) const {
    return is_wide_ || (std::in_range<int32_t>(value) && !(value < 0 && other.may_wrap_));
  }
  /// The bits of a value that it is sure to have right.
  uint64_t mask() const { return is_wide_ && size_ == 8 ? UINT64_MAX : UINT32_MAX; }
  uint64_t size() const { return size_; }
  std::string digits(uint32_t at) const { return digits_of(all[at].value, is_signed); }

  WholeEnumerators all;
  bool is_signed;
  bool may_lack_size;

private:
  bool is_wide_;
  bool may_wrap_;
  uint64_t size_;
  NameMap ordinals_;
};

} // namespace

void ChangeFinder::note(Change change) {
  ++found_;
  if (id_ != 0)
    subjects_.add_change(id_, std::move(change));
}

void ChangeFinder::note_change(What what, Effect effect, std::string_view title, std::string part,
                               std::string before, std::string after) {
  std::string text = std::string(title) + " changed from " + before + " to " + after;
  note({what, effect, std::move(part), std::move(before), std::move(after), std::move(text)});
}

void ChangeFinder::note_size(uint64_t before, uint64_t after) {
  if (before != after)
    note(change_of_size(before, after));
}

void ChangeFinder::compare_cited(TypeId before, TypeId after, Citation citation, const char* noun,
                                 const char* part) {
  citation.from = id_;
  const Likeness likeness = comparer_.compare(before, after, citation);
  if (likeness == Likeness::same)
    return;
  note_change(What::type, likeness == Likeness::different ? Effect::break_ : Effect::source,
              noun + std::string(part), part, brief_declaration(subjects_.before().dict(), before),
              brief_declaration(subjects_.after().dict(), after));
}

void ChangeFinder::compare_enums(Type before_type, Type after_type) {
  Enumerators before(subjects_.before(), subjects_.after(), before_type);
  Enumerators after(subjects_.after(), subjects_.before(), after_type);
  subjects_.budget().spend(before.all.size() + after.all.size());
  if (!before.may_lack_size && !after.may_lack_size)
    note_size(before.size(), after.size());

  const bool are_whole =
      subjects_.before().has_whole_enumerators() && subjects_.after().has_whole_enumerators();
  const uint64_t mask = are_whole ? UINT64_MAX : before.mask() & after.mask();
  std::vector<uint32_t> gone;
  std::vector<bool> is_kept(after.all.size());
  for (uint32_t at = 0; at < before.all.size(); ++at) {
    const auto [name, value] = before.all[at];
    const std::optional<uint32_t> other = after.find(name, at);
    if (other)
      is_kept[*other] = true;
    else if (after.would_have(before, value))
      gone.push_back(at);
    if (other && ((value ^ after.all[*other].value) & mask) != 0)
      note_change(What::value, Effect::break_, "enumerator " + std::string(name), name,
                  before.digits(at), after.digits(*other));
  }
  for (const uint32_t at : gone) {
    const std::string name = before.all[at].name;
    if (at < after.all.size() && !is_kept[at] && after.all[at].value == before.all[at].value) {
      is_kept[at] = true;
      note({What::renamed, Effect::source, name, name, after.all[at].name,
            "enumerator " + name + " renamed to " + after.all[at].name});
    } else {
      note({What::removed, Effect::break_, name, before.digits(at), "",
            "enumerator removed: " + name + " = " + before.digits(at)});
    }
  }
  const bool turns_signed =
      !before.is_signed && after.is_signed && subjects_.after().is_in_bit_field(after_type);
  for (uint32_t at = 0; at < after.all.size(); ++at)
    if (const auto [name, value] = after.all[at]; !is_kept[at] && before.would_have(after, value)) {
      const bool breaks = turns_signed && value < 0;
      note({What::added, breaks ? Effect::break_ : Effect::addition, name, "", after.digits(at),
            "enumerator added: " + std::string(name) + " = " + after.digits(at) +
                (breaks ? ", which makes its bit-fields signed" : "")});
    }
}

void ChangeFinder::compare_pair(Type before, Type after) {
  found_ = 0;
  if (before.kind() != after.kind())
    note_change(What::type, Effect::break_, "type", "",
                brief_declaration(subjects_.before().dict(), before.id()),
                brief_declaration(subjects_.after().dict(), after.id()));
  if (has_members(before.kind()) && has_members(after.kind()))
    compare_containers(before, after);
  else if (before.kind() == Kind::enumeration && after.kind() == Kind::enumeration)
    compare_enums(before, after);
  else if (before.kind() == Kind::typedef_)
    compare_cited(before.record().reference(), after.record().reference(), {}, "type");
}

void ChangeFinder::compare(SubjectId id) {
  id_ = id;
  compare_pair(subjects_[id].before, subjects_[id].after);
}

bool ChangeFinder::look_alike(Type before, Type after) {
  id_ = 0;
  compare_pair(before, after);
  return found_ == 0;
}

void ChangeFinder::compare_symbol(SubjectId id, TypeId before, TypeId after) {
  id_ = id;
  const Dict& old_dict = subjects_.before().dict();
  const Dict& new_dict = subjects_.after().dict();
  const Result<Type> one = old_dict.find(before);
  const Result<Type> other = new_dict.find(after);
  if (!one || !other || one->kind() != Kind::function || other->kind() != Kind::function)
    return compare_cited(before, after, {}, "type");

  const Record first = one->record();
  const Record second = other->record();
  if (!has_same_arity(*one, *other))
    return note_change(What::signature, Effect::break_, "signature", "",
                       brief_declaration(old_dict, before, subjects_[id].name),
                       brief_declaration(new_dict, after, subjects_[id].name));
  compare_cited(first.reference(), second.reference(), {.is_passed = true}, "", "result");
  for (uint32_t at = 0; at < parameter_count(*one); ++at) {
    Text part;
    part << "parameter " << Decimal{at + int64_t{1}} << '\0';
    compare_cited(first.argument(at), second.argument(at), {.is_passed = true}, "", part.data());
  }
}

} // namespace ctf::diff
