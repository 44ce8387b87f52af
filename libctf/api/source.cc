// Definitions and headers.
#include "api/guard.h"
#include "formats/table.h"
#include "source/definition.h"
#include "source/header.h"
#include "support/sized_struct.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

Result<ctf_ext_source_options_t> read_source_options(const ctf_ext_source_options_t* given) {
  const ctf_ext_source_options_t options = CTF_TRY(read_sized(given));
  if (options.flags >= 2 * CTF_EXT_SOURCE_BPF)
    return Error{EINVAL};
  return options;
}

} // namespace

CTF_API char* ctf_ext_type_definition(ctf_dict_t* handle, ctf_id_t id, const char* name,
                                      const ctf_ext_source_options_t* given) {
  return on_dict<char*>(handle, [&](const Dict& dict) -> Result<char*> {
    const ctf_ext_source_options_t options = CTF_TRY(read_source_options(given));
    const source::Style style{.is_commented = true,
                              .expands = (options.flags & CTF_EXT_SOURCE_EXPAND) != 0,
                              .cache_line = options.cache_line,
                              .tags = &tag_spelling()};
    Text text;
    source::append_definition(
        dict, asked_id(dict, id),
        {style, (options.flags & CTF_EXT_SOURCE_UTF8) != 0, name, options.section}, text);
    return malloc_copy(text.view());
  });
}

CTF_API char* ctf_ext_header(const ctf_ext_selection_t* wanted,
                             const ctf_ext_source_options_t* given, int* error) {
  return with_error<char*>(error, [&]() -> Result<char*> {
    const size_t flags = CTF_TRY(read_source_options(given)).flags;
    survey::Selection selection(CTF_TRY(read_sized(wanted)));
    Buffer text = source::make_header(selection, {(flags & CTF_EXT_SOURCE_EXPAND) != 0,
                                                  (flags & CTF_EXT_SOURCE_UTF8) != 0,
                                                  (flags & CTF_EXT_SOURCE_BPF) != 0});
    return reinterpret_cast<char*>(text.release());
  });
}
