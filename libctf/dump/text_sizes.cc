#include "dump/text_sizes.h"

namespace ctf {

uint32_t TextSizes::part_count(Type type) const {
  return shape_ == Shape::chain ? 1 : type.record().vlen();
}

Result<TextSizes::Part> TextSizes::part_of(Type type, uint32_t at) const {
  if (shape_ == Shape::chain) {
    const TypeId next = next_in_chain(type).value_or(TypeId());
    if (!next)
      return Part{type.id(), 0, std::nullopt};
    return Part{type.id(), std::strlen(" -> "), CTF_TRY(dict_.find(next))};
  }
  const Member member = type.record().member(at);
  const Result<Type> inner = resolve(dict_, member.type);
  if (!inner && !inner.failed_with(ECTF_NONREPRESENTABLE))
    return inner.error();
  const size_t bytes =
      std::strlen("     [0x0] : ID \n") + std::strlen(type.owner->strings()[member.name]);
  return Part{member.type, bytes,
              inner && has_members(inner->kind()) ? std::optional(*inner) : std::nullopt};
}

TextSizes::Verdict TextSizes::add(Size& total, const Part& part, Size following,
                                  const Describe& describe) const {
  const std::optional<size_t> described = part.described ? describe(part.described) : 0;
  if (!described)
    return Verdict::damaged;
  const uint64_t indents = shape_ == Shape::nest ? uint64_t{following.parts} * indent_step : 0;
  const uint64_t bytes = indents + total.bytes + part.other_bytes + *described + following.bytes;
  if (bytes > limits::dump_item_bytes)
    return Verdict::too_long;
  total.bytes = static_cast<uint32_t>(bytes);
  total.parts += 1 + following.parts;
  return Verdict::may_fit;
}

/// Innermost first, so that nothing is described once the text is too long. The levels that
/// remain share the verdict.
TextSizes::Verdict TextSizes::measure_levels(std::vector<Level>& levels, const Describe& describe) {
  while (!levels.empty()) {
    Level& level = levels.back();
    if (level.next_part == part_count(level.type)) {
      sizes_[level.type.id()] = {level.size.parts, level.size.bytes, Verdict::may_fit};
      levels.pop_back();
      continue;
    }
    const Result<Part> part = part_of(level.type, level.next_part);
    if (!part)
      return Verdict::damaged;
    const Size following =
        part->followed_by ? sizes_.find(part->followed_by->id()) : Size{0, 0, Verdict::may_fit};
    if (following.verdict == Verdict::unmeasured) {
      sizes_[part->followed_by->id()].verdict = Verdict::being_measured;
      levels.push_back({*part->followed_by, 0, {}});
      continue;
    }
    if (following.verdict != Verdict::may_fit)
      return following.verdict == Verdict::being_measured ? Verdict::loops : following.verdict;
    if (const Verdict verdict = add(level.size, *part, following, describe);
        verdict != Verdict::may_fit)
      return verdict;
    ++level.next_part;
  }
  return Verdict::may_fit;
}

TextSizes::Verdict TextSizes::measure(Type type, const Describe& describe) {
  if (const Verdict known = sizes_.find(type.id()).verdict; known != Verdict::unmeasured)
    return known;
  std::vector<Level> levels{{type, 0, {}}};
  sizes_[type.id()].verdict = Verdict::being_measured;
  const Verdict verdict = measure_levels(levels, describe);
  for (const Level& level : levels)
    refuse(level.type.id(), verdict);
  return verdict;
}

} // namespace ctf
