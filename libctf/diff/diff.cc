// From the subjects that differ to the causes: those that are wanted, and no mere consequences.
#include "diff/diff.h"

#include "diff/pairing.h"
#include "diff/reach.h"
#include "query/layout.h"

namespace ctf::diff {
namespace {

struct Cause {
  SubjectId id;
  bool is_symbol;
  std::string name;
  std::vector<std::string> holders{};
};

/// Calls `enter(from, to)` along the lists from each start. It goes on from `to` if that is true.
template <class Enter>
void spread(std::vector<SubjectId> waiting, const Lists<SubjectId>& next, Enter enter) {
  for (size_t at = 0; at < waiting.size(); ++at)
    for (const SubjectId from = waiting[at]; const SubjectId to : next[from])
      if (enter(from, to))
        waiting.push_back(to);
}

std::vector<uint8_t> reached_from(const Subjects& subjects, std::vector<SubjectId> starts) {
  std::vector<uint8_t> is_reached(subjects.end());
  for (const SubjectId id : starts)
    is_reached[id] = true;
  spread(std::move(starts), subjects.cited(),
         [&](SubjectId, SubjectId to) { return !std::exchange(is_reached[to], true); });
  return is_reached;
}

/// All that a type's holders see of it: its size and alignment.
std::pair<uint64_t, uint64_t> footprint_of(const Side& side, Type type) {
  const Result<Type> resolved = resolve(side.dict(), type.id());
  if (!resolved)
    return {};
  return {size_of(side.dict(), *resolved).value_or(0),
          plausible_alignment_of(side.dict(), *resolved).value_or(0)};
}

/// For each struct or union that has changed only by holding another type, the cause; else 0.
std::vector<SubjectId> find_consequences(const Subjects& subjects) {
  const Lists<SubjectId> holders(subjects.end(), [&](auto put) {
    for (const Link& link : subjects.links())
      if (const Subject& holder = subjects[link.from];
          link.is_held && holder.sort == Subject::Sort::type &&
          (holder.has_only_moved ||
           (holder.change_count == 0 && holder.before.kind() == Kind::typedef_)))
        put(link.to, link.from);
  });
  std::vector<SubjectId> causes;
  for (SubjectId id = 1; id < subjects.end(); ++id)
    if (const Subject& subject = subjects[id]; subject.change_count != 0 && subject.before.owner &&
                                               subject.after.owner &&
                                               footprint_of(subjects.before(), subject.before) !=
                                                   footprint_of(subjects.after(), subject.after))
      causes.push_back(id);
  std::vector<uint8_t> is_explained(subjects.end());
  spread(causes, holders,
         [&](SubjectId, SubjectId to) { return !std::exchange(is_explained[to], true); });
  std::erase_if(causes, [&](SubjectId id) { return is_explained[id]; });
  std::vector<SubjectId> origins(subjects.end());
  spread(causes, holders, [&](SubjectId from, SubjectId to) {
    return origins[to] == 0 && (origins[to] = origins[from] != 0 ? origins[from] : from) != 0;
  });
  return origins;
}

class Causes {
public:
  Causes(Subjects& subjects, std::span<const uint8_t> is_wanted) : subjects_(subjects) {
    const std::vector<SubjectId> origins = find_consequences(subjects);
    const auto counts = [&](SubjectId id) {
      return subjects[id].change_count != 0 && (is_wanted.empty() || is_wanted[id]);
    };
    std::vector<uint32_t> positions(subjects.end());
    for (SubjectId id = 1; id < subjects.end(); ++id)
      if (counts(id) && origins[id] == 0) {
        positions[id] = all_.size();
        all_.push_back({id, subjects[id].sort != Subject::Sort::type, subjects.name_of(id)});
      }
    for (SubjectId id = 1; id < subjects.end(); ++id)
      if (counts(id) && origins[id] != 0)
        all_[positions[origins[id]]].holders.push_back(subjects.kind_of(id) +
                                                       (' ' + subjects.name_of(id)));
    std::ranges::sort(all_, [&](const Cause& one, const Cause& other) {
      const auto order = compare(one, other);
      return order != 0 ? order < 0 : one.id < other.id;
    });
    join_repeats();
  }

  std::span<const Cause> all() const { return all_; }

private:
  std::weak_ordering compare(const Cause& one, const Cause& other) const {
    if (const auto order =
            std::tie(one.is_symbol, one.name) <=> std::tie(other.is_symbol, other.name);
        order != 0)
      return order;
    const std::span<const Change> first = subjects_.changes_of(one.id);
    const std::span<const Change> second = subjects_.changes_of(other.id);
    return std::lexicographical_compare_three_way(
        first.begin(), first.end(), second.begin(), second.end(),
        [](const Change& left, const Change& right) { return left.text <=> right.text; });
  }

  /// A file can have one definition several times. Whatever reaches a repeat reaches the first.
  void join_repeats() {
    std::vector<Cause> distinct;
    for (Cause& cause : all_)
      if (distinct.empty() || compare(distinct.back(), cause) != 0) {
        distinct.push_back(std::move(cause));
      } else {
        subjects_.link({cause.id, distinct.back().id, false});
        append_all(distinct.back().holders, std::move(cause.holders));
      }
    for (Cause& cause : distinct) {
      std::ranges::sort(cause.holders);
      cause.holders.erase(std::unique(cause.holders.begin(), cause.holders.end()),
                          cause.holders.end());
    }
    all_ = std::move(distinct);
  }

  Subjects& subjects_;
  std::vector<Cause> all_;
};

int visit_cause(const Subjects& subjects, const Cause& cause, const Reach& reach,
                const CauseVisitor& visit) {
  static constexpr char words[][10] = {"added",  "removed", "renamed", "size",  "alignment",
                                       "offset", "width",   "type",    "value", "signature"};
  const auto or_null = [](const std::string& text) {
    return text.empty() ? nullptr : text.c_str();
  };
  std::vector<ctf_ext_change_t> changes;
  int effect = CTF_EXT_EFFECT_ADDITION;
  for (const Change& change : subjects.changes_of(cause.id)) {
    changes.push_back({words[static_cast<size_t>(change.what)], static_cast<int>(change.effect),
                       or_null(change.part), or_null(change.before), or_null(change.after),
                       change.text.c_str()});
    effect = std::max(effect, changes.back().effect);
  }
  std::vector<const char*> holders;
  for (const std::string& holder : cause.holders)
    holders.push_back(holder.c_str());
  return visit({subjects.kind_of(cause.id), cause.name.c_str(), effect, changes.data(),
                changes.size(), holders.data(), holders.size(), reach.count, reach.symbols.data(),
                reach.symbols.size()});
}

} // namespace

int find_causes(survey::Selection& before, survey::Selection& after,
                const ctf_ext_diff_options_t& options, const CauseVisitor& visit) {
  if (options.flags > CTF_EXT_DIFF_ALL_TYPES)
    fail(EINVAL);
  Side old_side(before);
  Side new_side(after);
  Subjects subjects(old_side, new_side);
  std::vector<SubjectId> selected =
      compare_programs(subjects, options.flags & CTF_EXT_DIFF_ALL_TYPES);
  after.report_matches();
  before.require_matches();
  after.require_matches();
  const Causes causes(subjects, before.takes_all() && after.takes_all()
                                    ? std::vector<uint8_t>()
                                    : reached_from(subjects, std::move(selected)));
  if (causes.all().empty())
    return 0;

  ReachFinder finder(subjects);
  for (std::span<const Cause> rest = causes.all(); !rest.empty();) {
    std::vector<SubjectId> batch;
    for (const Cause& cause : rest.first(std::min(rest.size(), ReachFinder::batch)))
      batch.push_back(cause.id);
    for (const Reach& reach : finder.find(batch, options.symbol_limit)) {
      if (const int stop = visit_cause(subjects, rest.front(), reach, visit))
        return stop;
      rest = rest.subspan(1);
    }
  }
  return 0;
}

} // namespace ctf::diff
