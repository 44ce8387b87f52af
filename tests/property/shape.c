#include "shape.h"

enum { MAX_ARGUMENTS = 256 };

static void require_read(ctf_dict_t* dict, ctf_id_t type, int result) {
  if (result < 0) {
    fail("cannot read type %#lx: %s", type, ctf_errmsg(ctf_errno(dict)));
  }
}

const char* raw_name(ctf_dict_t* dict, ctf_id_t type) {
  const char* name = ctf_type_name_raw(dict, type);
  return name == NULL ? "" : name;
}

static int send_member(const char* name, ctf_id_t type, unsigned long offset, void* argument) {
  const shape_sink_t* sink = argument;
  sink->text(sink->state, name);
  sink->number(sink->state, (int64_t)offset);
  sink->reference(sink->state, type);
  return 0;
}

static int send_enumerator(const char* name, int value, void* argument) {
  const shape_sink_t* sink = argument;
  sink->text(sink->state, name);
  sink->number(sink->state, value);
  return 0;
}

static void send_encoding(ctf_dict_t* dict, ctf_id_t type, const shape_sink_t* sink) {
  ctf_encoding_t encoding;
  if (ctf_type_encoding(dict, type, &encoding) == 0) {
    sink->number(sink->state, encoding.cte_format);
    sink->number(sink->state, encoding.cte_offset);
    sink->number(sink->state, encoding.cte_bits);
    sink->number(sink->state, ctf_type_size(dict, type));
  }
}

static void send_function(ctf_dict_t* dict, ctf_id_t type, const shape_sink_t* sink) {
  ctf_funcinfo_t info;
  ctf_id_t arguments[MAX_ARGUMENTS];
  require_read(dict, type, ctf_func_type_info(dict, type, &info));
  require_read(dict, type, ctf_func_type_args(dict, type, MAX_ARGUMENTS, arguments));
  sink->reference(sink->state, info.ctc_return);
  sink->number(sink->state, info.ctc_flags);
  sink->number(sink->state, info.ctc_argc);
  for (uint32_t i = 0; i < info.ctc_argc && i < MAX_ARGUMENTS; i++) {
    sink->reference(sink->state, arguments[i]);
  }
}

void send_shape(ctf_dict_t* dict, ctf_id_t type, const shape_sink_t* sink) {
  const int kind = ctf_type_kind(dict, type);
  sink->number(sink->state, kind);

  /* A slice reports the kind of its base, if any, but differs in having a reference. */
  const ctf_id_t base = ctf_type_reference(dict, type);
  if (base != CTF_ERR) {
    sink->reference(sink->state, base);
    if (kind == CTF_K_INTEGER || kind == CTF_K_FLOAT || kind == CTF_K_ENUM) {
      send_encoding(dict, type, sink);
    }
    return;
  }
  require_read(dict, type, kind);
  ctf_arinfo_t array;
  switch (kind) {
  case CTF_K_INTEGER:
  case CTF_K_FLOAT:
    send_encoding(dict, type, sink);
    break;
  case CTF_K_ARRAY:
    require_read(dict, type, ctf_array_info(dict, type, &array));
    sink->reference(sink->state, array.ctr_contents);
    sink->reference(sink->state, array.ctr_index);
    sink->number(sink->state, array.ctr_nelems);
    break;
  case CTF_K_FUNCTION:
    send_function(dict, type, sink);
    break;
  case CTF_K_STRUCT:
  case CTF_K_UNION:
    sink->number(sink->state, ctf_type_size(dict, type));
    require_read(dict, type, ctf_member_iter(dict, type, send_member, (void*)sink));
    break;
  case CTF_K_ENUM:
    sink->number(sink->state, ctf_type_size(dict, type));
    require_read(dict, type, ctf_enum_iter(dict, type, send_enumerator, (void*)sink));
    break;
  case CTF_K_FORWARD:
    sink->number(sink->state, ctf_type_kind_forwarded(dict, type));
    break;
  default:
    break;
  }
}

void send_types(ctf_dict_t* dict, const shape_sink_t* sink) {
  ctf_next_t* next = NULL;
  ctf_id_t type = 0;
  int root = 0;
  while ((type = ctf_type_next(dict, &next, &root, 1)) != CTF_ERR) {
    sink->text(sink->state, "\n");
    sink->reference(sink->state, type);
    sink->number(sink->state, root != 0);
    sink->text(sink->state, raw_name(dict, type));
    send_shape(dict, type, sink);
  }
}
