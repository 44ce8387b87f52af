// The DWARF of one ELF file: its sections, and the headers of its units.
#pragma once

#include "die/scan.h"
#include "support/lazy.h"

#include <climits>
#include <deque>

namespace ctf::dwarf {

class File;

/// A path from a file, which can be of any length.
inline std::string path_from(const char* text) { return {text, strnlen(text, PATH_MAX)}; }

/// What a split unit takes from the unit that stands for it in the main file.
struct Skeleton {
  const File* file;
  uint64_t id;
  const char* dwo_name;
  const char* comp_dir;
  uint64_t addr_base;
  uint64_t ranges_base;
  Place base_address;
};

struct Unit {
  const File* file = nullptr;
  const Section* section = nullptr;
  /// With its header.
  Bytes bytes;
  uint32_t header_size = 0;
  Encoding encoding{};
  /// As its section has them.
  endian order = endian::native;
  bool is_relocated = false;
  /// It is little-endian like the host, and 8 bytes can be read from anywhere in it.
  bool is_read_by_words = false;
  bool holds_a_type = false;
  /// A type's signature, or what pairs a split unit with its skeleton.
  std::optional<uint64_t> id;
  uint64_t type_offset = 0;
  uint64_t abbreviations_offset = 0;
  /// Where its parts of these sections start in a package.
  uint64_t str_offsets_start = 0;
  uint64_t rnglists_start = 0;
  std::optional<Skeleton> skeleton;

  /// Set if other units have the same table.
  Lazy<Abbreviations>* shared_abbreviations = nullptr;
  /// Made only if another unit refers to this one.
  Lazy<Scan> shared_scan;

  uint64_t offset() const { return bytes.data() - section->bytes().data(); }
};

/// The names that a file's sections of DWARF have.
enum class Naming : uint8_t { plain, early_lto, split };

class File {
public:
  File(Image& image, Naming naming);
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  static bool exists_in(const Image& image, Naming naming);

  Image& image;
  const Naming naming;
  /// Those that relocate it.
  const Symbols symbols;
  const Section abbreviations;
  const Section strings;
  const Section line_strings;
  const Section str_offsets;
  const Section addresses;
  const Section ranges;
  const Section range_lists;
  /// The same bytes as above.
  const StringSection texts;
  const StringSection line_texts;
  /// By section, then offset.
  std::deque<Unit> units;
  /// The second file of dwz.
  const File* supplement = nullptr;

  /// The unit with that offset in a section of .debug_info, or null. Index 0 is the first such.
  const Unit* unit_at(uint32_t section_index, uint64_t offset) const;
  const Unit* unit_of_type(uint64_t signature) const;

private:
  Section section_named(const char* name) const;
  void read_units(const Section& section, bool holds_types);
  void share_abbreviations();

  std::deque<Section> unit_sections_;
  uint32_t first_info_ = 0;
  std::deque<Lazy<Abbreviations>> shared_abbreviations_;
  /// Ascending.
  std::vector<std::pair<uint64_t, uint32_t>> signatures_;
};

/// If the file is a .dwp package, tells each unit where its parts of the sections are.
void read_package_indexes(File& file);

} // namespace ctf::dwarf
