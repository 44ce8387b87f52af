// The openers that libctf-nobfd lacks.
#include "api/guard.h"
#include "api/opener.h"
#include "container/bfd.h"
#include "container/file.h"

using namespace ctf;
using namespace ctf::api;

PathOpener* const ctf::api::path_opener = open_path;

CTF_API ctf_archive_t* ctf_open(const char* path, const char* target, int* error) {
  return opening(error, [&] { return open_path(path, target, CTF_EXT_FROM_ANY); });
}

CTF_API ctf_archive_t* ctf_arc_open(const char* path, int* error) {
  return ctf_open(path, nullptr, error);
}

CTF_API ctf_archive_t* ctf_fdopen(int fd, const char* path, const char* target, int* error) {
  return opening(error, [&] { return open_descriptor(fd, path, target, CTF_EXT_FROM_ANY); });
}

CTF_API ctf_archive_t* ctf_ext_open(const char* path, int from, int* error) {
  return opening(error, [&] { return open_path(path, nullptr, from); });
}

CTF_API ctf_archive_t* ctf_ext_fdopen(int fd, const char* path, int from, int* error) {
  return opening(error, [&] { return open_descriptor(fd, path, nullptr, from); });
}

CTF_API ctf_archive_t* ctf_ext_open_image(const void* image, size_t size, const char* name,
                                          int from, int* error) {
  return opening(error, [&] {
    if (!image)
      fail(EINVAL);
    return open_image(bytes_at(image, size), name, from);
  });
}

CTF_API ctf_archive_t* ctf_bfdopen(bfd* file, int* error) {
  return opening(error, [&] { return open_bfd(file, nullptr); });
}

CTF_API ctf_archive_t* ctf_bfdopen_ctfsect(bfd* file, const ctf_sect_t* data, int* error) {
  return opening(error, [&] {
    if (!data || !data->cts_data)
      fail(ECTF_FMT, "ctf_bfdopen(): CTF section is NULL: no error");
    return open_bfd(file, data);
  });
}
