#include "program/companions.h"

#include "container/debug_paths.h"
#include "container/file_source.h"
#include "support/text.h"

#include <sys/stat.h>

namespace ctf::dwarf {
namespace {

/// The name and the checksum in .debug_sup.
struct SupplementNote {
  bool is_supplement;
  const char* name;
  Bytes checksum;
};

std::optional<SupplementNote> supplement_note(Image& image) {
  const uint32_t index = image.named(".debug_sup");
  if (index == 0)
    return std::nullopt;
  const Symbols none;
  const Section section(image, index, none);
  Cursor cursor(section, 2);
  SupplementNote note{cursor.byte() != 0, cursor.string(), {}};
  const uint64_t size = cursor.uleb();
  note.checksum = {cursor.skip(size), static_cast<size_t>(size)};
  return note;
}

} // namespace

std::string real_directory_of(const char* path) {
  errno = 0;
  const MallocText real_path(realpath(path, nullptr));
  if (!real_path && errno == ENOMEM)
    throw std::bad_alloc();
  return std::string(directory_of(real_path ? real_path.get() : path));
}

Image& Files::add(Contents contents, std::string label, std::string directory) {
  return images_.emplace_back(std::move(contents), std::move(label), std::move(directory), budget_);
}

void Files::refuse(const std::string& path, const char* reason) {
  if (first_refusal_.empty())
    first_refusal_ = path + ": " + reason;
}

Image* Files::open_cited(const std::string& path) {
  // A system call costs about as much as this.
  budget_.spend(PATH_MAX);
  // Merely to open a device can have an effect.
  struct stat status {};
  const bool is_regular = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  const Descriptor file = is_regular ? open_cited_file(path.c_str()) : Descriptor(-1);
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    const bool is_other_kind = status.st_mode != 0 && !S_ISREG(status.st_mode);
    if (!is_other_kind && (errno == ENOMEM || errno == EMFILE || errno == ENFILE))
      fail(errno);
    if (is_other_kind || (errno != ENOENT && errno != ENOTDIR))
      refuse(path, is_other_kind ? "it is not a regular file" : error_text(errno));
    return nullptr;
  }
  const auto [known, is_new] = cited_.try_emplace({status.st_dev, status.st_ino}, nullptr);
  if (!is_new)
    return known->second;
  try {
    std::array<std::byte, SELFMAG> magic{};
    if (status.st_size >= SELFMAG)
      or_fail(read_fully(file.get(), 0, magic.data(), magic.size()));
    if (is_elf(magic)) {
      budget_.allow_for(status.st_size);
      known->second =
          &add(Contents(file.get(), path.c_str()), path, real_directory_of(path.c_str()));
    } else {
      refuse(path, "it is not an ELF file");
    }
  } catch (const Failure& failure) {
    if (first_refusal_.empty())
      first_refusal_ =
          failure.message.empty() ? path + ": " + error_text(failure.code) : failure.message;
  }
  return known->second;
}

File* Files::dwarf_of(Image& image) {
  for (const Naming naming : {Naming::plain, Naming::early_lto, Naming::split})
    if (File::exists_in(image, naming)) {
      File& file = files_.emplace_back(image, naming);
      attach_supplement(file);
      return &file;
    }
  return nullptr;
}

Image* Files::debug_file_of(const Image& stripped, const char* path) {
  const auto first_of = [&](const std::vector<std::string>& paths, auto is_right) -> Image* {
    for (const std::string& candidate : paths)
      if (Image* image = open_cited(candidate)) {
        if (!is_right(*image))
          refuse(candidate, "it is damaged, or belongs to another build");
        else if (!File::exists_in(*image, Naming::plain))
          refuse(candidate, "it has no DWARF either");
        else
          return image;
      }
    return nullptr;
  };
  const std::string id = stripped.build_id();
  if (Image* found = first_of(paths_by_build_id(id),
                              [&](const Image& image) { return image.build_id() == id; }))
    return found;
  uint32_t checksum = 0;
  const char* name = path ? stripped.debug_link(checksum) : nullptr;
  if (!name)
    return nullptr;
  return first_of(paths_by_link(path, name), [&](const Image& image) {
    const Bytes bytes = image.contents().bytes();
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) == checksum;
  });
}

void Files::attach_supplement(File& file) {
  Image& image = file.image;
  if (const std::optional<SupplementNote> note = supplement_note(image)) {
    if (!note->is_supplement)
      file.supplement = &supplement_of(image, path_from(note->name), note->checksum, false);
  } else if (const uint32_t index = image.named(".gnu_debugaltlink")) {
    const Section section(image, index, file.symbols);
    Cursor cursor(section, 0);
    const char* name = cursor.string();
    file.supplement =
        &supplement_of(image, path_from(name), {cursor.at(), cursor.remaining()}, true);
  }
}

const File& Files::supplement_of(Image& image, std::string_view name, Bytes id, bool is_build_id) {
  constexpr size_t longest_id = 256;
  const std::string digits = in_hexadecimal(id.first(std::min(id.size(), longest_id)));
  std::vector<std::string> paths = paths_by_build_id(digits);
  if (constexpr std::string_view usual = "/usr/lib/debug/"; name.starts_with(usual))
    for (const std::string& directory : debug_directories())
      paths.emplace_back(directory).append(name.substr(usual.size() - 1));
  paths.emplace_back(name.starts_with('/') ? "" : image.directory()).append(name);
  paths.emplace_back(image.directory()).append(last_part(name));

  for (const std::string& path : paths)
    if (Image* found = open_cited(path)) {
      const std::optional<SupplementNote> note =
          is_build_id ? std::nullopt : supplement_note(*found);
      if (is_build_id ? digits.empty() || found->build_id() != digits
                      : !note || !note->is_supplement || !std::ranges::equal(note->checksum, id)) {
        refuse(path, "it belongs to another build");
        continue;
      }
      File*& file = supplements_[found];
      return file ? *file : *(file = &files_.emplace_back(*found, Naming::plain));
    }
  fail(ENOENT,
       "%s: dwz has moved part of the DWARF to %.*s, which is not found: install that, or put it "
       "beside this file%s%s",
       image.label(), static_cast<int>(name.size()), name.data(),
       first_refusal_.empty() ? "" : "; ignored ", first_refusal_.c_str());
}

Files::SplitUnits& Files::split_units_in(Image& image) {
  SplitUnits& found = split_units_[&image];
  if (found.file || !File::exists_in(image, Naming::split))
    return found;
  found.file = &files_.emplace_back(image, Naming::split);
  Expenses expenses(budget_);
  Scan scan;
  for (Unit& unit : found.file->units) {
    // Before DWARF 5, only a package has the ID outside the first DIE.
    if (!unit.holds_a_type && !unit.id) {
      scan.start(unit, expenses);
      unit.id = scan.root().dwo_id;
    }
    if (!unit.holds_a_type && unit.id)
      found.by_id.emplace(*unit.id, &unit);
  }
  expenses.settle();
  return found;
}

Unit* Files::split_unit(const Skeleton& skeleton, std::span<const std::string> own_paths) {
  const std::string& home = skeleton.file->image.directory();
  const std::string name = path_from(skeleton.dwo_name);
  std::vector<std::string> paths;
  for (const std::string& path : own_paths)
    paths.push_back(path + ".dwp");
  if (name.starts_with('/'))
    paths.push_back(name);
  else if (skeleton.comp_dir)
    paths.push_back((*skeleton.comp_dir == '/' ? "" : home) + path_from(skeleton.comp_dir) + '/' +
                    name);
  paths.push_back(home + name);
  paths.emplace_back(home).append(last_part(name));

  for (const std::string& path : paths)
    if (Image* image = open_cited(path)) {
      SplitUnits& units = split_units_in(*image);
      const auto found = units.by_id.find(skeleton.id);
      if (found == units.by_id.end()) {
        refuse(path, "it belongs to another build");
        continue;
      }
      if (!std::exchange(units.is_used, true))
        split_files_.push_back(units.file);
      return found->second;
    }
  return nullptr;
}

} // namespace ctf::dwarf
