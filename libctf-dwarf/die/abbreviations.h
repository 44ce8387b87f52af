// An abbreviation says what a DIE holds. Each is turned into the few steps that pass over such a
// DIE, and the places of the attributes that a conversion needs.
#pragma once

#include "elf/section.h"
#include "support/flat_table.h"

#include <array>

namespace ctf::dwarf {

/// The tags that matter. Those up to `foreign_type` are types.
enum class Tag : uint8_t {
  base,
  pointer,
  typedef_,
  const_,
  volatile_,
  restrict_,
  structure,
  union_,
  enumeration,
  array,
  subroutine,
  unspecified,
  atomic,
  /// A qualifier that C lacks.
  other_qualifier,
  foreign_type,
  member,
  enumerator,
  subrange,
  parameter,
  ellipsis,
  subprogram,
  variable,
  /// Clang makes a tag a child of what it is on. GCC refers to a chain of them.
  child_annotation,
  chained_annotation,
  import,
  compile_unit,
  partial_unit,
  type_unit,
  other,
};

constexpr uint32_t bit_of(Tag tag) { return 1U << static_cast<unsigned>(tag); }

enum class Attribute : uint8_t {
  name,
  type,
  byte_size,
  bit_size,
  bit_offset,
  data_bit_offset,
  member_location,
  encoding,
  endianity,
  declaration,
  external,
  prototyped,
  inline_,
  abstract_origin,
  specification,
  signature,
  linkage_name,
  const_value,
  count,
  lower_bound,
  upper_bound,
  vector,
  location,
  low_pc,
  ranges,
  annotation,
  import,
  language,
  producer,
  comp_dir,
  dwo_name,
  dwo_id,
  str_offsets_base,
  addr_base,
  rnglists_base,
  ranges_base,
  other,
};

/// What a form's value means.
enum class Meaning : uint8_t {
  constant,
  signed_constant,
  block,
  string,
  str_offset,
  line_str_offset,
  supplement_str_offset,
  str_index,
  unit_reference,
  section_reference,
  supplement_reference,
  signature,
  address,
  address_index,
  section_offset,
  list_index,
};

/// How a form's value is stored. The first two take a known number of bytes.
enum class Storage : uint8_t {
  fixed,
  in_abbreviation,
  leb,
  string,
  block_1,
  block_2,
  block_4,
  block_leb,
  indirect,
  unknown,
};

/// What the sizes of forms depend on.
struct Encoding {
  uint8_t version;
  uint8_t address_size;
  uint8_t offset_size;
};

struct Form {
  Meaning meaning;
  Storage storage;
  /// The bytes that are known to be taken.
  uint8_t width = 0;

  bool varies() const { return storage >= Storage::leb; }
};

Form form_numbered(uint64_t number, Encoding encoding);
/// Reads the form that an indirect value starts with.
Form read_indirect_form(Cursor& cursor, const Section& section, Encoding encoding);

/// The attributes of a DIE lie in segments, each of which starts after a value of varying size.
struct Field {
  Form form;
  uint8_t segment;
  /// In the segment or, for Storage::in_abbreviation, from the start of the table.
  uint32_t offset;
  /// Is added to the stored number. A small constant is held as this, with a fixed width of 0.
  uint32_t constant;
};

/// Passes over some bytes, and then a value of varying size.
struct Step {
  uint32_t skip;
  Storage storage;
  /// The segment that starts after it, if any attribute that matters lies there; else 0.
  uint8_t segment;
};

inline constexpr size_t attribute_count = static_cast<size_t>(Attribute::other);

/// All that a scan needs of an abbreviation. It is kept apart, since each DIE waits for the last.
struct Stride {
  /// The bytes after the last step.
  uint32_t tail = 0;
  uint32_t step_count = 0;
  /// One more than that of the abbreviation, or 0 for a code that has none.
  uint32_t position = 0;
  Tag tag = Tag::other;
  bool has_children = false;
};

struct Abbreviation {
  Tag tag = Tag::other;
  /// It has a name in .debug_str, a type in its unit and a constant offset, all at fixed places,
  /// and nothing else that matters.
  bool is_plain_member = false;
  uint32_t first_step = 0;
  /// The steps that lead to an attribute which matters.
  uint32_t useful_steps = 0;
  uint64_t attributes = 0;
  /// Only those in `attributes` are set.
  std::array<Field, attribute_count> fields;

  Abbreviation() {} // NOLINT(cppcoreguidelines-pro-type-member-init,modernize-use-equals-default)
  bool has(Attribute attribute) const { return attributes >> static_cast<unsigned>(attribute) & 1; }
  const Field& operator[](Attribute attribute) const {
    return fields[static_cast<size_t>(attribute)];
  }
};

class Abbreviations {
public:
  void read(const Section& section, uint64_t offset, Encoding encoding, Expenses& expenses);

  [[gnu::always_inline]] Stride find(uint64_t code) const {
    return code < small_codes_.size() ? small_codes_[code] : large_codes_.find(code);
  }
  const Abbreviation* all() const { return all_.data(); }
  /// Whether any DIE can refer to another unit.
  bool reach_far() const { return reach_far_; }
  const Step* steps() const { return steps_.data(); }
  /// The value of a field that is Storage::in_abbreviation.
  uint64_t constant(const Field& field) const {
    return Cursor(*section_, offset_ + field.offset).sleb();
  }

private:
  void read_attributes(Cursor& cursor, Encoding encoding, Abbreviation& into, Stride& stride);

  const Section* section_ = nullptr;
  uint64_t offset_ = 0;
  bool reach_far_ = false;
  std::vector<Abbreviation> all_;
  std::vector<Step> steps_;
  std::vector<Stride> small_codes_;
  IntegerMap<uint64_t, Stride> large_codes_;
};

/// Passes over a value of varying size.
[[gnu::always_inline]] inline void skip_value(Cursor& cursor, Storage storage,
                                              const Section& section, Encoding encoding) {
  if (storage == Storage::indirect) [[unlikely]] {
    Cursor copy = cursor;
    const Form form = read_indirect_form(copy, section, encoding);
    cursor = copy;
    cursor.skip(form.width);
    storage = form.storage;
  }
  if (storage == Storage::string)
    cursor.string();
  else if (storage == Storage::block_leb)
    cursor.skip(cursor.uleb());
  else if (storage == Storage::leb)
    cursor.uleb();
  else if (storage == Storage::block_1)
    cursor.skip(cursor.byte());
  else if (storage == Storage::block_2 || storage == Storage::block_4)
    cursor.skip(cursor.number(storage == Storage::block_2 ? 2 : 4));
  else if (storage == Storage::unknown)
    section.reject(cursor.at() - section.bytes().data(), "a value has an unknown form",
                   ECTF_NOTSUP);
}

} // namespace ctf::dwarf
