// Writing dicts and archives.
#include "api/guard.h"
#include "container/assemble_archive.h"
#include "formats/table.h"
#include "write/output.h"

#include <ctf-ext.h>
#include <unistd.h>

using namespace ctf;
using namespace ctf::api;

namespace {

constexpr size_t never_compress = SIZE_MAX;

Written write_dict(Dict& dict, size_t threshold) {
  Written written(dict, *default_format().writer, WriteRequest::plain());
  written.compress(threshold);
  return written;
}

int write_to_descriptor(ctf_dict_t* handle, int fd, size_t threshold) {
  return on_dict<int>(handle, [&](Dict& dict) {
    Written written = write_dict(dict, threshold);
    if (const int error = write_fully(fd, written.bytes()))
      fail(error, "ctf_compress_write: error writing");
    written.confirm();
    return 0;
  });
}

/// Returns 0 or an error code. Messages go on the first dict.
template <class Deliver>
int write_archive(ctf_dict_t** dicts, size_t count, const char** names, size_t threshold,
                  Deliver deliver) {
  for (size_t at = 0; at < count; ++at)
    if (!dicts || !dicts[at] || !names || !names[at])
      return EINVAL;
  Done done;
  return attempt(done, count > 0 ? unwrap(dicts[0])->messages() : open_messages(), [&] {
    std::vector<NamedOutput> members;
    for (size_t at = 0; at < count; ++at)
      members.push_back({names[at], write_dict(*unwrap(dicts[at]), threshold)});
    deliver(assemble_archive(members, count > 0 ? unwrap(dicts[0])->data_model() : 0).bytes());
    for (NamedOutput& member : members)
      member.written.confirm();
    return Done{};
  });
}

} // namespace

CTF_API unsigned char* ctf_write_mem(ctf_dict_t* handle, size_t* size, size_t threshold) {
  return on_dict<unsigned char*>(
      handle, [&](Dict& dict) { return hand_over(write_dict(dict, threshold).confirm(), size); });
}

CTF_API int ctf_write(ctf_dict_t* handle, int fd) {
  return write_to_descriptor(handle, fd, never_compress);
}

CTF_API int ctf_compress_write(ctf_dict_t* handle, int fd) {
  return write_to_descriptor(handle, fd, 0);
}

CTF_API int ctf_gzwrite(ctf_dict_t* handle, gzFile file) {
  return on_dict<int>(handle, [&](Dict& dict) -> Result<int> {
    Written written = write_dict(dict, never_compress);
    const Bytes bytes = written.bytes();
    if (gzfwrite(bytes.data(), 1, bytes.size(), file) == bytes.size()) {
      written.confirm();
      return 0;
    }
    const int system_error = errno;
    int status = Z_OK;
    gzerror(file, &status);
    if (status == Z_ERRNO && system_error != 0)
      return Error{system_error};
    return Error{status == Z_MEM_ERROR ? ENOMEM : ECTF_COMPRESS + 0};
  });
}

CTF_API int ctf_arc_write(const char* path, ctf_dict_t** dicts, size_t count, const char** names,
                          size_t threshold) {
  if (!path)
    return EINVAL;
  return write_archive(dicts, count, names, threshold,
                       [&](Bytes bytes) { rewrite_file(path, bytes, "ctf_arc_write()"); });
}

CTF_API int ctf_arc_write_fd(int fd, ctf_dict_t** dicts, size_t count, const char** names,
                             size_t threshold) {
  return write_archive(dicts, count, names, threshold, [&](Bytes bytes) {
    if (lseek(fd, 0, SEEK_SET) < 0)
      fail(errno, "ctf_arc_write(): cannot extend file while writing");
    if (const int error = write_fully(fd, bytes))
      fail(error, "ctf_arc_write(): cannot write CTF file to archive");
  });
}

CTF_API int ctf_ext_replace_file(const char* path, const void* data, size_t size, int like) {
  if (!path || (!data && size > 0))
    return EINVAL;
  Done done;
  return attempt(done, open_messages(), [&]() -> Status {
    if (const int error = replace_file(path, bytes_at(data, size), like))
      return Error{error};
    return Done{};
  });
}
