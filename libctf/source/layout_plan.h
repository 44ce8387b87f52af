// What a struct or union must be given for a compiler to put each member where the file says.
//
// The alignments here are those of the C that is written, and not of the original, which the file
// does not record. Where the machine leaves one in doubt, the plan holds for every possibility.
#pragma once

#include "query/alignment.h"
#include "query/fields.h"
#include "source/numbers.h"

namespace ctf::source {

struct Slot : MemberField {
  enum class Form : uint8_t {
    declared,
    /// An array of bytes takes its place.
    bytes,
    left_out,
  };
  Form form = Form::declared;
  /// Its type is described, but reaches into the next member.
  bool is_cut = false;
  /// The compiler would not leave the gap before it by itself.
  bool needs_padding = false;
  /// The type to give a bit-field whose own cannot have one; else null.
  const char* stand_in = nullptr;
  Alignment alignment{};
  /// The size of a bit-field's type.
  uint64_t unit = 0;
};

struct Plan {
  bool is_packed = false;
  bool needs_end_padding = false;
  /// If it is packed, anything above 1 takes an attribute.
  Alignment alignment{};
};

class Planner {
public:
  /// With `writes_all`, every struct that is held by another will be written from a plan too.
  Planner(const Dict& dict, Numbers& numbers, bool writes_all)
      : dict_(dict), numbers_(numbers), writes_all_(writes_all) {}

  /// Appends the slots. Damage throws a Failure.
  Plan plan(Type container, std::vector<Slot>& slots);

private:
  struct Known {
    bool is_started = false;
    /// That of an Alignment, or 0.
    uint8_t code = 0;
  };

  /// A container whose plan waits for those of the ones above it.
  struct Waiting {
    Type type;
    size_t first_slot;
  };

  void append_slots(Type container, std::vector<Slot>& slots);
  bool must_be_planned(const Slot& slot) const;
  bool may_plan_unwritten(Type held);
  bool needs_plan_for_held(const Slot& slot);
  Alignment alignment_of_element(const Slot& slot, Type container);
  void choose_unit(Slot& slot);
  Plan place(Type container, std::span<Slot> slots);

  const Dict& dict_;
  Numbers& numbers_;
  bool writes_all_;
  uint64_t unwritten_members_ = 0;
  IntegerMap<TypeId, Known> known_;
  std::vector<Waiting> waiting_;
  std::vector<MemberField> fields_;
};

} // namespace ctf::source
