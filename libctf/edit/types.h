// Adding types, with GNU's checks in GNU's order. `flag` is CTF_ADD_ROOT or CTF_ADD_NONROOT.
// A failure may leave part of its work, so these run under Editor::atomically.
#pragma once

#include "model/dict.h"

namespace ctf {

/// Adds a record as it is. Only the flag is checked, and that no stored type holds the name.
/// A root struct, union or enum takes the place of its root forward.
Result<TypeId> add_record(Dict& dict, uint32_t flag, const char* name, Kind kind, uint64_t size,
                          uint32_t vlen = 0, Bytes payload = {});

Result<TypeId> add_number(Dict& dict, uint32_t flag, Kind kind, const char* name,
                          const ctf_encoding_t* encoding);
/// A pointer or a qualifier.
Result<TypeId> add_reference(Dict& dict, uint32_t flag, Kind kind, TypeId target);
Result<TypeId> add_typedef(Dict& dict, uint32_t flag, const char* name, TypeId target);
Result<TypeId> add_array(Dict& dict, uint32_t flag, const ctf_arinfo_t* info);
Result<TypeId> add_function(Dict& dict, uint32_t flag, const ctf_funcinfo_t* info,
                            const ctf_id_t* arguments);
bool can_be_sliced(const Dict& dict, TypeId base);
Result<TypeId> add_slice(Dict& dict, uint32_t flag, TypeId base, const ctf_encoding_t* encoding);
Result<TypeId> add_forward(Dict& dict, uint32_t flag, const char* name, uint32_t kind);
Result<TypeId> add_unknown(Dict& dict, uint32_t flag, const char* name);
Result<TypeId> add_enum(Dict& dict, uint32_t flag, const char* name);
Result<TypeId> add_enum_encoded(Dict& dict, uint32_t flag, const char* name,
                                const ctf_encoding_t* encoding);

Status set_array(Dict& dict, TypeId id, const ctf_arinfo_t* info);

Status add_binding(Dict& dict, BindingKind kind, const char* name, TypeId type);

} // namespace ctf
