#include "diff/reach.h"

#include "query/alignment.h"

namespace ctf::diff {
namespace {

/// 64 counters, with a word for each binary digit.
class Counters {
public:
  void add_one_to(uint64_t set) {
    for (size_t digit = 0; set != 0; ++digit) {
      const uint64_t carries = digits_[digit] & set;
      digits_[digit] ^= set;
      set = carries;
    }
  }
  size_t operator[](size_t number) const {
    size_t count = 0;
    for (size_t digit = 0; digit < digits_.size(); ++digit)
      count |= (digits_[digit] >> number & 1) << digit;
    return count;
  }

private:
  std::array<uint64_t, 32> digits_{};
};

} // namespace

// Gabow's search for strongly connected components.
void ReachFinder::find_groups() {
  const Lists<SubjectId> cited = subjects_.cited();
  constexpr uint32_t none = UINT32_MAX;
  groups_.assign(subjects_.end(), none);
  Table<uint32_t> depths(subjects_.end());
  std::vector<SubjectId> path;
  std::vector<uint32_t> starts;
  std::vector<std::pair<SubjectId, uint32_t>> open;
  const auto enter = [&](SubjectId id) {
    path.push_back(id);
    starts.push_back(depths[id] = path.size());
    open.emplace_back(id, 0);
  };
  for (SubjectId root = 1; root < subjects_.end(); ++root) {
    if (depths[root] == 0)
      enter(root);
    while (!open.empty()) {
      const auto [id, next] = open.back();
      if (next < cited[id].size()) {
        ++open.back().second;
        if (const SubjectId target = cited[id][next]; depths[target] == 0)
          enter(target);
        else
          while (groups_[target] == none && starts.back() > depths[target])
            starts.pop_back();
        continue;
      }
      open.pop_back();
      if (starts.back() != depths[id])
        continue;
      for (starts.pop_back(); path.size() >= depths[id]; path.pop_back())
        groups_[path.back()] = group_count_;
      ++group_count_;
    }
  }
}

ReachFinder::ReachFinder(const Subjects& subjects) : subjects_(subjects) {
  find_groups();
  citers_ = Lists<uint32_t>(group_count_, [&](auto put) {
    for (const Link& link : subjects.links())
      if (groups_[link.from] != groups_[link.to])
        put(groups_[link.to], groups_[link.from]);
  });
  reached_.resize(group_count_);
  is_visited_.resize(group_count_);
  ranks_.resize(group_count_);
  for (SubjectId id = 1; id < subjects.end(); ++id)
    if (subjects[id].is_exported)
      by_name_.push_back(id);
  std::ranges::sort(by_name_, [&](SubjectId one, SubjectId other) {
    return std::strcmp(subjects[one].name, subjects[other].name) < 0;
  });
  // Nothing cites a symbol, so each is a group by itself.
  for (uint32_t rank = 0; const SubjectId id : by_name_)
    ranks_[groups_[id]] = ++rank;
}

/// Those that lead to any of the subjects, each after all that cite it.
std::vector<uint32_t> ReachFinder::groups_above(std::span<const SubjectId> subjects) {
  std::vector<uint32_t> order;
  std::vector<std::pair<uint32_t, uint32_t>> open;
  const auto enter = [&](uint32_t group) {
    if (!std::exchange(is_visited_[group], true))
      open.emplace_back(group, 0);
  };
  for (const SubjectId id : subjects)
    for (enter(groups_[id]); !open.empty();)
      if (auto& [group, next] = open.back(); next < citers_[group].size()) {
        enter(citers_[group][next++]);
      } else {
        order.push_back(group);
        open.pop_back();
      }
  return order;
}

std::vector<Reach> ReachFinder::find(std::span<const SubjectId> subjects, size_t most_names) {
  const std::vector<uint32_t> order = groups_above(subjects);
  for (size_t at = 0; at < subjects.size(); ++at)
    reached_[groups_[subjects[at]]] |= uint64_t{1} << at;
  std::vector<uint32_t> ranks;
  for (size_t at = order.size(); at-- > 0;) {
    for (const uint32_t citer : citers_[order[at]])
      reached_[citer] |= reached_[order[at]];
    if (ranks_[order[at]] != 0)
      ranks.push_back(ranks_[order[at]]);
  }

  std::vector<Reach> found(subjects.size());
  Counters counts;
  uint64_t wants_names = UINT64_MAX;
  const auto count = [&](SubjectId symbol) {
    const uint64_t set = reached_[groups_[symbol]];
    counts.add_one_to(set);
    for (uint64_t rest = set & wants_names; rest != 0; rest &= rest - 1) {
      std::vector<const char*>& names = found[std::countr_zero(rest)].symbols;
      names.push_back(subjects_[symbol].name);
      wants_names ^= names.size() == most_names ? lowest_bit(rest) : 0;
    }
  };
  // Passing all the symbols is quicker than sorting many.
  if (ranks.size() > by_name_.size() / 16) {
    std::ranges::for_each(by_name_, count);
  } else {
    std::ranges::sort(ranks);
    for (const uint32_t rank : ranks)
      count(by_name_[rank - 1]);
  }
  for (size_t at = 0; at < found.size(); ++at)
    found[at].count = counts[at];
  for (const uint32_t group : order)
    reached_[group] = is_visited_[group] = 0;
  return found;
}

} // namespace ctf::diff
