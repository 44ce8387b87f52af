#include "elf/section.h"

namespace ctf::dwarf {

Section::Section(Image& image, uint32_t index, const Symbols& symbols)
    : image_(&image), name_(image.sections()[index].name), index_(index),
      bytes_(image.bytes_of(index)), symbols_(&symbols) {
  // A kernel keeps relocations that have been applied already.
  if (image.is_relocatable() && image.relocations_for(index) != 0)
    read_relocations(image, image.relocations_for(index));
}

// libelf's releases disagree on what to make of the entries of 64-bit MIPS.
void Section::read_relocations(Image& image, uint32_t index) {
  const Bytes table = image.bytes_of(index);
  const unsigned word = image.is_64_bit() ? 8 : 4;
  has_addends_ = image.sections()[index].sh_type == SHT_RELA;
  const size_t entry_size = size_t{word} * (2 + has_addends_);
  if (table.size() / entry_size > UINT32_MAX)
    throw std::bad_alloc();
  relocations_.reserve(table.size() / entry_size);
  for (Bytes rest = table; rest.size() >= entry_size; rest = rest.subspan(entry_size)) {
    const auto field = [&](size_t at) { return load_number(&rest[at * word], word, order()); };
    const bool is_mips_64 = image.is_64_bit() && image.machine() == EM_MIPS;
    const uint64_t info = field(1);
    const uint32_t symbol = is_mips_64  ? load_number(&rest[word], 4, order())
                            : word == 8 ? ELF64_R_SYM(info)
                                        : ELF32_R_SYM(info);
    const uint32_t type = is_mips_64  ? load<uint8_t>(&rest[15])
                          : word == 8 ? ELF64_R_TYPE(info)
                                      : ELF32_R_TYPE(info);
    if (type == 0)
      continue;
    if (field(0) >= bytes_.size() || symbol >= symbols_->table().size())
      reject(field(0), "a relocation lies outside the section, or has no symbol");
    relocations_.push_back({field(0), has_addends_ ? field(2) : 0, symbol});
  }
  if (!std::ranges::is_sorted(relocations_, {}, &Relocation::offset))
    std::ranges::stable_sort(relocations_, {}, &Relocation::offset);
  // Of several at one offset, the first has the symbol.
  const auto is_repeat = [](const Relocation& one, const Relocation& next) {
    return one.offset == next.offset;
  };
  relocations_.erase(std::unique(relocations_.begin(), relocations_.end(), is_repeat),
                     relocations_.end());

  buckets_.resize((bytes_.size() >> bucket_bits) + 2);
  for (const Relocation& relocation : relocations_)
    ++buckets_[(relocation.offset >> bucket_bits) + 1];
  for (size_t bucket = 1; bucket < buckets_.size(); ++bucket)
    buckets_[bucket] += buckets_[bucket - 1];
}

Place Section::place_at(const std::byte* at, unsigned width) const {
  const uint64_t stored = load_number(at, width, order());
  const uint64_t offset = at - bytes_.data();
  if (!is_relocated())
    return {Place::memory, stored};
  for (uint32_t next = buckets_[offset >> bucket_bits];
       next < relocations_.size() && relocations_[next].offset <= offset; ++next) {
    const Relocation& relocation = relocations_[next];
    if (relocation.offset != offset)
      continue;
    const ElfSymbol symbol = symbols_->table()[relocation.symbol];
    Place place = symbols_->place_of(relocation.symbol, symbol);
    const uint64_t addend = has_addends_ ? relocation.addend : stored;
    if (relocation.symbol == 0)
      return {Place::memory, addend};
    // Some machines bias the offsets of thread-local variables.
    if (symbol.type != STT_TLS && place.space != Place::no_section)
      place.offset = (place.offset + addend) & (image_->is_64_bit() ? UINT64_MAX : UINT32_MAX);
    return place;
  }
  return {Place::memory, stored};
}

uint64_t Section::offset_at(const std::byte* at, unsigned width, const Section& target) const {
  const Place place = place_at(at, width);
  if (place.space != Place::memory && place.space != target.index_)
    reject_at(at, "an offset is relocated into the wrong section");
  return place.offset;
}

void Section::reject(uint64_t offset, const char* problem, int code) const {
  fail(code, "%s: %s, offset 0x%" PRIx64 ": %s", image_->label(), name_, offset, problem);
}

} // namespace ctf::dwarf
