#include "source/layout_plan.h"

#include "query/layout.h"
#include "query/scalars.h"

namespace ctf::source {
namespace {

constexpr uint64_t next_multiple(uint64_t bit, uint64_t bytes) {
  return (bit + bytes * 8 - 1) & -(bytes * 8);
}

/// Machines with 4-byte pointers differ in their wide scalars, and a raw dict names none.
Alignment alignment_of_scalar(Type scalar, uint64_t size) {
  Alignment alignment = Alignment::of_code(scalar_alignment(scalar, size));
  if (scalar.owner->pointer_size() == 4)
    alignment.least = std::min<uint64_t>(alignment.least, 4);
  return alignment;
}

bool straddles(const Slot& slot, uint64_t bit, uint64_t alignment) {
  return bit % (alignment * 8) + slot.bits > slot.unit * 8;
}

bool can_be_plain(const Slot& slot) {
  return slot.is_bit_field ? !straddles(slot, slot.first_bit, slot.alignment.most)
                           : slot.first_bit % (slot.alignment.most * 8) == 0;
}

/// The earliest bit at which a compiler would put it.
uint64_t natural_start(const Slot& slot, uint64_t end, bool is_packed, const Machine& machine) {
  if (!slot.is_bit_field)
    return next_multiple(end, is_packed ? 1 : slot.alignment.least);
  const bool moves_on =
      !is_packed && machine.aligns_bit_fields_by_type && straddles(slot, end, slot.alignment.least);
  return moves_on ? next_multiple(end, slot.alignment.least) : end;
}

/// `end` is that of the members before it, and `next` the start of the one after.
void choose_form(Slot& slot, uint64_t end, uint64_t next, uint64_t size) {
  slot.is_cut = (slot.contents || slot.is_bit_field) &&
                (slot.end() > size || (slot.end() > next && next > slot.first_bit));
  const bool is_declarable =
      !slot.is_cut && (slot.is_bit_field ? slot.unit != 0 : slot.contents.has_value());
  if (slot.first_bit < end || slot.first_bit > size || (!is_declarable && !*slot.name) ||
      (slot.first_bit % 8 != 0 && !(is_declarable && slot.is_bit_field))) {
    slot.form = Slot::Form::left_out;
  } else if (!is_declarable) {
    slot.form = Slot::Form::bytes;
    slot.is_bit_field = false;
    slot.bits = (std::clamp(next, slot.first_bit, size) - slot.first_bit) & ~uint64_t{7};
  }
}

} // namespace

void Planner::choose_unit(Slot& slot) {
  const std::optional<Contents>& contents = slot.contents;
  if (slot.bits == 0 || (contents && contents->is_array))
    return;
  const Kind kind = contents ? contents->element.kind() : Kind::unknown;
  const Number* number = kind == Kind::integer && !is_floating(contents->element)
                             ? &numbers_[contents->element]
                             : nullptr;
  const uint64_t size = number ? number->size : contents ? contents->size : 4;
  const bool is_own_fit =
      number ? number->sort == Number::Sort::standard && (number->text != "_Bool" || slot.bits == 1)
             : kind == Kind::enumeration;
  if (is_own_fit && slot.bits <= size * 8) {
    slot.unit = size;
  } else if (slot.bits <= uint64_t{16} * dict_.pointer_size()) {
    slot.unit = std::max<uint64_t>(size_for_bits(slot.bits), size <= 8 ? std::bit_ceil(size) : 8);
    slot.stand_in = integer_of_size(slot.unit, number && is_signed_integer(contents->element));
  }
}

void Planner::append_slots(Type container, std::vector<Slot>& slots) {
  fields_.clear();
  append_fields(dict_, container, fields_);
  std::erase_if(fields_,
                [](const MemberField& field) { return !*field.name && !field.is_transparent(); });
  const bool is_union = container.kind() == Kind::union_;
  const uint64_t size = bits_in(container);
  uint64_t end = 0;
  for (size_t at = 0; at < fields_.size(); ++at) {
    Slot& slot = slots.emplace_back();
    static_cast<MemberField&>(slot) = fields_[at];
    if (slot.is_bit_field)
      choose_unit(slot);
    choose_form(slot, end, !is_union && at + 1 < fields_.size() ? fields_[at + 1].first_bit : size,
                size);
    if (is_union && slot.first_bit != 0)
      slot.form = Slot::Form::left_out;
    if (!is_union && slot.form != Slot::Form::left_out)
      end = slot.end();
  }
}

bool Planner::must_be_planned(const Slot& slot) const {
  if (writes_all_ || !*slot.name)
    return true;
  // The chain has been followed once, so it ends.
  Type type = or_fail(dict_.find(slot.type));
  while (is_qualifier(type.kind()) || type.kind() == Kind::array)
    type = or_fail(type.follow(type.kind() == Kind::array ? type.record().array().element
                                                          : type.record().reference()));
  return is_untagged(type);
}

// Definitions that are printed one by one then fit together, without a cost that grows with depth.
bool Planner::may_plan_unwritten(Type held) {
  constexpr uint64_t most_members = 2048;
  return (unwritten_members_ += held.record().vlen() + 8) <= most_members &&
         plausible_alignment_of(dict_, held);
}

bool Planner::needs_plan_for_held(const Slot& slot) {
  if (slot.form != Slot::Form::declared || slot.is_bit_field ||
      !has_members(slot.contents->element.kind()))
    return false;
  const Type held = slot.contents->element;
  const Known known = known_.find(held.id());
  if (known.code != 0)
    return false;
  if (known.is_started && must_be_planned(slot))
    fail(cycle_at(dict_, held.id()).code);
  return must_be_planned(slot) || (!known.is_started && may_plan_unwritten(held));
}

Alignment Planner::alignment_of_element(const Slot& slot, Type container) {
  const Type element = slot.contents ? slot.contents->element : container;
  if (slot.is_bit_field) {
    Alignment alignment = alignment_of_scalar(element, slot.unit);
    alignment.least = machine_for(element).aligns_bit_fields_by_type ? alignment.least : 1;
    return alignment;
  }
  if (has_members(element.kind())) {
    const uint8_t code = known_.find(element.id()).code;
    return code != 0 ? Alignment::of_code(code)
                     : Alignment::exactly(plausible_alignment_of(dict_, element).value_or(1));
  }
  if (is_number(element.kind()) && numbers_[element].sort == Number::Sort::opaque)
    return {};
  const bool is_stored_as_one =
      element.kind() == Kind::integer && numbers_[element].text.starts_with("_Complex");
  return alignment_of_scalar(element, or_fail(own_size(element)) >> is_stored_as_one);
}

Plan Planner::place(Type container, std::span<Slot> slots) {
  Plan plan;
  for (Slot& slot : slots)
    if (slot.form == Slot::Form::declared) {
      slot.alignment = alignment_of_element(slot, container);
      plan.is_packed |= !can_be_plain(slot);
      plan.alignment.least = std::max(plan.alignment.least, slot.alignment.least);
      plan.alignment.most = std::max(plan.alignment.most, slot.alignment.most);
    }
  const uint64_t size = bits_in(container);
  plan.is_packed |= size % (plan.alignment.most * 8) != 0;
  if (plan.is_packed) {
    const uint64_t original = alignment_of(dict_, container).value_or(1);
    const bool suits = std::has_single_bit(original) && original <= Alignment::greatest &&
                       size % (original * 8) == 0;
    plan.alignment = Alignment::exactly(suits ? original : 1);
  }

  const bool is_struct = container.kind() == Kind::structure;
  uint64_t end = 0;
  for (Slot& slot : slots)
    if (slot.form != Slot::Form::left_out) {
      slot.needs_padding = is_struct && slot.first_bit != natural_start(slot, end, plan.is_packed,
                                                                        machine_for(container));
      end = std::max(end, slot.end());
    }
  plan.needs_end_padding = size != next_multiple(end, plan.alignment.least);
  return plan;
}

Plan Planner::plan(Type container, std::vector<Slot>& slots) {
  constexpr size_t unopened = SIZE_MAX;
  waiting_.assign(1, {container, unopened});
  for (;; waiting_.pop_back()) {
    while (waiting_.back().first_slot == unopened) {
      const Type next = waiting_.back().type;
      Known& known = known_[next.id()];
      if (known.code != 0 && waiting_.size() > 1) {
        waiting_.pop_back();
        continue;
      }
      known.is_started = true;
      const size_t first = waiting_.back().first_slot = slots.size();
      append_slots(next, slots);
      for (const Slot& slot : std::span(slots).subspan(first))
        if (needs_plan_for_held(slot))
          waiting_.push_back({slot.contents->element, unopened});
    }
    const auto [type, first] = waiting_.back();
    const Plan plan = place(type, std::span(slots).subspan(first));
    known_.existing(type.id()).code = plan.alignment.code();
    if (waiting_.size() == 1)
      return plan;
    slots.resize(first);
  }
}

} // namespace ctf::source
