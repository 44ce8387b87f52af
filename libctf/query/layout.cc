// CTF does not record alignment, so it is inferred. A scalar aligns as the target's ABI has it.
// A struct aligns like its strictest member, lowered until its offsets and size agree:
//
//   struct { char c; int i; }  i at 4, size 8: 4     i at 2, size 6: 2     i at 1, size 5: 1
#include "query/layout.h"

#include "query/number_names.h"
#include "support/small_stack.h"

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
  for (LoopWatch<Type> watch; type.kind() == Kind::array && type.record().size() == 0;) {
    if (watch.steps() == limits::declarator_links)
      return beyond_limit(dict, outermost, "arrays", limits::declarator_links);
    if (watch.returns_to(type))
      return cycle_at(dict, outermost);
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
  const Machine& machine = scalar.owner->provenance().machine;
  if (natural >= 16)
    return machine.align_of_16_bytes;
  return natural == 8 ? machine.align_of_8_bytes : natural;
}

enum class Rule : uint8_t { compiler, gnu };

/// A remembered alignment, or the reason why there is none. Without these, nested structs would
/// cost exponential time. A cell holds the epoch in which it was filled above a byte for each rule:
/// 0 if nothing is known, else the alignment plus 1, or one of the highest values for a failure.
/// Bit-fields are never remembered.
template <Rule rule> class RememberedAlignment {
public:
  explicit RememberedAlignment(Type type)
      : cell_(type.owner->indexes().alignment_cell(type.index)) {
    const uint64_t epoch = type.owner->layout_epoch();
    const uint64_t held = cell_.load(std::memory_order_relaxed);
    value_ = held >> Indexes::alignment_bits == epoch ? held : epoch << Indexes::alignment_bits;
  }

  bool is_known() const { return byte() - 1 < first_failure - 1; }
  uint64_t alignment() const { return byte() - 1; }
  /// The error code, or 0.
  int failure() const { return byte() < first_failure ? 0 : failures[byte() - first_failure]; }

  uint64_t remember(uint64_t alignment) {
    // GNU's rule can give any size. The cell is still marked as depended upon.
    set_byte(alignment < first_failure - 1 ? alignment + 1 : 0);
    return alignment;
  }
  void remember(Error error) {
    const auto found = std::ranges::find(failures, error.code);
    set_byte(found != failures.end() ? first_failure + (found - failures.begin()) : 0);
  }

private:
  static constexpr std::array<int, 6> failures = {
      ECTF_BADID, ECTF_CORRUPT, ECTF_INCOMPLETE, ECTF_NONREPRESENTABLE, ECTF_NOPARENT, EOVERFLOW};
  static constexpr uint64_t first_failure = 0x100 - failures.size();
  static constexpr unsigned shift = rule == Rule::gnu ? 8 : 0;

  uint64_t byte() const { return value_ >> shift & 0xff; }
  void set_byte(uint64_t byte) {
    cell_.store((value_ & ~(uint64_t{0xff} << shift)) | byte << shift, std::memory_order_relaxed);
  }

  std::atomic_ref<uint64_t> cell_;
  uint64_t value_;
};

// Kinds follow each other unpredictably, so each group is told apart by one branch.
constexpr KindSet addresses =
    KindSet::where([](Kind kind) { return kind == Kind::pointer || kind == Kind::function; });
constexpr KindSet aggregates =
    KindSet::where([](Kind kind) { return kind == Kind::array || has_members(kind); });

/// Adding a type can mend a bad ID, and does not change the layout epoch.
bool has_gained_ids(const Dict& dict) {
  return dict.types().has_added() || (dict.parent() && dict.parent()->types().has_added());
}

/// An aggregate that meets another, whose alignment is not known, waits on a stack for it. It then
/// takes up the same member again.
template <Rule rule> class AlignmentFinder {
public:
  [[gnu::always_inline]] static Result<uint64_t> find(const Dict& dict, Type type) {
    if (addresses.has(type.kind()))
      return uint64_t{type.owner->pointer_size()};
    return aggregates.has(type.kind()) ? find_for_aggregate(dict, type) : align_scalar(type);
  }

private:
  explicit AlignmentFinder(const Dict& dict) : dict_(dict) {}

  /// Stands in for an error code while the alignment of awaited_ is needed.
  static constexpr int must_wait = -1;

  /// An aggregate, and what its members before `position` have shown.
  struct Level {
    Type type;
    LoopWatch<Type> watch;
    uint32_t position = 0;
    int last_failure = 0;
    uint64_t strictest = 0;
    uint64_t allowed = UINT64_MAX;
  };

  [[gnu::always_inline]] static Result<uint64_t> align_scalar(Type type) {
    const uint64_t size = CTF_TRY(own_size(type));
    return rule == Rule::gnu ? size : abi_alignment(type, size);
  }

  [[gnu::always_inline]] Result<uint64_t> align(Type type) {
    if (addresses.has(type.kind()))
      return uint64_t{type.owner->pointer_size()};
    return aggregates.has(type.kind()) ? recall(type) : align_scalar(type);
  }

  [[gnu::noinline]] Result<uint64_t> recall(Type aggregate) {
    const RememberedAlignment<rule> memo(aggregate);
    if (memo.is_known())
      return memo.alignment();
    if (aggregate == finished_)
      return finished_alignment_;
    const int failure = memo.failure();
    if (failure == ECTF_CORRUPT)
      return cycle_at(dict_, aggregate.id());
    if (failure != 0 && (failure != ECTF_BADID || !has_gained_ids(*aggregate.owner)))
      return Error{failure};
    awaited_ = aggregate;
    return Error{must_wait};
  }

  [[gnu::noinline]] static Result<uint64_t> find_for_aggregate(const Dict& dict, Type type) {
    RememberedAlignment<rule> memo(type);
    if (memo.is_known())
      return memo.alignment();
    // Most aggregates hold only what is known, and need no stack.
    AlignmentFinder finder(dict);
    Level outermost{type, {}};
    const Result<uint64_t> alignment = finder.resume(outermost);
    if (alignment)
      return memo.remember(*alignment);
    return finder.work_out(outermost, alignment);
  }

  /// `alignment` is what resuming the outermost level last gave.
  [[gnu::noinline]] Result<uint64_t> work_out(const Level& outermost, Result<uint64_t> alignment) {
    // Not every answer can be remembered, so a damaged nest could still take exponential time.
    constexpr uint32_t most_members = CTF_MAX_VLEN + limits::members_walked;
    uint32_t members = 0;
    SmallStack<Level, 8> levels;
    for (levels.push(outermost);; alignment = resume(levels.top())) {
      if (alignment.failed_with(must_wait)) {
        Level inner{awaited_, levels.top().watch};
        members += awaited_.kind() == Kind::array ? 1 : awaited_.record().vlen();
        if (members > most_members)
          return beyond_limit(dict_, outermost.type.id(), "members", most_members);
        if (!inner.watch.returns_to(awaited_)) {
          levels.push(inner);
          continue;
        }
        alignment = cycle_at(dict_, awaited_.id());
      }
      if (alignment.failed_with(ECTF_CORRUPT) && has_bad_slice_)
        return alignment;
      finish(levels.top().type, alignment);
      levels.pop();
      if (levels.empty())
        return alignment;
    }
  }

  void finish(Type aggregate, Result<uint64_t> alignment) {
    RememberedAlignment<rule> memo(aggregate);
    if (alignment)
      memo.remember(*alignment);
    else
      memo.remember(alignment.error());
    finished_ = aggregate;
    finished_alignment_ = alignment;
  }

  [[gnu::always_inline]] Result<uint64_t> resume(Level& level) {
    const Type type = level.type;
    if (type.kind() == Kind::array)
      return align(CTF_TRY(resolve_in(dict_, *type.owner, type.record().array().element)));
    return rule == Rule::gnu ? like_gnu(level) : like_compiler(level);
  }

  /// Of several members that have no alignment, the last gives the error.
  Result<uint64_t> like_gnu(Level& level) {
    const Record record = level.type.record();
    const uint32_t count =
        record.kind() == Kind::union_ ? record.vlen() : std::min(record.vlen(), 1U);
    for (; level.position < count; ++level.position) {
      const Result<Type> member =
          resolve_in(dict_, *level.type.owner, record.member(level.position).type);
      const Result<uint64_t> alignment = member ? align(*member) : member.error();
      if (alignment.failed_with(must_wait) || alignment.failed_with(ECTF_CORRUPT))
        return alignment;
      if (alignment)
        level.strictest = std::max(level.strictest, *alignment);
      else
        level.last_failure = alignment.error().code;
    }
    if (level.last_failure != 0)
      return Error{level.last_failure};
    return level.strictest;
  }

  [[gnu::noinline]] Result<uint64_t> like_compiler(Level& level) {
    const Dict& scope = *level.type.owner;
    const Record record = level.type.record();
    uint64_t strictest = std::max<uint64_t>(level.strictest, 1);
    uint64_t allowed = level.allowed;
    for (uint32_t at = level.position, count = record.vlen(); at < count; ++at) {
      const Result<Demand> demand = demand_of(scope, record.member(at));
      if (demand) {
        strictest = std::max(strictest, demand->wanted);
        allowed =
            std::min(allowed, demand->granted < demand->wanted ? demand->granted : UINT64_MAX);
      } else if (!demand.failed_with(ECTF_NONREPRESENTABLE) &&
                 !demand.failed_with(ECTF_INCOMPLETE)) {
        level.position = at;
        level.strictest = strictest;
        level.allowed = allowed;
        return demand.error();
      }
    }
    return std::min({strictest, allowed, record.size() ? lowest_bit(record.size()) : UINT64_MAX});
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
    const Result<Type> unsliced = resolve_unsliced(dict_, *type.owner, type.id());
    has_bad_slice_ = unsliced.failed_with(ECTF_CORRUPT);
    const Type base = CTF_TRY(unsliced);
    const uint64_t size = CTF_TRY(own_size(base));
    const uint64_t wanted = std::max<uint64_t>(abi_alignment(base, size), 1);
    return Demand{wanted, first_bit % (wanted * 8) + bits > size * 8 ? 1 : wanted};
  }

  const Dict& dict_;
  Type awaited_;
  Type finished_;
  Result<uint64_t> finished_alignment_ = uint64_t{0};
  /// This may be a limit, whereas an ECTF_CORRUPT that is remembered stands for a cycle.
  bool has_bad_slice_ = false;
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
  return AlignmentFinder<Rule::compiler>::find(dict, type);
}

Result<ctf_ext_extent_t> extent_of(const Dict& dict, Type type) {
  const uint64_t size = CTF_TRY(size_of(dict, type));
  if (type.kind() == Kind::slice || is_integer_bit_field(type)) {
    const ctf_encoding_t encoding = CTF_TRY(encoding_of(dict, type));
    return ctf_ext_extent_t{encoding.cte_offset, encoding.cte_bits, true, false};
  }
  if (size > UINT64_MAX / 8)
    return Error{EOVERFLOW};
  return ctf_ext_extent_t{0, size * 8, false, type.kind() == Kind::enumeration};
}

Result<uint64_t> gnu_alignment_of(const Dict& dict, Type type) {
  return AlignmentFinder<Rule::gnu>::find(dict, type);
}

} // namespace ctf
