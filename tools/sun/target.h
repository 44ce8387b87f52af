// The last step of ctfconvert and ctfmerge: types become the section of an ELF file.
#pragma once

#include "call.h"
#include "objects.h"

namespace tools {

class Target {
public:
  /// All three must outlive this.
  Target(const Call& call, const OpenFile& file, const ElfFile& elf);

  const ElfFile& elf() const { return elf_; }
  /// As the system writes by default, with this label, or with the dict's own if it is null.
  ctf_ext_write_options_t default_options(const char* label, bool compresses);
  /// Gives `path` a copy of the file that has the dict's types.
  void write(ctf_dict_t* dict, const ctf_ext_write_options_t& options, const char* path) const;

private:
  std::vector<unsigned char> copy_with(Bytes ctf, const ctf_ext_format_info_t& format,
                                       const char* path) const;

  const Call& call_;
  const OpenFile& file_;
  const ElfFile& elf_;
  /// Null if the file has no symbols.
  Elf_Scn* table_section_;
  SymbolTable table_{};
  ctf_ext_label_t label_{};
};

/// With -v, passes on the warnings of a step that has succeeded. They tell what Sun's format has
/// never held, and builds take any output for a fault.
void report_losses(const Call& call, const char* path, ctf_dict_t* dict);

} // namespace tools
