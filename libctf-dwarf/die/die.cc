#include "die/die.h"

namespace ctf::dwarf {
namespace {

/// A constant of 16 bytes stays a block, unless it is small.
Value narrowed(const Value& wide, endian order) {
  const uint64_t low = load_number(wide.at + (order == endian::big ? 8 : 0), 8, order);
  const bool is_small = load<uint64_t>(wide.at + (order == endian::big ? 0 : 8)) == 0;
  return is_small && low <= INT64_MAX ? Value{Meaning::constant, 0, low, wide.at} : wide;
}

} // namespace

Cursor table_entry(const Section& section, uint64_t base, uint64_t index, unsigned width) {
  Cursor cursor(section, base);
  if (index >= cursor.remaining() / width)
    section.reject(base, "an index lies beyond its table");
  cursor.skip(index * width);
  return cursor;
}

uint64_t Die::load_exact_number(const std::byte* at, unsigned width) const {
  return load_number(at, width, unit_.order);
}

void Die::find_segments() {
  Cursor cursor(*unit_.section, segments_[0], unit_.bytes.data() + unit_.bytes.size());
  const Step* const steps = ref_.scan->abbreviations().steps() + abbreviation_.first_step;
  for (const Step& step : std::span(steps, abbreviation_.useful_steps)) {
    cursor.skip(step.skip);
    skip_value(cursor, step.storage, *unit_.section, unit_.encoding);
    if (step.segment != 0)
      segments_[step.segment] = cursor.at();
  }
  cost_ = cursor.at() - segments_[0];
}

Value Die::read_unusual(const Field& field) const {
  Form form = field.form;
  if (form.storage == Storage::in_abbreviation)
    return {form.meaning, 0, ref_.scan->abbreviations().constant(field), nullptr};
  Cursor cursor(*unit_.section, segments_[field.segment] + field.offset,
                unit_.bytes.data() + unit_.bytes.size());
  if (form.storage == Storage::indirect)
    form = read_indirect_form(cursor, *unit_.section, unit_.encoding);
  // A form that is indirect and has no bytes is a flag that is set.
  Value value{form.meaning, 0, field.form.storage == Storage::indirect ? 1 : field.constant,
              cursor.at()};
  if (form.storage == Storage::leb) {
    value.number = form.meaning == Meaning::signed_constant ? cursor.sleb() : cursor.uleb();
  } else if (form.meaning == Meaning::block) {
    value.number = form.storage == Storage::fixed       ? form.width
                   : form.storage == Storage::block_leb ? cursor.uleb()
                   : form.storage == Storage::block_1   ? cursor.byte()
                   : form.storage == Storage::block_2   ? cursor.number(2)
                                                        : cursor.number(4);
    value.at = cursor.at();
    if (form.storage == Storage::fixed)
      return narrowed(value, unit_.order);
  } else if (form.width != 0) {
    value.number = cursor.number(value.width = form.width);
  }
  return value;
}

uint64_t Die::offset_in(const Value& value, const Section& target) const {
  return unit_.is_relocated && value.width != 0
             ? unit_.section->offset_at(value.at, value.width, target)
             : value.number;
}

// Before DWARF 4, an offset has the form of a constant.
std::optional<uint64_t> Die::offset(Attribute attribute, const Section& target) const {
  if (has(attribute))
    if (const Value value = (*this)[attribute];
        value.meaning == Meaning::section_offset || value.meaning == Meaning::constant)
      return offset_in(value, target);
  return std::nullopt;
}

std::optional<Place> Die::address(Attribute attribute) const {
  if (!has(attribute))
    return std::nullopt;
  const Value value = (*this)[attribute];
  if (value.meaning == Meaning::address)
    return unit_.section->place_at(value.at, value.width);
  // A split unit that is read without its skeleton has no addresses.
  if (value.meaning == Meaning::address_index && main_file().naming != Naming::split)
    return indexed_address(value.number);
  return std::nullopt;
}

Place Die::indexed_address(uint64_t index) const {
  const unsigned width = unit_.encoding.address_size;
  return table_entry(main_file().addresses, ref_.scan->root().addr_base, index, width).place(width);
}

const char* Die::text_of(const Value& value) const {
  const File& file = *unit_.file;
  const char* text = nullptr;
  if (value.meaning == Meaning::string) {
    text = reinterpret_cast<const char*>(value.at);
  } else if (value.meaning == Meaning::str_index) {
    const unsigned width = unit_.encoding.offset_size;
    text = file.texts.find(
        table_entry(file.str_offsets, ref_.scan->root().str_offsets_base, value.number, width)
            .offset(width, file.strings));
  } else if (value.meaning == Meaning::str_offset) {
    text = file.texts.find(offset_in(value, file.strings));
  } else if (value.meaning == Meaning::line_str_offset) {
    text = file.line_texts.find(offset_in(value, file.line_strings));
  } else if (value.meaning == Meaning::supplement_str_offset && file.supplement) {
    text = file.supplement->texts.find(value.number);
  }
  if (!text)
    reject("a name is no string, or lies outside the strings");
  return text;
}

Ref Die::follow_far(const Value& value, bool wants_unit) const {
  const File& file = *unit_.file;
  const Unit* unit = nullptr;
  uint64_t offset = value.number;
  if (value.meaning == Meaning::signature) {
    unit = file.unit_of_type(value.number);
    if (!unit)
      reject("no type unit has the signature that a DIE cites");
    offset = unit->type_offset;
  } else if (value.meaning == Meaning::section_reference) {
    const Place place = unit_.section->place_at(value.at, value.width);
    unit = file.unit_at(place.space, place.offset);
    offset = unit ? place.offset - unit->offset() : 0;
  } else if (value.meaning == Meaning::supplement_reference && file.supplement) {
    unit = file.supplement->unit_at(0, offset);
    offset -= unit ? unit->offset() : 0;
  }
  if (unit) {
    const Scan& scan = unit == &unit_ ? *ref_.scan : Scan::shared(*unit, file.image.budget());
    if (wants_unit && offset == unit->header_size && !scan.nodes().empty())
      return {&scan, 0};
    if (const uint32_t node = scan.node_at(offset))
      return {&scan, node};
  }
  reject("a reference leads to no DIE of a kind that it can");
}

} // namespace ctf::dwarf
