#include "unit/shapes.h"

#include <dwarf.h>

namespace ctf::dwarf {
namespace {

/// The one type that the shape depends on, if any.
Ref beneath(const Die& die) {
  if (die.has(Attribute::signature))
    return die.follow(Attribute::signature);
  if (die.tag() == Tag::pointer || die.tag() == Tag::subroutine || die.tag() > Tag::other_qualifier)
    return {};
  if (die.tag() != Tag::structure)
    return die.follow(Attribute::type);
  Ref last;
  die.ref().for_each_child([&](Ref child) { last = child.tag() == Tag::member ? child : last; });
  return last ? Die(last).follow(Attribute::type) : Ref();
}

} // namespace

uint64_t size_of_pointer(const Die& pointer) {
  return pointer.constant(Attribute::byte_size).value_or(pointer.unit().encoding.address_size);
}

uint64_t length_of(const Die& subrange) {
  const bool has_count = subrange.has(Attribute::count);
  if (!has_count && !subrange.has(Attribute::upper_bound))
    return 0;
  const Value bound = subrange[has_count ? Attribute::count : Attribute::upper_bound];
  const std::optional<uint64_t> first = has_count || !subrange.has(Attribute::lower_bound)
                                            ? 0
                                            : subrange.constant(Attribute::lower_bound);
  // Old compilers end an empty array at -1, in the width of the machine.
  const uint64_t minus_one = UINT64_MAX >> (64 - 8 * subrange.unit().encoding.address_size);
  if (!bound.is_constant() || !first || (*first == 0 && bound.number == minus_one))
    return 0;
  const uint64_t length = bound.number - *first + !has_count;
  return length <= INT64_MAX ? length : 0;
}

void Shapes::start_unit(const Scan& home) {
  home_ = &home;
  own_ = {};
}

Shapes::Known& Shapes::known(Ref type) {
  return (type.scan == home_ ? own_ : foreign_)[type.key()];
}

Shape Shapes::of(Ref type) {
  path_.clear();
  for (; type && !std::exchange(known(type).is_met, true); type = beneath(Die(type))) {
    expenses_.add(Die(type).cost() + sizeof(Known) + (*type.scan)[type.node].end - type.node);
    path_.push_back(type);
  }
  Shape shape = type ? known(type).shape : Shape();
  for (; !path_.empty(); path_.pop_back())
    known(path_.back()).shape = shape = shape_over(Die(path_.back()), shape);
  return shape;
}

Shape Shapes::shape_over(const Die& die, const Shape& beneath) {
  if (die.has(Attribute::signature))
    return beneath;
  Shape shape = beneath;
  const Tag tag = die.tag();
  if (tag == Tag::pointer) {
    shape.size = size_of_pointer(die);
  } else if (tag == Tag::atomic) {
    shape.size = shape.size ? atomic_size(*shape.size) : std::nullopt;
  } else if (tag == Tag::structure || tag == Tag::union_) {
    shape = {.size = {},
             .is_signed = {},
             .is_aggregate = true,
             .is_open = beneath.is_open || tag == Tag::union_};
  } else if (tag == Tag::array) {
    uint64_t size = beneath.size.value_or(0);
    bool has_size = beneath.size.has_value();
    bool has_bounds = false;
    die.ref().for_each_child([&](Ref child) {
      if (child.tag() != Tag::subrange)
        return;
      const Die subrange(child);
      expenses_.add(subrange.cost());
      has_size &= !__builtin_mul_overflow(size, length_of(subrange), &size);
      has_bounds = true;
    });
    size = has_bounds ? size : 0;
    shape = {has_size ? std::optional(size) : std::nullopt, {}, true, size == 0};
  }
  if (const std::optional<uint64_t> size = die.constant(Attribute::byte_size))
    shape.size = size;
  if (const std::optional<uint64_t> encoding = die.constant(Attribute::encoding))
    shape.is_signed = *encoding == DW_ATE_signed || *encoding == DW_ATE_signed_char;
  return shape;
}

std::optional<uint64_t> Shapes::atomic_size(uint64_t size) const {
  const unsigned version = home_->root().clang_version;
  const Image& image = home_->unit().file->image;
  const uint64_t word = image.is_64_bit() ? 8 : 4;
  if (version == 0 || size > 16)
    return size;
  if (size <= word || std::has_single_bit(size))
    return std::bit_ceil(size);
  switch (image.machine()) {
  case EM_X86_64:
  case EM_AARCH64:
  case EM_RISCV:
    return std::bit_ceil(size);
  case EM_386:
  case EM_ARM:
    return size <= 8 ? 8 : size;
  case EM_BPF:
  case EM_MIPS:
  case EM_PPC:
    return size;
  case EM_PPC64:
  case EM_S390:
    // Some later releases widen more.
    return version <= 14 ? std::optional(size) : std::nullopt;
  default:
    return std::nullopt;
  }
}

} // namespace ctf::dwarf
