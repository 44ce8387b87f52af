#include "raw_elf.h"

#include <elf.h>
#include <stdlib.h>
#include <zlib.h>

raw_elf_class raw_elf_class_at(int index) {
  return (raw_elf_class){.is_64_bit = (index & 1) != 0, .big_endian = (index & 2) != 0};
}

raw_symtab* raw_symtab_new_as(raw_elf_class elf_class) {
  raw_symtab* table = scratch_alloc(sizeof *table);
  table->elf_class = elf_class;
  table->entries.big_endian = elf_class.big_endian;
  raw_symbol_at(table, "", STT_NOTYPE, SHN_UNDEF, 0);
  return table;
}

raw_symtab* raw_symtab_new(void) {
  return raw_symtab_new_as((raw_elf_class){.is_64_bit = true, .big_endian = HOST_IS_BIG_ENDIAN});
}

unsigned long raw_symbol_at(raw_symtab* table, const char* name, int type, unsigned section,
                            uint32_t value) {
  raw_buffer* entries = &table->entries;
  bool wide = table->elf_class.is_64_bit;
  size_t entry_size = wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
  unsigned long index = entries->size / entry_size;
  raw_put(entries, 4, raw_put_string(&table->names, name));
  if (!wide) {
    raw_put(entries, 4, value);
    raw_put(entries, 4, 0);
  }
  raw_put(entries, 1, index == 0 ? 0 : ELF32_ST_INFO(STB_GLOBAL, (unsigned)type));
  raw_put(entries, 1, STV_DEFAULT);
  raw_put(entries, 2, section);
  if (wide) {
    raw_put(entries, 8, value);
    raw_put(entries, 8, 0);
  }
  table->symbols = (ctf_sect_t){".symtab", entries->data, entries->size, entry_size};
  table->strings = (ctf_sect_t){".strtab", table->names.data, table->names.size, 1};
  return index;
}

unsigned long raw_symbol(raw_symtab* table, const char* name, int type) {
  return raw_symbol_at(table, name, type, 1, 16);
}

typedef struct {
  size_t word; /* The width of an address. */
  size_t header_size;
  raw_buffer body, headers, names;
  uint32_t section_count;
  size_t last_offset;
} elf_writer;

static void add_section(elf_writer* elf, uint32_t name, raw_elf_section section) {
  bool has_symbols = section.entry_size != 0;
  if (has_symbols)
    raw_pad(&elf->body, elf->word);
  if (section.type != SHT_NULL && !section.overlaps)
    elf->last_offset = elf->header_size + elf->body.size;
  raw_put(&elf->headers, 4, name);
  raw_put(&elf->headers, 4, section.type);
  raw_put(&elf->headers, elf->word, section.flags);
  raw_put(&elf->headers, elf->word, 0); /* sh_addr */
  raw_put(&elf->headers, elf->word, elf->last_offset);
  raw_put(&elf->headers, elf->word, section.bytes.size);
  raw_put(&elf->headers, 4, has_symbols ? elf->section_count - 1 : 0);
  raw_put(&elf->headers, 4, has_symbols ? 1 : 0); /* sh_info: the first global symbol */
  raw_put(&elf->headers, elf->word, has_symbols ? elf->word : 1);
  raw_put(&elf->headers, elf->word, section.entry_size);
  if (section.type != SHT_NOBITS && !section.overlaps)
    raw_put_bytes(&elf->body, section.bytes.data, section.bytes.size);
  elf->section_count++;
}

static void put_file_header(raw_buffer* file, const elf_writer* elf, uint16_t type,
                            uint16_t machine) {
  raw_put_bytes(file, ELFMAG, SELFMAG);
  raw_put(file, 1, elf->word == 8 ? ELFCLASS64 : ELFCLASS32);
  raw_put(file, 1, file->big_endian ? ELFDATA2MSB : ELFDATA2LSB);
  raw_put(file, 1, EV_CURRENT);
  raw_pad(file, EI_NIDENT);
  raw_put(file, 2, type);
  raw_put(file, 2, machine);
  raw_put(file, 4, EV_CURRENT);
  raw_put(file, elf->word, 0); /* e_entry */
  raw_put(file, elf->word, 0); /* e_phoff */
  raw_put(file, elf->word, elf->header_size + elf->body.size);
  raw_put(file, 4, 0); /* e_flags */
  raw_put(file, 2, elf->header_size);
  raw_put(file, 4, 0); /* e_phentsize, e_phnum */
  raw_put(file, 2, elf->word == 8 ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));
  raw_put(file, 2, elf->section_count);
  raw_put(file, 2, elf->section_count - 1);
}

byte_span raw_elf_of(raw_elf_class elf_class, uint16_t type, uint16_t machine,
                     const raw_elf_section* sections, size_t count) {
  bool wide = elf_class.is_64_bit;
  raw_buffer file = {.big_endian = elf_class.big_endian};
  elf_writer elf = {.word = wide ? 8 : 4,
                    .header_size = wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr),
                    .headers = file};
  add_section(&elf, raw_put_string(&elf.names, ""), (raw_elf_section){.type = SHT_NULL});
  for (size_t i = 0; i < count; i++)
    add_section(&elf, raw_put_string(&elf.names, sections[i].name), sections[i]);
  uint32_t own_name = raw_put_string(&elf.names, ".shstrtab");
  add_section(&elf, own_name, (raw_elf_section){.type = SHT_STRTAB, .bytes = raw_span(&elf.names)});
  raw_pad(&elf.body, elf.word);

  put_file_header(&file, &elf, type, machine);
  raw_put_bytes(&file, elf.body.data, elf.body.size);
  raw_put_bytes(&file, elf.headers.data, elf.headers.size);
  return scratch_copy(file.data, file.size, 0);
}

byte_span raw_elf_compressed(raw_elf_class elf_class, byte_span bytes, uint64_t claimed_size) {
  /* Setting up a larger window would take longer than the rest of a fuzzer's run. */
  enum { WINDOW_BITS = 10, MEMORY_LEVEL = 2 };
  z_stream stream = {.next_in = bytes.data, .avail_in = bytes.size};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL, Z_RLE) != Z_OK)
    abort();
  stream.avail_out = deflateBound(&stream, bytes.size);
  const unsigned char* deflated = stream.next_out = scratch_alloc(stream.avail_out);
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
    abort();
  deflateEnd(&stream);

  const size_t word = elf_class.is_64_bit ? 8 : 4;
  raw_buffer section = {.big_endian = elf_class.big_endian};
  raw_put(&section, 4, ELFCOMPRESS_ZLIB);
  raw_pad(&section, word);
  raw_put(&section, word, claimed_size);
  raw_put(&section, word, 1); /* ch_addralign */
  raw_put_bytes(&section, deflated, stream.total_out);
  return raw_span(&section);
}

static raw_elf_section* add_data(raw_elf_section* next, const char* name, byte_span data) {
  if (data.data != NULL)
    *next++ = (raw_elf_section){.name = name, .type = SHT_PROGBITS, .bytes = data};
  return next;
}

static raw_elf_section* add_symbols(raw_elf_section* next, const char* name,
                                    const char* strings_name, uint32_t type,
                                    const raw_symtab* table) {
  if (table == NULL)
    return next;
  *next++ =
      (raw_elf_section){.name = strings_name, .type = SHT_STRTAB, .bytes = raw_span(&table->names)};
  *next++ = (raw_elf_section){.name = name,
                              .type = type,
                              .bytes = raw_span(&table->entries),
                              .entry_size = table->symbols.cts_entsize};
  return next;
}

byte_span raw_elf(raw_elf_contents contents) {
  raw_elf_section sections[10];
  /* One byte, which leaves .ctf at an odd offset as in real objects. */
  raw_elf_section* next = add_data(sections, ".data", scratch_copy("", 1, 0));
  next = add_data(next, ".ctf", contents.ctf);
  next = add_data(next, ".BTF", contents.btf);
  next = add_data(next, ".BTF.base", contents.btf_base);
  next = add_data(next, ".comment", contents.comment);
  next = add_data(next, ".gnu_debuglink", contents.debug_link);
  next = add_symbols(next, ".symtab", ".strtab", SHT_SYMTAB, contents.symtab);
  next = add_symbols(next, ".dynsym", ".dynstr", SHT_DYNSYM, contents.dynsym);
  return raw_elf_of(contents.elf_class, contents.dynsym != NULL ? ET_DYN : ET_REL, EM_NONE,
                    sections, next - sections);
}
