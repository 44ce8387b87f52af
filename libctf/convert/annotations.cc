#include "convert/annotations.h"

namespace ctf {

MergedAnnotations::MergedAnnotations(const Classification& all, const MergedIds& ids, size_t types)
    : all_(all), ids_(ids), types_(types) {
  Table<Source> declarations;
  // These cite the declarations.
  Table<Source> others;
  for (uint32_t number = 0; number < all.inputs.size(); ++number) {
    const Dict& dict = *all.inputs[number].dict;
    if (!dict.is_annotated())
      continue;
    for (const Type type : dict.own_types()) {
      if (!type.is_annotation())
        continue;
      const Detail& head = type.annotation();
      if (head.declares())
        declarations.push_back({number, type.index});
      else if (head.role == Role::section || (head.role == Role::declaration_tag && head.value))
        others.push_back({number, type.index});
      else
        drops_unknown_ |= head.role != Role::declaration_tag && head.role != Role::type_tag;
    }
  }
  table_.reserve(declarations.size() + others.size());
  for (const Table<Source>* sources : {&declarations, &others})
    for (const Source source : *sources)
      add(source);
}

TypeId MergedAnnotations::merged_id(Source citer, TypeId id) const {
  if (!id)
    return id;
  const Type type = or_fail(dict_of(citer).find(id));
  return ids_[all_.owner_of(citer.input, type)][type.index];
}

uint32_t MergedAnnotations::hash_of(Source source) const {
  uint64_t hash = 0;
  for (const Detail& detail : details_of(source)) {
    const uint64_t place = uint64_t{merged_id(source, detail.type).value} << 32 | detail.item;
    hash = hash_integer(hash_integer(hash + detail.value) + place) +
           HashedName(dict_of(source).strings()[detail.name]).hash;
  }
  return hash;
}

bool MergedAnnotations::are_equal(Source one, Source other) const {
  const auto meaning_in = [this](Source source) {
    return [this, source](const Detail& detail) {
      return std::tuple(detail.subject, detail.role, detail.is_attribute, detail.item, detail.value,
                        merged_id(source, detail.type),
                        std::string_view(dict_of(source).strings()[detail.name]));
    };
  };
  return std::ranges::equal(details_of(one), details_of(other), {}, meaning_in(one),
                            meaning_in(other));
}

void MergedAnnotations::add(Source source) {
  Slot& slot = table_.claim(hash_of(source), [&](const Slot& held) {
    return are_equal(distinct_[held.ordinal - 1], source);
  });
  if (!slot.used()) {
    if (types_ + distinct_.size() >= wide_ids.capacity())
      fail(ECTF_FULL);
    distinct_.push_back(source);
    slot.ordinal = distinct_.size();
  }
  ids_[source.input][source.index] = wide_ids.id_at(TypeIndex(types_ + slot.ordinal - 1));
}

void MergedAnnotations::append_to(Extension& out, Arena& texts) const {
  assert(out.records.size() == types_);
  out.records.reserve(types_ + distinct_.size());
  for (const Source source : distinct_) {
    const TypeIndex index(out.records.size());
    out.records.push_back(annotation_record());
    out.facts.set(index, Flag::unlisted);
    for (Detail detail : details_of(source)) {
      detail.type = merged_id(source, detail.type);
      if (const char* name = dict_of(source).strings()[detail.name]; *name) {
        detail.name = Strings::added_ref(out.names.size());
        out.names.push_back(texts.keep(name));
      } else {
        detail.name = {};
      }
      out.facts.add(index, detail);
    }
  }
}

void MergedAnnotations::warn_of_losses(MessageQueue& messages) const {
  if (drops_unknown_)
    messages.warn("records of unknown kinds are dropped: a merge cannot renumber what they cite");
}

} // namespace ctf
