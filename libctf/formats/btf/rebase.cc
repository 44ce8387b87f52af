#include "formats/btf/rebase.h"

namespace ctf::btf {
namespace {

/// By ID: whether a member or variable of the module's has the outline's type by value.
std::vector<bool> find_embedded(const DictParts& parts, uint32_t count) {
  std::vector<bool> is_embedded(count + 1);
  std::vector<bool> is_passed(parts.records.size());
  const auto embed = [&](TypeId id) {
    while (!parts.ids.is_inherited(id)) {
      const size_t index = parts.ids.index_of(id).value;
      const Record record = parts.records[index];
      if (is_passed[index] || !(is_alias(record.kind()) || record.kind() == Kind::array))
        return;
      is_passed[index] = true;
      id = record.kind() == Kind::array ? record.array().element : record.reference();
    }
    if (id.value <= count)
      is_embedded[id.value] = true;
  };
  for (const Record record : parts.records)
    for (uint32_t at = 0; has_members(record.kind()) && at < record.vlen(); ++at)
      embed(record.member(at).type);
  for (const Detail& detail : parts.facts.details().all())
    if (detail.role == Role::variable && detail.value != CTF_EXT_LINKAGE_EXTERN)
      embed(detail.type);
  return is_embedded;
}

/// What must agree besides the name.
struct Likeness {
  /// A number's kind, or that of a tag.
  Kind kind;
  bool is_forward;
  /// Nothing for any.
  std::optional<uint64_t> size;

  auto operator<=>(const Likeness&) const = default;
};

Likeness likeness_of(Type type) {
  const Record record = type.record();
  if (type.kind() == Kind::forward)
    return {kind_of_tag(record.name_space()), true, std::nullopt};
  return {type.kind(), false, record.size()};
}

class Candidates {
public:
  /// The base's types that have the names of the outline's.
  Candidates(const Dict& base, const Dict& outline) {
    const Catalog& catalog = base.indexes().catalog();
    NameMapTo<bool> is_listed;
    for (const Type wanted : outline.own_types()) {
      const HashedName name = wanted.name();
      if (std::exchange(is_listed[name], true))
        continue;
      for (TypeId id = catalog.first_named(name); id && id.value <= base.stored_form().ids.count;
           id = catalog.next_named(base.own(id).index)) {
        Likeness likeness = likeness_of(base.own(id));
        all_.push_back({{name.text, likeness}, id});
        if (std::exchange(likeness.size, std::nullopt))
          all_.push_back({{name.text, likeness}, id});
      }
    }
    std::ranges::sort(all_);
  }

  /// The first match, and whether there is another.
  std::pair<TypeId, bool> find(const char* name, const Likeness& likeness) const {
    const Key key{name, likeness};
    const auto first = std::ranges::lower_bound(all_, key, {}, &Candidate::first);
    if (first == all_.end() || first->first != key)
      return {};
    return {first->second, first + 1 != all_.end() && first[1].first == key};
  }

private:
  using Key = std::pair<std::string_view, Likeness>;
  using Candidate = std::pair<Key, TypeId>;
  std::vector<Candidate> all_;
};

TypeId match(Type type, bool is_embedded, const Candidates& candidates) {
  const Likeness own = likeness_of(type);
  const auto [defined, is_ambiguous] = candidates.find(type.name(), {own.kind, false, {}});
  const TypeId declared = candidates.find(type.name(), {own.kind, true, {}}).first;
  if (own.is_forward && (declared || (defined && !is_ambiguous)))
    return defined && !is_ambiguous ? defined : declared;
  if (has_members(own.kind) && !is_embedded && !is_ambiguous && (defined || declared))
    return defined ? defined : declared;
  // An outline cannot tell an enum that is only declared.
  if (own.kind == Kind::enumeration && !is_embedded && !defined && declared)
    return declared;

  const auto [sized, has_rival] = candidates.find(type.name(), {own.kind, false, own.size});
  if (!sized || (has_rival && !is_number(own.kind)))
    fail(EINVAL, "the module does not fit this base, which has %s %s%s%s",
         sized ? "more than one" : "no", row_of(own.kind).keyword.letters, type.name(),
         defined && own.size ? " of the size that it needs" : "");
  return sized;
}

} // namespace

std::vector<TypeId> rebase(const DictParts& module, const Dict& outline, const Dict& base) {
  const std::vector<bool> is_embedded = find_embedded(module, outline.stored_form().ids.count);
  const Candidates candidates(base, outline);
  std::vector<TypeId> ids{TypeId()};
  while (ids.size() <= outline.stored_form().ids.count) {
    const Type type = outline.at(TypeIndex(ids.size() - 1));
    if (!is_number(type.kind()) && type.record().name_space() >= Namespace::ordinary)
      fail(ECTF_CORRUPT, "type %zu of the distilled base has a kind that none can have",
           ids.size());
    ids.push_back(match(type, is_embedded[ids.size()], candidates));
  }
  return ids;
}

} // namespace ctf::btf
