#include "query/packing.h"

namespace ctf {
namespace {

constexpr uint64_t no_limit = Alignment::unbounded;

constexpr uint64_t bytes_for(uint64_t bits) { return bits / 8 + (bits % 8 != 0); }
/// The greatest alignment that an offset or size allows.
constexpr uint64_t allowed_by(uint64_t bytes) { return lowest_bit(bytes | no_limit); }

} // namespace

/// How well the layout suits the idea that no member is aligned beyond a limit.
class Packing::Fit {
public:
  Fit(const Machine& machine, uint64_t limit, uint64_t size)
      : machine_(machine), limit_(limit), size_(size) {}

  /// The alignments that remain possible.
  uint64_t least = 1;
  uint64_t most = 1;
  /// An offset or the size is one that the limit does not allow.
  bool is_refuted = false;
  /// There is more padding than the members' types explain.
  bool has_stray_gap = false;
  /// The bit at which the furthest member ends.
  uint64_t reach = 0;

  /// `end` is where the members before it end, or PlacedMember::unknown.
  void add(const PlacedMember& member, uint64_t end) {
    const uint64_t start = member.first_bit;
    const uint64_t low = std::min(member.alignment.least, limit_);
    const uint64_t allowed = allowed_by(size_ | (member.is_bit_field ? 0 : start / 8));
    const uint64_t high = std::min({member.alignment.most, limit_, allowed});
    // Under any limit at all, bit-fields follow each other without a gap.
    const bool keeps_to_units = limit_ == no_limit;
    is_refuted |= low > high || (keeps_to_units && member.straddles_from(start));
    least = std::max(least, low);
    most = std::max({most, low, high});
    if (start <= end)
      return;
    if (!member.is_bit_field)
      pad(end, start / 8, high);
    else if (!keeps_to_units || start != member.plain_start(end))
      note_stray_gap(end, start);
  }

  void finish(uint64_t end) {
    if (end != PlacedMember::unknown)
      pad(end, size_, most);
    most = std::max(most, hidden_most_);
  }

private:
  /// GCC may align a small struct like an integer of its size, whatever it holds.
  uint64_t most_provable() const {
    return size_ <= 8 ? machine_.align_of_8_bytes : machine_.align_of_vectors;
  }

  /// Padding shows that what follows has a greater alignment than its length, if it can have.
  void pad(uint64_t end, uint64_t offset, uint64_t high) {
    if (offset <= bytes_for(end))
      return;
    const uint64_t gap = offset - bytes_for(end);
    if (gap >= high)
      note_stray_gap(end, offset * 8);
    else
      least = std::max(least, std::min(std::bit_ceil(gap + 1), most_provable()));
  }

  void note_stray_gap(uint64_t end, uint64_t start) {
    hidden_most_ = std::max(
        hidden_most_, std::min<uint64_t>(machine_.align_of_unnamed_bit_fields, allowed_by(size_)));
    // Only unnamed bit-fields leave gaps of part of a byte.
    if (start % 8 != 0 || start / 8 == bytes_for(end))
      return;
    has_stray_gap = true;
    if (const uint64_t allowed = allowed_by(size_ | start / 8);
        allowed > start / 8 - bytes_for(end))
      hidden_most_ = std::max(hidden_most_, allowed);
  }

  const Machine& machine_;
  uint64_t limit_;
  uint64_t size_;
  /// The most that the causes of stray gaps can ask for.
  uint64_t hidden_most_ = 1;
};

void Packing::bound_by_neighbours() {
  for (size_t at = 0; at < members_.size(); ++at) {
    PlacedMember& member = members_[at];
    // GCC can misplace a packed union's bit-field.
    if (is_union_ && member.is_bit_field)
      member.first_bit = 0;
    const uint64_t start = member.first_bit;
    const bool has_next =
        !is_union_ && at + 1 < members_.size() && members_[at + 1].first_bit >= start;
    const uint64_t next = has_next ? bytes_for(members_[at + 1].first_bit) : size_;
    const uint64_t room = next - std::min(next, start / 8);
    if (member.is_never_empty && room != 0)
      member.alignment.most = std::bit_floor(room);
    // Some producers lose a bit-field's width, and give it its whole type.
    if (member.is_integral && (start % 8 != 0 || member.bits / 8 > room)) {
      member.is_bit_field = true;
      member.bits = PlacedMember::unknown;
    }
  }
}

Packing::Fit Packing::fit(uint64_t limit, uint64_t size) const {
  Fit fit(machine_, limit, size);
  bool is_reach_known = true;
  for (size_t at = 0; at < members_.size(); ++at) {
    const PlacedMember& member = members_[at];
    fit.add(member, is_reach_known && !is_union_ ? fit.reach : PlacedMember::unknown);
    const bool has_end = member.bits != PlacedMember::unknown;
    is_reach_known = has_end && (is_reach_known || !is_union_);
    if (has_end)
      fit.reach = std::max(fit.reach, member.first_bit + member.bits);
  }
  fit.finish(is_reach_known ? fit.reach : PlacedMember::unknown);
  return fit;
}

Alignment Packing::bounds(const Fit& plain) const {
  if (!plain.is_refuted)
    return {plain.least, plain.most};

  const uint64_t ceiling = std::min(plain.most, allowed_by(size_));
  Alignment packed{no_limit, 0};
  for (uint64_t limit = 1; limit <= std::min(ceiling, Alignment::greatest); limit *= 2)
    if (const Fit limited = fit(limit, size_); !limited.is_refuted && !limited.has_stray_gap)
      packed = {std::min(packed.least, limited.least), std::max(packed.most, limited.most)};
  if (packed.most != 0)
    return packed;

  // If GNU's linker has grown the struct, its size says nothing.
  for (size_t at = 0; at < members_.size(); ++at)
    if (members_[at].end_for_linker == size_ && size_ > bytes_for(plain.reach)) {
      const uint64_t size = (bytes_for(plain.reach) + plain.least - 1) & -plain.least;
      const Fit ungrown = fit(no_limit, size);
      return {size < size_ && !ungrown.is_refuted ? ungrown.least : 1, ungrown.most};
    }
  return {1, ceiling};
}

Alignment Packing::alignment() {
  bound_by_neighbours();
  // GCC records no members for a transparent union.
  Alignment found = members_.empty() && size_ != 0 ? Alignment{1, allowed_by(size_)}
                                                   : bounds(fit(no_limit, size_));
  if (found.is_certain())
    return Alignment::exactly(found.least);

  uint64_t strictest = 1;
  uint64_t allowed = allowed_by(size_);
  for (size_t at = 0; at < members_.size(); ++at) {
    const PlacedMember& member = members_[at];
    const uint64_t wanted = member.alignment.plausible;
    strictest = std::max(strictest, wanted);
    if (member.straddles_from(member.first_bit))
      allowed = 1;
    else if (!member.is_bit_field && allowed_by(member.first_bit / 8) < wanted)
      allowed = std::min(allowed, allowed_by(member.first_bit / 8));
  }
  found.plausible = std::min(strictest, allowed);
  return found;
}

} // namespace ctf
