#include "convert/annotations.h"

namespace ctf {

MergedAnnotations::MergedAnnotations(const TypeGraph& graph, Arena& texts)
    : graph_(graph), texts_(texts), targets_(graph.inputs().size()) {
  Table<std::pair<uint32_t, Type>> declarations;
  // These cite the declarations, so they come last.
  std::vector<std::pair<uint32_t, Type>> others;
  for (uint32_t input = 0; input < targets_.size(); ++input) {
    const Dict& dict = *graph.inputs()[input].dict;
    if (!dict.is_annotated())
      continue;
    targets_[input].resize(dict.types().size());
    for (const Type type : dict.own_types()) {
      if (!type.has(Flag::unlisted) || !type.is_annotation())
        continue;
      const Detail& head = type.annotation();
      if (head.declares())
        declarations.emplace_back(input, type);
      else if (head.role == Role::section || (head.role == Role::declaration_tag && head.value))
        others.emplace_back(input, type);
      else
        drops_unknown_ |= head.role != Role::declaration_tag && head.role != Role::type_tag;
    }
  }

  const size_t count = declarations.size() + others.size();
  table_.reserve(count);
  facts_.reserve(count);
  starts_.reserve(count + 1);
  // The table's slots are fetched while the next few hashes are worked out.
  constexpr size_t ahead = 8;
  std::array<uint32_t, ahead> hashes{};
  for (size_t at = 0; at < declarations.size() + ahead; ++at) {
    if (at >= ahead)
      add(declarations[at - ahead].first, declarations[at - ahead].second, hashes[at % ahead]);
    if (at < declarations.size())
      table_.prefetch(hashes[at % ahead] =
                          hash_of(declarations[at].first, declarations[at].second));
  }
  for (const auto& [input, type] : others)
    add(input, type, hash_of(input, type));
}

std::span<const MergedAnnotations::Fact> MergedAnnotations::facts_of(Target target) const {
  const size_t number = target - graph_.size();
  return {facts_.data() + starts_[number], facts_.data() + starts_[number + 1]};
}

MergedAnnotations::Fact MergedAnnotations::fact_of(uint32_t input, const Detail& detail) const {
  const Dict& dict = *graph_.inputs()[input].dict;
  Target target = 0;
  if (detail.type)
    // A declaration of a declaration is damage, and must not depend on which came first.
    if (const Type cited = or_fail(dict.find(detail.type)); !detail.declares() || cited.is_listed())
      target = target_at(graph_.classification().owner_of(input, cited), cited.index);
  return {detail, target, dict.strings()[detail.name]};
}

uint32_t MergedAnnotations::hash_of(uint32_t input, Type annotation) const {
  uint64_t hash = 0;
  for (const Detail& detail : annotation.details()) {
    const Fact fact = fact_of(input, detail);
    hash =
        hash_bytes(fact.name.data(), fact.name.size(),
                   hash_integer(hash + detail.value) + (uint64_t{fact.target} << 32 | detail.item));
  }
  return hash;
}

void MergedAnnotations::add(uint32_t input, Type annotation, uint32_t hash) {
  for (const Detail& detail : annotation.details())
    facts_.push_back(fact_of(input, detail));
  const std::span<Fact> facts = std::span(facts_).subspan(starts_.back());
  const auto meaning = [](const Fact& fact) {
    const Detail& detail = fact.detail;
    return std::tuple(detail.subject, detail.role, detail.is_attribute, detail.item, detail.value,
                      fact.target, fact.name);
  };
  Slot& slot = table_.claim(hash, [&](const Slot& held) {
    return std::ranges::equal(facts_of(held.target), facts, {}, meaning, meaning);
  });
  if (slot.used()) {
    facts_.resize(starts_.back());
  } else {
    if (graph_.size() + starts_.size() > wide_ids.capacity())
      fail(ECTF_FULL);
    slot.target = graph_.size() + starts_.size() - 1;
    starts_.push_back(facts_.size());
    for (Fact& fact : facts)
      fact.name = {texts_.keep(fact.name), fact.name.size()};
  }
  targets_[input][annotation.index] = slot.target;
}

Extension MergedAnnotations::room() const {
  size_t details = 0;
  for (const Input& input : graph_.inputs())
    details += input.dict->is_annotated() ? input.dict->types().facts().details().all().size() : 0;
  Extension extension;
  if (details != 0) {
    extension.facts.reserve_details(graph_.size() + starts_.size(), details);
    extension.records.reserve(graph_.size() + starts_.size());
    // There are about as many names of members as details.
    extension.names.reserve(2 * details + graph_.size());
  }
  return extension;
}

void MergedAnnotations::append_to(Extension& out, std::span<const TypeId> ids) const {
  const size_t types = out.records.size();
  const size_t count = starts_.size() - 1;
  if (count == 0)
    return;
  out.records.resize(types + count, annotation_record());
  out.names.reserve(out.names.size() + facts_.size());
  out.facts.expect(types + count);
  for (size_t number = 0; number < count; ++number) {
    const TypeIndex index(types + number);
    out.facts.set(index, Flag::unlisted);
    for (auto [detail, target, name] : facts_of(graph_.size() + number)) {
      detail.type = id_for(target, ids, types);
      detail.name = name.empty() ? StringRef() : Strings::added_ref(out.names.size());
      if (!name.empty())
        out.names.push_back(name.data());
      out.facts.add(index, detail);
    }
  }
}

void MergedAnnotations::warn_of_losses(MessageQueue& messages) const {
  if (drops_unknown_)
    messages.warn("records of unknown kinds are dropped: a merge cannot renumber what they cite");
}

} // namespace ctf
