// What is left to do once the entries have become records.
#include "formats/btf/decode.h"

#include "formats/btf/details.h"
#include "formats/btf/numbers.h"
#include "formats/btf/records.h"
#include "formats/btf/split.h"

namespace ctf::btf {
namespace {

class Decoder {
public:
  Decoder(const File& file, References references, DictParts& parts)
      : file_(file), references_(std::move(references)), parts_(parts), extents_(known_extents) {
    if (references_.parent)
      file_of(*references_.parent)->teach(extents_);
    file.teach(extents_);
  }

  Habits run() {
    notes_ = put_records(file_.types, extents_, references_, parts_);
    parts_.form.ids = {references_.base_types + 1, references_.own_types};
    if (references_.parent)
      check_against_base(file_, extents_, references_, parts_.strings);
    else if (notes_.highest_id > references_.own_types ||
             notes_.highest_name >= file_.strings.size())
      report_stray_reference();

    check_tag_chains();

    Habits habits{.has_type_tags = references_.own_type_tags.size() != 0};
    settle_signs(habits);
    hold_through_aliases();
    settle_empty_enums(habits);
    settle_references();
    refine_numbers(notes_.numbers, file_.remark, parts_, habits.remark);
    if (!references_.parent)
      add_void();
    add_slices();
    if (holds_void_)
      settle_held_void();

    habits.remark.arrays = doubtful_array_order();
    parts_.traits = {.first_is_root = true,
                     .has_guessed_signs = !habits.gives_signs && notes_.unflagged_bits > INT32_MAX,
                     .is_outline = parts_.traits.is_outline,
                     .arrays = {habits.remark.arrays.value_or(ArrayOrder::outermost_first)},
                     .annotated = Annotated::all};
    parts_.facts.defer(
        deferred_details(file_, extents_, std::move(references_), habits.gives_signs));
    return habits;
  }

private:
  std::byte* writable(TypeIndex index) const {
    return const_cast<std::byte*>(parts_.records[index.value].data());
  }

  /// So that decoding the details cannot fail.
  void check_tag_chains() const {
    for (size_t at = 0; at < notes_.aliases.size() && references_.own_type_tags.size() != 0; ++at)
      references_.past_tags(references_.base_types + notes_.aliases[at].value + 1);
  }

  /// Each type that a held alias leads to is held too.
  void hold_through_aliases() {
    const auto aliased_by = [&](uint32_t index) -> uint32_t {
      const Record record = parts_.records[index];
      if (is_alias(record.kind()))
        return record.reference().value;
      const Entry tag = references_.own_type_tags.find(references_.base_types + index + 1);
      return tag ? tag.third() : 0;
    };
    std::vector<uint8_t>& is_held = notes_.is_held;
    for (const TypeIndex alias : notes_.aliases)
      for (uint32_t index = alias.value; is_held[index];) {
        const uint32_t aliased = aliased_by(index);
        holds_void_ |= aliased == 0 && is_alias(parts_.records[index].kind());
        index = aliased - references_.base_types - 1;
        if (index >= references_.own_types || std::exchange(is_held[index], true))
          break;
      }
  }

  /// An enum without enumerators is a forward of size 0 or 4, unless something has it by value.
  /// GCC 12 has no such forwards.
  void settle_empty_enums(const Habits& habits) {
    const bool may_be_gcc_12 =
        !habits.gives_signs && parts_.provenance.compilers == Compilers::inverting;
    if (parts_.traits.is_outline)
      return;
    for (const TypeIndex index : notes_.empty_enums)
      if (const Record record = parts_.records[index.value];
          record.size() == 0 ||
          (record.size() == 4 && !may_be_gcc_12 && !notes_.is_held[index.value]))
        RecordHead{record.name(), Kind::forward, true, 0, CTF_K_ENUM}.write(writable(index));
  }

  void settle_references() {
    if (!references_.parent && !references_.may_meet_type_tags()) {
      auto* const bytes = const_cast<std::byte*>(parts_.record_bytes.data());
      const TypeId id = references_.void_id();
      for (const uint32_t field : notes_.void_fields)
        store(bytes + field, id);
      return;
    }
    for (TypeIndex index; index.value < references_.own_types; ++index.value) {
      const Record record = parts_.records[index.value];
      if (record.kind() == Kind::unknown)
        continue;
      std::byte* to = writable(index);
      record.for_each_name_field(
          [&](size_t field) { store(to + field, references_.name_of(record.word(field))); });
      record.for_each_id_field([&](size_t field) {
        const TypeId id = references_.past_tags(record.word(field));
        store(to + field, id || field != IdFields::head_field ? id : references_.void_id());
      });
    }
  }

  /// Compilers give ID 0 to types that they cannot describe, too. Whatever is held by value is one
  /// of those. A qualifier may serve a pointer to void as well, so it stays, and its holder
  /// changes.
  void settle_held_void() {
    const IdSpace ids = references_.ids();
    IntegerMap<TypeId, bool>& qualified = references_.qualified_void;
    // C has three qualifiers.
    const auto is_qualified_void = [&](TypeId id) {
      for (unsigned step = 0; step < 3 && ids.index_of(id).value < references_.own_types; ++step)
        if (const Record record = parts_.records[ids.index_of(id).value];
            is_qualifier(record.kind()))
          id = record.reference();
      return id == references_.void_id();
    };
    for (const TypeIndex index : notes_.aliases)
      if (notes_.is_held[index.value] && is_qualified_void(ids.id_at(index)))
        qualified[ids.id_at(index)] = true;

    for (TypeIndex index; index.value < references_.own_types; ++index.value) {
      const Record record = parts_.records[index.value];
      const Kind kind = record.kind();
      if (has_members(kind) || kind == Kind::array ||
          (kind == Kind::typedef_ && notes_.is_held[index.value]))
        record.for_each_id_field([&](size_t field) {
          if (const TypeId id = record.id_in(field);
              id == references_.void_id() || (id && qualified.find(id)))
            store(writable(index) + field, TypeId());
        });
    }
  }

  /// As gcc's CTF has it.
  void add_void() {
    std::byte* start = notes_.make({parts_.strings.intern("void"), Kind::integer, true, 0, 0}, 4);
    store<uint32_t>(start + Record::short_head, CTF_INT_DATA(CTF_INT_SIGNED, 0, 0));
    parts_.records.emplace_back(start);
  }

  void add_slices() {
    IntegerMap<uint64_t, TypeId> slices;
    for (const auto [field, type, width] : notes_.bit_fields) {
      const TypeId base = references_.past_tags(type);
      if (!base)
        continue;
      TypeId& id = slices[uint64_t{base.value} << 32 | width];
      if (!id) {
        id = references_.ids().id_at(TypeIndex(parts_.records.size()));
        std::byte* start =
            notes_.make({{}, Kind::slice, false, 0, size_for_bits(width)}, sizeof(Slice));
        store(start + Record::short_head, Slice{base, 0, static_cast<uint16_t>(width)});
        parts_.records.emplace_back(start);
      }
      store(field, id);
    }
    append_all(parts_.storage, notes_.apart.release());
  }

  /// Producers gained signs and 64-bit enums together, and before the longer header.
  void settle_signs(Habits& habits) const {
    const bool is_evident =
        notes_.has_signs || file_.header_length >= long_header ||
        (references_.parent && file_of(*references_.parent)->habits.gives_signs);
    const Compilers compilers = parts_.provenance.compilers;
    habits.gives_signs =
        file_.remark.gives_signs.value_or(is_evident || compilers == Compilers::proper);
    if (notes_.unflagged_bits > INT32_MAX &&
        (file_.remark.gives_signs || (!is_evident && compilers != Compilers::unknown)))
      habits.remark.gives_signs = habits.gives_signs;
  }

  /// Nothing where the records leave no doubt that arrays nest outermost first.
  std::optional<ArrayOrder> doubtful_array_order() const {
    using enum ArrayOrder;
    if (file_.remark.arrays)
      return file_.remark.arrays;
    // Only compilers nest arrays, and none splits BTF. Clang has an index type of its own.
    const auto record_of = [&](TypeId id) {
      return id ? parts_.records[id.value - 1] : annotation_record();
    };
    const auto may_be_from_gcc = [&](TypeIndex index) {
      const Array array = parts_.records[index.value].array();
      return record_of(array.element).kind() == Kind::array &&
             std::strcmp(parts_.strings[record_of(array.index).name()], array_index_name) != 0;
    };
    if (references_.parent || std::ranges::none_of(notes_.arrays, may_be_from_gcc))
      return std::nullopt;
    const Compilers compilers = parts_.provenance.compilers;
    return compilers == Compilers::proper      ? outermost_first
           : compilers == Compilers::inverting ? inside_out
                                               : unknown;
  }

  [[gnu::cold]] void report_stray_reference() const {
    for_each_entry(file_.types, extents_, [&](Entry entry, TypeIndex index) {
      for_each_name(entry, [&](uint32_t offset) {
        if (offset >= file_.strings.size())
          fail(ECTF_CORRUPT, "BTF type %u has a name at 0x%x, outside the strings", index.value + 1,
               offset);
      });
      for_each_id(entry, [&](uint32_t id, uint32_t) {
        if (id > references_.own_types)
          fail(ECTF_CORRUPT, "BTF type %u refers to type %u, and there are only %u",
               index.value + 1, id, references_.own_types);
      });
    });
  }

  const File& file_;
  References references_;
  DictParts& parts_;
  Extents extents_;
  PassNotes notes_;
  bool holds_void_ = false;
};

} // namespace

Habits decode(const File& file, References references, DictParts& parts) {
  return Decoder(file, std::move(references), parts).run();
}

} // namespace ctf::btf
