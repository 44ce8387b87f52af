#include "search/mentions.h"

#include "query/fields.h"

namespace ctf::search {

MentionTest::MentionTest(const char* held, const char* pointed_to, const char* member_name,
                         survey::Budget& budget)
    : budget_(budget) {
  const auto add = [&](Test test, survey::Patterns& patterns, const char* text) {
    if (text) {
      patterns.add(text);
      wanted_ |= test;
    }
  };
  add(holds, held_, held);
  add(points_to, pointed_to_, pointed_to);
  add(has_member, member_names_, member_name);
}

unsigned MentionTest::follow(const Dict& dict, TypeId id, bool enters_function) {
  unsigned passed = 0;
  bool is_pointed_to = false;
  bool is_in_place = true;
  while (id) {
    budget_.spend();
    const Result<Type> found = dict.find(id);
    if (found.failed_with(ECTF_NOPARENT))
      break;
    const Type type = declared_base(dict, or_fail(found));
    const Kind kind = type.kind();
    if (kind != Kind::function && (is_pointed_to ? pointed_to_ : held_).match(type))
      passed |= is_pointed_to ? points_to : holds;
    if (kind == Kind::function ? enters_function && !is_pointed_to
                               : is_in_place && has_members(kind) && !*type.name())
      waiting_.push_back(type);
    is_pointed_to |= kind == Kind::pointer;
    is_in_place &= kind != Kind::pointer && kind != Kind::typedef_;
    id = kind == Kind::array ? type.record().array().element : reference_of(type).value_or({});
  }
  return passed;
}

bool MentionTest::passes(const Dict& dict, TypeId id, bool is_definition) {
  members_.clear();
  waiting_.clear();
  unsigned passed = 0;
  if (is_definition)
    waiting_.push_back(or_fail(dict.find(id)));
  else
    passed = follow(dict, id, true);
  while (!waiting_.empty()) {
    const Type type = waiting_.back();
    waiting_.pop_back();
    const Record record = type.record();
    const IdFields cited = record.id_fields();
    for (uint32_t at = 0; at < cited.size(); ++at) {
      const char* name =
          has_members(type.kind()) ? type.owner->strings()[record.item_name(at)] : "";
      const unsigned own = follow(dict, record.id_in(cited[at]), false) |
                           (member_names_.match(Namespace::ordinary, name) ? has_member : 0U);
      budget_.spend();
      passed |= own;
      if (own != 0 && *name)
        members_.push_back(name);
    }
  }
  return passed == wanted_;
}

} // namespace ctf::search
