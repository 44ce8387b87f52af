// Which of a dict's types get entries, and under what IDs.
#pragma once

#include "formats/btf/losses.h"
#include "model/dict.h"

#include <map>

namespace ctf::btf {

enum class Fate : uint8_t {
  unseen,
  waiting,
  written,
  /// An earlier entry stands for it.
  given,
  /// Another type stands for it, as the whole integer does for a bit-field.
  passed_on,
  /// These two have ID 0.
  void_,
  lost,
};

struct Planned {
  Fate fate = Fate::unseen;
  /// It is void, or an alias of that.
  bool is_void = false;
  uint32_t id = 0;
  /// Nothing for a type that no object can have.
  std::optional<uint64_t> size{};
  /// Where it is passed on to.
  TypeId stand_in{};
};

/// An integer that only describes a bit-field.
bool is_narrow_integer(Type type);

class Plan {
public:
  /// `given` has the IDs of the dict's first types in an earlier part, or 0 for those that it
  /// lacks.
  Plan(const Dict& dict, const Plan* parent, std::span<const uint32_t> given, uint32_t first_id,
       bool fits_kernel, Losses& losses);

  /// Takes the parent's IDs too.
  const Planned& operator[](TypeId id) const;
  /// The types that are written. Each follows those that it needs by value, since a kernel follows
  /// only 32 references to later IDs in a row.
  const std::vector<TypeIndex>& order() const { return order_; }
  /// Types to which the file starts with a pointer. Each has a kernel resolve the next stretch of a
  /// long chain of aliases and pointers, which it could not follow at once.
  const std::vector<TypeId>& stepping_stones() const { return stepping_stones_; }
  uint32_t entry_count() const { return stepping_stones_.size() + order_.size(); }

private:
  void visit(Type first);
  bool must_wait(Type type, TypeId cited) const;
  Planned decide(Type type);
  Planned decide_number(Type type);
  Planned decide_narrow_integer(Type type);
  Planned decide_array(Type type);
  Planned decide_function(Type type);
  Planned lose(Loss loss, Type type);
  void put_root_types_first();
  void place_stepping_stones();

  const Dict& dict_;
  const Plan* parent_;
  bool fits_kernel_;
  Losses& losses_;
  ByIndex<Table<Planned>> planned_;
  std::vector<TypeIndex> order_;
  std::vector<TypeId> stepping_stones_;
  /// For bit-fields whose whole type the dict lacks, the first of each name, size and sign.
  std::map<std::tuple<std::string_view, uint64_t, uint32_t>, TypeId> widened_;
};

} // namespace ctf::btf
