#include "elf/image.h"

#include "container/debug_paths.h"
#include "support/mutex.h"

#include <elfutils/libdwelf.h>
#include <zstd.h>

#include <algorithm>

namespace ctf::dwarf {

Image::Image(Contents contents, std::string label, std::string directory, Budget& budget)
    : contents_(std::move(contents)), label_(std::move(label)), directory_(std::move(directory)),
      budget_(budget) {
  static constinit Once version_is_set;
  version_is_set.run([] { elf_version(EV_CURRENT); });
  errno = 0;
  const std::span<std::byte> bytes = contents_.bytes();
  elf_.reset(elf_memory(reinterpret_cast<char*>(bytes.data()), bytes.size()));
  size_t count = 0;
  if (!elf_ || !gelf_getehdr(elf_.get(), &header_) || elf_getshdrnum(elf_.get(), &count) != 0)
    fail_in_libelf("ELF header");
  // libelf takes a table that is cut off for an empty one.
  if (count == 0 && header_.e_shoff != 0)
    reject("section table", "file truncated");
  size_t names = 0;
  if (count != 0 && elf_getshdrstrndx(elf_.get(), &names) != 0)
    fail_in_libelf("section names");

  sections_.resize(count);
  relocations_.resize(count);
  loaded_.resize(count);
  for (size_t index = 0; index < count; ++index) {
    SectionHeader& section = sections_[index];
    if (!gelf_getshdr(elf_getscn(elf_.get(), index), &section))
      fail_in_libelf("section table");
    section.name = "";
    if ((section.sh_type == SHT_REL || section.sh_type == SHT_RELA) && section.sh_info < count)
      relocations_[section.sh_info] = index;
  }
  if (names >= count && count != 0)
    reject("section table", "no section holds the section names");
  const Bytes table = bytes_of(names);
  for (SectionHeader& section : sections_)
    if (section.sh_name < table.size() && table.back() == std::byte{})
      section.name = reinterpret_cast<const char*>(&table[section.sh_name]);
}

uint32_t Image::named(std::string_view name) const {
  for (uint32_t index = 1; index < sections_.size(); ++index)
    if (const SectionHeader& section = sections_[index];
        section.sh_type != SHT_NOBITS &&
        std::string_view(section.name, strnlen(section.name, name.size() + 1)) == name)
      return index;
  return 0;
}

uint32_t Image::of_type(uint32_t type) const {
  for (uint32_t index = 1; index < sections_.size(); ++index)
    if (sections_[index].sh_type == type)
      return index;
  return 0;
}

Bytes Image::bytes_of(uint32_t index) {
  if (index >= sections_.size() && index != 0)
    reject("section table", "a section links to one that does not exist");
  if (index == 0 || sections_[index].sh_type == SHT_NOBITS || sections_[index].sh_size == 0)
    return {};
  if (!loaded_[index]) {
    const SectionHeader& header = sections_[index];
    Elf_Scn* section = elf_getscn(elf_.get(), index);
    errno = 0;
    const Bytes stored = data_of(elf_rawdata(section, nullptr), header.name);
    // Many headers can cover the same bytes.
    budget_.spend(stored.size());
    loaded_[index] = expand(section, header, stored);
  }
  return *loaded_[index];
}

Bytes Image::expand(Elf_Scn* section, const SectionHeader& header, Bytes stored) {
  // An inflated byte costs memory and time, and then counts again when it is read.
  constexpr uint64_t weight = 4;
  const auto pay_for = [&](uint64_t size) {
    budget_.spend(std::min(size, UINT64_MAX / weight) * weight);
    if (size > PTRDIFF_MAX)
      throw std::bad_alloc();
  };
  if (!(header.sh_flags & SHF_COMPRESSED)) {
    constexpr std::string_view prefix = ".zdebug_";
    if (std::strncmp(header.name, prefix.data(), prefix.size()) != 0 || stored.size() < 12)
      return stored;
    pay_for(in_order(load<uint64_t>(&stored[4]), endian::big));
    if (elf_compress_gnu(section, 0, 0) < 0)
      fail_in_libelf(header.name);
    return data_of(elf_getdata(section, nullptr), header.name);
  }

  GElf_Chdr compression;
  if (!gelf_getchdr(section, &compression))
    fail_in_libelf(header.name);
  pay_for(compression.ch_size);
  // Many builds of libelf lack zstd.
  if (constexpr uint32_t zstd = 2; compression.ch_type == zstd) {
    const Bytes stream = stored.subspan(is_64_bit() ? sizeof(Elf64_Chdr) : sizeof(Elf32_Chdr));
    const Buffer& whole = expanded_.emplace_back(compression.ch_size);
    if (ZSTD_decompress(whole.data(), whole.size(), stream.data(), stream.size()) == whole.size())
      return whole.bytes();
    if (errno == ENOMEM)
      throw std::bad_alloc();
    reject(header.name, "cannot decompress data");
  }
  if (elf_compress(section, 0, 0) < 0)
    fail_in_libelf(header.name);
  return data_of(elf_rawdata(section, nullptr), header.name);
}

Bytes Image::data_of(const Elf_Data* data, const char* part) const {
  if (!data || (!data->d_buf && data->d_size != 0))
    fail_in_libelf(part);
  return bytes_at(data->d_buf, data->d_size);
}

std::string Image::build_id() const {
  const void* id = nullptr;
  errno = 0;
  const ssize_t size = dwelf_elf_gnu_build_id(elf_.get(), &id);
  if (size <= 0 && errno == ENOMEM)
    throw std::bad_alloc();
  return size > 0 ? in_hexadecimal(bytes_at(id, size)) : "";
}

const char* Image::debug_link(uint32_t& checksum) const {
  errno = 0;
  const char* name = dwelf_elf_gnu_debuglink(elf_.get(), &checksum);
  if (!name && errno == ENOMEM)
    throw std::bad_alloc();
  return name;
}

void Image::reject(const char* part, const char* problem) const {
  fail(ECTF_CORRUPT, "%s: %s: %s", label(), part, problem);
}

void Image::fail_in_libelf(const char* part) const {
  if (errno == ENOMEM)
    throw std::bad_alloc();
  reject(part, elf_errmsg(-1));
}

} // namespace ctf::dwarf
