// The file is copied byte for byte up to the end of its last segment, so what is loaded cannot
// change. The sections after that are packed anew. No section changes its index, so symbols and
// relocations stay right.
#include "elf_copy.h"

#include "output.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

// A section outside every segment is never mapped, and gains nothing from more.
enum { MAX_ALIGNMENT = 4096 };

struct section {
  GElf_Shdr header;
  const void* bytes;
  bool moves;
};

struct copy {
  const struct elf_file* file;
  const char* old_bytes;
  uint64_t old_size;
  /// The start of the old file, which stays in place.
  uint64_t fixed_size;
  /// The end of what its headers describe. Installers and signatures append data after that.
  uint64_t described_size;
  struct section* sections;
  size_t count;
  size_t names_index;
  char* new_names;
};

static uint64_t larger(uint64_t left, uint64_t right) { return left > right ? left : right; }

static uint64_t aligned(uint64_t offset, uint64_t alignment) {
  alignment = alignment > MAX_ALIGNMENT ? MAX_ALIGNMENT : larger(alignment, 1);
  return (offset + alignment - 1) / alignment * alignment;
}

static uint64_t stored_size(const GElf_Shdr* header) {
  return header->sh_type == SHT_NOBITS || header->sh_type == SHT_NULL ? 0 : header->sh_size;
}

static size_t entry_size(const struct copy* copy, Elf_Type type) {
  return gelf_fsize(copy->file->elf, type, 1, EV_CURRENT);
}

static bool claim(struct copy* copy, uint64_t offset, uint64_t size, bool is_fixed) {
  if (size == 0)
    return true;
  if (offset > copy->old_size || size > copy->old_size - offset)
    return FAIL(copy->file->path, "damaged ELF file: data at offset 0x%" PRIx64 " is cut short",
                offset);
  copy->described_size = larger(copy->described_size, offset + size);
  if (is_fixed)
    copy->fixed_size = larger(copy->fixed_size, offset + size);
  return true;
}

static bool read_segments(struct copy* copy) {
  const struct elf_file* file = copy->file;
  size_t count;
  if (elf_getphdrnum(file->elf, &count) < 0)
    return elf_file_fail(file);
  bool ok = claim(copy, 0, entry_size(copy, ELF_T_EHDR), true) &&
            claim(copy, file->header.e_phoff, count * entry_size(copy, ELF_T_PHDR), true);
  for (size_t at = 0; ok && at < count; ++at) {
    GElf_Phdr segment;
    if (!gelf_getphdr(file->elf, (int)at, &segment))
      return elf_file_fail(file);
    ok = claim(copy, segment.p_offset, segment.p_filesz, true);
  }
  return ok;
}

static bool read_sections(struct copy* copy) {
  const struct elf_file* file = copy->file;
  if (elf_getshdrnum(file->elf, &copy->count) < 0 ||
      elf_getshdrstrndx(file->elf, &copy->names_index) < 0)
    return elf_file_fail(file);
  if (!claim(copy, file->header.e_shoff, copy->count * entry_size(copy, ELF_T_SHDR), false))
    return false;
  copy->sections = allocated(calloc(copy->count + 1, sizeof *copy->sections));
  const uint64_t segments_end = copy->fixed_size;
  for (size_t at = 0; at < copy->count; ++at) {
    struct section* section = &copy->sections[at];
    if (!gelf_getshdr(elf_getscn(file->elf, at), &section->header))
      return elf_file_fail(file);
    const GElf_Shdr* header = &section->header;
    const bool is_loaded = header->sh_flags & SHF_ALLOC && file->header.e_type != ET_REL;
    section->moves = header->sh_type != SHT_NULL && !is_loaded && header->sh_offset >= segments_end;
    if (!claim(copy, header->sh_offset, stored_size(header), !section->moves))
      return false;
    section->bytes = stored_size(header) ? copy->old_bytes + header->sh_offset : "";
  }
  if (copy->sections[0].header.sh_type != SHT_NULL)
    return FAIL(file->path, "damaged ELF file: section 0 is reserved, but is in use");
  if (copy->names_index >= copy->count ||
      copy->sections[copy->names_index].header.sh_type != SHT_STRTAB ||
      copy->sections[copy->names_index].header.sh_flags & SHF_COMPRESSED)
    return FAIL(file->path, "the table of section names is missing or compressed");
  return true;
}

static bool is_named(const struct copy* copy, size_t index, const char* wanted) {
  const char* name =
      elf_strptr(copy->file->elf, copy->names_index, copy->sections[index].header.sh_name);
  return name && strcmp(name, wanted) == 0;
}

static GElf_Word add_name(struct copy* copy, const char* name) {
  struct section* names = &copy->sections[copy->names_index];
  const size_t offset = names->header.sh_size;
  names->header.sh_size += strlen(name) + 1;
  copy->new_names = allocated(malloc(names->header.sh_size));
  memcpy(copy->new_names, names->bytes, offset);
  memcpy(copy->new_names + offset, name, strlen(name) + 1);
  names->bytes = copy->new_names;
  names->moves = true;
  return offset;
}

static void put_ctf(struct copy* copy, const struct ctf_section* ctf) {
  size_t index = 0;
  for (size_t at = 1; at < copy->count; ++at) {
    if (at == copy->names_index ||
        !(is_named(copy, at, GNU_SECTION) || is_named(copy, at, SUN_SECTION)))
      continue;
    if (index == 0) {
      index = at;
    } else {
      // Readers would choose between the old CTF and the new.
      report_warning(copy->file->path, "section %zu also holds CTF, and is left out", at);
      copy->sections[at] = (struct section){0};
    }
  }
  const GElf_Word name = index != 0 && is_named(copy, index, ctf->name)
                             ? copy->sections[index].header.sh_name
                             : add_name(copy, ctf->name);
  const GElf_Shdr header = {
      .sh_name = name,
      .sh_type = SHT_PROGBITS,
      .sh_size = ctf->size,
      .sh_link = ctf->symbols ? elf_ndxscn(ctf->symbols) : 0,
      .sh_addralign = strcmp(ctf->name, SUN_SECTION) == 0 ? 4 : 1,
  };
  copy->sections[index ? index : copy->count++] = (struct section){header, ctf->bytes, true};
}

/// Returns the offset of the section headers.
static uint64_t lay_out(struct copy* copy) {
  uint64_t end = copy->fixed_size;
  for (size_t at = 0; at < copy->count; ++at) {
    GElf_Shdr* header = &copy->sections[at].header;
    if (copy->sections[at].moves) {
      header->sh_offset = aligned(end, header->sh_addralign);
      end = header->sh_offset + stored_size(header);
    }
  }
  return aligned(end, entry_size(copy, ELF_T_ADDR));
}

/// Stores a structure of the file's class in the file's byte order.
static bool encode(const struct copy* copy, char* to, void* from, Elf_Type type) {
  const size_t size = entry_size(copy, type);
  Elf_Data source = {.d_buf = from, .d_type = type, .d_size = size, .d_version = EV_CURRENT};
  Elf_Data target = {.d_buf = to, .d_size = size, .d_version = EV_CURRENT};
  return gelf_xlatetof(copy->file->elf, &target, &source, copy->file->header.e_ident[EI_DATA]) ||
         elf_file_fail(copy->file);
}

static bool is_narrow(const struct copy* copy) {
  return copy->file->header.e_ident[EI_CLASS] == ELFCLASS32;
}

static bool encode_section_header(const struct copy* copy, char* to, GElf_Shdr wide) {
  Elf32_Shdr narrow = {wide.sh_name,      wide.sh_type,   wide.sh_flags, wide.sh_addr,
                       wide.sh_offset,    wide.sh_size,   wide.sh_link,  wide.sh_info,
                       wide.sh_addralign, wide.sh_entsize};
  return encode(copy, to, is_narrow(copy) ? (void*)&narrow : &wide, ELF_T_SHDR);
}

static bool encode_file_header(const struct copy* copy, char* to, uint64_t headers_offset) {
  const GElf_Half count = copy->count < SHN_LORESERVE ? copy->count : 0;
  if (is_narrow(copy)) {
    Elf32_Ehdr header = *elf32_getehdr(copy->file->elf);
    header.e_shoff = headers_offset;
    header.e_shnum = count;
    return encode(copy, to, &header, ELF_T_EHDR);
  }
  GElf_Ehdr header = copy->file->header;
  header.e_shoff = headers_offset;
  header.e_shnum = count;
  return encode(copy, to, &header, ELF_T_EHDR);
}

static bool write_copy(struct copy* copy, const char* path) {
  const uint64_t headers_offset = lay_out(copy);
  const size_t header_size = entry_size(copy, ELF_T_SHDR);
  const uint64_t appended = copy->old_size - copy->described_size;
  const uint64_t size = headers_offset + copy->count * header_size + appended;
  if (size > (is_narrow(copy) ? UINT32_MAX : SIZE_MAX))
    return FAIL(path, "the result is too large for a 32-bit file");
  if (appended > 0)
    report_warning(copy->file->path,
                   "the %" PRIu64 " bytes after the ELF data move to the end of the copy; a "
                   "signature there no longer holds",
                   appended);
  // A count too large for the file header goes in the first section header.
  copy->sections[0].header.sh_size = copy->count < SHN_LORESERVE ? 0 : copy->count;

  char* bytes = allocated(calloc(size, 1));
  memcpy(bytes, copy->old_bytes, copy->fixed_size);
  memcpy(bytes + size - appended, copy->old_bytes + copy->described_size, appended);
  bool ok = encode_file_header(copy, bytes, headers_offset);
  for (size_t at = 0; ok && at < copy->count; ++at) {
    const struct section* section = &copy->sections[at];
    if (section->moves)
      memcpy(bytes + section->header.sh_offset, section->bytes, stored_size(&section->header));
    ok = encode_section_header(copy, bytes + headers_offset + at * header_size, section->header);
  }
  ok = ok && write_output(path, bytes, size, &copy->file->status);
  free(bytes);
  return ok;
}

bool write_elf_copy(const struct elf_file* file, const struct ctf_section* section,
                    const char* path) {
  size_t size;
  const char* bytes = elf_rawfile(file->elf, &size);
  if (!bytes)
    return elf_file_fail(file);
  struct copy copy = {.file = file, .old_bytes = bytes, .old_size = size};
  bool ok = read_segments(&copy) && read_sections(&copy);
  if (ok) {
    put_ctf(&copy, section);
    ok = write_copy(&copy, path);
  }
  free(copy.sections);
  free(copy.new_names);
  return ok;
}
