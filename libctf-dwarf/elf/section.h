// A section of DWARF, and the cursor through which its untrusted bytes are read.
//
// An object's sections are not relocated in place. Whoever reads an address or an offset knows its
// width, and asks for the symbol and addend that go there. So no machine's relocation types need be
// known, and an address keeps its section.
#pragma once

#include "elf/symbols.h"

namespace ctf::dwarf {

[[gnu::always_inline]] inline uint64_t load_number(const std::byte* at, unsigned width,
                                                   endian order) {
  if (width == 4)
    return in_order(load<uint32_t>(at), order);
  if (width == 1)
    return load<uint8_t>(at);
  if (width == 2)
    return in_order(load<uint16_t>(at), order);
  if (width == 8)
    return in_order(load<uint64_t>(at), order);
  uint64_t number = 0;
  for (unsigned byte = 0; byte < width; ++byte)
    number = number << 8 | load<uint8_t>(at + (order == endian::big ? byte : width - 1 - byte));
  return number;
}

class Section {
public:
  /// One that the file lacks.
  Section(const Image& image, const char* name) : image_(&image), name_(name) {}
  Section(Image& image, uint32_t index, const Symbols& symbols);

  uint32_t index() const { return index_; }
  Bytes bytes() const { return bytes_; }
  endian order() const { return image_->order(); }
  bool is_relocated() const { return !relocations_.empty(); }

  /// The address of that width which lies at `at`.
  Place place_at(const std::byte* at, unsigned width) const;
  /// The same for an offset into `target`.
  uint64_t offset_at(const std::byte* at, unsigned width, const Section& target) const;

  [[noreturn, gnu::cold]] void reject(uint64_t offset, const char* problem,
                                      int code = ECTF_CORRUPT) const;
  [[noreturn, gnu::cold]] void reject_at(const std::byte* at, const char* problem) const {
    reject(at - bytes_.data(), problem);
  }

private:
  struct Relocation {
    uint64_t offset;
    uint64_t addend;
    uint32_t symbol;
  };
  static constexpr unsigned bucket_bits = 6;

  void read_relocations(Image& image, uint32_t index);

  const Image* image_;
  const char* name_;
  uint32_t index_ = 0;
  Bytes bytes_;
  const Symbols* symbols_ = nullptr;
  /// By offset, and the first of each bucket of offsets.
  Table<Relocation> relocations_;
  Table<uint32_t> buckets_;
  bool has_addends_ = false;
};

class Cursor {
public:
  Cursor(const Section& section, const std::byte* at, const std::byte* end)
      : section_(&section), at_(at), end_(end) {}
  Cursor(const Section& section, uint64_t offset)
      : Cursor(section, section.bytes().data(), section.bytes().data() + section.bytes().size()) {
    if (offset > remaining())
      section.reject(offset, "offset lies outside the section");
    at_ += offset;
  }

  const std::byte* at() const { return at_; }
  size_t remaining() const { return end_ - at_; }

  /// Returns where the bytes start.
  [[gnu::always_inline]] const std::byte* skip(uint64_t size) {
    if (size > remaining()) [[unlikely]]
      section_->reject_at(at_, "data is cut off");
    return std::exchange(at_, at_ + size);
  }
  [[gnu::always_inline]] uint8_t byte() { return load<uint8_t>(skip(1)); }
  uint64_t number(unsigned width) { return load_number(skip(width), width, section_->order()); }
  Place place(unsigned width) { return section_->place_at(skip(width), width); }
  uint64_t offset(unsigned width, const Section& target) {
    return section_->offset_at(skip(width), width, target);
  }

  /// Bits beyond 64 are dropped.
  [[gnu::always_inline]] uint64_t uleb() {
    const uint8_t first = byte();
    return first < 0x80 ? first : rest_of_leb(first, false);
  }
  uint64_t sleb() { return rest_of_leb(byte(), true); }

  [[gnu::always_inline]] const char* string() {
    const std::byte* start = at_;
    // Most are too short to repay a call.
    while (byte() != 0) {
    }
    return reinterpret_cast<const char*>(start);
  }

private:
  [[gnu::always_inline]] uint64_t rest_of_leb(uint8_t last, bool is_signed) {
    uint64_t number = last & 0x7f;
    unsigned shift = 7;
    for (; last >= 0x80; shift += 7) {
      // Enough for 128 bits.
      if (shift > 126) [[unlikely]]
        section_->reject_at(at_, "a number is too long");
      last = byte();
      number |= shift < 64 ? uint64_t{last & 0x7fU} << shift : 0;
    }
    return is_signed && (last & 0x40) && shift < 64 ? number | UINT64_MAX << shift : number;
  }

  const Section* section_;
  const std::byte* at_;
  const std::byte* end_;
};

} // namespace ctf::dwarf
