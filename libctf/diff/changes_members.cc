// Structs and unions. The members of unnamed ones count as their container's, as in C.
#include "diff/changes.h"

#include "query/declaration.h"
#include "query/layout.h"

namespace ctf::diff {
namespace {

constexpr uint32_t unmatched = UINT32_MAX;

std::string position_of_field(const MemberField& field) {
  std::string text = "offset " + std::to_string(field.first_bit / 8);
  return field.first_bit % 8 == 0 ? text : text + " bit " + std::to_string(field.first_bit % 8);
}

/// An enum that looks whole may be a bit-field all the same, where those are stored plainly.
bool has_known_width(const Side& side, const Side& other, const MemberField& field) {
  return field.contents && !field.is_width_guessed &&
         (field.is_bit_field || field.contents->element.kind() != Kind::enumeration ||
          !side.has_plain_bit_fields() || side.is_stored_like(other));
}

} // namespace

/// For each new member, the position of the old one.
std::vector<uint32_t> ChangeFinder::match_members() {
  std::vector<uint32_t> matches(after_.size(), unmatched);
  uint32_t same = 0;
  for (; same < std::min(before_.size(), after_.size()) &&
         std::strcmp(before_[same].name, after_[same].name) == 0;
       ++same)
    matches[same] = same;
  NameMap ordinals;
  for (uint32_t at = before_.size(); at > same; --at)
    ordinals[before_[at - 1].name] = at;
  std::vector<bool> is_taken(before_.size());
  for (uint32_t at = same; at < after_.size(); ++at)
    if (const uint32_t ordinal = ordinals.find(after_[at].name);
        ordinal != 0 && !is_taken[ordinal - 1]) {
      matches[at] = ordinal - 1;
      is_taken[ordinal - 1] = true;
    }
  // One that has only another name follows the same member as before, and has the same place.
  for (uint32_t at = same; at < after_.size(); ++at) {
    const uint32_t old = at == 0 ? 0 : matches[at - 1] + 1;
    if (matches[at] == unmatched && (at == 0 || old != 0) && old < before_.size() && old >= same &&
        !is_taken[old] && before_[old].first_bit == after_[at].first_bit &&
        before_[old].bits == after_[at].bits &&
        comparer_.compare(before_[old].type, after_[at].type, {}) == Likeness::same) {
      matches[at] = old;
      is_taken[old] = true;
    }
  }
  return matches;
}

void ChangeFinder::compare_members(const MemberField& before, const MemberField& after) {
  if (std::strcmp(before.name, after.name) != 0)
    note({What::renamed, Effect::source, before.name, before.name, after.name,
          "member " + std::string(before.name) + " renamed to " + after.name});
  const bool is_bit_field = before.is_bit_field || after.is_bit_field;
  compare_cited(before.type, after.type, {.member = after.name, .is_bit_field = is_bit_field},
                "type of member ", after.name);
  if (is_bit_field && before.bits != after.bits &&
      has_known_width(subjects_.before(), subjects_.after(), before) &&
      has_known_width(subjects_.after(), subjects_.before(), after))
    note({What::width, Effect::break_, after.name, std::to_string(before.bits),
          std::to_string(after.bits),
          "width of member " + std::string(after.name) + " changed from " +
              std::to_string(before.bits) + " to " + std::to_string(after.bits) + " bits"});
}

void ChangeFinder::note_member(const MemberField& field, bool is_added, Effect effect) {
  const Dict& dict = (is_added ? subjects_.after() : subjects_.before()).dict();
  std::string declaration = brief_declaration(dict, field.type, field.name);
  const std::string text = std::string(is_added ? "member added at " : "member removed from ") +
                           position_of_field(field) + ": " + declaration;
  note({is_added ? What::added : What::removed, effect, field.name, is_added ? "" : declaration,
        is_added ? declaration : "", text});
}

void ChangeFinder::note_move(const Move& move) {
  std::string text = "member " + std::string(move.after->name) + " moved from " +
                     position_of_field(*move.before) + " to " + position_of_field(*move.after);
  if (move.followers == 1)
    text += ", and " + std::string(move.after[1].name) + " with it";
  else if (move.followers > 1)
    text += ", and the " + std::to_string(move.followers) + " members up to " +
            move.after[move.followers].name + " with it";
  note({What::offset, Effect::break_, move.after->name, std::to_string(move.before->first_bit),
        std::to_string(move.after->first_bit), text});
}

void ChangeFinder::compare_containers(Type before, Type after) {
  before_.clear();
  after_.clear();
  subjects_.budget().spend(append_named_fields(subjects_.before().dict(), before, before_) +
                           append_named_fields(subjects_.after().dict(), after, after_));
  const std::vector<uint32_t> matches = match_members();

  std::vector<Move> moves;
  std::vector<bool> is_kept(before_.size());
  bool is_reordered = false;
  for (uint32_t at = 0, latest = 0; at < after_.size(); ++at) {
    if (matches[at] == unmatched)
      continue;
    const MemberField& old = before_[matches[at]];
    is_kept[matches[at]] = true;
    compare_members(old, after_[at]);
    const uint64_t shift = after_[at].first_bit - old.first_bit;
    is_reordered |=
        std::exchange(latest, matches[at]) > matches[at] && after.kind() == Kind::structure;
    if (Move* last = moves.empty() ? nullptr : &moves.back();
        last && last->after + last->followers + 1 == &after_[at] &&
        last->after->first_bit - last->before->first_bit == shift)
      ++last->followers;
    else if (shift != 0)
      moves.push_back({&old, &after_[at]});
  }
  const bool keeps_layout = moves.empty() && before.record().size() == after.record().size();
  for (uint32_t at = 0; at < before_.size(); ++at)
    if (!is_kept[at])
      note_member(before_[at], false, Effect::break_);
  for (uint32_t at = 0; at < after_.size(); ++at)
    if (matches[at] == unmatched)
      note_member(after_[at], true, keeps_layout ? Effect::addition : Effect::break_);
  if (id_ != 0)
    subjects_[id_].has_only_moved = found_ == 0 && !is_reordered && !keeps_layout;
  for (const Move& move : moves)
    note_move(move);
  note_size(before.record().size(), after.record().size());
  // It is inferred, so it counts only as the result of another change.
  if (found_ == 0 || !keeps_layout)
    return;
  const Result<uint64_t> one = alignment_of(subjects_.before().dict(), before);
  const Result<uint64_t> other = alignment_of(subjects_.after().dict(), after);
  if (one && other && *one != *other)
    note_change(What::alignment, Effect::break_, "alignment", "", std::to_string(*one),
                std::to_string(*other));
}

} // namespace ctf::diff
