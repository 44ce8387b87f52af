#include "formats/btf/records.h"

#include "support/reader.h"

namespace ctf::btf {
namespace {

constexpr char type_section[] = "BTF type section";

/// A loop over a prototype's few parameters would end unpredictably, so this many are always taken.
constexpr size_t parameters_at_once = 4;

constexpr KindSet named_kinds =
    KindSet::where([](Kind kind) { return row_of(kind).layout.has_own_name; });

/// Kept apart from the pass's other state, so that it can stay in registers.
struct Cursor {
  std::byte* to;
  /// As 32 bits each, gcc would keep these two in one register, and make each wait for the other.
  size_t highest_name = 0;
  size_t highest_id = 0;

  void put(uint32_t word) { store(std::exchange(to, to + 4), word); }
  void see_name(size_t offset) { highest_name = std::max(highest_name, offset); }
  void see_id(size_t id) { highest_id = std::max(highest_id, id); }
  void put_id(uint32_t id) {
    see_id(id);
    put(id);
  }
  /// Up to the third word.
  void put_head(Entry entry, Kind kind, uint32_t count = 0) {
    put(named_kinds.has(kind) ? entry.name() : 0);
    put(RecordHead{{}, kind, true, count, 0}.info_word());
  }
};

class Pass {
public:
  Pass(Bytes types, const Extents& extents, References& references, DictParts& parts)
      : types_(types), extents_(extents), references_(references), parts_(parts),
        most_entries_(types.size() / Entry::head_bytes) {
    notes_.is_held.resize(most_entries_ + 1);
    parts.facts.expect(most_entries_);
  }

  PassNotes run() {
    // No record that lies here is longer than its entry.
    first_ = parts_.storage.emplace_back(in_huge_pages(types_.size())).data();
    records_.reserve(in_huge_pages(most_entries_ * sizeof(Record)) / sizeof(Record));
    Cursor out{first_};
    for (const std::byte* at = types_.data(); at != end();)
      at = put_batch(at, out);

    notes_.highest_name = out.highest_name;
    notes_.highest_id = out.highest_id;
    references_.own_types = records_.size();
    // A link holds thousands of small dicts at once.
    if (constexpr size_t small_dict = 8192; records_.size() < small_dict)
      records_.shrink_to_fit();
    parts_.record_bytes = {first_, out.to};
    parts_.records = std::move(records_);
    return std::move(notes_);
  }

private:
  const std::byte* end() const { return types_.data() + types_.size(); }

  /// What a batch notes goes to the stack first, which takes no test for room.
  [[gnu::noinline]] const std::byte* put_batch(const std::byte* at, Cursor& cursor) {
    constexpr size_t batch_size = 512;
    std::array<Record, batch_size> records;
    std::array<uint32_t, batch_size + 1> void_fields;
    uint32_t* next_void = void_fields.data();
    Cursor out = cursor;
    const auto put_id_or_void = [&](uint32_t id) {
      *next_void = out.to - first_;
      next_void += id == 0;
      out.put_id(id);
    };
    const std::byte* const last = end();
    const std::span<uint8_t> flags = parts_.facts.flags_from(TypeIndex(records_.size()));
    size_t count = 0;
    for (; count < batch_size && at != last; ++count) {
      const Entry entry(at);
      const size_t room = last - at;
      // The processor's own prefetching stops at each page.
      __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(at) + 1024));
      if (room < Entry::head_bytes) [[unlikely]]
        fail_overrun(at);
      out.see_name(entry.name());
      // These kinds are nine tenths of a kernel's entries.
      if (const Code code = entry.code(); code == Code::function) {
        out.see_id(entry.third());
        flags[count] = Facts::bit_of(Flag::unlisted);
        records[count] = annotation_record();
        at += Entry::head_bytes;
      } else if (code == Code::prototype) {
        const size_t length = Entry::head_bytes + size_t{8} * entry.count();
        if (length > room) [[unlikely]]
          fail_overrun(at);
        records[count] = Record(out.to);
        out.put_head(entry, Kind::function, entry.count());
        put_id_or_void(entry.third());
        put_parameters(entry, room - length, out);
        at += length;
      } else if (code == Code::pointer) {
        records[count] = Record(out.to);
        out.put_head(entry, Kind::pointer);
        put_id_or_void(entry.third());
        at += Entry::head_bytes;
      } else if (const size_t length = Entry::head_bytes + size_t{12} * entry.count();
                 has_members(code) && entry.third() < CTF_LSTRUCT_THRESH && length <= room) {
        records[count] = Record(out.to);
        out.put_head(entry, container_kind(entry), entry.count());
        out.put(entry.third());
        put_members<false>(entry, out);
        at += length;
      } else {
        at += checked_length(at, room);
        records[count] = put_other(entry, TypeIndex(records_.size() + count), out, put_id_or_void);
      }
    }
    records_.insert(records_.end(), records.data(), records.data() + count);
    notes_.void_fields.insert(notes_.void_fields.end(), void_fields.data(), next_void);
    cursor = out;
    return at;
  }

  /// `spare` bytes follow the entry, so at least as many follow its record.
  [[gnu::always_inline]] static void put_parameters(Entry entry, size_t spare, Cursor& out) {
    const size_t count = entry.count();
    std::byte* const past = out.to + 4 * round_up(count, 2);
    size_t item = 0;
    if (spare >= 8 * parameters_at_once) [[likely]] {
#pragma GCC unroll 4
      for (; item < parameters_at_once; ++item) {
        const uint32_t is_there = -uint32_t{item < count};
        out.see_name(entry.data(2 * item) & is_there);
        out.put_id(entry.data(2 * item + 1) & is_there);
      }
    }
    if (item < count) [[unlikely]] {
      for (; item < count; ++item) {
        out.see_name(entry.data(2 * item));
        out.put_id(entry.data(2 * item + 1));
      }
      if (out.to != past)
        out.put(0);
    }
    out.to = past;
  }

  size_t checked_length(const std::byte* at, size_t room) const {
    const Entry entry(at);
    const Extent extent = extents_[static_cast<size_t>(entry.code())];
    if (!extent.is_known()) [[unlikely]]
      fail(ECTF_CORRUPT,
           "%s, offset 0x%tx: kind %u is unknown, and no layout section says how to step over it",
           type_section, at - types_.data(), static_cast<unsigned>(entry.code()));
    if (extent.length_of(entry) > room) [[unlikely]]
      fail_overrun(at);
    return extent.length_of(entry);
  }

  template <class PutId>
  [[gnu::always_inline]] Record put_other(Entry entry, TypeIndex index, Cursor& out,
                                          PutId put_id_or_void) {
    const Record record(out.to);
    const auto put_alias = [&](Kind kind) __attribute__((always_inline)) {
      out.put_head(entry, kind);
      put_id_or_void(entry.third());
      notes_.aliases.push_back(index);
      return record;
    };
    switch (entry.code()) {
    case Code::typedef_:
      return put_alias(Kind::typedef_);
    case Code::volatile_:
      return put_alias(Kind::volatile_);
    case Code::const_:
      return put_alias(Kind::const_);
    case Code::restrict_:
      return put_alias(Kind::restrict_);
    case Code::structure:
    case Code::union_:
      return make_large_container(entry, out);
    case Code::array:
      out.put_head(entry, Kind::array);
      out.put(0);
      out.put_id(entry.data(0));
      out.put_id(entry.data(1));
      out.put(entry.data(2));
      holder()(entry.data(0));
      notes_.arrays.push_back(index);
      return record;
    case Code::forward:
      out.put_head(entry, Kind::forward);
      out.put(entry.flag() ? CTF_K_UNION : CTF_K_STRUCT);
      return record;
    case Code::enumeration:
      put_enum<false>(entry, index, out);
      return record;
    case Code::wide_enumeration:
      put_enum<true>(entry, index, out);
      return record;
    case Code::integer:
    case Code::floating:
      return make_number(entry, index);
    case Code::type_tag:
      references_.own_type_tags[references_.base_types + index.value + 1] = entry;
      notes_.aliases.push_back(index);
      break;
    case Code::variable:
      holder()(entry.third());
      break;
    case Code::section:
    case Code::declaration_tag:
    case Code::function: // These three never come here.
    case Code::prototype:
    case Code::pointer:
      break;
    }
    for_each_id(entry, [&](uint32_t id, uint32_t) { out.see_id(id); });
    parts_.facts.set(index, Flag::unlisted);
    return annotation_record();
  }

  /// Marks types as held, with all that it needs at hand.
  struct Holder {
    uint8_t* is_held;
    uint32_t first_id;
    uint32_t last_slot;
    void operator()(uint32_t id) const { is_held[std::min(id - first_id, last_slot)] = true; }
  };
  Holder holder() { return {notes_.is_held.data(), references_.base_types + 1, most_entries_}; }

  static Kind container_kind(Entry entry) {
    return entry.code() == Code::union_ ? Kind::union_ : Kind::structure;
  }

  template <bool is_large> [[gnu::always_inline]] void put_members(Entry entry, Cursor& cursor) {
    const uint32_t mask = entry.flag() ? offset_mask : UINT32_MAX;
    const Holder hold = holder();
    Cursor out = cursor;
    for (size_t word = 0, words = size_t{3} * entry.count(); word < words; word += 3) {
      const uint32_t name = entry.data(word);
      const uint32_t type = entry.data(word + 1);
      const uint32_t place = entry.data(word + 2);
      out.see_name(name);
      out.put(name);
      out.put(is_large ? 0 : place & mask);
      if (place > mask) [[unlikely]]
        note_bit_field({out.to, type, place >> offset_bits});
      out.put_id(type);
      if (is_large)
        out.put(place & mask);
      hold(type);
    }
    cursor = out;
  }

  [[gnu::noinline]] void note_bit_field(BitField field) { notes_.bit_fields.push_back(field); }

  [[gnu::always_inline]] Record make_large_container(Entry entry, Cursor& out) {
    // GCC gives this size to whatever is too large to have one.
    const uint64_t size = entry.third() == UINT32_MAX ? UINT64_MAX : entry.third();
    const RecordHead head{StringRef(entry.name()), container_kind(entry), true, entry.count(),
                          size};
    std::byte* const start = notes_.make(head, head.container_length() - head.length());
    std::byte* const resume = std::exchange(out.to, start + head.length());
    put_members<true>(entry, out);
    out.to = resume;
    return Record(start);
  }

  /// An enumerator that needs more than 32 bits is left to the details, as gcc leaves it out of
  /// CTF.
  template <bool is_wide>
  [[gnu::always_inline]] void put_enum(Entry entry, TypeIndex index, Cursor& out) {
    constexpr size_t step = 2 + is_wide;
    const uint32_t size = checked_size(entry, index);
    std::byte* const start = std::exchange(out.to, out.to + Record::short_head);
    uint32_t bits = 0;
    for (size_t word = 0, words = step * entry.count(); word < words; word += step) {
      const uint32_t name = entry.data(word);
      const uint32_t low = entry.data(word + 1);
      out.see_name(name);
      if (is_wide && entry.data(word + 2) != (low > INT32_MAX ? UINT32_MAX : 0))
        continue;
      out.put(name);
      out.put(low);
      bits |= low;
    }
    notes_.unflagged_bits |= is_wide || entry.flag() ? 0 : bits;
    const uint32_t count = (out.to - start - Record::short_head) / sizeof(Enumerator);
    RecordHead{StringRef(entry.name()), Kind::enumeration, true, count, size}.write(start);
    notes_.has_signs |= is_wide | entry.flag();
    if (entry.count() == 0 && entry.name() != 0)
      notes_.empty_enums.push_back(index);
  }

  [[gnu::noinline]] Record make_number(Entry entry, TypeIndex index) {
    const bool is_integer = entry.code() == Code::integer;
    std::byte* start =
        notes_.make({StringRef(entry.name()), is_integer ? Kind::integer : Kind::floating, true, 0,
                     checked_size(entry, index)},
                    4);
    constexpr uint32_t meaningful_bits = 0x07ff00ff;
    store(start + Record::short_head, is_integer ? entry.data(0) & meaningful_bits : 0);
    notes_.numbers.push_back(index);
    return Record(start);
  }

  uint32_t checked_size(Entry scalar, TypeIndex index) const {
    if (scalar.third() == CTF_LSIZE_SENT)
      fail(ECTF_CORRUPT, "BTF type %u has an impossible size",
           references_.base_types + index.value + 1);
    return scalar.third();
  }

  [[noreturn, gnu::cold]] void fail_overrun(const std::byte* at) const {
    fail_corrupt(type_section, at - types_.data(), "record overruns the section");
  }

  Bytes types_;
  const Extents& extents_;
  References& references_;
  DictParts& parts_;
  uint32_t most_entries_;
  std::byte* first_ = nullptr;
  Table<Record> records_;
  PassNotes notes_;
};

} // namespace

PassNotes put_records(Bytes types, const Extents& extents, References& references,
                      DictParts& parts) {
  return Pass(types, extents, references, parts).run();
}

} // namespace ctf::btf
