#include "container/elf.h"

#include "container/elf_compression.h"
#include "support/result.h"

#include <elf.h>

#include <algorithm>
#include <cinttypes>

namespace ctf {
namespace {

bool is_named(const ElfSection& section, std::string_view name) {
  return std::strncmp(section.name, name.data(), name.size()) == 0 && !section.name[name.size()];
}

} // namespace

bool has_elf_magic(const Source& source) {
  std::byte magic[SELFMAG];
  return source.read_some(0, magic, SELFMAG) == SELFMAG && std::memcmp(magic, ELFMAG, SELFMAG) == 0;
}

ElfFile::ElfFile(const Source& source, const char* path) : source_(source), path_(path) {
  const auto ident =
      load<std::array<uint8_t, EI_NIDENT>>(read_part(0, EI_NIDENT, "ELF header").data());
  if ((ident[EI_CLASS] != ELFCLASS32 && ident[EI_CLASS] != ELFCLASS64) ||
      (ident[EI_DATA] != ELFDATA2LSB && ident[EI_DATA] != ELFDATA2MSB))
    reject("ELF header", EI_CLASS, "unknown class or byte order");
  is_64_bit_ = ident[EI_CLASS] == ELFCLASS64;
  order_ = ident[EI_DATA] == ELFDATA2LSB ? endian::little : endian::big;
  if (is_64_bit_)
    read_section_table<Elf64_Ehdr, Elf64_Shdr>();
  else
    read_section_table<Elf32_Ehdr, Elf32_Shdr>();
}

template <class Ehdr, class Shdr> void ElfFile::read_section_table() {
  const auto get = [this](auto field) { return in_order(field, order_); };
  const auto header = load<Ehdr>(read_part(0, sizeof(Ehdr), "ELF header").data());
  is_executable_ = get(header.e_type) == ET_EXEC;
  machine_ = get(header.e_machine);
  const uint64_t table_offset = get(header.e_shoff);
  if (table_offset == 0)
    return;
  if (get(header.e_shentsize) != sizeof(Shdr))
    reject("section table", table_offset, "wrong entry size");

  // Counts that overflow the ELF header are kept in the first entry.
  uint64_t count = get(header.e_shnum);
  uint32_t names_index = get(header.e_shstrndx);
  if (count == 0 || names_index == SHN_XINDEX) {
    const auto first = load<Shdr>(read_part(table_offset, sizeof(Shdr), "section table").data());
    count = count == 0 ? std::min<uint64_t>(get(first.sh_size), UINT32_MAX) : count;
    names_index = names_index == SHN_XINDEX ? get(first.sh_link) : names_index;
  }
  const Buffer table = read_part(table_offset, count * sizeof(Shdr), "section table");
  const auto entry = [&](size_t index) { return load<Shdr>(table.data() + index * sizeof(Shdr)); };
  if (names_index >= count)
    reject("section table", table_offset, "no section holds the section names");
  if (const Shdr names = entry(names_index); names_index != SHN_UNDEF)
    names_ = read({"section names", SHT_STRTAB, get(names.sh_flags), get(names.sh_offset),
                   get(names.sh_size), 0, 0, 0});

  const StringSection names(names_.bytes());
  sections_.reserve(count);
  for (size_t index = 0; index < count; ++index) {
    const Shdr raw = entry(index);
    const char* name = names.find(get(raw.sh_name));
    sections_.push_back({name ? name : "", get(raw.sh_type), get(raw.sh_flags), get(raw.sh_offset),
                         get(raw.sh_size), get(raw.sh_link), get(raw.sh_addralign),
                         get(raw.sh_addr)});
  }
}

template <class Ehdr, class Phdr> std::vector<ElfSegment> ElfFile::read_segments() const {
  const auto get = [this](auto field) { return in_order(field, order_); };
  const auto header = load<Ehdr>(read_part(0, sizeof(Ehdr), "ELF header").data());
  const size_t count = get(header.e_phentsize) == sizeof(Phdr) ? get(header.e_phnum) : 0;
  const std::optional<Buffer> table = source_.read(get(header.e_phoff), count * sizeof(Phdr));
  std::vector<ElfSegment> found;
  for (size_t index = 0; table && index < count; ++index) {
    const auto raw = load<Phdr>(table->data() + index * sizeof(Phdr));
    found.push_back({get(raw.p_type), get(raw.p_offset), get(raw.p_filesz), get(raw.p_align),
                     get(raw.p_vaddr)});
  }
  return found;
}

std::vector<ElfSegment> ElfFile::segments() const {
  return is_64_bit_ ? read_segments<Elf64_Ehdr, Elf64_Phdr>()
                    : read_segments<Elf32_Ehdr, Elf32_Phdr>();
}

void ElfFile::locate_dynamic_symbols(const ElfFile& debug) {
  const std::vector<ElfSegment> all = segments();
  const auto locate = [&](const char* name, uint32_t type, uint32_t link) {
    const auto listed = std::ranges::find_if(
        debug.sections_, [&](const ElfSection& section) { return is_named(section, name); });
    if (listed == debug.sections_.end())
      return false;
    const auto segment = std::ranges::find_if(all, [&](const ElfSegment& loaded) {
      return loaded.type == PT_LOAD && listed->address - loaded.address < loaded.size;
    });
    if (segment == all.end())
      reject(name, 0, "no segment holds it");
    sections_.push_back({name, type, 0, segment->offset + (listed->address - segment->address),
                         listed->size, link, listed->alignment, listed->address});
    return true;
  };
  sections_.assign(1, {"", SHT_NULL, 0, 0, 0, 0, 0, 0});
  if (locate(".dynstr", SHT_STRTAB, SHN_UNDEF))
    locate(".dynsym", SHT_DYNSYM, 1);
}

std::vector<const ElfSection*> ElfFile::all_named(std::string_view name) const {
  std::vector<const ElfSection*> found;
  uint64_t end = 0;
  for (const ElfSection& section : sections_)
    if (section.type != SHT_NOBITS && is_named(section, name)) {
      if (section.offset < std::exchange(end, section.offset + section.size))
        reject(section.name, section.offset, "sections of one name overlap or are out of order");
      found.push_back(&section);
    }
  return found;
}

const ElfSection* ElfFile::named(std::string_view name) const {
  const auto found = std::ranges::find_if(sections_, [&](const ElfSection& section) {
    return section.type != SHT_NOBITS && is_named(section, name);
  });
  return found == sections_.end() ? nullptr : &*found;
}

bool ElfFile::is_emptied(std::string_view name) const {
  return std::ranges::any_of(sections_, [&](const ElfSection& section) {
    return section.type == SHT_NOBITS && is_named(section, name);
  });
}

const ElfSection* ElfFile::of_type(uint32_t type) const {
  const auto found = std::ranges::find(sections_, type, &ElfSection::type);
  return found == sections_.end() ? nullptr : &*found;
}

const ElfSection* ElfFile::linked_from(const ElfSection& section) const {
  if (section.link == SHN_UNDEF || section.link >= sections_.size())
    return nullptr;
  return sections_[section.link].type == SHT_NOBITS ? nullptr : &sections_[section.link];
}

Buffer ElfFile::read(const ElfSection& section) const {
  Buffer stored = read_part(section.offset, section.size, section.name);
  if (!(section.flags & SHF_COMPRESSED))
    return stored;
  std::optional<Buffer> expanded = expand_elf_section(stored.bytes());
  if (!expanded)
    reject(section.name, section.offset, "unknown kind of compression");
  return std::move(*expanded);
}

Buffer ElfFile::read_part(uint64_t offset, uint64_t size, const char* part) const {
  std::optional<Buffer> bytes = source_.read(offset, size);
  if (!bytes)
    reject(part, offset, "file truncated");
  return std::move(*bytes);
}

void ElfFile::reject(const char* part, uint64_t offset, const char* problem) const {
  fail(ECTF_FMT, "BFD format problem in %s: %s, offset 0x%" PRIx64 ": %s", path_, part, offset,
       problem);
}

} // namespace ctf
