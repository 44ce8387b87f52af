#include "layout.h"

#include "report.h"

#include <stdlib.h>

int own_kind(ctf_dict_t* dict, ctf_id_t type) {
  // Only a slice has both an encoding and a type beneath it.
  ctf_encoding_t encoding;
  if (ctf_type_encoding(dict, type, &encoding) == 0 && ctf_type_reference(dict, type) != CTF_ERR)
    return CTF_K_SLICE;
  return ctf_type_kind(dict, type);
}

struct extent extent_of(ctf_dict_t* dict, ctf_id_t type) {
  const ctf_id_t resolved = ctf_type_resolve(dict, type);
  const ssize_t size = resolved == CTF_ERR ? -1 : ctf_type_size(dict, resolved);
  if (size < 0)
    return (struct extent){0};
  const uint64_t bits = (uint64_t)size * 8;
  const int kind = own_kind(dict, resolved);
  ctf_encoding_t encoding;
  // Sun's dialect has no slices: a bit-field is an integer narrower than its size.
  if ((kind == CTF_K_SLICE || kind == CTF_K_INTEGER) &&
      ctf_type_encoding(dict, resolved, &encoding) == 0 &&
      (kind == CTF_K_SLICE || encoding.cte_bits < bits))
    return (struct extent){true, true, encoding.cte_offset, encoding.cte_bits};
  return (struct extent){true, false, 0, bits};
}

const char* kind_name(int kind) {
  static const char* const names[] = {
      [CTF_K_UNKNOWN] = "unknown", [CTF_K_INTEGER] = "integer",   [CTF_K_FLOAT] = "float",
      [CTF_K_POINTER] = "pointer", [CTF_K_ARRAY] = "array",       [CTF_K_FUNCTION] = "function",
      [CTF_K_STRUCT] = "struct",   [CTF_K_UNION] = "union",       [CTF_K_ENUM] = "enum",
      [CTF_K_FORWARD] = "forward", [CTF_K_TYPEDEF] = "typedef",   [CTF_K_VOLATILE] = "volatile",
      [CTF_K_CONST] = "const",     [CTF_K_RESTRICT] = "restrict", [CTF_K_SLICE] = "slice",
  };
  return names[kind >= 0 && kind <= CTF_K_SLICE ? kind : CTF_K_UNKNOWN];
}

ctf_id_t* function_arguments(ctf_dict_t* dict, ctf_id_t type, ctf_funcinfo_t* info) {
  if (ctf_func_type_info(dict, type, info) < 0)
    return NULL;
  ctf_id_t* arguments = allocated(calloc((size_t)info->ctc_argc + 1, sizeof *arguments));
  if (ctf_func_type_args(dict, type, info->ctc_argc, arguments) == 0)
    return arguments;
  free(arguments);
  return NULL;
}

ctf_id_t next_in_table(ctf_dict_t* dict, enum table table, ctf_next_t** it, const char** name) {
  return table == VARIABLES ? ctf_variable_next(dict, it, name)
                            : ctf_symbol_next(dict, it, name, table == FUNCTIONS);
}
