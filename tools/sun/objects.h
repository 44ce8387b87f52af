// The ELF files that the commands are given.
#pragma once

#include "elf_file.h"

#include <ar.h>
#include <functional>
#include <optional>
#include <vector>

namespace tools {

/// A file of any kind.
class OpenFile {
public:
  using Visit = std::function<void(const ElfFile&)>;

  explicit OpenFile(const char* path);

  const char* path() const { return path_; }
  int descriptor() const { return descriptor_.get(); }

  /// By their magic numbers alone. A library may be thin.
  bool is_elf() const { return starts_with(ELFMAG); }
  bool is_library() const { return starts_with(ARMAG) || starts_with(thin_magic); }

  /// Nothing for LLVM's bitcode, which stands in for objects in a build with -flto.
  std::optional<ElfFile> object() const { return as_object(begin_elf(descriptor())); }
  /// Visits that, or the ELF members of a static library.
  void for_each_object(const Visit& visit) const;

private:
  static constexpr std::string_view thin_magic = "!<thin>\n";

  bool starts_with(std::string_view magic) const;
  std::optional<ElfFile> as_object(ElfHandle elf) const;
  void for_each_member(Elf* library, const Visit& visit) const;

  const char* path_;
  Descriptor descriptor_;
};

/// What the symbol table tells of how a file was made.
struct Sources {
  explicit Sources(const ElfFile& file);

  /// The base names of its file symbols that end in ".c".
  std::vector<std::string_view> c_files;
  /// A file symbol names something other than C or assembler.
  bool has_foreign_files = false;
  /// It has a symbol that stands for no file or section.
  bool has_symbols = false;
};

} // namespace tools
