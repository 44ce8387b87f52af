// Opening the types in a file. `from` is a CTF_EXT_FROM_ value, or from_dwarf.
#pragma once

#include "formats.h"
#include "from_dwarf.h"
#include "input_file.h"

namespace tools {

/// The form that holds all that the format can, and so loses nothing with a warning.
inline DwarfForm dwarf_form_for(const Format& format) {
  return is_btf(format) ? DwarfForm::annotated : DwarfForm::merged;
}

struct FileTypes {
  Archive archive;
  bool is_from_dwarf = false;

  explicit operator bool() const { return archive != nullptr; }
};

/// A file that is unpacked once, however many kinds of types are sought in it.
class TypeFile {
public:
  explicit TypeFile(const char* path) : path_(path), file_(path) {}

  /// Nothing if the file has none. CTF_EXT_FROM_ANY gives DWARF if there is no CTF or BTF.
  FileTypes open_if_present(int from, DwarfForm form, bool is_skippable = false);
  /// Fails if the file has none.
  FileTypes open(int from, DwarfForm form);
  /// Nothing, after a warning, if the file has none.
  FileTypes open_unless_empty(int from, DwarfForm form);

  /// Its CTF or BTF, or null.
  Archive stored(int from) const;

private:
  Archive converted(DwarfForm form, bool is_optional);

  const char* path_;
  /// Before the file, since unpacking is part of the wait.
  LateProgress progress_;
  InputFile file_;
  /// The library's words, once DWARF has been sought in vain.
  std::string why_no_dwarf_;
};

} // namespace tools
