#include "output.h"

#include "report.h"

#include <cerrno>

namespace ctftool {
namespace {

void write_standard_output(Bytes bytes) {
  constexpr const char* place = "standard output";
  if (isatty(STDOUT_FILENO))
    fail(place, "binary data is not written to a terminal");
  if (fwrite(bytes.data(), 1, bytes.size(), stdout) < bytes.size() || fflush(stdout) != 0) {
    const int code = errno;
    clearerr(stdout); // Or main would report it again.
    fail_with_errno(place, code);
  }
}

/// `like` is as for ctf_ext_replace_file.
void write_bytes(const char* path, Bytes bytes, int like) {
  if (std::string_view(path) == "-")
    write_standard_output(bytes);
  else if (const int code = ctf_ext_replace_file(path, bytes.data(), bytes.size(), like))
    fail_with_errno(path, code);
}

} // namespace

void write_output(const char* path, const CtfSection& section, const std::optional<ElfFile>& into) {
  if (into)
    write_bytes(path, copy_with_section(*into, section, path), into->descriptor());
  else
    write_bytes(path, section.bytes, -1);
}

} // namespace ctftool
