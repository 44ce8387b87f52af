#include "files.h"

#include "elf_writer.h"
#include "shapes.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace scaling {
namespace {

ctf_sect_t section_of(const char* name, const Bytes& bytes, size_t entry_size = 1) {
  return {name, bytes.data(), bytes.size(), entry_size};
}

template <class Open> auto open_with(Open open, const Bytes& bytes, const Symbols* symbols) {
  const ctf_sect_t data = section_of(".ctf", bytes);
  if (!symbols)
    return must(open(&data, nullptr, nullptr, nullptr));
  const ctf_sect_t table = symbols->table();
  const ctf_sect_t strings = symbols->strings();
  return must(open(&data, &table, &strings, nullptr));
}

void add_symbols_of_unit(Symbols& symbols, int number, int binding) {
  if (binding == STB_GLOBAL)
    return symbols.add(Name("o", number), STT_OBJECT, binding);
  symbols.add(Name("unit", number, ".c"), STT_FILE, binding);
  symbols.add("count", STT_OBJECT, binding);
}

} // namespace

Symbols::Symbols() : table_(sizeof(Elf64_Sym), '\0'), strings_(1, '\0') {}

void Symbols::add(const char* name, int type, int binding) {
  Elf64_Sym symbol{};
  symbol.st_info = ELF64_ST_INFO(binding, type);
  symbol.st_shndx = type == STT_FILE ? SHN_ABS : 1;
  symbol.st_value = type == STT_FILE ? 0 : table_.size();
  add(name, symbol);
}

void Symbols::add(const char* name, Elf64_Sym symbol) {
  symbol.st_name = strings_.size();
  append(table_, symbol);
  strings_.append(name, std::strlen(name) + 1);
}

ctf_sect_t Symbols::table() const { return section_of(".symtab", table_, sizeof(Elf64_Sym)); }
ctf_sect_t Symbols::strings() const { return section_of(".strtab", strings_); }

Symbols symbols_of_program(int n) {
  Symbols symbols;
  for (int k = 0; k < n; ++k) {
    symbols.add(Name("o", k), STT_OBJECT, STB_GLOBAL);
    symbols.add(Name("f", k), STT_FUNC, STB_GLOBAL);
  }
  return symbols;
}

Symbols symbols_of_children(int n) {
  Symbols symbols;
  for (int k = 0; k < n; ++k)
    symbols.add(Name("c", k), STT_OBJECT, STB_GLOBAL);
  return symbols;
}

Symbols symbols_of_units(int n) {
  Symbols symbols;
  for (const int binding : {STB_LOCAL, STB_GLOBAL})
    for (int k = 0; k < n; ++k)
      add_symbols_of_unit(symbols, k, binding);
  return symbols;
}

Bytes written(ctf_dict_t* dict, ctf_ext_write_options_t options) {
  options.size = sizeof options;
  size_t size = 0;
  unsigned char* data = must(ctf_ext_write(dict, &options, &size));
  Bytes bytes(reinterpret_cast<char*>(data), size);
  free(data);
  return bytes;
}

Bytes written(ctf_dict_t* dict, int format, const Symbols& symbols) {
  const ctf_sect_t table = symbols.table();
  const ctf_sect_t strings = symbols.strings();
  ctf_ext_write_options_t options{};
  options.format = format;
  options.symbols = &table;
  options.strings = &strings;
  return written(dict, options);
}

Bytes labelled(int n) {
  std::vector<Name> names;
  std::vector<ctf_ext_label_t> labels;
  names.reserve(n);
  labels.reserve(n);
  for (int k = 0; k < n; ++k)
    labels.push_back({names.emplace_back("L", k), int_id + k});
  ctf_ext_write_options_t options{};
  options.format = CTF_EXT_FORMAT_FREEBSD_V3;
  options.labels = labels.data();
  options.label_count = n;
  return written(typedef_chain(n), options);
}

Bytes archive_of(const std::vector<Dict>& dicts) {
  std::vector<ctf_dict_t*> handles(dicts.begin(), dicts.end());
  std::vector<Name> texts;
  texts.reserve(dicts.size());
  std::vector<const char*> names{".ctf"};
  while (names.size() < dicts.size())
    names.push_back(texts.emplace_back("member", names.size()));
  const MemoryFile file;
  must(ctf_arc_write_fd(file.fd(), handles.data(), handles.size(), names.data(), SIZE_MAX) == 0);
  return file.contents();
}

Bytes elf_object_of(const Sections& contents, const Symbols& symbols) {
  ElfWriter file;
  file.add(".data", SHT_PROGBITS, "");
  file.add_symbols(symbols);
  for (const auto& [name, bytes] : contents)
    file.add(name.c_str(), SHT_PROGBITS, bytes);
  return file.finish(ET_REL);
}

Bytes elf_object(const Bytes& ctf, const Symbols& symbols, int more_sections) {
  Sections contents;
  for (int k = 0; k < more_sections; ++k)
    contents.emplace_back(Name(".text.", k), "");
  contents.emplace_back(".ctf", ctf);
  return elf_object_of(contents, symbols);
}

Bytes static_library_of(const std::vector<Bytes>& objects) {
  Bytes library = "!<arch>\n";
  for (int k = 0; const Bytes& object : objects) {
    char header[80];
    snprintf(header, sizeof header, "%-16s%-12d%-6d%-6d%-8d%-10zu`\n",
             static_cast<const char*>(Name("unit", k++, ".o/")), 0, 0, 0, 644, object.size());
    library.append(header).append(object);
  }
  return library;
}

Bytes static_library_of_units(int n) {
  std::vector<Bytes> objects;
  for (int k = 0; k < n; ++k) {
    Symbols symbols;
    for (const int binding : {STB_LOCAL, STB_GLOBAL})
      add_symbols_of_unit(symbols, k, binding);
    objects.push_back(elf_object(written(unit(k)), symbols));
  }
  return static_library_of(objects);
}

Bytes joined_units(int n) {
  Bytes section;
  for (int k = 0; k < n; ++k)
    section += written(unit(k));
  return elf_object(section, symbols_of_units(n));
}

Dict open_dict(const Bytes& bytes, const Symbols* symbols) {
  return open_with(ctf_bufopen, bytes, symbols);
}

ctf_archive_t* open_archive(const Bytes& bytes, const Symbols* symbols) {
  return open_with(ctf_arc_bufopen, bytes, symbols);
}

MemoryFile::MemoryFile(const Bytes& contents)
    : file_(must(fdopen(must(memfd_create("ctf", 0)), "r+")), fclose) {
  must(pwrite(fd(), contents.data(), contents.size(), 0) == std::ssize(contents));
}

int MemoryFile::fd() const { return fileno(file_.get()); }

Bytes MemoryFile::contents() const {
  Bytes bytes(must(lseek(fd(), 0, SEEK_END)), '\0');
  must(pread(fd(), bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return bytes;
}

} // namespace scaling
