#include "formats/btf/split.h"

#include "formats/btf/decode.h"
#include "formats/btf/rebase.h"
#include "formats/ctf/remark.h"
#include "query/types.h"
#include "support/name_budget.h"

namespace ctf::btf {
namespace {

/// What an ID can lead to.
enum class Target : uint8_t { type, prototype, declaration, other };

Target target_of(Code code) {
  if (code == Code::prototype)
    return Target::prototype;
  if (code == Code::function || code == Code::variable)
    return Target::declaration;
  const bool is_type =
      code <= Code::wide_enumeration && code != Code::section && code != Code::declaration_tag;
  return is_type ? Target::type : Target::other;
}

Target target_of(Type type) {
  if (type.is_annotation())
    return target_of(static_cast<Code>(type.annotation().role));
  return type.kind() == Kind::function ? Target::prototype : Target::type;
}

bool can_cite(Code code, Target target) {
  if (code == Code::function)
    return target == Target::prototype;
  if (code == Code::section)
    return target == Target::declaration;
  return target <= (code == Code::declaration_tag ? Target::declaration : Target::prototype);
}

/// A base that differs only in the size of a struct has the same strings and IDs.
bool members_fit(Entry container, const References& references) {
  bool fit = true;
  for_each_id(container, [&](uint32_t id, uint32_t item) {
    if (id == 0 || id > references.base_types)
      return;
    const uint32_t place = container.data(size_t{3} * item + 2);
    const uint64_t offset = (container.flag() ? place & offset_mask : place) / 8;
    const Result<Type> type = resolve(*references.parent, references.id_of(id));
    fit &= !type || !ctf::has_members(type->kind()) ||
           (offset <= container.third() && type->record().size() <= container.third() - offset);
  });
  return fit || container.third() == UINT32_MAX;
}

[[noreturn]] void refuse_base(uint32_t id, const char* problem) {
  fail(EINVAL, "the split BTF was made against another base, or is damaged: its type %u %s", id,
       problem);
}

/// `base` is what the file was split against.
void decode_split(const File& file, const Dict& base, const Dict& parent,
                  const std::vector<TypeId>& rebased, DictParts& parts) {
  const StringSection& base_strings = base.strings().stored();
  const auto decode_after = [&](size_t base_length) {
    DictParts made;
    made.ids = wide_ids.as_child();
    made.provenance = parts.provenance;
    made.data_model = parts.data_model;
    made.strings = Strings(StringSection(file.shifted_strings), base_strings);
    made.form.knows_data_model = true;
    decode(file,
           {.parent = &parent,
            .base_types = base.stored_form().ids.count,
            .base_strings = static_cast<uint32_t>(base_length),
            .parent_has_type_tags = file_of(base)->habits.has_type_tags,
            .rebased = rebased},
           made);
    parts = std::move(made);
  };
  try {
    decode_after(base_strings.size());
  } catch (const Failure& failure) {
    // The base may be a copy, which has gained its remark since the file was split.
    const std::string_view all = base_strings.view();
    if (failure.code != EINVAL || file_of(base)->remark == Remark())
      throw;
    decode_after(all.rfind('\0', all.size() - 2) + 1);
  }
}

} // namespace

void check_against_base(const File& file, const Extents& extents, const References& references,
                        const Strings& strings) {
  std::vector<Target> own;
  own.reserve(references.own_types);
  for_each_entry(file.types, extents,
                 [&](Entry entry, TypeIndex) { own.push_back(target_of(entry.code())); });

  NameBudget budget(file.length + references.base_strings);
  const auto spend = [&](const char* name, TypeIndex index) {
    if (!budget.spend(std::strlen(name)))
      fail(ECTF_CORRUPT, "names add up to more than the limit at BTF type %u",
           references.base_types + index.value + 1);
  };
  for_each_entry(file.types, extents, [&](Entry entry, TypeIndex index) {
    const uint32_t own_id = references.base_types + index.value + 1;
    for_each_name(entry, [&](uint32_t offset) {
      if (offset == 0)
        return;
      if (offset >= references.base_strings + file.strings.size())
        refuse_base(own_id, "has a name outside the strings");
      const char* name = strings[references.name_of(offset)];
      if (name[-1] != '\0')
        refuse_base(own_id, "has a name that starts in the middle of a string");
      if (offset < references.base_strings &&
          std::strncmp(name, remark_mark.data(), remark_mark.size()) == 0 &&
          offset + std::strlen(name) + 1 == references.base_strings)
        refuse_base(own_id, "has the base's remark for a name");
      spend(name, index);
    });
    for_each_id(entry, [&](uint32_t id, uint32_t) {
      if (id == 0)
        return;
      if (id > references.base_types + references.own_types)
        refuse_base(own_id, "refers to a type that neither has");
      if (!can_cite(entry.code(), id > references.base_types
                                      ? own[id - references.base_types - 1]
                                      : target_of(references.parent->own(references.id_of(id)))))
        refuse_base(own_id, "refers to a record of the wrong kind");
    });
    if (has_members(entry.code()) && !members_fit(entry, references))
      refuse_base(own_id, "has no room for a member");
  });

  // Each type that cites a tag gets a copy of it.
  if (references.may_meet_type_tags())
    for_each_entry(file.types, extents, [&](Entry entry, TypeIndex index) {
      for_each_id(entry, [&](uint32_t id, uint32_t) {
        references.past_tags(id, [&](StringRef name, bool) { spend(strings[name], index); });
      });
    });
}

void read_against(const Dict& child, const Dict* parent, DictParts& parts) {
  const File& file = *file_of(child);
  parts.traits = child.traits();
  if (!parent)
    return;
  if (!file_of(*parent) || parent->is_child())
    fail(EINVAL, "the base of split BTF must be BTF that was opened from a file, and is no child");
  const Dict& base = child.outline() ? *child.outline() : *parent;
  if (file_of(base)->order != file.order)
    fail(EINVAL, "the split BTF was made against another base: this one has another byte order");

  std::vector<TypeId> rebased;
  if (&base != parent) {
    DictParts outlined;
    decode_split(file, base, base, {}, outlined);
    rebased = rebase(outlined, base, *parent);
  }
  decode_split(file, base, *parent, rebased, parts);
  parts.form.ids.first = parent->stored_form().ids.count + 1;
}

} // namespace ctf::btf
