#include "diff/subjects.h"

#include "query/details.h"

namespace ctf::diff {

Change change_of_size(uint64_t before, uint64_t after) {
  const std::string from = std::to_string(before);
  const std::string to = std::to_string(after);
  const std::string text = "size changed from " + from + " to " + to + " bytes";
  return {What::size, Effect::break_, "", from, to, text};
}

Subjects::Subjects(Side& before, Side& after)
    : before_(before), after_(after), is_paired_{std::vector<bool>(before.program().size()),
                                                 std::vector<bool>(after.program().size())} {
  for (const Side* side : {&before, &after})
    for (const Dict* layer : side->program().layers())
      budget_.allow_for(*layer);
}

SubjectId Subjects::add(const Subject& subject) {
  // A subject takes as much memory as many steps take time.
  budget_.spend(8);
  all_.push_back(subject);
  return all_.size() - 1;
}

SubjectId Subjects::pair(Type before, Type after, SubjectId context, const char* member) {
  SubjectId& id = pairs_[uint64_t{before.id().value} << 32 | after.id().value];
  if (id == 0) {
    id = add({Subject::Sort::type, member, before, after, context});
    is_paired_[0][before_.program().number_of(before)] = true;
    is_paired_[1][after_.program().number_of(after)] = true;
  }
  return id;
}

SubjectId Subjects::any_with_tag(const char* name) {
  SubjectId& id = tags_[name];
  return id != 0 ? id : id = add({Subject::Sort::tag, name});
}

void Subjects::link_tags() {
  for (SubjectId id = 1; id < end() && tags_.size() != 0; ++id)
    if (const Subject& pair = all_[id];
        pair.sort == Subject::Sort::type && is_tagged(pair.before.kind()))
      if (const SubjectId tag = tags_.find(plain_name(pair.before)))
        link({tag, id, false});
}

Lists<SubjectId> Subjects::cited() const {
  return Lists<SubjectId>(end(), [&](auto put) {
    for (const Link& link : links_)
      put(link.from, link.to);
  });
}

void Subjects::add_change(SubjectId id, Change change) {
  budget_.spend(change.text.size() / 16);
  Subject& subject = all_[id];
  if (subject.change_count++ == 0)
    subject.first_change = changes_.size();
  changes_.push_back(std::move(change));
}

std::string Subjects::name_of(SubjectId id) const {
  constexpr unsigned most_steps = 32;
  std::string path;
  for (unsigned step = 0; step < most_steps; ++step, id = all_[id].context) {
    const Subject& subject = all_[id];
    if (subject.sort != Subject::Sort::type)
      return subject.name + path;
    for (const Type type : {subject.before, subject.after})
      if (type.owner && *type.name())
        return plain_name(type) + path;
    if (subject.context == 0) {
      const WholeEnumerators all(subject.either());
      return std::string("{") + (all.size() > 0 ? all[0].name : "") +
             (all.size() > 1 ? ", ...}" : "}");
    }
    if (*subject.name)
      path.insert(0, subject.name).insert(0, 1, '.');
  }
  return ".." + path;
}

const char* Subjects::kind_of(SubjectId id) const {
  static constexpr char sorts[][9] = {"typedef", "function", "variable", "symbol", "machine"};
  static constexpr char tags[][7] = {"struct", "union", "enum"};
  const Subject& subject = all_[id];
  if (subject.sort == Subject::Sort::type && is_tagged(subject.either().kind()))
    return tags[static_cast<size_t>(namespace_of(subject.either().kind()))];
  return sorts[static_cast<size_t>(subject.sort)];
}

} // namespace ctf::diff
