// The bodies of structs and unions.
#include "source/printer.h"

namespace ctf::source {
namespace {

void append_amount(uint64_t bits, Text& out) {
  const uint64_t amount = bits % 8 == 0 ? bits / 8 : bits;
  out << Unsigned{amount} << (bits % 8 == 0 ? " byte" : " bit") << (amount == 1 ? "" : "s");
}

} // namespace

const Slot* Printer::slot_in_hand() {
  const std::span<Unfinished> all = unfinished();
  return all.size() > 1 && all[all.size() - 2].is_in_body ? &slots_[bodies_.back().next_slot]
                                                          : nullptr;
}

void Printer::open_body(Type type, Use use) {
  const Slot* slot = use.is_indirect ? nullptr : slot_in_hand();
  const uint64_t base = slot ? bodies_.back().base + slot->first_bit : 0;
  const uint32_t scope = slot && !*slot->name ? bodies_.back().scope : ++scopes_;
  const size_t first = slots_.size();
  const Plan plan = planner_.plan(type, slots_);
  bodies_.push_back({type, first, first, plan, base, scope});
  out() << "{\n";
}

Status Printer::continue_body() {
  Body& body = bodies_.back();
  if (body.member)
    end_member(slots_[body.next_slot]);
  if (body.next_slot == slots_.size())
    close_body();
  else if (const Slot& slot = slots_[body.next_slot]; slot.form == Slot::Form::left_out)
    put_left_out(slot);
  else
    start_member(slot);
  return Done{};
}

const char* Printer::unique_member_name(const char* wanted) {
  const uint32_t scope = bodies_.back().scope;
  uint32_t uses = 0;
  for (const char* name = wanted;;) {
    const HashedName key(name);
    // The top bits must stay, since they hold the length.
    const uint32_t hash = key.hash ^ (scope * 0x9e3779b1U >> (32 - HashedName::length_shift));
    MemberName& held = member_names_.claim(hash, [&](const MemberName& other) {
      return other.scope == scope && key.equals(other.name);
    });
    if (!held.used()) {
      held = {name, hash, scope, 1};
      return name;
    }
    uses = name == wanted ? ++held.uses : uses + 1;
    name = identifiers_.twin(wanted, uses);
  }
}

void Printer::start_member(const Slot& slot) {
  Body& body = bodies_.back();
  put_gap(slot.first_bit, slot.needs_padding, "hole");
  mark_cache_line(slot);
  body.member = *slot.name ? unique_member_name(identifiers_.of(slot.name)) : "";
  start_line();
  if (slot.form == Slot::Form::bytes) {
    out() << "unsigned char " << body.member << '[' << Unsigned{slot.bits / 8} << ']';
  } else if (slot.stand_in) {
    out() << slot.stand_in << ' ' << body.member << " : " << Unsigned{slot.bits};
  } else {
    const bool is_flexible = style_.is_commented && body.type.kind() == Kind::structure &&
                             body.has_named_member && body.next_slot + 1 == slots_.size() &&
                             !body.plan.needs_end_padding;
    or_fail(start(*body.type.owner, slot.type, body.member, is_flexible,
                  tags_of(body.type, Subject::declaration_tag, slot.position)));
  }
}

void Printer::put_width(const Unfinished&) {
  if (const Slot* slot = slot_in_hand(); slot && slot->is_bit_field)
    out() << " : " << Unsigned{slot->bits};
}

void Printer::end_member(const Slot& slot) {
  Body& body = bodies_.back();
  out() << ';';
  if (style_.is_commented || slot.form == Slot::Form::bytes || !slot.contents)
    put_position(slot);
  out() << '\n';
  if (slot.is_cut && naming_.wants_warning())
    dict().messages().warn("member '%s' of type 0x%x has less room than its type needs, so it is "
                           "written as bytes",
                           slot.name, body.type.id().value);
  body.end = std::max(body.end, slot.end());
  body.has_named_member |= *slot.name || slot.bits != 0;
  body.member = nullptr;
  ++body.next_slot;
}

void Printer::put_position(const Slot& slot) {
  const uint64_t start = bodies_.back().base + slot.first_bit;
  out() << " /* offset " << Unsigned{start / 8};
  if (slot.is_bit_field)
    out() << ", bit " << Unsigned{start % 8}
          << (slot.is_width_guessed ? ", width at most " : ", width ") << Unsigned{slot.bits};
  else if (slot.form == Slot::Form::declared)
    out() << ", size " << Unsigned{slot.bits / 8};
  else if (slot.contents)
    out() << ", of a type that C cannot put here";
  if (!slot.contents)
    out() << (resolve_unsliced(dict(), dict(), slot.type).failed_with(ECTF_NOPARENT)
                  ? ", of a type in the parent"
                  : ", of a type that the file does not describe");
  if (*slot.name && bodies_.back().member != slot.name)
    append_string_literal(slot.name, out() << ", called ");
  out() << " */";
}

void Printer::put_left_out(const Slot& slot) {
  Body& body = bodies_.back();
  append_string_literal(slot.name, start_line() << "/* ");
  out() << " is left out: C cannot put it at bit " << Unsigned{body.base + slot.first_bit}
        << " */\n";
  if (naming_.wants_warning())
    dict().messages().warn("member '%s' of type 0x%x is left out: C cannot put it at bit %llu",
                           slot.name, body.type.id().value,
                           static_cast<unsigned long long>(slot.first_bit));
  ++body.next_slot;
}

void Printer::mark_cache_line(const Slot& slot) {
  if (style_.cache_line == 0)
    return;
  const uint64_t line = (bodies_.back().base + slot.first_bit) / 8 / style_.cache_line;
  if (line <= marked_line_)
    return;
  marked_line_ = line;
  start_line() << "/* cache line " << Unsigned{line} << ", from offset "
               << Unsigned{line * style_.cache_line} << " */\n";
}

void Printer::put_gap(uint64_t up_to, bool needs_padding, std::string_view title) {
  const Body& body = bodies_.back();
  if (up_to <= body.end || !(needs_padding || style_.is_commented))
    return;
  start_line();
  if (needs_padding)
    put_padding(body.type.kind() == Kind::union_ ? 0 : body.end, up_to);
  if (style_.is_commented) {
    append_amount(up_to - body.end, out() << (needs_padding ? " /* " : "/* ") << title << ": ");
    out() << " */";
  }
  out() << '\n';
}

// Unnamed bit-fields take no part in an initialiser. On some machines they do align their struct,
// so none is of a stricter type than the struct has anyway.
void Printer::put_padding(uint64_t from, uint64_t up_to) {
  constexpr uint64_t most_pieces = 16;
  const Body& body = bodies_.back();
  const uint64_t unit = std::min<uint64_t>(body.plan.alignment.least, 8);
  const auto put_bit_fields = [&](uint64_t size, uint64_t end) {
    out() << integer_of_size(size, false);
    for (const char* separator = " : "; from < end; separator = ", : ") {
      const uint64_t width = std::min(end - from, size * 8 - from % (size * 8));
      out() << separator << Unsigned{width};
      from += width;
    }
    out() << ';';
  };
  if (body.type.kind() == Kind::structure && up_to - from <= most_pieces * unit * 8)
    return put_bit_fields(unit, up_to);
  if (from % 8 != 0) {
    put_bit_fields(1, round_up(from, 8));
    out() << ' ';
  }
  out() << "unsigned char " << unique_member_name("__padding") << '['
        << Unsigned{up_to / 8 - from / 8} << "];";
  if ((from = up_to & ~uint64_t{7}) < up_to) {
    out() << ' ';
    put_bit_fields(1, up_to);
  }
}

void Printer::close_body() {
  const Body body = bodies_.back();
  put_gap(bits_in(body.type), body.plan.needs_end_padding, "padding");
  bodies_.pop_back();
  slots_.resize(body.first_slot);
  start_line() << '}';
  if (const uint64_t alignment = body.plan.alignment.least; body.plan.is_packed && alignment > 1)
    out() << " __attribute__((packed, aligned(" << Unsigned{alignment} << ")))";
  else if (body.plan.is_packed)
    out() << " __attribute__((packed))";
  put_tags(tags_of(body.type, Subject::declaration_tag), " ", "");
  end_body();
}

} // namespace ctf::source
