// What the offsets and size of a struct or union say about its alignment.
//
// It is taken to be plain if it can be. Otherwise it is packed, to one of the limits under which
// the compiler would give just this layout. For struct { char c; int i; } and { short s; int i; }:
//
//   c, i at 4: 4      c, i at 2: 2      c, i at 1: 1      s, i at 2: 1 or 2      c, i at 8: 4 or 8
//
// The last has a gap that nothing recorded explains: an alignment attribute, or unnamed bit-fields.
#pragma once

#include "model/machine.h"
#include "query/alignment.h"
#include "support/small_stack.h"

namespace ctf {

struct PlacedMember {
  static constexpr uint64_t unknown = UINT64_MAX;

  Alignment alignment;
  uint64_t first_bit = 0;
  uint64_t bits = unknown;
  /// Its size is unknown, but no less than its alignment.
  bool is_never_empty = false;
  bool is_integral = false;
  bool is_bit_field = false;
  /// As in BitFieldUnit.
  uint64_t unit_size = 0;
  /// The byte at which GNU's linker would take the member to end; see growth.h.
  uint64_t end_for_linker = 0;

  /// Whether a bit-field that began at that bit would reach beyond its unit.
  bool straddles_from(uint64_t bit) const {
    return unit_size != 0 && (bit & (alignment.least * 8 - 1)) + bits > unit_size * 8;
  }
  /// Where a plain struct would put it, if its alignment is certain.
  uint64_t plain_start(uint64_t end) const {
    const uint64_t step = is_bit_field && !straddles_from(end) ? 1 : alignment.least * 8;
    return (end + step - 1) & -step;
  }
  bool plainly_follows(uint64_t end) const {
    return alignment.is_certain() && bits != unknown && first_bit == plain_start(end);
  }
};

class Packing {
public:
  Packing(const Machine& machine, uint64_t size, bool is_union)
      : machine_(machine), size_(size), is_union_(is_union) {}

  void add(const PlacedMember& member) { members_.push(member); }
  /// Once every member has been added.
  Alignment alignment();

private:
  class Fit;

  void bound_by_neighbours();
  Fit fit(uint64_t limit, uint64_t size) const;
  Alignment bounds(const Fit& plain) const;

  const Machine& machine_;
  uint64_t size_;
  bool is_union_;
  SmallStack<PlacedMember, 32> members_;
};

} // namespace ctf
