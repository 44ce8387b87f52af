#include "opening.h"

#include "objects.h"
#include "paths.h"
#include "report.h"

namespace tools {
namespace {

/// `code` is the opener's.
OpenedDicts read_members(Archive archive, int code, const char* path) {
  if (!archive && code != ECTF_NOCTFDATA)
    fail_in_library(path, nullptr, code);
  report_queued(path, nullptr);
  OpenedDicts opened{std::move(archive), {}};
  if (!opened.archive)
    return opened;
  auto walk = dicts_of(opened.archive.get());
  for (NamedDict& member : walk)
    opened.members.push_back(std::move(member));
  if (walk.error())
    fail_in_library(path, nullptr, walk.error());
  if (!opened.members.empty())
    report_queued(path, opened.members.front().dict.get());
  return opened;
}

OpenedDicts dicts_in(const ElfFile& file, int from) {
  int code = 0;
  const Bytes image = file.image();
  Archive archive(ctf_ext_open_image(image.data(), image.size(), file.path(), from, &code));
  return read_members(std::move(archive), code, file.path());
}

/// Only what the file itself stores: ctf_ext_open would seek a debug file, and link a library.
OpenedDicts open_dicts(const char* path, int from) {
  if (is_regular_file(path)) {
    const OpenFile file(path);
    if (file.is_library())
      fail(path, "this is a static library: name one of its members instead");
    if (const std::optional<ElfFile> elf = file.is_elf() ? file.object() : std::nullopt)
      return dicts_in(*elf, from);
  }
  int code = 0;
  Archive archive(ctf_ext_open(path, from, &code));
  return read_members(std::move(archive), code, path);
}

[[noreturn]] void fail_for_lack_of_ctf(const char* path) {
  fail(path, "File does not contain CTF data");
}

} // namespace

OpenedDicts sun_dicts_in(const ElfFile& file) { return dicts_in(file, CTF_EXT_FROM_SUN); }

Dict open_sun_dict(const char* path) {
  OpenedDicts opened = open_dicts(path, CTF_EXT_FROM_SUN);
  // The opener chooses a section by its name, and that may hold another format.
  if (opened.members.empty() || !is_sun(opened.members.front().dict.get()))
    fail_for_lack_of_ctf(path);
  return std::move(opened.members.front().dict);
}

OpenedDicts open_any_dicts(const char* path) {
  OpenedDicts opened = open_dicts(path, CTF_EXT_FROM_SUN);
  if (opened.members.empty())
    opened = open_dicts(path, CTF_EXT_FROM_ANY);
  if (opened.members.empty())
    fail_for_lack_of_ctf(path);
  if (is_sun(opened.members.front().dict.get()))
    opened.members.resize(1);
  return opened;
}

} // namespace tools
