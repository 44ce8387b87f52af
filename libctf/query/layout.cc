// CTF does not record alignment, so it is inferred. A scalar aligns as the target's ABI has it.
// A struct aligns like its strictest member, lowered until its offsets and size agree:
//
//   struct { char c; int i; }  i at 4, size 8: 4     i at 2, size 6: 2     i at 1, size 5: 1
#include "query/layout.h"

namespace ctf {
namespace {

constexpr uint64_t lowest_bit(uint64_t value) { return value & (~value + 1); }

/// The size of a resolved type that is not an array.
[[gnu::always_inline]] inline Result<uint64_t> own_size(Type type) {
  switch (type.kind()) {
  case Kind::pointer:
    return uint64_t{type.owner->pointer_size()};
  case Kind::function:
    return uint64_t{0};
  case Kind::forward:
    return Error{ECTF_INCOMPLETE};
  case Kind::floating:
    // GCC rounds the 12 bytes of i386's long double up to 16, but records its 96 bits.
    if (const uint32_t bits = type.record().encoding().cte_bits; (bits == 96 || bits == 192) &&
                                                                 type.record().size() == bits / 6 &&
                                                                 !settings().gnu_compatible)
      return uint64_t{bits / 8};
    break;
  case Kind::enumeration:
    if (type.record().size() == 0 || settings().gnu_compatible)
      return uint64_t{4};
    break;
  case Kind::unknown:
  case Kind::integer:
  case Kind::array:
  case Kind::structure:
  case Kind::union_:
  case Kind::typedef_:
  case Kind::volatile_:
  case Kind::const_:
  case Kind::restrict_:
  case Kind::slice:
    break;
  }
  if (type.record().size() > INT64_MAX)
    return Error{EOVERFLOW};
  return type.record().size();
}

[[gnu::noinline]] Result<uint64_t> array_size(const Dict& dict, Type type) {
  const TypeId outermost = type.id();
  uint64_t count = 1;
  bool overflow = false;
  for (unsigned links = 0; type.kind() == Kind::array && type.record().size() == 0; ++links) {
    if (links == limits::depth)
      return too_deep(dict, outermost);
    const Array array = type.record().array();
    overflow |= __builtin_mul_overflow(count, array.count, &count);
    type = CTF_TRY(resolve_in(dict, *type.owner, array.element));
  }
  const uint64_t element = CTF_TRY(own_size(type));
  int64_t size = 0;
  if (overflow || __builtin_mul_overflow(count, element, &size))
    return Error{EOVERFLOW};
  return static_cast<uint64_t>(size);
}

bool is_complex(Type type) {
  if (type.kind() != Kind::floating)
    return false;
  const uint32_t format = type.record().encoding().cte_format;
  return format >= CTF_FP_CPLX && format <= CTF_FP_LDCPLX;
}

uint64_t abi_alignment(Type scalar, uint64_t size) {
  const uint64_t natural = lowest_bit(is_complex(scalar) ? size / 2 : size);
  const Provenance& target = scalar.owner->provenance();
  if (natural >= 16)
    return target.align_of_16_bytes;
  return natural == 8 ? target.align_of_8_bytes : natural;
}

enum class Rule : uint8_t { compiler, gnu };

/// A remembered alignment. Without these, nested structs would cost exponential time.
/// A cell holds the epoch in which it was filled above a byte for each rule: the alignment plus
/// 1, or 0 if it is not known. Bit-fields are never remembered.
template <Rule rule> class RememberedAlignment {
public:
  explicit RememberedAlignment(Type type)
      : cell_(type.owner->indexes().alignment_cell(type.index)) {
    const uint64_t epoch = type.owner->layout_epoch();
    const uint64_t held = cell_.load(std::memory_order_relaxed);
    value_ = held >> Indexes::alignment_bits == epoch ? held : epoch << Indexes::alignment_bits;
  }

  bool is_known() const { return byte() != 0; }
  uint64_t alignment() const { return byte() - 1; }
  uint64_t remember(uint64_t alignment) {
    // GNU's rule can give any size. The cell is still marked as depended upon.
    const uint64_t byte = alignment < 0xff ? alignment + 1 : 0;
    cell_.store(value_ | byte << shift, std::memory_order_relaxed);
    return alignment;
  }

private:
  static constexpr unsigned shift = rule == Rule::gnu ? 8 : 0;
  uint64_t byte() const { return value_ >> shift & 0xff; }

  std::atomic_ref<uint64_t> cell_;
  uint64_t value_;
};

template <Rule rule> class AlignmentFinder {
public:
  explicit AlignmentFinder(const Dict& dict) : dict_(dict) {}

  [[gnu::always_inline]] Result<uint64_t> align(Type type) {
    if (type.kind() == Kind::pointer || type.kind() == Kind::function)
      return uint64_t{type.owner->pointer_size()};
    if (type.kind() == Kind::array || has_members(type.kind()))
      return align_aggregate(type);
    const uint64_t size = CTF_TRY(own_size(type));
    return rule == Rule::gnu ? size : abi_alignment(type, size);
  }

private:
  [[gnu::noinline]] Result<uint64_t> align_aggregate(Type type) {
    RememberedAlignment<rule> memo(type);
    if (memo.is_known())
      return memo.alignment();
    const uint32_t members = type.kind() == Kind::array ? 0 : type.record().vlen();
    if (depth_ == limits::nesting || members > budget_)
      return too_deep(dict_, type.id());
    budget_ -= members;
    ++depth_;
    const Result<uint64_t> alignment = type.kind() == Kind::array ? like_element(type)
                                       : rule == Rule::gnu        ? like_gnu(type)
                                                                  : like_compiler(type);
    --depth_;
    return memo.remember(CTF_TRY(alignment));
  }

  Result<uint64_t> like_element(Type array) {
    return align(CTF_TRY(resolve_in(dict_, *array.owner, array.record().array().element)));
  }

  /// Of several members that have no alignment, the last gives the error.
  Result<uint64_t> like_gnu(Type type) {
    const uint32_t count = type.record().vlen();
    Result<uint64_t> strictest = uint64_t{0};
    for (uint32_t at = 0; at < (type.kind() == Kind::union_ ? count : std::min(count, 1U)); ++at) {
      const Result<Type> member = resolve_in(dict_, *type.owner, type.record().member(at).type);
      const Result<uint64_t> alignment = member ? align(*member) : member.error();
      if (alignment.failed_with(ECTF_CORRUPT))
        return alignment;
      if (!alignment || (strictest && *alignment > *strictest))
        strictest = alignment;
    }
    return strictest;
  }

  Result<uint64_t> like_compiler(Type type) {
    const Record record = type.record();
    uint64_t strictest = 1;
    uint64_t allowed = record.size() ? lowest_bit(record.size()) : UINT64_MAX;
    for (uint32_t at = 0, count = record.vlen(); at < count; ++at) {
      const Result<Demand> demand = demand_of(*type.owner, record.member(at));
      if (demand.failed_with(ECTF_NONREPRESENTABLE) || demand.failed_with(ECTF_INCOMPLETE))
        continue;
      if (!demand)
        return demand.error();
      strictest = std::max(strictest, demand->wanted);
      allowed = std::min(allowed, demand->granted < demand->wanted ? demand->granted : UINT64_MAX);
    }
    return std::min(strictest, allowed);
  }

  /// The alignment that a member's type asks for, and the most that its offset is evidence of.
  struct Demand {
    uint64_t wanted;
    uint64_t granted;
  };

  static Demand demand_at(uint64_t bit_offset, uint64_t wanted) {
    return {wanted, lowest_bit(bit_offset / 8 | wanted)};
  }

  [[gnu::always_inline]] Result<Demand> demand_of(const Dict& scope, Member member) {
    if (!member.type)
      return Error{ECTF_NONREPRESENTABLE};
    RememberedAlignment<rule> memo(CTF_TRY(scope.find(member.type)));
    if (memo.is_known())
      return demand_at(member.bit_offset, memo.alignment());

    const Type type = CTF_TRY(resolve_in(dict_, scope, member.type));
    const Record record = type.record();
    if (record.kind() == Kind::slice)
      return demand_of_bit_field(type, member.bit_offset + record.slice().offset,
                                 record.slice().bits);
    if (record.is_bit_field())
      return demand_of_bit_field(type, member.bit_offset, record.encoding().cte_bits);
    return demand_at(member.bit_offset, memo.remember(CTF_TRY(align(type))));
  }

  /// Only a packed bit-field reaches beyond one aligned object of its declared type.
  [[gnu::noinline]] Result<Demand> demand_of_bit_field(Type type, uint64_t first_bit,
                                                       uint64_t bits) {
    const Type base = CTF_TRY(resolve_unsliced(dict_, *type.owner, type.id()));
    const uint64_t size = CTF_TRY(own_size(base));
    const uint64_t wanted = std::max<uint64_t>(abi_alignment(base, size), 1);
    return Demand{wanted, first_bit % (wanted * 8) + bits > size * 8 ? 1 : wanted};
  }

  const Dict& dict_;
  unsigned depth_ = 0;
  /// Failures are not remembered, so a nest that has them could still take exponential time.
  uint32_t budget_ = CTF_MAX_VLEN + limits::members_walked;
};

} // namespace

Result<uint64_t> size_of(const Dict& dict, Type type) {
  // Kinds follow each other unpredictably, so the commonest are told apart without a branch.
  constexpr KindSet common = KindSet::where([](Kind kind) {
    return kind == Kind::pointer || kind == Kind::function || kind == Kind::integer ||
           has_members(kind);
  });
  const Record record = type.record();
  const Kind kind = record.kind();
  if (common.has(kind) && !record.has_long_head()) [[likely]] {
    const bool is_pointer = kind == Kind::pointer;
    const bool is_sized = !is_pointer & (kind != Kind::function);
    return record.size() * is_sized + uint64_t{type.owner->pointer_size()} * is_pointer;
  }
  return kind == Kind::array ? array_size(dict, type) : own_size(type);
}

Result<uint64_t> alignment_of(const Dict& dict, Type type) {
  if (settings().gnu_compatible)
    return gnu_alignment_of(dict, type);
  return AlignmentFinder<Rule::compiler>(dict).align(type);
}

Result<ctf_ext_extent_t> extent_of(const Dict& dict, Type type) {
  const uint64_t size = CTF_TRY(size_of(dict, type));
  if (type.kind() == Kind::slice || type.record().is_bit_field()) {
    const ctf_encoding_t encoding = CTF_TRY(encoding_of(dict, type));
    return ctf_ext_extent_t{encoding.cte_offset, encoding.cte_bits, true, false};
  }
  if (size > UINT64_MAX / 8)
    return Error{EOVERFLOW};
  return ctf_ext_extent_t{0, size * 8, false, type.kind() == Kind::enumeration};
}

Result<uint64_t> gnu_alignment_of(const Dict& dict, Type type) {
  return AlignmentFinder<Rule::gnu>(dict).align(type);
}

} // namespace ctf
