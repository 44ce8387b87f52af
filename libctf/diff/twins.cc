// One that looks like a definition of the other side has not changed. The rest are paired in order
// if they are equally many: first among those whose members have the same names, and then among
// all.
#include "diff/twins.h"

namespace ctf::diff {
namespace {

std::string names_of_items(Type type) {
  std::string names;
  for (uint32_t at = 0; is_tagged(type.kind()) && at < type.record().vlen(); ++at)
    names.append(type.owner->strings()[type.record().item_name(at)]).append(1, ';');
  return names;
}

class Twins {
public:
  Twins(Subjects& subjects, ChangeFinder& finder)
      : subjects_(subjects), finder_(finder), sides_{&subjects.before(), &subjects.after()} {}

  void drop_unchanged(Rivals& rivals) {
    constexpr size_t most_trials = 1 << 14;
    const auto are_few = [&] {
      return uint64_t{rivals[0].size()} * rivals[1].size() <= most_trials;
    };
    // Of very many, only those at the same position are tried.
    if (!are_few())
      drop_alike(rivals, false);
    if (are_few())
      drop_alike(rivals, true);
    for (const size_t side : {0, 1})
      std::erase_if(rivals[side], [&](Type type) { return !is_free(side, type); });
  }

  void pair_or_pass_on(const Rivals& rivals, Rivals& left) {
    const bool are_as_many = rivals[0].size() == rivals[1].size();
    for (size_t at = 0; are_as_many && at < rivals[0].size(); ++at)
      subjects_.pair(rivals[0][at], rivals[1][at]);
    for (size_t side = 0; !are_as_many && side < 2; ++side)
      append_all(left[side], rivals[side]);
  }

private:
  bool is_free(size_t side, Type type) const {
    return sides_[side]->is_selected(type) && !subjects_.is_paired(*sides_[side], type);
  }

  void drop_alike(Rivals& rivals, bool tries_all) {
    const auto& [one, other] = rivals;
    std::array likes{std::vector<uint32_t>(one.size()), std::vector<uint32_t>(other.size())};
    std::vector<size_t> last_like(one.size());
    for (size_t at = 0; at < one.size(); ++at)
      for (size_t to = tries_all ? 0 : at; to < other.size() && (tries_all || to == at); ++to)
        if (finder_.look_alike(one[at], other[to])) {
          ++likes[0][at];
          ++likes[1][last_like[at] = to];
        }
    // What they hold without a tag may differ all the same.
    for (size_t at = 0; tries_all && at < one.size(); ++at)
      if (likes[0][at] == 1 && likes[1][last_like[at]] == 1 && is_free(0, one[at]))
        subjects_.pair(one[at], other[last_like[at]]);
    Rivals unlike;
    for (const size_t side : {0, 1})
      for (size_t at = 0; at < rivals[side].size(); ++at)
        if (likes[side][at] == 0)
          unlike[side].push_back(rivals[side][at]);
    rivals = std::move(unlike);
  }

  Subjects& subjects_;
  ChangeFinder& finder_;
  std::array<const Side*, 2> sides_;
};

} // namespace

void pair_twins(Subjects& subjects, ChangeFinder& finder, const Side::Name& name,
                Rivals& unpaired) {
  std::vector<Rivals> groups;
  NameMap ordinals;
  Arena keys;
  for (size_t side = 0; const Side* own : {&subjects.before(), &subjects.after()}) {
    for (const Type type : own->definitions(name.is_tag, name.text)) {
      uint32_t& ordinal = ordinals[keys.keep(names_of_items(type))];
      if (ordinal == 0) {
        groups.emplace_back();
        ordinal = groups.size();
      }
      groups[ordinal - 1][side].push_back(type);
    }
    ++side;
  }
  Twins twins(subjects, finder);
  Rivals left;
  for (Rivals& group : groups) {
    twins.drop_unchanged(group);
    twins.pair_or_pass_on(group, left);
  }
  // A format may have left some enumerators out, and so put equal enums in different groups.
  twins.drop_unchanged(left);
  twins.pair_or_pass_on(left, unpaired);
}

} // namespace ctf::diff
