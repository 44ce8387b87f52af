#include "die/abbreviations.h"

#include <dwarf.h>

namespace ctf::dwarf {
namespace {

// Older releases of <dwarf.h> lack these.
constexpr uint64_t llvm_pointer_authentication = 0x4300;
constexpr uint64_t llvm_annotation = 0x6000;
constexpr uint64_t gnu_annotation = 0x6001;
constexpr uint64_t next_gnu_annotation = 0x2139;

Tag tag_numbered(uint64_t number) {
  switch (number) {
  case DW_TAG_base_type:
    return Tag::base;
  case DW_TAG_pointer_type:
    return Tag::pointer;
  case DW_TAG_typedef:
    return Tag::typedef_;
  case DW_TAG_const_type:
    return Tag::const_;
  case DW_TAG_volatile_type:
    return Tag::volatile_;
  case DW_TAG_restrict_type:
    return Tag::restrict_;
  case DW_TAG_structure_type:
    return Tag::structure;
  case DW_TAG_union_type:
    return Tag::union_;
  case DW_TAG_enumeration_type:
    return Tag::enumeration;
  case DW_TAG_array_type:
    return Tag::array;
  case DW_TAG_subroutine_type:
    return Tag::subroutine;
  case DW_TAG_unspecified_type:
    return Tag::unspecified;
  case DW_TAG_atomic_type:
    return Tag::atomic;
  case DW_TAG_immutable_type:
  case DW_TAG_shared_type:
  case llvm_pointer_authentication:
    return Tag::other_qualifier;
  case DW_TAG_class_type:
  case DW_TAG_ptr_to_member_type:
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
    return Tag::foreign_type;
  case DW_TAG_member:
    return Tag::member;
  case DW_TAG_enumerator:
    return Tag::enumerator;
  case DW_TAG_subrange_type:
    return Tag::subrange;
  case DW_TAG_formal_parameter:
    return Tag::parameter;
  case DW_TAG_unspecified_parameters:
    return Tag::ellipsis;
  case DW_TAG_subprogram:
    return Tag::subprogram;
  case DW_TAG_variable:
    return Tag::variable;
  case llvm_annotation:
    return Tag::child_annotation;
  case gnu_annotation:
    return Tag::chained_annotation;
  case DW_TAG_imported_unit:
    return Tag::import;
  case DW_TAG_compile_unit:
  case DW_TAG_skeleton_unit:
    return Tag::compile_unit;
  case DW_TAG_partial_unit:
    return Tag::partial_unit;
  case DW_TAG_type_unit:
    return Tag::type_unit;
  default:
    return Tag::other;
  }
}

struct NumberedAttribute {
  uint16_t number;
  Attribute attribute;
};

constexpr NumberedAttribute numbered_attributes[] = {
    {DW_AT_name, Attribute::name},
    {DW_AT_type, Attribute::type},
    {DW_AT_byte_size, Attribute::byte_size},
    {DW_AT_bit_size, Attribute::bit_size},
    {DW_AT_bit_offset, Attribute::bit_offset},
    {DW_AT_data_bit_offset, Attribute::data_bit_offset},
    {DW_AT_data_member_location, Attribute::member_location},
    {DW_AT_encoding, Attribute::encoding},
    {DW_AT_endianity, Attribute::endianity},
    {DW_AT_declaration, Attribute::declaration},
    {DW_AT_external, Attribute::external},
    {DW_AT_prototyped, Attribute::prototyped},
    {DW_AT_inline, Attribute::inline_},
    {DW_AT_abstract_origin, Attribute::abstract_origin},
    {DW_AT_specification, Attribute::specification},
    {DW_AT_signature, Attribute::signature},
    {DW_AT_linkage_name, Attribute::linkage_name},
    {DW_AT_MIPS_linkage_name, Attribute::linkage_name},
    {DW_AT_const_value, Attribute::const_value},
    {DW_AT_count, Attribute::count},
    {DW_AT_lower_bound, Attribute::lower_bound},
    {DW_AT_upper_bound, Attribute::upper_bound},
    {DW_AT_GNU_vector, Attribute::vector},
    {DW_AT_location, Attribute::location},
    {DW_AT_low_pc, Attribute::low_pc},
    {DW_AT_ranges, Attribute::ranges},
    {next_gnu_annotation, Attribute::annotation},
    {DW_AT_import, Attribute::import},
    {DW_AT_language, Attribute::language},
    {DW_AT_producer, Attribute::producer},
    {DW_AT_comp_dir, Attribute::comp_dir},
    {DW_AT_dwo_name, Attribute::dwo_name},
    {DW_AT_GNU_dwo_name, Attribute::dwo_name},
    {DW_AT_GNU_dwo_id, Attribute::dwo_id},
    {DW_AT_str_offsets_base, Attribute::str_offsets_base},
    {DW_AT_addr_base, Attribute::addr_base},
    {DW_AT_GNU_addr_base, Attribute::addr_base},
    {DW_AT_rnglists_base, Attribute::rnglists_base},
    {DW_AT_GNU_ranges_base, Attribute::ranges_base},
};

Attribute attribute_numbered(uint64_t number) {
  static constexpr auto standard = [] {
    std::array<Attribute, 256> table{};
    table.fill(Attribute::other);
    for (const auto [each, attribute] : numbered_attributes)
      if (each < table.size())
        table[each] = attribute;
    return table;
  }();
  if (number < standard.size())
    return standard[number];
  for (const auto [each, attribute] : numbered_attributes)
    if (each == number)
      return attribute;
  return Attribute::other;
}

bool is_plain_member(const Abbreviation& abbreviation) {
  const auto is_fixed = [&](Attribute attribute, Meaning first, Meaning last) {
    const Form& form = abbreviation[attribute].form;
    return abbreviation.has(attribute) && form.storage == Storage::fixed && form.width <= 4 &&
           form.meaning >= first && form.meaning <= last;
  };
  return abbreviation.tag == Tag::member && abbreviation.useful_steps == 0 &&
         std::popcount(abbreviation.attributes) == 3 &&
         is_fixed(Attribute::name, Meaning::str_offset, Meaning::str_offset) &&
         is_fixed(Attribute::type, Meaning::unit_reference, Meaning::unit_reference) &&
         is_fixed(Attribute::member_location, Meaning::constant, Meaning::signed_constant);
}

} // namespace

Form form_numbered(uint64_t number, Encoding encoding) {
  const auto fixed = [](Meaning meaning, uint64_t width) {
    return Form{meaning, Storage::fixed, static_cast<uint8_t>(width)};
  };
  switch (number) {
  case DW_FORM_flag:
  case DW_FORM_data1:
    return fixed(Meaning::constant, 1);
  case DW_FORM_data2:
    return fixed(Meaning::constant, 2);
  case DW_FORM_data4:
    return fixed(Meaning::constant, 4);
  case DW_FORM_data8:
    return fixed(Meaning::constant, 8);
  case DW_FORM_data16:
    return fixed(Meaning::block, 16);
  case DW_FORM_udata:
    return {Meaning::constant, Storage::leb};
  case DW_FORM_sdata:
    return {Meaning::signed_constant, Storage::leb};
  case DW_FORM_flag_present:
    return fixed(Meaning::constant, 0);
  case DW_FORM_implicit_const:
    return {Meaning::signed_constant, Storage::in_abbreviation};
  case DW_FORM_block1:
    return {Meaning::block, Storage::block_1};
  case DW_FORM_block2:
    return {Meaning::block, Storage::block_2};
  case DW_FORM_block4:
    return {Meaning::block, Storage::block_4};
  case DW_FORM_block:
  case DW_FORM_exprloc:
    return {Meaning::block, Storage::block_leb};
  case DW_FORM_string:
    return {Meaning::string, Storage::string};
  case DW_FORM_strp:
    return fixed(Meaning::str_offset, encoding.offset_size);
  case DW_FORM_line_strp:
    return fixed(Meaning::line_str_offset, encoding.offset_size);
  case DW_FORM_strp_sup:
  case DW_FORM_GNU_strp_alt:
    return fixed(Meaning::supplement_str_offset, encoding.offset_size);
  case DW_FORM_strx1 ... DW_FORM_strx4:
    return fixed(Meaning::str_index, number - DW_FORM_strx1 + 1);
  case DW_FORM_strx:
  case DW_FORM_GNU_str_index:
    return {Meaning::str_index, Storage::leb};
  case DW_FORM_ref1 ... DW_FORM_ref8:
    return fixed(Meaning::unit_reference, 1U << (number - DW_FORM_ref1));
  case DW_FORM_ref_udata:
    return {Meaning::unit_reference, Storage::leb};
  case DW_FORM_ref_addr:
    return fixed(Meaning::section_reference,
                 encoding.version == 2 ? encoding.address_size : encoding.offset_size);
  case DW_FORM_ref_sup4:
    return fixed(Meaning::supplement_reference, 4);
  case DW_FORM_ref_sup8:
    return fixed(Meaning::supplement_reference, 8);
  case DW_FORM_GNU_ref_alt:
    return fixed(Meaning::supplement_reference, encoding.offset_size);
  case DW_FORM_ref_sig8:
    return fixed(Meaning::signature, 8);
  case DW_FORM_addr:
    return fixed(Meaning::address, encoding.address_size);
  case DW_FORM_addrx1 ... DW_FORM_addrx4:
    return fixed(Meaning::address_index, number - DW_FORM_addrx1 + 1);
  case DW_FORM_addrx:
  case DW_FORM_GNU_addr_index:
    return {Meaning::address_index, Storage::leb};
  case DW_FORM_sec_offset:
    return fixed(Meaning::section_offset, encoding.offset_size);
  case DW_FORM_loclistx:
  case DW_FORM_rnglistx:
    return {Meaning::list_index, Storage::leb};
  case DW_FORM_indirect:
    return {Meaning::constant, Storage::indirect};
  default:
    return {Meaning::constant, Storage::unknown};
  }
}

Form read_indirect_form(Cursor& cursor, const Section& section, Encoding encoding) {
  Form form{};
  do
    form = form_numbered(cursor.uleb(), encoding);
  while (form.storage == Storage::indirect);
  if (form.storage == Storage::in_abbreviation)
    section.reject_at(cursor.at(), "an implicit constant is indirect");
  return form;
}

void Abbreviations::read(const Section& section, uint64_t offset, Encoding encoding,
                         Expenses& expenses) {
  section_ = &section;
  offset_ = offset;
  reach_far_ = false;
  all_.clear();
  steps_.clear();
  small_codes_.clear();
  large_codes_ = {};
  Cursor cursor(section, offset);
  const std::byte* const start = cursor.at();
  while (cursor.remaining() != 0) {
    const std::byte* const entry = cursor.at();
    const uint64_t code = cursor.uleb();
    if (code == 0)
      break;
    Abbreviation& abbreviation = all_.emplace_back();
    Stride stride{.position = static_cast<uint32_t>(all_.size())};
    stride.tag = abbreviation.tag = tag_numbered(cursor.uleb());
    stride.has_children = cursor.byte() != 0;
    read_attributes(cursor, encoding, abbreviation, stride);
    abbreviation.is_plain_member = !stride.has_children && is_plain_member(abbreviation);
    // Then no sum of widths can overflow.
    if (constexpr ptrdiff_t longest = 1 << 28; cursor.at() - start > longest)
      section.reject(offset, "a table of abbreviations passes the limit of 256 MiB");
    if (find(code).position != 0)
      section.reject_at(entry, "an abbreviation's code is used twice");
    // Nearly always, the codes count up from 1.
    if (code <= small_codes_.size() + 1 && large_codes_.size() == 0)
      small_codes_.resize(std::max<size_t>(small_codes_.size(), code + 1));
    (code < small_codes_.size() ? small_codes_[code] : large_codes_[code]) = stride;
    expenses.add(sizeof abbreviation + sizeof(Step) * (cursor.at() - entry));
  }
}

void Abbreviations::read_attributes(Cursor& cursor, Encoding encoding, Abbreviation& into,
                                    Stride& stride) {
  into.first_step = steps_.size();
  uint8_t segments = 0;
  for (;;) {
    const uint64_t number = cursor.uleb();
    const uint64_t form_number = cursor.uleb();
    if (number == 0 && form_number == 0)
      return;
    const Form form = form_numbered(form_number, encoding);
    Field field{form, 0, form.width != 0 || form.varies() ? stride.tail : 0,
                form_number == DW_FORM_flag_present};
    if (form.storage == Storage::in_abbreviation) {
      const uint32_t offset = cursor.at() - section_->bytes().data() - offset_;
      const uint64_t value = cursor.sleb();
      field = value <= UINT32_MAX
                  ? Field{{form.meaning, Storage::fixed}, 0, 0, static_cast<uint32_t>(value)}
                  : Field{form, 0, offset, 0};
    }
    if (const Attribute attribute = attribute_numbered(number);
        attribute != Attribute::other && !into.has(attribute)) {
      if (stride.step_count != 0 && (form.width != 0 || form.varies())) {
        if (steps_.back().segment == 0)
          steps_.back().segment = ++segments;
        field.segment = segments;
        into.useful_steps = stride.step_count;
      }
      reach_far_ |=
          form.meaning >= Meaning::section_reference && form.meaning <= Meaning::signature;
      into.attributes |= uint64_t{1} << static_cast<unsigned>(attribute);
      into.fields[static_cast<size_t>(attribute)] = field;
    }
    stride.tail += form.width;
    if (form.varies()) {
      steps_.push_back({std::exchange(stride.tail, 0), form.storage, 0});
      ++stride.step_count;
    }
  }
}

} // namespace ctf::dwarf
