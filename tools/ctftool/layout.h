// Facts about types that take several queries.
#pragma once

#include <ctf-api.h>
#include <stdbool.h>

/// The bits that a member of some type occupies, counted from the member's offset.
struct extent {
  bool is_known;
  bool is_bit_field;
  uint64_t first;
  uint64_t bits;
};

struct extent extent_of(ctf_dict_t* dict, ctf_id_t type);

/// Like ctf_type_kind, but tells slices from their bases.
int own_kind(ctf_dict_t* dict, ctf_id_t type);

/// A word for a CTF_K_ value. For tagged types it is the C keyword.
const char* kind_name(int kind);

/// Returns a function's argument types, which the caller frees, or NULL with the error on dict.
ctf_id_t* function_arguments(ctf_dict_t* dict, ctf_id_t type, ctf_funcinfo_t* info);

/// The three tables that give names their types.
enum table { VARIABLES, OBJECTS, FUNCTIONS, TABLE_COUNT };

/// Iterates like ctf_variable_next.
ctf_id_t next_in_table(ctf_dict_t* dict, enum table table, ctf_next_t** it, const char** name);
