// Members as they are laid out, and the values in them.
#include "api/guard.h"
#include "query/members.h"
#include "support/sized_struct.h"
#include "values/format.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

constexpr size_t all_value_flags = 2 * CTF_EXT_VALUE_INDENTED - 1;

/// Calls `read(memory, place)` if the arguments are sound.
template <class R, class Read>
Result<R> reading_value(const Dict& dict, const ctf_ext_place_t* place, const void* data,
                        size_t size, size_t flags, Read read) {
  if (!place || (!data && size > 0) || flags > all_value_flags)
    return Error{EINVAL};
  const values::Memory memory{bytes_at(data, size), values::order_for(dict, flags)};
  return read(memory, values::checked_place(dict, *place, size));
}

} // namespace

CTF_API int ctf_ext_type_fields(ctf_dict_t* handle, ctf_id_t id, ctf_ext_field_t* out, size_t room,
                                uint64_t* padding_bits) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const Type container = CTF_TRY(resolve_container(dict, asked_id(dict, id)));
    std::vector<MemberField> fields;
    append_fields(dict, container, fields);
    HoleFinder holes(container);
    for (size_t at = 0; at < fields.size(); ++at) {
      const MemberField& field = fields[at];
      const uint64_t hole = holes.pass(field);
      if (out && at < room)
        out[at] = {field.name, field.type.value,   field.first_bit,           field.bits,
                   hole,       field.is_bit_field, field.contents.has_value()};
    }
    give(padding_bits, holes.padding());
    return static_cast<int>(fields.size());
  });
}

CTF_API int ctf_ext_path_place(ctf_dict_t* handle, ctf_id_t id, const char* path,
                               ctf_ext_place_t* out) {
  return on_dict<int>(handle, [&](const Dict& dict) {
    const values::Place place = values::follow_path(dict, asked_id(dict, id), path ? path : "");
    give(out, ctf_ext_place_t{place.type.value, place.first_bit, place.bits, place.is_bit_field,
                              place.subscripts});
    return 0;
  });
}

CTF_API int ctf_ext_read_scalar(ctf_dict_t* handle, const ctf_ext_place_t* given, const void* data,
                                size_t size, unsigned flags, ctf_ext_scalar_t* scalar) {
  return on_dict<int>(handle, [&](const Dict& dict) {
    return reading_value<int>(dict, given, data, size, flags,
                              [&](const values::Memory& memory, const values::Place& place) {
                                give(scalar, values::read_scalar(memory, place));
                                return 0;
                              });
  });
}

CTF_API char* ctf_ext_format_value(ctf_dict_t* handle, const ctf_ext_place_t* given,
                                   const void* data, size_t size,
                                   const ctf_ext_value_options_t* given_options) {
  return on_dict<char*>(handle, [&](const Dict& dict) -> Result<char*> {
    const ctf_ext_value_options_t options = CTF_TRY(read_sized(given_options));
    return reading_value<char*>(dict, given, data, size, options.flags,
                                [&](const values::Memory& memory, const values::Place& place) {
                                  Text text;
                                  values::append_value(dict, memory, place, options, text);
                                  return malloc_copy(text.view());
                                });
  });
}
