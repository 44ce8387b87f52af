// The values of a DIE that a scan has found to be whole. Each is read when it is asked for.
#pragma once

#include "die/file.h"

namespace ctf::dwarf {

/// A node of some unit, or none.
struct Ref {
  const Scan* scan = nullptr;
  uint32_t node = 0;

  explicit operator bool() const { return scan != nullptr; }
  /// No other node has it while the scan lasts.
  uint64_t key() const { return reinterpret_cast<uintptr_t>(&(*scan)[node]); }
  Tag tag() const { return (*scan)[node].tag; }
  bool is_local() const { return (*scan)[node].is_local; }
  const Abbreviation& abbreviation() const { return scan->abbreviation_of(node); }

  template <class Visit> void for_each_child(Visit visit) const {
    const Node* const nodes = scan->nodes().data();
    for (uint32_t child = node + 1, end = nodes[node].end; child < end; child = nodes[child].end)
      visit(Ref{scan, child});
  }
  bool has_children() const { return (*scan)[node].end != node + 1; }
};

struct Value {
  Meaning meaning;
  /// 0 unless the number has a fixed size, and so could be relocated.
  uint8_t width;
  /// For a block, its size.
  uint64_t number;
  /// Where the number, the string or the block's bytes are.
  const std::byte* at;

  bool is_constant() const { return meaning <= Meaning::signed_constant; }
  bool is_negative() const {
    return meaning == Meaning::signed_constant && static_cast<int64_t>(number) < 0;
  }
};

/// For a unit that is read by words. Widths follow each other unpredictably.
[[gnu::always_inline]] inline uint64_t read_word(const std::byte* at, const Field& field) {
  static constexpr auto low_bytes = [] {
    std::array<uint64_t, 9> masks{};
    for (size_t width = 1; width < masks.size(); ++width)
      masks[width] = masks[width - 1] << 8 | 0xff;
    return masks;
  }();
  return (load<uint64_t>(at) & low_bytes[field.form.width]) + field.constant;
}

class Die {
public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the segments that exist are read
  [[gnu::always_inline]] explicit Die(Ref ref)
      : ref_(ref), unit_(ref.scan->unit()), abbreviation_(ref.abbreviation()) {
    segments_[0] = unit_.bytes.data() + (*ref.scan)[ref.node].values;
    if (abbreviation_.useful_steps != 0)
      find_segments();
  }

  Ref ref() const { return ref_; }
  Tag tag() const { return abbreviation_.tag; }
  const Unit& unit() const { return unit_; }
  bool has(Attribute attribute) const { return abbreviation_.has(attribute); }
  /// How many bytes it took to find the values.
  size_t cost() const { return cost_; }

  /// The DIE must have the attribute.
  [[gnu::always_inline]] Value operator[](Attribute attribute) const {
    const Field& field = abbreviation_[attribute];
    if (field.form.storage != Storage::fixed || field.form.width > 8) [[unlikely]]
      return read_unusual(field);
    const std::byte* at = segments_[field.segment] + field.offset;
    const uint64_t number = unit_.is_read_by_words
                                ? read_word(at, field)
                                : load_exact_number(at, field.form.width) + field.constant;
    return {field.form.meaning, field.form.width, number, at};
  }

  /// Each gives nothing if the attribute is missing, or is of another class.
  [[gnu::always_inline]] std::optional<uint64_t> constant(Attribute attribute) const {
    if (has(attribute))
      if (const Value value = (*this)[attribute]; value.is_constant())
        return value.number;
    return std::nullopt;
  }
  std::optional<uint64_t> offset(Attribute attribute, const Section& target) const;
  std::optional<Place> address(Attribute attribute) const;
  bool flag(Attribute attribute) const { return constant(attribute).value_or(0) != 0; }

  /// Empty if the attribute is missing.
  [[gnu::always_inline]] const char* text(Attribute attribute) const {
    if (!has(attribute))
      return "";
    const Value value = (*this)[attribute];
    if (value.meaning == Meaning::str_offset && !unit_.is_relocated)
      if (const char* found = unit_.file->texts.find(value.number)) [[likely]]
        return found;
    return text_of(value);
  }

  /// None if the attribute is missing.
  [[gnu::always_inline]] Ref follow(Attribute attribute) const {
    if (!has(attribute))
      return {};
    const Value value = (*this)[attribute];
    if (value.meaning == Meaning::unit_reference)
      if (const uint32_t node = ref_.scan->node_at(value.number)) [[likely]]
        return {ref_.scan, node};
    return follow_far(value, attribute == Attribute::import);
  }

  /// For reading a block.
  Cursor cursor_in(const Value& block) const {
    return {*unit_.section, block.at, block.at + block.number};
  }
  Place indexed_address(uint64_t index) const;
  /// The file that has the unit's addresses.
  const File& main_file() const { return unit_.skeleton ? *unit_.skeleton->file : *unit_.file; }

  [[noreturn, gnu::cold]] void reject(const char* problem) const {
    unit_.section->reject_at(segments_[0] - 1, problem);
  }

private:
  uint64_t load_exact_number(const std::byte* at, unsigned width) const;
  void find_segments();
  Value read_unusual(const Field& field) const;
  const char* text_of(const Value& value) const;
  Ref follow_far(const Value& value, bool wants_unit) const;
  uint64_t offset_in(const Value& value, const Section& target) const;

  Ref ref_;
  const Unit& unit_;
  const Abbreviation& abbreviation_;
  size_t cost_ = 0;
  std::array<const std::byte*, attribute_count + 1> segments_;
};

/// Where the entry `index` of a table at `base` starts.
Cursor table_entry(const Section& section, uint64_t base, uint64_t index, unsigned width);

} // namespace ctf::dwarf
