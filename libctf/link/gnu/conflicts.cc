// Decides which classes cannot be shared. They go to the children; the rest go to the parent.
#include "link/gnu/link.h"
#include "link/name_contests.h"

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

/// Function types compete too, for the names that gcc gave them.
void contest_names(Link& link) {
  NameContests contests(link.inputs);
  for (ClassId id = 1; id < link.classes.size(); ++id)
    contests.enter_names_of(link.classes[id], id, link.classes[id].weight);
  for (const Input& input : link.inputs)
    for (const auto& [name, type, weight] : input.function_names)
      contests.enter(name, type, weight, link.classes[type].first);
  for (const ClassId id : contests.losers())
    link.classes[id].is_conflicted = true;
}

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
    const bool must_stay_forward = has_rivals[id] && link.is_merged(users.first);
    if ((users.count == 1 && !must_stay_forward) || is_one_family)
      link.classes[id].is_conflicted = true;
  }
}

/// Classes are numbered after what they cite, so one ascending pass reaches them all.
void spread_to_citers(Link& link) {
  for (LinkClass& type : std::span(link.classes).subspan(1))
    type.record().for_each_id_field([&](size_t field) {
      const Citation citation{type.record().word(field)};
      type.is_conflicted |= !citation.is_by_tag() && link.classes[citation.target()].is_conflicted;
    });
}

} // namespace

void find_conflicts(Link& link) {
  contest_tags(link);
  contest_names(link);
  if (link.options.share_only_duplicated)
    isolate_single_use(link);
  spread_to_citers(link);
}

} // namespace ctf
