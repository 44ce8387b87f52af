// The other files that a file's DWARF needs. Their paths come from the input, so each must be a
// regular file, and is believed only if it has the right ID.
#pragma once

#include "die/file.h"

#include <map>

namespace ctf::dwarf {

/// Owns every file of a conversion.
class Files {
public:
  explicit Files(Budget& budget) : budget_(budget) {}

  Image& add(Contents contents, std::string label, std::string directory);
  /// Null if the image has no DWARF. It comes with dwz's second file.
  File* dwarf_of(Image& image);

  /// Null if none is found that has DWARF.
  Image* debug_file_of(const Image& stripped, const char* path);
  /// The unit that a skeleton of that image stands for, or null. `paths` are those of the image and
  /// of its stripped file, where they have any.
  Unit* split_unit(const Skeleton& skeleton, std::span<const std::string> paths);

  /// All that hold split units, in the order of their first use.
  std::span<File* const> split_files() const { return split_files_; }
  /// Why the first file that was found in vain is not the one sought; empty if there was none.
  const std::string& first_refusal() const { return first_refusal_; }

private:
  struct SplitUnits {
    File* file = nullptr;
    std::map<uint64_t, Unit*> by_id;
    bool is_used = false;
  };

  Image* open_cited(const std::string& path);
  void refuse(const std::string& path, const char* reason);
  const File& supplement_of(Image& image, std::string_view name, Bytes id, bool is_build_id);
  void attach_supplement(File& file);
  SplitUnits& split_units_in(Image& image);

  Budget& budget_;
  std::deque<Image> images_;
  std::deque<File> files_;
  /// By device and inode. Null for what is no ELF file.
  std::map<std::pair<uint64_t, uint64_t>, Image*> cited_;
  std::map<const Image*, File*> supplements_;
  std::map<const Image*, SplitUnits> split_units_;
  std::vector<File*> split_files_;
  std::string first_refusal_;
};

/// That of the file itself, with links followed.
std::string real_directory_of(const char* path);

} // namespace ctf::dwarf
