// CTF does not record alignment, so it is inferred. A scalar aligns as the target's ABI has it.
// A struct aligns like its strictest member, lowered until its offsets and size agree:
//
//   struct { char c; int i; }  i at 4, size 8: 4     i at 2, size 6: 2     i at 1, size 5: 1
#include "query/layout.h"

namespace ctf {
namespace {

constexpr uint64_t lowest_bit(uint64_t value) { return value & (~value + 1); }

/// The size of a resolved type that is not an array.
Result<uint64_t> own_size(const Type& type) {
  switch (type.kind()) {
  case Kind::pointer:
    return uint64_t{type.owner->pointer_size()};
  case Kind::function:
    return uint64_t{0};
  case Kind::forward:
    return Error{ECTF_INCOMPLETE};
  case Kind::enumeration:
    if (type.record.size() == 0 || settings().gnu_compatible)
      return uint64_t{4};
    [[fallthrough]];
  default:
    if (type.record.size() > INT64_MAX)
      return Error{EOVERFLOW};
    return type.record.size();
  }
}

Result<uint64_t> array_size(const Dict& dict, Type type) {
  const TypeId outermost = type.id;
  uint64_t count = 1;
  bool overflow = false;
  for (unsigned links = 0; type.kind() == Kind::array && type.record.size() == 0; ++links) {
    if (links == limits::depth)
      return too_deep(dict, outermost);
    const Array array = type.record.array();
    overflow |= __builtin_mul_overflow(count, array.cta_nelems, &count);
    type = CTF_TRY(resolve_in(dict, *type.owner, array.cta_contents));
  }
  const uint64_t element = CTF_TRY(own_size(type));
  int64_t size = 0;
  if (overflow || __builtin_mul_overflow(count, element, &size))
    return Error{EOVERFLOW};
  return static_cast<uint64_t>(size);
}

bool is_complex(const Type& type) {
  if (type.kind() != Kind::floating)
    return false;
  const uint32_t format = type.record.encoding().cte_format;
  return format >= CTF_FP_CPLX && format <= CTF_FP_LDCPLX;
}

uint64_t abi_alignment(const Type& scalar, uint64_t size) {
  const uint64_t natural = lowest_bit(is_complex(scalar) ? size / 2 : size);
  const Provenance& target = scalar.owner->provenance;
  if (natural >= 16)
    return target.align_of_16_bytes;
  return natural == 8 ? target.align_of_8_bytes : natural;
}

enum class Rule : uint8_t { compiler, gnu };

class Aligner {
public:
  Aligner(const Dict& dict, Rule rule) : dict_(dict), rule_(rule) {}

  Result<uint64_t> align(Type type) {
    for (unsigned links = 0; type.kind() == Kind::array; ++links) {
      if (links == limits::depth)
        return too_deep(dict_, type.id);
      type = CTF_TRY(resolve_in(dict_, *type.owner, type.record.array().cta_contents));
    }
    if (has_members(type.kind()))
      return remembered(type);
    if (type.kind() == Kind::function)
      return uint64_t{type.owner->pointer_size()};
    const uint64_t size = CTF_TRY(own_size(type));
    return rule_ == Rule::gnu ? size : abi_alignment(type, size);
  }

private:
  // A cell holds the epoch in which it was filled above a byte for each rule: the alignment
  // plus 1, or 0 if unknown. Without it, nested structs would cost exponential time.
  [[gnu::noinline]] Result<uint64_t> remembered(const Type& type) {
    const auto cell = type.owner->indexes.alignment_cell(type.index);
    const uint64_t epoch = type.owner->layout_epoch();
    const unsigned shift = rule_ == Rule::gnu ? 8 : 0;
    uint64_t known = cell.load(std::memory_order_relaxed);
    if (known >> 16 != epoch)
      known = epoch << 16;
    if (const uint64_t byte = known >> shift & 0xff)
      return byte - 1;

    if (depth_ == limits::depth || type.record.vlen() > budget_)
      return too_deep(dict_, type.id);
    budget_ -= type.record.vlen();
    ++depth_;
    const uint64_t alignment = CTF_TRY(rule_ == Rule::gnu ? like_gnu(type) : like_compiler(type));
    --depth_;
    if (alignment < 0xff)
      cell.store(known | (alignment + 1) << shift, std::memory_order_relaxed);
    return alignment;
  }

  Result<uint64_t> like_gnu(const Type& type) {
    const uint32_t count = type.record.vlen();
    uint64_t strictest = 0;
    for (uint32_t at = 0; at < (type.kind() == Kind::union_ ? count : std::min(count, 1U)); ++at) {
      const Type member = CTF_TRY(resolve_in(dict_, *type.owner, type.record.member(at).type));
      strictest = std::max(strictest, CTF_TRY(align(member)));
    }
    return strictest;
  }

  Result<uint64_t> like_compiler(const Type& type) {
    uint64_t strictest = 1;
    uint64_t allowed = type.record.size() ? lowest_bit(type.record.size()) : UINT64_MAX;
    for (uint32_t at = 0; at < type.record.vlen(); ++at) {
      const Result<Demand> demand = demand_of(*type.owner, type.record.member(at));
      if (demand.failed_with(ECTF_NONREPRESENTABLE) || demand.failed_with(ECTF_INCOMPLETE))
        continue;
      if (!demand)
        return demand.error();
      strictest = std::max(strictest, demand->wanted);
      if (demand->granted < demand->wanted)
        allowed = std::min(allowed, demand->granted);
    }
    return std::min(strictest, allowed);
  }

  /// The alignment that a member's type asks for, and the most that its offset is evidence of.
  struct Demand {
    uint64_t wanted;
    uint64_t granted;
  };

  Result<Demand> demand_of(const Dict& scope, const Member& member) {
    const Type type = CTF_TRY(resolve_in(dict_, scope, member.type));
    if (type.kind() == Kind::slice)
      return demand_of_bit_field(type, member.bit_offset + type.record.slice().cts_offset,
                                 type.record.slice().cts_bits);
    if (type.kind() == Kind::integer && type.record.encoding().cte_bits < type.record.size() * 8)
      return demand_of_bit_field(type, member.bit_offset, type.record.encoding().cte_bits);
    const uint64_t wanted = CTF_TRY(align(type));
    const uint64_t offset = member.bit_offset / 8;
    return Demand{wanted, offset ? lowest_bit(offset) : wanted};
  }

  /// Only a packed bit-field reaches beyond one aligned object of its declared type.
  [[gnu::noinline]] Result<Demand> demand_of_bit_field(const Type& type, uint64_t first_bit,
                                                       uint64_t bits) {
    const Type base = CTF_TRY(resolve_unsliced(dict_, *type.owner, type.id));
    const uint64_t size = CTF_TRY(own_size(base));
    const uint64_t wanted = std::max<uint64_t>(abi_alignment(base, size), 1);
    return Demand{wanted, first_bit % (wanted * 8) + bits > size * 8 ? 1 : wanted};
  }

  const Dict& dict_;
  Rule rule_;
  unsigned depth_ = 0;
  uint32_t budget_ = limits::members_walked;
};

} // namespace

Result<uint64_t> size_of(const Dict& dict, const Type& type) {
  return type.kind() == Kind::array ? array_size(dict, type) : own_size(type);
}

Result<uint64_t> alignment_of(const Dict& dict, const Type& type) {
  return Aligner(dict, settings().gnu_compatible ? Rule::gnu : Rule::compiler).align(type);
}

Result<uint64_t> gnu_alignment_of(const Dict& dict, const Type& type) {
  return Aligner(dict, Rule::gnu).align(type);
}

} // namespace ctf
