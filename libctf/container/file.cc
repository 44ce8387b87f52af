#include "container/file.h"

#include "container/ar.h"
#include "container/archive_layout.h"
#include "container/debug_file.h"
#include "container/elf_ctf.h"
#include "container/file_source.h"
#include "container/section.h"
#include "container/static_library.h"
#include "formats/table.h"

namespace ctf {
namespace {

/// A Mach-O file names its segments near its start.
bool is_macos_file_with_ctf(const Source& source) {
  Buffer start(size_t{1} << 16);
  start.truncate(source.read_some(0, start.data(), start.size()));
  const std::string_view text(reinterpret_cast<const char*>(start.data()), start.size());
  const bool is_mach_o = text.starts_with("\xcf\xfa\xed\xfe") ||
                         text.starts_with("\xce\xfa\xed\xfe") || text.starts_with("\xfe\xed\xfa") ||
                         text.starts_with("\xca\xfe\xba\xbe");
  return is_mach_o && text.find("__CTF") != text.npos;
}

bool reads_as_elf(std::string_view target) {
  return target == "default" || target.starts_with("elf32-") || target.starts_with("elf64-");
}

std::unique_ptr<Archive> open_elf_or_debug_file(const ElfFile& elf, int from) {
  // Stripping moves CTF to the debug file and leaves other formats, which must not hide it.
  if (const Format* own = format_in(elf, from);
      own && own->info.from != CTF_EXT_FROM_CTF && from == CTF_EXT_FROM_ANY)
    if (std::unique_ptr<Archive> archive = open_debug_file(elf, elf.path(), CTF_EXT_FROM_CTF))
      return archive;
  std::unique_ptr<Archive> archive = open_elf(elf, from);
  return archive ? std::move(archive) : open_debug_file(elf, elf.path(), from);
}

std::unique_ptr<Archive> open_source(DescriptorSource&& source, const char* path,
                                     const char* target, int from) {
  std::array<std::byte, 8> first{};
  const Bytes magic(first.data(), source.read_some(0, first.data(), first.size()));
  if (magic.empty())
    fail(ECTF_FMT);
  if (const Format* format =
          archive_layout::has_magic(magic) ? &default_format() : recognise_format(magic)) {
    if (!is_wanted(*format, from))
      return nullptr;
    const auto origin = std::make_shared<Origin>();
    return open_raw(source.load_whole(*origin), origin);
  }

  if (target && !reads_as_elf(target))
    fail(ECTF_FMT, "cannot open BFD from %s: invalid bfd target", path);
  if (has_elf_magic(source)) {
    source.drain();
    return open_elf_or_debug_file(ElfFile(source, path), from);
  }
  if (has_static_library_magic(magic))
    return open_static_library(source, path, from);
  if (is_macos_file_with_ctf(source))
    fail(ECTF_CTFVERS, "%s: macOS CTF is not supported", path);
  fail(ECTF_FMT, "BFD format problem in %s: file format not recognized", path);
}

void check_choice(int from) {
  if (std::ranges::none_of(all_formats(), [&](auto& format) { return is_wanted(format, from); }))
    fail(EINVAL);
}

const char* label_for(const char* path) { return path ? path : "(unknown file)"; }

} // namespace

std::unique_ptr<Archive> open_image(Bytes image, const char* name, int from) {
  check_choice(from);
  const MemorySource source(image);
  if (!has_elf_magic(source))
    fail(ECTF_FMT, "%s is no ELF file", label_for(name));
  return open_elf(ElfFile(source, label_for(name)), from);
}

std::unique_ptr<Archive> open_descriptor(int fd, const char* path, const char* target, int from) {
  check_choice(from);
  path = label_for(path);
  if (lseek(fd, 0, SEEK_CUR) < 0 && errno == ESPIPE)
    return open_source(PipeSource(fd, path), path, target, from);
  return open_source(FileSource(fd), path, target, from);
}

std::unique_ptr<Archive> open_path(const char* path, const char* target, int from) {
  if (!path)
    fail(EINVAL);
  const Descriptor file = open_for_reading(path);
  if (!file)
    fail(errno);
  return open_descriptor(file.get(), path, target, from);
}

} // namespace ctf
