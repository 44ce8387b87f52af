// What a conversion must know of a type before the type's record exists.
#pragma once

#include "die/die.h"

namespace ctf::dwarf {

struct Shape {
  /// Nothing for a type that is incomplete, or made of itself.
  std::optional<uint64_t> size;
  /// Nothing if no DIE says, as for an enum in strict DWARF 2.
  std::optional<bool> is_signed;
  bool is_aggregate = false;
  /// It may end in an array of no elements, to which an initialiser can give some.
  bool is_open = false;
};

/// Works out each type's shape once.
class Shapes {
public:
  explicit Shapes(Expenses& expenses) : expenses_(expenses) {}

  /// The nodes of `home` are about to be those of another unit.
  void start_unit(const Scan& home);
  void forget_all() { foreign_ = {}; }

  Shape of(Ref type);
  /// Given the shape of the type that it refers to.
  Shape shape_over(const Die& die, const Shape& beneath);
  /// Clang widens a small atomic type to a power of two, and no DIE says so. Nothing if it is not
  /// known whether it has.
  std::optional<uint64_t> atomic_size(uint64_t size) const;

private:
  struct Known {
    Shape shape;
    bool is_met = false;
  };

  Known& known(Ref type);

  Expenses& expenses_;
  const Scan* home_ = nullptr;
  /// By the address of the node.
  IntegerMap<uint64_t, Known> own_;
  IntegerMap<uint64_t, Known> foreign_;
  std::vector<Ref> path_;
};

uint64_t size_of_pointer(const Die& pointer);
/// 0 for an array of unknown or variable length.
uint64_t length_of(const Die& subrange);

} // namespace ctf::dwarf
