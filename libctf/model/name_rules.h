// Which type a name finds. Building an index and adding to one both follow these rules.
#pragma once

#include "model/record.h"
#include "model/traits.h"

namespace ctf {

/// Whether names lead to the type, and to its enumerators.
inline bool is_findable(const Traits& traits, Record record) {
  return record.is_root() | traits.names_repeat;
}

/// Whether a later type takes a name from its holder.
inline bool takes_name(const Traits& traits, Record later, Record holder) {
  if (later.kind() == Kind::forward)
    return false;
  if (!is_number(later.kind()) || !is_number(holder.kind()))
    return !traits.first_is_root || holder.kind() == Kind::forward;
  if (traits.has_integer_bit_fields) {
    const auto rank = [](Record number) {
      return number.encoding().cte_bits == 0 ? 0 : number.is_bit_field() ? 1 : 2;
    };
    return rank(later) > rank(holder);
  }
  // Old producers describe bit-fields as narrow integers even where there are slices.
  const ctf_encoding_t challenger = later.encoding();
  const ctf_encoding_t held = holder.encoding();
  if ((challenger.cte_offset == 0) != (held.cte_offset == 0))
    return challenger.cte_offset == 0;
  return challenger.cte_bits > held.cte_bits;
}

} // namespace ctf
