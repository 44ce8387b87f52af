#include "open.h"

#include "formats.h"
#include "input_file.h"
#include "report.h"

namespace ctftool {

Archive open_if_present(const char* path, int from) {
  int code = 0;
  Archive archive(ctf_ext_fdopen(InputFile(path).contents(), path, from, &code));
  if (!archive && code != ECTF_NOCTFDATA)
    fail_in_library(path, nullptr, code);
  report_queued(path, nullptr);
  return archive;
}

Archive open_archive(const char* path, int from) {
  Archive archive = open_if_present(path, from);
  if (!archive && from == CTF_EXT_FROM_ANY)
    fail(path, "File does not contain CTF data, nor BTF.");
  if (!archive)
    fail(path, "File does not contain %s data.", title_of_from(from));
  return archive;
}

Archive open_unless_empty(const char* path, int from) {
  Archive archive = open_if_present(path, from);
  if (!archive)
    report_warning(path, "skipped, since it has no %s", title_of_from(from));
  return archive;
}

} // namespace ctftool
