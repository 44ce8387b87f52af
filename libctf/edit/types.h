// Adding types, with GNU's checks in GNU's order. `flag` is CTF_ADD_ROOT or CTF_ADD_NONROOT.
#pragma once

#include "edit/editor.h"

namespace ctf {

/// Adds a record as it is. Only the flag is checked, and that no stored type holds the name.
/// A root struct, union or enum takes the place of its root forward.
Result<TypeId> add_record(Editor& editor, uint32_t flag, const char* name, Kind kind, uint64_t size,
                          uint32_t vlen = 0, Bytes payload = {});

Result<TypeId> add_number(Editor& editor, uint32_t flag, Kind kind, const char* name,
                          const ctf_encoding_t* encoding);
/// A pointer or a qualifier.
Result<TypeId> add_reference(Editor& editor, uint32_t flag, Kind kind, ctf_id_t target);
Result<TypeId> add_typedef(Editor& editor, uint32_t flag, const char* name, ctf_id_t target);
Result<TypeId> add_array(Editor& editor, uint32_t flag, const ctf_arinfo_t* info);
Result<TypeId> add_function(Editor& editor, uint32_t flag, const ctf_funcinfo_t* info,
                            const ctf_id_t* arguments);
bool can_be_sliced(const Dict& dict, TypeId base);
Result<TypeId> add_slice(Editor& editor, uint32_t flag, ctf_id_t base,
                         const ctf_encoding_t* encoding);
Result<TypeId> add_forward(Editor& editor, uint32_t flag, const char* name, uint32_t kind);
Result<TypeId> add_unknown(Editor& editor, uint32_t flag, const char* name);
Result<TypeId> add_enum(Editor& editor, uint32_t flag, const char* name);
Result<TypeId> add_enum_encoded(Editor& editor, uint32_t flag, const char* name,
                                const ctf_encoding_t* encoding);

Status set_array(const Dict& dict, ctf_id_t id, const ctf_arinfo_t* info);

Status add_binding(Editor& editor, BindingKind kind, const char* name, ctf_id_t type);

} // namespace ctf
