// Dicts as the bytes of files, and back.
#pragma once

#include "rows.h"

#include <elf.h>

namespace scaling {

using Bytes = std::string;

template <class Value> void append(Bytes& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

inline constexpr int other_byte_order =
    __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? CTF_EXT_ORDER_LITTLE : CTF_EXT_ORDER_BIG;

/// An ELF symbol table of the 64-bit class, in the host's byte order.
class Symbols {
public:
  Symbols();
  void add(const char* name, int type, int binding);
  void add(const char* name, Elf64_Sym symbol);
  ctf_sect_t table() const;
  ctf_sect_t strings() const;

private:
  Bytes table_;
  Bytes strings_;
};

/// oK at index 2K + 1 and fK at 2K + 2, for each K below n.
Symbols symbols_of_program(int n);
/// cK at index K + 1, for each K below n.
Symbols symbols_of_children(int n);
/// Those of n units, as a linker joins them.
Symbols symbols_of_units(int n);

Bytes written(ctf_dict_t* dict, ctf_ext_write_options_t options = {});
Bytes written(ctf_dict_t* dict, int format, const Symbols& symbols);
template <Dict (*make)(int)> Bytes raw(int n) { return written(make(n)); }
/// With the labels L0 to L(n-1).
Bytes labelled(int n);
/// The first dict is .ctf, and the others are member1 and so on.
Bytes archive_of(const std::vector<Dict>& dicts);
/// The names and contents of ELF sections.
using Sections = std::vector<std::pair<std::string, Bytes>>;
Bytes elf_object_of(const Sections& contents, const Symbols& symbols);
/// With `more_sections` empty ones.
Bytes elf_object(const Bytes& ctf, const Symbols& symbols, int more_sections = 0);
Bytes static_library_of(const std::vector<Bytes>& objects);
Bytes static_library_of_units(int n);
/// One section with the dicts of n units end to end, as linkers other than ld leave it.
Bytes joined_units(int n);

// These borrow the bytes and symbols.
Dict open_dict(const Bytes& bytes, const Symbols* symbols = nullptr);
ctf_archive_t* open_archive(const Bytes& bytes, const Symbols* symbols = nullptr);

/// A job that opens what `make` gives, and asks about it.
template <Dict (*make)(int), void (*ask)(ctf_dict_t*, int n)> Job on_opened(int n) {
  return [n, bytes = written(make(n))] { ask(open_dict(bytes), n); };
}

/// A file that lives in memory.
class MemoryFile {
public:
  explicit MemoryFile(const Bytes& contents = {});
  int fd() const;
  Bytes contents() const;

private:
  std::shared_ptr<FILE> file_;
};

/// Writes the inputs of ctftool's rows that have that shape into the current directory.
void write_inputs(const std::string& shape, int n);

} // namespace scaling
