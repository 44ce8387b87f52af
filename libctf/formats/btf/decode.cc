// Entries become records in one pass, which is nearly all that opening costs. It leaves IDs and
// names as they are stored, and notes the few places that have to be put right afterwards.
#include "formats/btf/decode.h"

#include "formats/btf/details.h"
#include "formats/btf/numbers.h"
#include "formats/btf/split.h"
#include "formats/ctf/remark.h"
#include "model/new_record.h"
#include "support/reader.h"

namespace ctf::btf {
namespace {

constexpr char type_section[] = "BTF type section";

/// What the pass changes at every entry. It is a local, so that it can stay in registers.
struct Cursor {
  std::byte* to;
  uint32_t highest_name = 0;
  uint32_t highest_id = 0;

  void put(uint32_t word) { store(std::exchange(to, to + 4), word); }
  void put_name(uint32_t offset) {
    highest_name = std::max(highest_name, offset);
    put(offset);
  }
  void put_id(uint32_t id) {
    highest_id = std::max(highest_id, id);
    put(id);
  }
  /// Up to the third word.
  void put_head(Entry entry, Kind kind, uint32_t count = 0) {
    put(row_of(kind).layout.has_own_name ? entry.name() : 0);
    put(RecordHead{{}, kind, true, count, 0}.info_word());
  }
};

class Decoder {
public:
  Decoder(const File& file, References references, DictParts& parts)
      : file_(file), references_(std::move(references)), parts_(parts), extents_(known_extents),
        most_entries_(file.types.size() / Entry::head_bytes), is_held_(most_entries_ + 1) {
    if (references_.parent)
      file_of(*references_.parent)->teach(extents_);
    file.teach(extents_);
  }

  bool run() {
    const Cursor end = put_records();
    references_.own_types = parts_.records.size();
    parts_.form.ids = {references_.base_types + 1, references_.own_types};
    if (references_.parent)
      check_against_base(file_, extents_, references_, parts_.strings);
    else if (end.highest_id > references_.own_types || end.highest_name >= file_.strings.size())
      report_stray_reference();

    settle_empty_enums();
    settle_references();
    for (const TypeIndex index : numbers_)
      refine_number(writable(index), parts_);
    if (!references_.parent)
      add_void();
    add_slices();

    const bool gives_signs = knows_signs();
    parts_.traits = {.first_is_root = true, .arrays = array_traits(), .annotated = Annotated::all};
    parts_.facts.defer(deferred_details(file_, extents_, std::move(references_), gives_signs));
    return gives_signs;
  }

private:
  struct BitField {
    std::byte* type_field;
    uint32_t type;
    uint32_t width;
  };

  Cursor put_records() {
    // The few records that are longer than their entries are made elsewhere.
    Cursor out{parts_.storage.emplace_back(file_.types.size()).data()};
    const std::byte* const first = out.to;
    constexpr size_t typical_entry = 24;
    Table<Record> records;
    records.reserve(file_.types.size() / typical_entry + 1);
    parts_.facts.expect(most_entries_);

    const std::byte* const end = file_.types.data() + file_.types.size();
    for (const std::byte* at = file_.types.data(); at != end;) {
      const Entry entry(at);
      const size_t room = end - at;
      // The processor's own prefetching stops at each page.
      __builtin_prefetch(at + std::min<size_t>(room, 1024));
      if (room < Entry::head_bytes) [[unlikely]]
        fail_overrun(at);
      const TypeIndex index(records.size());
      out.highest_name = std::max(out.highest_name, entry.name());
      // Half of a kernel's entries.
      if (entry.code() == Code::function) {
        out.highest_id = std::max(out.highest_id, entry.third());
        records.push_back(put_annotation(index));
        at += Entry::head_bytes;
        continue;
      }
      const Extent extent = extents_[static_cast<size_t>(entry.code())];
      if (!extent.is_known()) [[unlikely]]
        fail_unknown_kind(at);
      if (extent.length_of(entry) > room) [[unlikely]]
        fail_overrun(at);
      at += extent.length_of(entry);
      records.push_back(put_record(entry, index, out));
    }
    parts_.record_bytes = {first, out.to};
    parts_.records = std::move(records);
    return out;
  }

  [[gnu::always_inline]] Record put_record(Entry entry, TypeIndex index, Cursor& out) {
    const Record record(out.to);
    switch (entry.code()) {
    case Code::prototype:
      put_prototype(entry, out);
      return record;
    case Code::pointer:
      put_citer(entry, Kind::pointer, out);
      return record;
    case Code::typedef_:
      put_citer(entry, Kind::typedef_, out);
      return record;
    case Code::volatile_:
      put_citer(entry, Kind::volatile_, out);
      return record;
    case Code::const_:
      put_citer(entry, Kind::const_, out);
      return record;
    case Code::restrict_:
      put_citer(entry, Kind::restrict_, out);
      return record;
    case Code::structure:
    case Code::union_:
      if (entry.third() >= CTF_LSTRUCT_THRESH) [[unlikely]]
        return make_large_container(entry, out);
      out.put_head(entry, container_kind(entry), entry.count());
      out.put(entry.third());
      put_members<false>(entry, out);
      return record;
    case Code::array:
      out.put_head(entry, Kind::array);
      out.put(0);
      out.put_id(entry.data(0));
      out.put_id(entry.data(1));
      out.put(entry.data(2));
      hold(entry.data(0));
      arrays_.push_back(index);
      return record;
    case Code::forward:
      out.put_head(entry, Kind::forward);
      out.put(entry.flag() ? CTF_K_UNION : CTF_K_STRUCT);
      return record;
    case Code::enumeration:
    case Code::wide_enumeration:
      put_enum(entry, index, out);
      return record;
    case Code::integer:
    case Code::floating:
      return make_number(entry, index);
    case Code::type_tag:
      references_.own_type_tags[references_.base_types + index.value + 1] = entry;
      break;
    case Code::variable:
      hold(entry.third());
      break;
    case Code::function:
    case Code::section:
    case Code::declaration_tag:
      break;
    }
    for_each_id(entry,
                [&](uint32_t id, uint32_t) { out.highest_id = std::max(out.highest_id, id); });
    return put_annotation(index);
  }

  Record put_annotation(TypeIndex index) {
    parts_.facts.raise(index, Flag::unlisted);
    return annotation_record();
  }

  [[gnu::always_inline]] void put_id_or_void(uint32_t id, Cursor& out) {
    if (id == 0)
      void_fields_.push_back(out.to);
    out.put_id(id);
  }

  [[gnu::always_inline]] void put_citer(Entry entry, Kind kind, Cursor& out) {
    out.put_head(entry, kind);
    put_id_or_void(entry.third(), out);
  }

  [[gnu::always_inline]] void put_prototype(Entry entry, Cursor& out) {
    const uint32_t count = entry.count();
    out.put_head(entry, Kind::function, count);
    put_id_or_void(entry.third(), out);
    for (size_t item = 0; item < count; ++item) {
      out.highest_name = std::max(out.highest_name, entry.data(2 * item));
      out.put_id(entry.data(2 * item + 1));
    }
    if (count % 2 != 0)
      out.put(0);
  }

  static Kind container_kind(Entry entry) {
    return entry.code() == Code::union_ ? Kind::union_ : Kind::structure;
  }

  template <bool is_large> [[gnu::always_inline]] void put_members(Entry entry, Cursor& out) {
    const uint32_t mask = entry.flag() ? offset_mask : UINT32_MAX;
    for (size_t item = 0, count = entry.count(); item < count; ++item) {
      const uint32_t type = entry.data(3 * item + 1);
      const uint32_t place = entry.data(3 * item + 2);
      out.put_name(entry.data(3 * item));
      out.put(is_large ? 0 : place & mask);
      if (place > mask) [[unlikely]]
        bit_fields_.push_back({out.to, type, place >> offset_bits});
      out.put_id(type);
      if (is_large)
        out.put(place & mask);
      hold(type);
    }
  }

  [[gnu::always_inline]] Record make_large_container(Entry entry, Cursor& out) {
    // GCC gives this size to whatever is too large to have one.
    const uint64_t size = entry.third() == UINT32_MAX ? UINT64_MAX : entry.third();
    const RecordHead head{StringRef(entry.name()), container_kind(entry), true, entry.count(),
                          size};
    std::byte* const start = make(head, head.container_length() - head.length());
    std::byte* const resume = std::exchange(out.to, start + head.length());
    put_members<true>(entry, out);
    out.to = resume;
    return Record(start);
  }

  /// An enumerator that needs more than 32 bits is left to the details, as gcc leaves it out of
  /// CTF.
  [[gnu::always_inline]] void put_enum(Entry entry, TypeIndex index, Cursor& out) {
    const bool is_wide = entry.code() == Code::wide_enumeration;
    if (entry.third() == CTF_LSIZE_SENT)
      fail_size(index);
    std::byte* const start = std::exchange(out.to, out.to + Record::short_head);
    uint32_t count = 0;
    for (size_t word = 0, words = (2 + is_wide) * size_t{entry.count()}; word < words;
         word += 2 + is_wide) {
      const uint32_t low = entry.data(word + 1);
      out.highest_name = std::max(out.highest_name, entry.data(word));
      if (is_wide && entry.data(word + 2) != (low > INT32_MAX ? UINT32_MAX : 0))
        continue;
      out.put(entry.data(word));
      out.put(low);
      ++count;
    }
    RecordHead{StringRef(entry.name()), Kind::enumeration, true, count, entry.third()}.write(start);
    has_signs_ |= is_wide | entry.flag();
    if (entry.count() == 0 && entry.name() != 0)
      empty_enums_.push_back(index);
  }

  [[gnu::noinline]] Record make_number(Entry entry, TypeIndex index) {
    const bool is_integer = entry.code() == Code::integer;
    if (entry.third() == CTF_LSIZE_SENT)
      fail_size(index);
    std::byte* start = make({StringRef(entry.name()), is_integer ? Kind::integer : Kind::floating,
                             true, 0, entry.third()},
                            4);
    constexpr uint32_t meaningful_bits = 0x07ff00ff;
    store(start + Record::short_head, is_integer ? entry.data(0) & meaningful_bits : 0);
    numbers_.push_back(index);
    return Record(start);
  }

  /// A record apart from the others, whose payload is still to be written.
  [[gnu::noinline]] std::byte* make(const RecordHead& head, size_t payload) {
    std::byte* start = apart_.allocate(head.length() + payload, 4);
    head.write(start);
    return start;
  }

  std::byte* writable(TypeIndex index) const {
    return const_cast<std::byte*>(parts_.records[index.value].data());
  }

  /// Its place in is_held_, where all that is not this file's shares the last.
  size_t slot_of(uint32_t id) const {
    return std::min<size_t>(id - references_.base_types - 1, most_entries_);
  }
  void hold(uint32_t id) { is_held_[slot_of(id)] = true; }

  /// Each type that a held alias or tag leads to is held too.
  void hold_through_aliases() {
    const auto aliased_by = [&](size_t slot) -> uint32_t {
      if (is_alias(parts_.records[slot].kind()))
        return parts_.records[slot].reference().value;
      const Entry tag = references_.own_type_tags.find(references_.base_types + slot + 1);
      return tag ? tag.third() : 0;
    };
    const auto end = is_held_.begin() + references_.own_types;
    for (auto next = is_held_.begin(); (next = std::find(next, end, true)) != end; ++next)
      for (size_t slot = next - is_held_.begin();
           (slot = slot_of(aliased_by(slot))) < references_.own_types && !is_held_[slot];)
        is_held_[slot] = true;
  }

  /// An enum without enumerators is a forward of size 0 or 4, unless something has it by value.
  void settle_empty_enums() {
    if (empty_enums_.empty() || parts_.is_outline)
      return;
    hold_through_aliases();
    for (const TypeIndex index : empty_enums_)
      if (const Record record = parts_.records[index.value];
          record.size() == 0 || (record.size() == 4 && !is_held_[index.value]))
        RecordHead{record.name(), Kind::forward, true, 0, CTF_K_ENUM}.write(writable(index));
  }

  void settle_references() {
    if (!references_.may_meet_type_tags()) {
      for (std::byte* field : void_fields_)
        store(field, references_.void_id());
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

  /// As gcc's CTF has it.
  void add_void() {
    std::byte* start = make({parts_.strings.intern("void"), Kind::integer, true, 0, 0}, 4);
    store<uint32_t>(start + Record::short_head, CTF_INT_DATA(CTF_INT_SIGNED, 0, 0));
    parts_.records.emplace_back(start);
  }

  void add_slices() {
    IntegerMap<uint64_t, TypeId> slices;
    for (const auto [field, type, width] : bit_fields_) {
      const TypeId base = references_.past_tags(type);
      if (!base)
        continue;
      TypeId& id = slices[uint64_t{base.value} << 32 | width];
      if (!id) {
        id = references_.ids().id_at(TypeIndex(parts_.records.size()));
        std::byte* start = make({{}, Kind::slice, false, 0, size_for_bits(width)}, sizeof(Slice));
        store(start + Record::short_head, Slice{base, 0, static_cast<uint16_t>(width)});
        parts_.records.emplace_back(start);
      }
      store(field, id);
    }
    append_all(parts_.storage, apart_.release());
  }

  /// Producers gained signs and 64-bit enums together, and before either of the longer header.
  bool knows_signs() const {
    return has_signs_ || file_.header_length >= long_header ||
           parts_.provenance.compilers == Compilers::proper ||
           file_.remark() == outermost_first_remark ||
           (references_.parent && file_of(*references_.parent)->gives_signs);
  }

  ArrayTraits array_traits() const {
    using enum ArrayOrder;
    if (const std::string_view remark = file_.remark();
        remark == outermost_first_remark || remark == inside_out_remark)
      return {.order = remark == inside_out_remark ? inside_out : outermost_first,
              .is_noted = true};
    // Only compilers nest arrays, and none splits BTF. Clang has an index type of its own.
    const auto record_of = [&](TypeId id) {
      return id ? parts_.records[id.value - 1] : annotation_record();
    };
    const auto may_be_from_gcc = [&](TypeIndex index) {
      const Array array = parts_.records[index.value].array();
      return record_of(array.element).kind() == Kind::array &&
             std::strcmp(parts_.strings[record_of(array.index).name()], array_index_name) != 0;
    };
    const Compilers compilers = parts_.provenance.compilers;
    if (references_.parent || compilers == Compilers::proper ||
        std::ranges::none_of(arrays_, may_be_from_gcc))
      return {};
    return {compilers == Compilers::inverting ? inside_out : unknown};
  }

  [[noreturn, gnu::cold]] void fail_overrun(const std::byte* at) const {
    fail_corrupt(type_section, at - file_.types.data(), "record overruns the section");
  }

  [[noreturn, gnu::cold]] void fail_unknown_kind(const std::byte* at) const {
    fail(ECTF_CORRUPT,
         "%s, offset 0x%tx: kind %u is unknown, and no layout section says how to step over it",
         type_section, at - file_.types.data(), static_cast<unsigned>(Entry(at).code()));
  }

  [[noreturn, gnu::cold]] void fail_size(TypeIndex index) const {
    fail(ECTF_CORRUPT, "BTF type %u has an impossible size",
         references_.base_types + index.value + 1);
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
  size_t most_entries_;
  Arena apart_;

  /// Whether a member, an element or a variable has the type.
  std::vector<uint8_t> is_held_;
  Table<std::byte*> void_fields_;
  std::vector<BitField> bit_fields_;
  std::vector<TypeIndex> numbers_;
  std::vector<TypeIndex> arrays_;
  std::vector<TypeIndex> empty_enums_;
  bool has_signs_ = false;
};

} // namespace

bool decode(const File& file, References references, DictParts& parts) {
  return Decoder(file, std::move(references), parts).run();
}

} // namespace ctf::btf
