// A debug file is sought where gdb seeks it: by build ID under each debug directory, then by the
// name in .gnu_debuglink beside the file, in its .debug folder, and under each debug directory.
// It is believed only if its build ID or its checksum is right.
#include "container/debug_file.h"

#include "container/elf_ctf.h"
#include "container/file_source.h"
#include "support/reader.h"

#include <sys/stat.h>

namespace ctf {
namespace {

/// Empty if there is none.
std::string build_id_of(const ElfFile& elf) {
  const ElfSection* section = elf.named(".note.gnu.build-id");
  if (!section)
    return {};
  const Buffer note = elf.read(*section);
  Reader reader(note.bytes(), elf.order(), section->name);
  const uint32_t name_size = reader.u32();
  const uint32_t id_size = reader.u32();
  reader.take(4 + round_up(name_size, 4));
  std::string digits;
  for (const std::byte byte : reader.take(id_size))
    for (const int shift : {4, 0})
      digits += "0123456789abcdef"[std::to_integer<int>(byte) >> shift & 15];
  return digits;
}

uint32_t checksum_of(const Source& source) {
  const Buffer chunk(size_t{1} << 16);
  uLong checksum = 0;
  uint64_t offset = 0;
  for (size_t got = 0; (got = source.read_some(offset, chunk.data(), chunk.size())) > 0;
       offset += got)
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(chunk.data()), got);
  return checksum;
}

std::vector<std::string> debug_directories() {
  const char* setting = secure_getenv("LIBCTF_DEBUG_DIRS");
  std::vector<std::string> directories;
  for (std::string_view rest = setting ? setting : "/usr/lib/debug"; !rest.empty();) {
    const std::string_view first = rest.substr(0, rest.find(':'));
    if (!first.empty())
      directories.emplace_back(first);
    rest.remove_prefix(std::min(first.size() + 1, rest.size()));
  }
  return directories;
}

/// `is_right(source, elf)` says whether the file is the one sought.
template <class IsRight>
std::unique_ptr<Archive> open_first(const std::vector<std::string>& paths, const ElfFile& stripped,
                                    IsRight is_right) {
  for (const std::string& path : paths) {
    const Descriptor file = open_for_reading(path.c_str());
    if (struct stat status{}; !file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode))
      continue;
    const FileSource source(file.get());
    if (!has_elf_magic(source))
      continue;
    const ElfFile debug(source, path.c_str());
    if (!is_right(source, debug))
      open_messages().warn("debug file %s is ignored: it belongs to another build", path.c_str());
    else if (std::unique_ptr<Archive> archive = open_elf(debug, nullptr, &stripped))
      return archive;
  }
  return nullptr;
}

std::unique_ptr<Archive> open_by_build_id(const ElfFile& stripped) {
  const std::string id = build_id_of(stripped);
  std::vector<std::string> paths;
  if (id.size() > 2)
    for (const std::string& directory : debug_directories())
      paths.push_back(directory + "/.build-id/" + id.substr(0, 2) + '/' + id.substr(2) + ".debug");
  return open_first(paths, stripped,
                    [&](const Source&, const ElfFile& debug) { return build_id_of(debug) == id; });
}

std::unique_ptr<Archive> open_by_link(const ElfFile& stripped, const char* path) {
  const ElfSection* section = stripped.named(".gnu_debuglink");
  if (!section)
    return nullptr;
  const MallocText real_path(realpath(path, nullptr));
  if (!real_path && errno == ENOMEM)
    throw std::bad_alloc();
  if (!real_path)
    return nullptr;
  const Buffer link = stripped.read(*section);
  const char* name = StringSection(link.bytes()).find(0);
  // The name comes from the file, so it may not lead elsewhere.
  if (!name || std::strchr(name, '/'))
    return nullptr;
  Reader reader(link.bytes(), stripped.order(), section->name);
  reader.seek(round_up(std::strlen(name) + 1, 4));
  const uint32_t checksum = reader.u32();

  const std::string home(directory_of(real_path.get()));
  std::vector<std::string> paths{home + name, home + ".debug/" + name};
  for (const std::string& directory : debug_directories())
    paths.emplace_back(directory).append(home).append(name);
  std::erase(paths, real_path.get());
  return open_first(paths, stripped, [&](const Source& source, const ElfFile&) {
    return checksum_of(source) == checksum;
  });
}

} // namespace

std::unique_ptr<Archive> open_debug_file(const ElfFile& stripped, const char* path) {
  std::unique_ptr<Archive> archive = open_by_build_id(stripped);
  return archive ? std::move(archive) : open_by_link(stripped, path);
}

} // namespace ctf
