#include "output.h"

#include "outcome.h"

#include <cerrno>
#include <sys/stat.h>

namespace tools {
namespace {

void write_standard_output(Bytes bytes) {
  constexpr const char* place = "standard output";
  if (isatty(STDOUT_FILENO))
    fail(place, "binary data is not written to a terminal");
  if (fwrite(bytes.data(), 1, bytes.size(), stdout) < bytes.size() || fflush(stdout) != 0) {
    const int code = errno;
    clearerr(stdout); // Or run_program would report it again.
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

/// We do not compress the copy: a kernel takes only some settings, and needs it signed first.
void require_plain_name(std::string_view path, const TargetFile& into) {
  const char* compression = into.file().compression();
  if (!compression)
    return;
  struct stat output {};
  struct stat input {};
  const bool is_input = stat(std::string(path).c_str(), &output) == 0 &&
                        fstat(into.file().original(), &input) == 0 &&
                        output.st_dev == input.st_dev && output.st_ino == input.st_ino;
  if (is_input || path.ends_with(".gz") || path.ends_with(".xz") || path.ends_with(".zst"))
    fail(path, "the copy of %s is not compressed; give it a plain name, and then run %s on it",
         into.path(), compression);
}

} // namespace

Written write_output(const char* path, const CtfSection& section,
                     const std::optional<TargetFile>& into) {
  if (into) {
    require_plain_name(path, *into);
    write_bytes(path, into->copy_with(section, path), into->file().original());
  } else {
    write_bytes(path, section.bytes, -1);
  }
  return {section.format.name, section.bytes.size()};
}

bool run_writer(const Options& options, const std::function<Written()>& write) {
  std::optional<Written> written;
  const auto work = [&] {
    written = write();
    return true;
  };
  return run_with_outcome(options, work, [&](JsonObject& out) {
    out.text("output", options.output);
    if (written) {
      out.text("format", written->format);
      out.unsigned_number("size", written->size);
    }
  });
}

} // namespace tools
