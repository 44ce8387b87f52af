// CTF does not record alignment, so it is inferred. This file walks nested types and remembers the
// answers. scalars.h has the machine's rules, and packing.h reads the evidence of a layout.
#include "query/growth.h"
#include "query/layout.h"
#include "query/packing.h"
#include "query/scalars.h"
#include "support/small_stack.h"

namespace ctf {
namespace {

enum class Rule : uint8_t { compiler, gnu };

/// A remembered alignment, or the reason why there is none. Without these, nested structs would
/// cost exponential time. A cell holds the epoch in which it was filled above a byte for each rule:
/// 0 if nothing is known, else the alignment's code plus 1, or one of the highest values for a
/// failure. A third byte holds the size plus 1 of a member's type, if that is small and its
/// alignment certain. Bit-fields are never remembered.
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

  bool has_size() const { return (value_ >> size_shift & 0xff) != 0; }
  uint64_t size() const { return (value_ >> size_shift & 0xff) - 1; }

  void remember(uint64_t alignment, uint64_t size) {
    if (size < 0xff)
      value_ |= (size + 1) << size_shift;
    remember(alignment);
  }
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
  static constexpr unsigned size_shift = 16;
  static_assert(size_shift + 8 <= Indexes::alignment_bits);

  uint64_t byte() const { return value_ >> shift & 0xff; }
  void set_byte(uint64_t byte) {
    cell_.store((value_ & ~(uint64_t{0xff} << shift)) | byte << shift, std::memory_order_relaxed);
  }

  std::atomic_ref<uint64_t> cell_;
  uint64_t value_;
};

constexpr KindSet aggregates =
    KindSet::where([](Kind kind) { return kind == Kind::array || has_members(kind); });

/// Adding a type can mend a bad ID, and does not change the layout epoch.
bool has_gained_ids(const Dict& dict) {
  return dict.types().has_added() || (dict.parent() && dict.parent()->types().has_added());
}

/// An aggregate that meets another, whose alignment is not known, waits on a stack for it. It then
/// takes up the same member again. A shallow nest is first tried by plain calls, which are quicker.
/// By the compiler's rule, each result is an Alignment's code.
template <Rule rule> class AlignmentFinder {
public:
  [[gnu::always_inline]] static Result<uint64_t> find(const Dict& dict, Type type) {
    if (addresses.has(type.kind()))
      return align_address(type);
    return aggregates.has(type.kind()) ? find_for_aggregate(dict, type) : align_scalar(type);
  }

private:
  explicit AlignmentFinder(const Dict& dict) : dict_(dict) {}

  /// Stands in for an error code while the alignment of awaited_ is needed.
  static constexpr int must_wait = -1;
  static constexpr unsigned deepest_call = 4;

  /// An aggregate, and what its members before `position` have shown.
  struct Level {
    Type type;
    LoopWatch<Type> watch;
    uint32_t position = 0;
    int last_failure = 0;
    uint64_t strictest = 0;
    /// Where the last of them ends, and where the furthest does, in bits.
    uint64_t end = 0;
    uint64_t reach = 0;
    /// Not 0 once one is in doubt, or lies elsewhere than in a plain struct.
    uint64_t surprise = 0;
  };

  [[gnu::always_inline]] static uint64_t align_address(Type type) {
    return rule == Rule::gnu ? type.owner->pointer_size() : address_alignment(type);
  }

  [[gnu::always_inline]] static Result<uint64_t> align_scalar(Type type) {
    const uint64_t size = CTF_TRY(own_size(type));
    return rule == Rule::gnu ? size : scalar_alignment(type, size);
  }

  [[gnu::always_inline]] Result<uint64_t> align(Type type) {
    if (addresses.has(type.kind()))
      return align_address(type);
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
    if (rule == Rule::compiler && depth_ < deepest_call) {
      Level level{aggregate, {}};
      ++depth_;
      const Result<uint64_t> alignment = resume(level);
      --depth_;
      if (alignment)
        return RememberedAlignment<rule>(aggregate).remember(*alignment);
    }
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

  /// Most structs lie just as their members' types ask, which one pass confirms.
  [[gnu::noinline]] Result<uint64_t> like_compiler(Level& level) {
    const Dict& scope = *level.type.owner;
    const Record record = level.type.record();
    const uint64_t follows = record.kind() == Kind::union_ ? 0 : UINT64_MAX;
    uint64_t strictest = std::max<uint64_t>(level.strictest, 1);
    uint64_t end = level.end;
    uint64_t reach = level.reach;
    uint64_t surprise = level.surprise;
    const uint32_t count = record.vlen();
    for (uint32_t at = level.position; at < count; ++at) {
      const Member member = record.member(at);
      auto [alignment, size] = measure_quickly(scope, member.type);
      if (alignment != 0) [[likely]] {
        surprise |= member.bit_offset ^ (((end + alignment * 8 - 1) & -(alignment * 8)) & follows);
        end = member.bit_offset + size * 8;
      } else {
        const Result<PlacedMember> placed =
            size == awaits ? Error{must_wait} : place(scope, member);
        if (!placed) {
          level = {level.type, level.watch, at, 0, strictest, end, reach, surprise};
          return placed.error();
        }
        surprise |= !placed->plainly_follows(end & follows);
        alignment = placed->alignment.least;
        end = placed->first_bit + placed->bits;
      }
      strictest = std::max(strictest, alignment);
      reach = std::max(reach, end);
    }
    if (surprise == 0 && record.size() == (((reach + 7) / 8 + strictest - 1) & -strictest))
      return strictest;
    level.position = count;
    level.surprise = 1;
    return infer(level.type);
  }

  /// The alignment is 0 unless the type is an ordinary one, whose alignment is certain.
  struct Measure {
    uint64_t alignment = 0;
    uint64_t size = 0;
  };
  /// Stands in for the size while the alignment of awaited_ is needed.
  static constexpr uint64_t awaits = 1;

  [[gnu::always_inline]] Measure measure_quickly(const Dict& scope, TypeId id) {
    const Result<Type> declared = scope.find(id);
    if (!declared) [[unlikely]]
      return {};
    RememberedAlignment<rule> memo(*declared);
    if (memo.has_size())
      return {memo.alignment(), memo.size()};

    const Result<Type> type = resolve_in(dict_, scope, id);
    if (!type) [[unlikely]]
      return {};
    uint64_t alignment = 0;
    uint64_t size = 0;
    if (type->kind() == Kind::pointer) {
      alignment = align_address(*type);
      size = type->owner->pointer_size();
    } else {
      if (type->kind() == Kind::slice ||
          (type->kind() == Kind::integer && stands_for_bit_field(*type)))
        return {};
      const Result<uint64_t> found = align(*type);
      if (!found)
        return {0, found.failed_with(must_wait) ? awaits : 0};
      alignment = *found;
      size = has_members(type->kind()) ? type->record().size() : size_of_member(*type);
    }
    if (alignment == 0 || !Alignment::is_certain(alignment) || size > UINT32_MAX) [[unlikely]]
      return {};
    memo.remember(alignment, size);
    return {alignment, size};
  }

  [[gnu::noinline]] Result<uint64_t> infer(Type aggregate) {
    const Record record = aggregate.record();
    Packing packing(machine_for(aggregate), record.size(), record.kind() == Kind::union_);
    for (uint32_t at = 0, count = record.vlen(); at < count; ++at) {
      const Member member = aggregate.member(at);
      const uint64_t next =
          at + 1 < count ? aggregate.member(at + 1).bit_offset : record.size() * 8;
      const auto [alignment, size] = measure_quickly(*aggregate.owner, member.type);
      // A member that has its own whole bytes needs no closer look.
      const bool is_whole =
          alignment != 0 && member.bit_offset % 8 == 0 && member.bit_offset + size * 8 <= next;
      PlacedMember placed =
          is_whole ? PlacedMember{Alignment::exactly(alignment), member.bit_offset, size * 8}
                   : CTF_TRY(place(*aggregate.owner, member));
      if (!placed.is_bit_field && placed.bits != PlacedMember::unknown &&
          member.bit_offset + 2 * placed.bits >= next)
        allow_for_growth(placed, resolve_in(dict_, *aggregate.owner, member.type));
      packing.add(placed);
    }
    const Alignment found = packing.alignment();
    const bool is_own = !aggregate.is_stored() && aggregate.has(Flag::laid_out_here);
    return is_own && record.vlen() > 0 ? found.plausible : found.code();
  }

  void allow_for_growth(PlacedMember& placed, Result<Type> type) const {
    if (!type)
      return;
    const auto [least, by_linker] = seen_size(dict_, *type, placed.bits / 8);
    const uint64_t step = placed.alignment.least;
    placed.bits = std::min(placed.bits / 8, (least + step - 1) & -step) * 8;
    placed.end_for_linker = placed.first_bit / 8 + by_linker;
  }

  [[gnu::noinline]] Result<PlacedMember> place(const Dict& scope, Member member) {
    const auto lacks_type = [](Error error) {
      return error.code == ECTF_NONREPRESENTABLE || error.code == ECTF_INCOMPLETE;
    };
    const Result<Type> type = resolve_in(dict_, scope, member.type);
    const Result<PlacedMember> placed = type ? place(member, *type) : type.error();
    if (placed || !lacks_type(placed.error()))
      return placed;
    return PlacedMember{.alignment = {1, Alignment::unbounded, 1},
                        .first_bit = member.bit_offset,
                        .is_never_empty = !type || flatten(*type).count != 0};
  }

  /// `type` is the member's, resolved.
  [[gnu::always_inline]] Result<PlacedMember> place(Member member, Type type) {
    const Record record = type.record();
    if (record.kind() == Kind::slice) {
      const Slice slice = record.slice();
      const Result<Type> base = resolve_unsliced(dict_, *type.owner, type.id());
      has_bad_slice_ = base.failed_with(ECTF_CORRUPT);
      PlacedMember placed =
          CTF_TRY(place_bit_field(CTF_TRY(base), member.bit_offset + slice.offset, slice.bits));
      placed.end_for_linker = member.bit_offset / 8 + record.size();
      return placed;
    }
    if (record.kind() == Kind::integer && stands_for_bit_field(type))
      return place_bit_field(type, member.bit_offset + record.encoding().cte_offset,
                             record.encoding().cte_bits);

    const uint64_t alignment = CTF_TRY(align(type));
    const uint64_t size = size_of_member(type);
    return PlacedMember{.alignment = Alignment::of_code(alignment),
                        .first_bit = member.bit_offset,
                        .bits = size > UINT64_MAX / 16 ? PlacedMember::unknown : size * 8,
                        .is_integral =
                            record.kind() == Kind::integer || record.kind() == Kind::enumeration};
  }

  static Result<PlacedMember> place_bit_field(Type base, uint64_t first_bit, uint64_t bits) {
    const BitFieldUnit unit = CTF_TRY(unit_of_bit_field(base, first_bit, bits));
    return PlacedMember{.alignment = unit.alignment,
                        .first_bit = first_bit,
                        .bits = bits,
                        .is_bit_field = true,
                        .unit_size = unit.size};
  }

  struct Elements {
    uint64_t count;
    Result<Type> type;
  };

  /// The count is 0, and the type fails, if the arrays are too deep or large to be worth the time.
  Elements flatten(Type type) const {
    constexpr unsigned deepest = 16;
    Elements elements{1, type};
    for (unsigned depth = 0; elements.type && elements.type->kind() == Kind::array; ++depth) {
      const Array array = elements.type->record().array();
      if (depth == deepest || __builtin_mul_overflow(elements.count, array.count, &elements.count))
        return {0, Error{EOVERFLOW}};
      elements.type = resolve_in(dict_, *elements.type->owner, array.element);
    }
    return elements;
  }

  uint64_t size_of_member(Type type) const {
    const Elements elements = flatten(type);
    const Result<uint64_t> each = elements.type ? own_size(*elements.type) : elements.type.error();
    uint64_t size = 0;
    return each && !__builtin_mul_overflow(elements.count, *each, &size) ? size
                                                                         : PlacedMember::unknown;
  }

  const Dict& dict_;
  unsigned depth_ = 0;
  Type awaited_;
  Type finished_;
  Result<uint64_t> finished_alignment_ = uint64_t{0};
  /// This may be a limit, whereas an ECTF_CORRUPT that is remembered stands for a cycle.
  bool has_bad_slice_ = false;
};

/// A raw parent's types are aligned by assumed rules, which a child's ELF header can contradict.
bool breaks_rules_of_child(const Dict& dict, uint64_t alignment) {
  const Machine& machine = dict.provenance().machine;
  return alignment > machine.align_of_8_bytes && dict.parent() &&
         dict.parent()->provenance().machine != machine;
}

} // namespace

Result<uint64_t> alignment_of(const Dict& dict, Type type) {
  if (settings().gnu_compatible)
    return gnu_alignment_of(dict, type);
  const uint64_t code = CTF_TRY(AlignmentFinder<Rule::compiler>::find(dict, type));
  if (!Alignment::is_certain(code) || breaks_rules_of_child(dict, code)) [[unlikely]]
    return Error{ECTF_NONREPRESENTABLE};
  return code;
}

Result<uint64_t> plausible_alignment_of(const Dict& dict, Type type) {
  return Alignment::of_code(CTF_TRY(AlignmentFinder<Rule::compiler>::find(dict, type))).plausible;
}

Result<uint64_t> gnu_alignment_of(const Dict& dict, Type type) {
  return AlignmentFinder<Rule::gnu>::find(dict, type);
}

} // namespace ctf
