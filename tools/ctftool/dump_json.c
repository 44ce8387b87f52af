#include "dump_json.h"

#include "escape.h"
#include "layout.h"
#include "report.h"

#include <stdlib.h>

static void put_text(const char* key, const char* text) {
  printf(", \"%s\": ", key);
  put_json_string(text);
}

static void put_number(const char* key, int64_t value) { printf(", \"%s\": %" PRId64, key, value); }

static void put_flag(const char* key, bool value) {
  printf(", \"%s\": %s", key, value ? "true" : "false");
}

/// Opens the next object of a list. *count is the number of those before it.
static void begin_named(size_t* count, const char* spacing, const char* name) {
  printf("%s%s{\"name\": ", (*count)++ ? "," : "", spacing);
  put_json_string(name);
}

static bool fail(const struct member* member, ctf_id_t type) {
  return FAIL(member->place, "type 0x%lx: %s", type, ctf_errmsg(ctf_errno(member->dict)));
}

static bool put_members(const struct member* member, ctf_id_t type) {
  ctf_next_t* it = NULL;
  const char* name;
  ctf_id_t inner;
  size_t count = 0;
  printf(", \"members\": [");
  for (ssize_t offset;
       (offset = ctf_member_next(member->dict, type, &it, &name, &inner, 0)) >= 0;) {
    const struct extent extent = extent_of(member->dict, inner);
    begin_named(&count, "\n    ", name);
    put_number("type", inner);
    put_number("bit_offset", offset + extent.first);
    if (extent.is_bit_field)
      put_number("bit_width", extent.bits);
    putchar('}');
  }
  putchar(']');
  return reached_end(member, it);
}

static bool put_enumerators(const struct member* member, ctf_id_t type) {
  ctf_next_t* it = NULL;
  int value;
  size_t count = 0;
  printf(", \"enumerators\": [");
  for (const char* name; (name = ctf_enum_next(member->dict, type, &it, &value));) {
    begin_named(&count, "\n    ", name);
    put_number("value", value);
    putchar('}');
  }
  putchar(']');
  return reached_end(member, it);
}

static bool put_signature(const struct member* member, ctf_id_t type) {
  ctf_funcinfo_t info;
  ctf_id_t* arguments = function_arguments(member->dict, type, &info);
  if (!arguments)
    return fail(member, type);
  put_number("returns", info.ctc_return);
  put_flag("variadic", info.ctc_flags & CTF_FUNC_VARARG);
  printf(", \"arguments\": [");
  for (uint32_t at = 0; at < info.ctc_argc; ++at)
    printf("%s%lu", at ? ", " : "", arguments[at]);
  putchar(']');
  free(arguments);
  return true;
}

static bool put_details(const struct member* member, ctf_id_t type, int kind) {
  ctf_dict_t* dict = member->dict;
  const ctf_id_t target = ctf_type_reference(dict, type);
  if (target != CTF_ERR)
    put_number("type", target);
  ctf_encoding_t encoding;
  if (kind != CTF_K_ENUM && ctf_type_encoding(dict, type, &encoding) == 0) {
    put_number("encoding", encoding.cte_format);
    put_number("bit_offset", encoding.cte_offset);
    put_number("bit_width", encoding.cte_bits);
  }
  ctf_arinfo_t array;
  switch (kind) {
  case CTF_K_STRUCT:
  case CTF_K_UNION:
    return put_members(member, type);
  case CTF_K_ENUM:
    return put_enumerators(member, type);
  case CTF_K_FUNCTION:
    return put_signature(member, type);
  case CTF_K_FORWARD:
    put_text("declares", kind_name(ctf_type_kind_forwarded(dict, type)));
    return true;
  case CTF_K_ARRAY:
    if (ctf_array_info(dict, type, &array) < 0)
      return fail(member, type);
    put_number("type", array.ctr_contents);
    put_number("index_type", array.ctr_index);
    put_number("length", array.ctr_nelems);
    return true;
  default:
    return kind >= 0 || fail(member, type);
  }
}

static bool put_type(const struct member* member, ctf_id_t type, bool is_root) {
  ctf_dict_t* dict = member->dict;
  const int kind = own_kind(dict, type);
  put_number("id", type);
  put_text("kind", kind_name(kind));
  put_flag("root", is_root);
  char* spelling = ctf_ext_type_declaration(dict, type, NULL);
  bool ok = spelling || ctf_errno(dict) == ECTF_NONREPRESENTABLE || fail(member, type);
  put_text("c", spelling);
  free(spelling);
  const ssize_t size = ctf_type_size(dict, type);
  if (ok && size < 0 && ctf_errno(dict) == ECTF_CORRUPT)
    ok = fail(member, type);
  const ssize_t alignment = ctf_type_align(dict, type);
  if (size >= 0)
    put_number("size", size);
  if (alignment > 0)
    put_number("align", alignment);
  return put_details(member, type, kind) && ok;
}

static bool put_types(const struct member* member) {
  ctf_next_t* it = NULL;
  int is_root;
  size_t count = 0;
  bool ok = true;
  printf(",\n \"types\": [");
  for (ctf_id_t type; (type = ctf_type_next(member->dict, &it, &is_root, 1)) != CTF_ERR;) {
    begin_named(&count, "\n  ", ctf_type_name_raw(member->dict, type));
    ok &= put_type(member, type, is_root);
    putchar('}');
  }
  putchar(']');
  return reached_end(member, it) && ok;
}

static bool put_table(const struct member* member, enum table table) {
  static const char* const keys[] = {"variables", "objects", "functions"};
  ctf_next_t* it = NULL;
  const char* name;
  size_t count = 0;
  printf(",\n \"%s\": [", keys[table]);
  for (ctf_id_t type; (type = next_in_table(member->dict, table, &it, &name)) != CTF_ERR;) {
    begin_named(&count, "\n  ", name);
    put_number("type", type);
    putchar('}');
  }
  putchar(']');
  return reached_end(member, it);
}

static int put_label(const char* name, const ctf_lblinfo_t* info, void* count) {
  begin_named(count, "\n  ", name);
  put_number("last_type", info->ctb_type);
  putchar('}');
  return 0;
}

static bool put_dict(const struct member* member) {
  ctf_dict_t* dict = member->dict;
  put_text("dialect", ctf_ext_dialect(dict) == CTF_EXT_DIALECT_SUN ? "sun" : "gnu");
  put_number("version", ctf_ext_version(dict));
  put_text("byte_order", ctf_ext_byte_order(dict) == CTF_EXT_ORDER_BIG ? "big" : "little");
  put_number("pointer_size", ctf_getmodel(dict) == CTF_MODEL_LP64 ? 8 : 4);
  put_text("cu_name", ctf_cuname(dict));
  put_text("parent_name", ctf_parent_name(dict));
  put_text("parent_label", ctf_ext_parent_label(dict));
  size_t labels = 0;
  printf(",\n \"labels\": [");
  bool ok = visit_labels(member, put_label, &labels);
  putchar(']');
  ok &= put_types(member);
  for (enum table table = 0; table < TABLE_COUNT; ++table)
    ok &= put_table(member, table);
  return ok;
}

bool dump_json(const struct input* input) {
  bool ok = true;
  printf("{\"file\": ");
  put_json_string(input->path);
  printf(", \"dicts\": [");
  for (size_t count = 0; count < input->count;) {
    const struct member* member = &input->members[count];
    begin_named(&count, "\n", member->name);
    ok &= put_dict(member);
    putchar('}');
  }
  puts("]}");
  return ok;
}
