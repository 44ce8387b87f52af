// The edge of the library, where every failure becomes an error code and a queued message.
#include "container/file_source.h"
#include "program/conversion.h"
#include "support/callback.h"
#include "support/sized_struct.h"

using namespace ctf;

namespace {

/// `open(options)` returns an archive or throws.
template <class Open>
ctf_archive_t* guarded(const ctf_dwarf_options_t* given, int* error, Open open) {
  ctf_archive_t* archive = nullptr;
  int code = 0;
  try {
    const ctf_dwarf_options_t options = or_fail(read_sized(given));
    if (options.form > CTF_DWARF_SEPARATED)
      fail(EINVAL);
    archive = open(options);
  } catch (const Failure& failure) {
    if (!failure.message.empty())
      ctf_ext_queue_message(nullptr, false, failure.message.c_str());
    code = failure.code;
  } catch (const std::exception&) {
    if (std::exchange(callback_threw, false))
      throw;
    code = ENOMEM;
  }
  if (error)
    *error = code;
  return archive;
}

} // namespace

extern "C" [[gnu::visibility("default")]] ctf_archive_t*
ctf_dwarf_open(const char* path, const ctf_dwarf_options_t* given, int* error) {
  return guarded(given, error, [&](const ctf_dwarf_options_t& options) {
    if (!path)
      fail(EINVAL);
    const Descriptor file = open_for_reading(path);
    if (!file)
      fail(errno);
    return dwarf::convert(file.get(), path, options);
  });
}

extern "C" [[gnu::visibility("default")]] ctf_archive_t*
ctf_dwarf_fdopen(int fd, const char* path, const ctf_dwarf_options_t* given, int* error) {
  return guarded(given, error, [&](const ctf_dwarf_options_t& options) {
    return dwarf::convert(fd, path, options);
  });
}
