// Linking.
#include "api/byte_order.h"
#include "api/guard.h"
#include "api/opener.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

template <class Body> int on_linker(ctf_dict_t* handle, Body body) {
  return on_dict<int>(handle, [&](Dict& dict) { return zero_if(body(Linker::of(dict))); });
}

} // namespace

CTF_API int ctf_link_add_ctf(ctf_dict_t* handle, ctf_archive_t* archive, const char* name) {
  return on_linker(handle, [&](Linker& linker) -> Status {
    if (!name)
      return Error{EINVAL};
    if (!archive && !path_opener)
      return Error{ECTF_NEEDSBFD};
    return linker.add_file(name, std::make_unique<ArchiveFile>(unwrap(archive), name, path_opener));
  });
}

CTF_API int ctf_link_add_cu_mapping(ctf_dict_t* handle, const char* source, const char* target) {
  return on_linker(handle, [&](Linker& linker) {
    return source && target ? linker.add_mapping(source, target) : Error{EINVAL};
  });
}

CTF_API void ctf_link_set_memb_name_changer(ctf_dict_t* handle,
                                            ctf_link_memb_name_changer_f* changer, void* argument) {
  if (Dict* dict = unwrap(handle))
    dict->attached().name_changer = {changer, argument};
}

CTF_API int ctf_link_set_variable_filter(ctf_dict_t* handle, ctf_link_variable_filter_f* filter,
                                         void* argument) {
  return on_dict<int>(handle, [&](Dict& dict) {
    dict.attached().variable_filter = {filter, argument};
    return 0;
  });
}

CTF_API int ctf_link(ctf_dict_t* handle, int flags) {
  return on_linker(handle, [&](Linker& linker) {
    linker.link(flags);
    unwrap(handle)->last_error().set(0);
    return Done{};
  });
}

CTF_API int ctf_link_add_strtab(ctf_dict_t* handle, ctf_link_strtab_string_f* next_string,
                                void* argument) {
  return on_linker(handle, [&](Linker& linker) -> Status {
    if (!next_string)
      return Error{EINVAL};
    linker.reported.add_strings(
        [&](uint32_t& offset) { return call_back(next_string, &offset, argument); });
    linker.note_strings_reported();
    return Done{};
  });
}

CTF_API int ctf_link_add_linker_symbol(ctf_dict_t* handle, ctf_link_sym_t* symbol) {
  return on_linker(handle, [&](Linker& linker) -> Status {
    if (!symbol)
      return Error{EINVAL};
    linker.reported.add_symbol(*symbol);
    return Done{};
  });
}

CTF_API int ctf_ext_link_set_symbols(ctf_dict_t* handle, const ctf_sect_t* symbols,
                                     const ctf_sect_t* strings, int byte_order) {
  return on_linker(handle, [&](Linker& linker) -> Status {
    if (!symbols)
      return Error{EINVAL};
    SymbolSections sections = SymbolSections::of(symbols, strings);
    sections.order = CTF_TRY(order_named(byte_order));
    return linker.set_symbols(sections.checked_table());
  });
}

CTF_API int ctf_link_shuffle_syms(ctf_dict_t* handle) {
  return on_linker(handle, [&](Linker& linker) {
    linker.reported.settle_symbols();
    return Done{};
  });
}

CTF_API unsigned char* ctf_link_write(ctf_dict_t* handle, size_t* size, size_t threshold) {
  return on_dict<unsigned char*>(
      handle, [&](Dict& dict) { return hand_over(write_link(dict, threshold), size); });
}
