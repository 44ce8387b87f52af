// Decides which classes cannot be shared. They go to the children; the rest go to the parent.
#include "link/link.h"

namespace ctf {
namespace {

/// Of two or more definitions of a tag, none is shared.
void contest_tags(Link& link) {
  std::vector<ClassId> definition(link.classes.size());
  for (ClassId id = 1; id < link.classes.size(); ++id)
    if (const ClassId tag = link.classes[id].key->tag) {
      if (definition[tag] != 0)
        link.classes[definition[tag]].is_conflicted = link.classes[id].is_conflicted = true;
      definition[tag] = id;
    }
}

/// Of the classes that bear an ordinary name, only the most used is shared. An enum bears the
/// names of its enumerators.
class NameContests {
public:
  explicit NameContests(Link& link) : link_(link) {}

  void run() {
    for (ClassId id = 1; id < link_.classes.size(); ++id)
      enter_class(id);
    for (const Input& input : link_.inputs)
      for (const FunctionName& function : input.function_names)
        enter(function.name, function.type, function.weight);
    for (const Entry& entry : entries_) {
      const Entry*& leader = leaders_[entry.contest];
      const Entry* loser = &entry;
      if (!leader || beats(entry, *leader))
        loser = std::exchange(leader, &entry);
      if (loser)
        link_.classes[loser->type].is_conflicted = true;
    }
  }

private:
  struct Entry {
    uint32_t contest;
    ClassId type;
    uint64_t score;
  };

  void enter_class(ClassId id) {
    const TypeClass& type = link_.classes[id];
    const Kind kind = type.record().kind();
    const char* name = type.key->name();
    // Integer bit-fields of every width bear one name, which none of them claims.
    if (type.record().is_bit_field() &&
        link_.inputs[type.first.input].dict->traits().has_integer_bit_fields)
      return;
    if (kind == Kind::enumeration)
      type.for_each_enumerator([&](const char* enumerator) { enter(enumerator, id, type.weight); });
    else if (namespace_of(kind) == Namespace::ordinary && *name)
      enter(name, id, type.weight);
  }

  void enter(const char* name, ClassId type, uint64_t score) {
    uint32_t& first = first_entries_[name];
    if (first == 0) {
      entries_.push_back({static_cast<uint32_t>(leaders_.size()), type, score});
      leaders_.push_back(nullptr);
      first = entries_.size();
      return;
    }
    // Most names have one contender, which is found without the second table.
    uint32_t ordinal = first;
    if (entries_[first - 1].type != type) {
      uint32_t& later = later_entries_[uint64_t{first} << 32 | type];
      if (later == 0) {
        entries_.push_back({entries_[first - 1].contest, type, 0});
        later = entries_.size();
      }
      ordinal = later;
    }
    entries_[ordinal - 1].score += score;
  }

  bool beats(const Entry& challenger, const Entry& leader) const {
    const Occurrence one = link_.classes[challenger.type].first;
    const Occurrence other = link_.classes[leader.type].first;
    return std::tie(leader.score, one.input, one.id) <
           std::tie(challenger.score, other.input, other.id);
  }

  Link& link_;
  Table<Entry> entries_;
  Table<const Entry*> leaders_;
  /// Both hold one more than a position in entries_.
  NameMap first_entries_;
  IntegerMap<uint64_t> later_entries_;
};

/// The inputs that use something, as far as sharing cares.
struct Users {
  uint32_t count = 0;
  uint32_t first = 0;
  uint32_t last = 0;

  void add(uint32_t input) {
    if (count == 0)
      first = input;
    count += count == 0 || input != last;
    last = input;
  }
};

void isolate_single_use(Link& link) {
  std::vector<Users> of_class(link.classes.size());
  std::vector<Users> of_tag(link.classes.size());
  std::vector<ClassId> tags(link.classes.size());
  std::vector<bool> has_rivals(link.classes.size());
  for (ClassId id = 1; id < link.classes.size(); ++id) {
    tags[id] = link.classes[id].is_cited_by_tag() ? link.classes[id].tag() : 0;
    if (tags[id] != 0 && link.classes[id].is_conflicted)
      has_rivals[tags[id]] = true;
  }

  for (uint32_t number = 0; number < link.inputs.size(); ++number) {
    for (const TypeId id : link.inputs[number].discovered) {
      const ClassId type = link.class_of({number, id});
      (tags[type] != 0 ? of_tag[tags[type]] : of_class[type]).add(number);
    }
    for (const ClassId tag : link.inputs[number].parent_tags)
      of_tag[tag].add(number);
  }

  for (ClassId id = 1; id < link.classes.size(); ++id) {
    const Users& users = tags[id] != 0 ? of_tag[tags[id]] : of_class[id];
    const bool is_one_family = tags[id] == 0 && users.count == 2 &&
                               (link.inputs[users.last].parent == users.first ||
                                link.inputs[users.first].parent == users.last);
    // In the child, a forward that stands for several definitions would become the first of them.
    const bool must_stay_forward = has_rivals[id] && link.inputs[users.first].is_merged;
    if ((users.count == 1 && !must_stay_forward) || is_one_family)
      link.classes[id].is_conflicted = true;
  }
}

/// Classes are numbered after what they cite, so one ascending pass reaches them all.
void spread_to_citers(Link& link) {
  for (TypeClass& type : std::span(link.classes).subspan(1))
    type.record().for_each_id_field([&](size_t field) {
      const Citation citation{type.record().word(field)};
      type.is_conflicted |= !citation.is_by_tag() && link.classes[citation.target()].is_conflicted;
    });
}

} // namespace

void find_conflicts(Link& link) {
  contest_tags(link);
  NameContests(link).run();
  if (link.options.share_only_duplicated)
    isolate_single_use(link);
  spread_to_citers(link);
}

} // namespace ctf
