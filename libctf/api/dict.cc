// A dict's lifetime and properties.
#include "api/guard.h"
#include "container/section.h"
#include "edit/editor.h"
#include "formats/table.h"

using namespace ctf;
using namespace ctf::api;

namespace {

constexpr ctf_sect_t no_section{"", nullptr, 0, 0};

int set_name(ctf_dict_t* handle, void (Dict::*set)(const char*), const char* name) {
  return on_dict<int>(handle, [&](Dict& dict) {
    (dict.*set)(name);
    return 0;
  });
}

} // namespace

CTF_API ctf_dict_t* ctf_bufopen(const ctf_sect_t* data, const ctf_sect_t* symbols,
                                const ctf_sect_t* strings, int* error) {
  return with_error<ctf_dict_t*>(error, [&]() -> Result<ctf_dict_t*> {
    if (!data)
      return Error{EINVAL};
    return hand_over(open_section_as_dict(*data, SymbolSections::of(symbols, strings)));
  });
}

CTF_API ctf_dict_t* ctf_simple_open(const char* data, size_t data_size, const char* symbols,
                                    size_t symbols_size, size_t symbol_size, const char* strings,
                                    size_t strings_size, int* error) {
  const ctf_sect_t data_section{".ctf", data, data_size, 1};
  const ctf_sect_t symbol_section{".ctf", symbols, symbols_size, symbol_size};
  const ctf_sect_t string_section{".ctf", strings, strings_size, 1};
  return ctf_bufopen(data ? &data_section : nullptr, symbols ? &symbol_section : nullptr,
                     strings ? &string_section : nullptr, error);
}

CTF_API void ctf_ref(ctf_dict_t* handle) { DictRef(unwrap(handle)).release(); }
CTF_API void ctf_dict_close(ctf_dict_t* handle) { DictRef::adopt(unwrap(handle)); }
CTF_API void ctf_file_close(ctf_dict_t* handle) { ctf_dict_close(handle); }

CTF_API ctf_archive_t* ctf_get_arc(const ctf_dict_t* handle) {
  const Origin* origin = handle ? unwrap(handle)->stored_form().origin.get() : nullptr;
  return origin ? origin->archive.load() : nullptr;
}

CTF_API ctf_sect_t ctf_getdatasect(const ctf_dict_t* handle) {
  if (!handle)
    return no_section;
  const ctf_sect_t& data = unwrap(handle)->stored_form().data;
  return data.cts_data ? data : section_of_created_dict();
}

CTF_API ctf_sect_t ctf_getsymsect(const ctf_dict_t* handle) {
  return handle ? unwrap(handle)->stored_form().symbols : no_section;
}

CTF_API ctf_sect_t ctf_getstrsect(const ctf_dict_t* handle) {
  return handle ? unwrap(handle)->stored_form().strings : no_section;
}

CTF_API void ctf_symsect_endianness(ctf_dict_t* handle, int little_endian) {
  if (handle)
    unwrap(handle)->set_symbol_order(little_endian ? endian::little : endian::big);
}

CTF_API const char* ctf_cuname(ctf_dict_t* handle) {
  return handle ? unwrap(handle)->cu_name() : nullptr;
}

CTF_API int ctf_cuname_set(ctf_dict_t* handle, const char* name) {
  return set_name(handle, &Dict::set_cu_name, name);
}

CTF_API const char* ctf_parent_name(ctf_dict_t* handle) {
  return handle ? unwrap(handle)->parent_name() : nullptr;
}

CTF_API int ctf_parent_name_set(ctf_dict_t* handle, const char* name) {
  return set_name(handle, &Dict::set_parent_name, name);
}

CTF_API ctf_dict_t* ctf_parent_dict(ctf_dict_t* handle) {
  return handle && unwrap(handle)->parent() ? unwrap(handle)->parent()->handle() : nullptr;
}

CTF_API ctf_dict_t* ctf_parent_file(ctf_dict_t* handle) { return ctf_parent_dict(handle); }

CTF_API int ctf_import(ctf_dict_t* handle, ctf_dict_t* parent) {
  return on_dict<int>(handle, [&](Dict& dict) -> Result<int> {
    const bool is_read_anew = dict.stored_form().read_against && dict.parent() != unwrap(parent);
    CTF_TRY(dict.import(unwrap(parent)));
    if (is_read_anew && Editor::find(dict))
      Editor::of(dict).forget_history();
    return 0;
  });
}

CTF_API int ctf_type_isparent(ctf_dict_t* handle, ctf_id_t id) {
  return (handle ? unwrap(handle)->ids() : wide_ids).in_parent_range(id_from_caller(id));
}

CTF_API int ctf_type_ischild(ctf_dict_t* handle, ctf_id_t id) {
  return !ctf_type_isparent(handle, id);
}

CTF_API int ctf_getmodel(ctf_dict_t* handle) { return handle ? unwrap(handle)->data_model() : -1; }

CTF_API int ctf_setmodel(ctf_dict_t* handle, int model) {
  return on_dict<int>(handle, [&](Dict& dict) -> Result<int> {
    if (model != CTF_MODEL_ILP32 && model != CTF_MODEL_LP64)
      return Error{EINVAL};
    dict.set_data_model(model);
    return 0;
  });
}

CTF_API void* ctf_getspecific(ctf_dict_t* handle) {
  return handle ? unwrap(handle)->attached().user_data : nullptr;
}

CTF_API void ctf_setspecific(ctf_dict_t* handle, void* data) {
  if (handle)
    unwrap(handle)->attached().user_data = data;
}
