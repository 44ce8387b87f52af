// A debug file is believed only if its build ID or its checksum is right, and a bad one hides no
// later one.
#include "container/debug_file.h"

#include "container/build_id.h"
#include "container/debug_paths.h"
#include "container/elf_ctf.h"
#include "container/file_source.h"
#include "support/reader.h"

#include <sys/stat.h>

namespace ctf {
namespace {

uint32_t checksum_of(const Source& source) {
  const Buffer chunk(size_t{1} << 16);
  uLong checksum = 0;
  uint64_t offset = 0;
  for (size_t got = 0; (got = source.read_some(offset, chunk.data(), chunk.size())) > 0;
       offset += got)
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(chunk.data()), got);
  return checksum;
}

class DebugSearch {
public:
  DebugSearch(const ElfFile& stripped, int from) : stripped_(stripped), from_(from) {}

  /// `is_right(source, path)` says whether the file is the one sought.
  template <class IsRight>
  std::unique_ptr<Archive> open_first(const std::vector<std::string>& paths, IsRight is_right) {
    for (const std::string& path : paths)
      if (std::unique_ptr<Archive> archive = open_candidate(path.c_str(), is_right))
        return archive;
    return nullptr;
  }

  /// The right file with damaged CTF, or one that could not be read, is not the same as no CTF.
  void fail_if_any_was_unreadable() const {
    if (first_error_ != 0)
      fail(first_error_);
  }

private:
  template <class IsRight>
  std::unique_ptr<Archive> open_candidate(const char* path, IsRight is_right) {
    const auto ignore = [&](const char* reason) {
      open_messages().warn("debug file %s is ignored: %s", path, reason);
      return nullptr;
    };
    const Descriptor file = open_cited_file(path);
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0)
      return errno == ENOENT || errno == ENOTDIR ? nullptr : ignore(error_text(errno));
    const FileSource source(file.get());
    bool is_sought = false;
    try {
      if (!S_ISREG(status.st_mode) || !has_elf_magic(source))
        return ignore("it is not an ELF file");
      is_sought = is_right(source, path);
      return is_sought ? open(ElfFile(source, path))
                       : ignore("it is damaged, or belongs to another build");
    } catch (const Failure& failure) {
      if (first_error_ == 0 && (is_sought || failure.code < ECTF_BASE))
        first_error_ = failure.code;
      return ignore(failure.message.empty() ? error_text(failure.code) : failure.message.c_str());
    }
  }

  std::unique_ptr<Archive> open(const ElfFile& debug) const {
    std::optional<ElfFile> described;
    if (stripped_.sections().empty())
      described.emplace(stripped_.source(), stripped_.path()).locate_dynamic_symbols(debug);
    std::unique_ptr<Archive> archive =
        open_elf(debug, from_, nullptr, described ? &*described : &stripped_);
    // An archive's members open at first use, which is too late to try another file.
    if (archive && archive->size() > 0)
      archive->shared(0);
    return archive;
  }

  const ElfFile& stripped_;
  int from_;
  int first_error_ = 0;
};

std::unique_ptr<Archive> open_by_build_id(const ElfFile& stripped, DebugSearch& search) {
  const std::string id = build_id_of(stripped);
  return search.open_first(paths_by_build_id(id), [&](const Source& source, const char* candidate) {
    return build_id_of(ElfFile(source, candidate)) == id;
  });
}

std::unique_ptr<Archive> open_by_link(const ElfFile& stripped, const char* path,
                                      DebugSearch& search) {
  const ElfSection* section = stripped.named(".gnu_debuglink");
  if (!section)
    return nullptr;
  const Buffer link = stripped.read(*section);
  const char* name = StringSection(link.bytes()).find(0);
  if (!name)
    return nullptr;
  const std::vector<std::string> paths = paths_by_link(path, name);
  if (paths.empty())
    return nullptr;
  Reader reader(link.bytes(), stripped.order(), section->name);
  reader.seek(round_up(std::strlen(name) + 1, 4));
  const uint32_t checksum = reader.u32();

  return search.open_first(
      paths, [&](const Source& source, const char*) { return checksum_of(source) == checksum; });
}

} // namespace

std::unique_ptr<Archive> open_debug_file(const ElfFile& stripped, const char* path, int from) {
  DebugSearch search(stripped, from);
  std::unique_ptr<Archive> archive = open_by_build_id(stripped, search);
  if (!archive)
    archive = open_by_link(stripped, path, search);
  if (!archive)
    search.fail_if_any_was_unreadable();
  return archive;
}

} // namespace ctf
