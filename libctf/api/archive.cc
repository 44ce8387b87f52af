// Archives and their members.
#include "api/iterator.h"
#include "container/archive_layout.h"
#include "container/section.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

ctf_dict_t* open_member(const ctf_archive_t* handle, const SymbolSections* sections,
                        const char* name, int* error) {
  return on_archive<ctf_dict_t*>(handle, error, [&](const Archive& archive) -> Result<ctf_dict_t*> {
    const std::optional<size_t> index =
        archive.index_of(name ? name : archive_layout::default_member);
    if (!index)
      return Error{ECTF_ARNNAME};
    return hand_over(archive.open(*index, sections));
  });
}

} // namespace

CTF_API ctf_archive_t* ctf_arc_bufopen(const ctf_sect_t* data, const ctf_sect_t* symbols,
                                       const ctf_sect_t* strings, int* error) {
  return opening(error, [&] {
    if (!data)
      fail(EINVAL);
    return open_section(
        *data, [&](Bytes) { return SymbolSections::of(symbols, strings); },
        std::make_shared<Origin>());
  });
}

CTF_API void ctf_arc_close(ctf_archive_t* handle) { delete unwrap(handle); }
CTF_API void ctf_close(ctf_archive_t* handle) { ctf_arc_close(handle); }

CTF_API size_t ctf_archive_count(const ctf_archive_t* handle) {
  return handle ? unwrap(handle)->size() : 0;
}

CTF_API int ctf_ext_arc_file_model(const ctf_archive_t* handle) {
  return handle ? unwrap(handle)->file_model() : 0;
}

CTF_API void ctf_arc_flush_caches(ctf_archive_t* handle) {
  if (handle)
    unwrap(handle)->flush();
}

CTF_API void ctf_arc_symsect_endianness(ctf_archive_t* handle, int little_endian) {
  if (handle)
    unwrap(handle)->set_symbol_order(little_endian ? endian::little : endian::big);
}

CTF_API ctf_dict_t* ctf_dict_open(const ctf_archive_t* handle, const char* name, int* error) {
  return open_member(handle, nullptr, name, error);
}

CTF_API ctf_dict_t* ctf_dict_open_sections(const ctf_archive_t* handle, const ctf_sect_t* symbols,
                                           const ctf_sect_t* strings, const char* name,
                                           int* error) {
  const SymbolSections sections = SymbolSections::of(symbols, strings);
  return open_member(handle, &sections, name, error);
}

CTF_API ctf_dict_t* ctf_arc_open_by_name(const ctf_archive_t* handle, const char* name,
                                         int* error) {
  return ctf_dict_open(handle, name, error);
}

CTF_API ctf_dict_t* ctf_arc_open_by_name_sections(const ctf_archive_t* handle,
                                                  const ctf_sect_t* symbols,
                                                  const ctf_sect_t* strings, const char* name,
                                                  int* error) {
  return ctf_dict_open_sections(handle, symbols, strings, name, error);
}

CTF_API ctf_dict_t* ctf_archive_next(const ctf_archive_t* handle, ctf_next_t** iterator,
                                     const char** name, int skip_parent, int* error) {
  return on_archive<ctf_dict_t*>(handle, error, [&](const Archive& archive) {
    const auto open = [&](size_t index) {
      const char* member = archive.name_at(index);
      if (skip_parent && std::strcmp(member, archive_layout::default_member) == 0)
        return DictRef();
      give(name, member);
      return DictRef(&archive.shared(index));
    };
    const auto step = [&](ctf_next& state) -> Result<ctf_dict_t*> {
      while (state.position < archive.size()) {
        DictRef dict = passing_damage(state.position, open);
        ++state.position;
        if (dict)
          return hand_over(std::move(dict));
      }
      return Error{ECTF_NEXT_END};
    };
    return iterate(iterator, Iteration::archive_members, handle, step);
  });
}

CTF_API int ctf_archive_iter(const ctf_archive_t* handle, ctf_archive_member_f* visit,
                             void* argument) {
  return on_archive<int>(handle, nullptr, [&](const Archive& archive) {
    for (size_t index = 0; index < archive.size(); ++index) {
      const DictRef dict(&archive.shared(index));
      if (const int stop = call_back(visit, dict->handle(), archive.name_at(index), argument))
        return stop;
    }
    return 0;
  });
}

CTF_API int ctf_archive_raw_iter(const ctf_archive_t* handle, ctf_archive_raw_member_f* visit,
                                 void* argument) {
  return on_archive<int>(handle, nullptr, [&](const Archive& archive) {
    if (archive.is_bare())
      return -EINVAL;
    for (size_t index = 0; index < archive.size(); ++index) {
      const Bytes bytes = archive.bytes_at(index);
      if (const int stop =
              call_back(visit, archive.name_at(index), bytes.data(), bytes.size(), argument))
        return stop;
    }
    return 0;
  });
}
