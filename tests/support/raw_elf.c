#include "raw_elf.h"

#include <elf.h>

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
} elf_writer;

/* A symbol table is linked to the section added just before it. */
static void add_section(elf_writer* elf, uint32_t name, uint32_t type, const void* data,
                        size_t size, size_t entry_size) {
  bool has_symbols = entry_size != 0;
  if (has_symbols)
    raw_pad(&elf->body, elf->word);
  raw_put(&elf->headers, 4, name);
  raw_put(&elf->headers, 4, type);
  raw_put(&elf->headers, elf->word, 0); /* sh_flags */
  raw_put(&elf->headers, elf->word, 0); /* sh_addr */
  raw_put(&elf->headers, elf->word, type == SHT_NULL ? 0 : elf->header_size + elf->body.size);
  raw_put(&elf->headers, elf->word, size);
  raw_put(&elf->headers, 4, has_symbols ? elf->section_count - 1 : 0);
  raw_put(&elf->headers, 4, has_symbols ? 1 : 0); /* sh_info: the first global symbol */
  raw_put(&elf->headers, elf->word, has_symbols ? elf->word : 1);
  raw_put(&elf->headers, elf->word, entry_size);
  raw_put_bytes(&elf->body, data, size);
  elf->section_count++;
}

static void add_data(elf_writer* elf, const char* name, byte_span data) {
  if (data.data != NULL)
    add_section(elf, raw_put_string(&elf->names, name), SHT_PROGBITS, data.data, data.size, 0);
}

static void add_symbols(elf_writer* elf, const char* name, const char* strings_name, uint32_t type,
                        const raw_symtab* table) {
  if (table == NULL)
    return;
  add_section(elf, raw_put_string(&elf->names, strings_name), SHT_STRTAB, table->names.data,
              table->names.size, 0);
  add_section(elf, raw_put_string(&elf->names, name), type, table->entries.data,
              table->entries.size, table->symbols.cts_entsize);
}

static void put_file_header(raw_buffer* file, const elf_writer* elf, uint16_t type) {
  raw_put_bytes(file, ELFMAG, SELFMAG);
  raw_put(file, 1, elf->word == 8 ? ELFCLASS64 : ELFCLASS32);
  raw_put(file, 1, file->big_endian ? ELFDATA2MSB : ELFDATA2LSB);
  raw_put(file, 1, EV_CURRENT);
  raw_pad(file, EI_NIDENT);
  raw_put(file, 2, type);
  raw_put(file, 2, EM_NONE);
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

byte_span raw_elf(raw_elf_contents contents) {
  bool wide = contents.elf_class.is_64_bit;
  raw_buffer file = {.big_endian = contents.elf_class.big_endian};
  elf_writer elf = {.word = wide ? 8 : 4,
                    .header_size = wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr),
                    .headers = file};
  add_section(&elf, raw_put_string(&elf.names, ""), SHT_NULL, NULL, 0, 0);
  /* One byte, which leaves .ctf at an odd offset as in real objects. */
  add_data(&elf, ".data", scratch_copy("", 1, 0));
  add_data(&elf, ".ctf", contents.ctf);
  add_data(&elf, ".BTF", contents.btf);
  add_data(&elf, ".BTF.base", contents.btf_base);
  add_data(&elf, ".comment", contents.comment);
  add_data(&elf, ".gnu_debuglink", contents.debug_link);
  add_symbols(&elf, ".symtab", ".strtab", SHT_SYMTAB, contents.symtab);
  add_symbols(&elf, ".dynsym", ".dynstr", SHT_DYNSYM, contents.dynsym);
  uint32_t own_name = raw_put_string(&elf.names, ".shstrtab");
  add_section(&elf, own_name, SHT_STRTAB, elf.names.data, elf.names.size, 0);
  raw_pad(&elf.body, elf.word);

  put_file_header(&file, &elf, contents.dynsym != NULL ? ET_DYN : ET_REL);
  raw_put_bytes(&file, elf.body.data, elf.body.size);
  raw_put_bytes(&file, elf.headers.data, elf.headers.size);
  return scratch_copy(file.data, file.size, 0);
}
