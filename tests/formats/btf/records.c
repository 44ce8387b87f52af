/* Every record through the public calls. All IDs printed are the file's. */
#include "tool.h"

#include <inttypes.h>

enum { MOST_PARAMETERS = 256 };

static void put_text(const char* text) {
  putchar('"');
  for (; *text; text++)
    if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
      printf("\\u%04x", (unsigned)*text);
    else
      putchar(*text);
  putchar('"');
}

/* For a lookup that failed, null. */
static void put_id(ctf_dict_t* dict, const char* lead, ctf_id_t type) {
  if (type == CTF_ERR)
    printf("%snull", lead);
  else
    printf("%s%lu", lead, type == 0 ? 0 : (unsigned long)ctf_ext_type_file_id(dict, type));
}

static void require_end(ctf_dict_t* dict, const char* what) {
  require(dict, ctf_errno(dict) == ECTF_NEXT_END, what);
}

static void put_tags(ctf_dict_t* dict, ctf_id_t id) {
  printf(",\"tags\":[");
  ctf_next_t* next = NULL;
  ctf_ext_tag_t tag;
  const char* comma = "";
  for (const char* text; (text = ctf_ext_tag_next(dict, id, &next, &tag)); comma = ",") {
    printf("%s[%d,%ld,", comma, tag.kind, tag.item);
    put_text(text);
    putchar(']');
  }
  require_end(dict, "tags");
  putchar(']');
}

static void put_number(ctf_dict_t* dict, ctf_id_t type, int kind) {
  ctf_encoding_t encoding;
  require(dict, ctf_type_encoding(dict, type, &encoding) == 0, "encoding");
  if (kind == CTF_K_INTEGER)
    printf(",\"encoding\":[%u,%u,%u]", encoding.cte_format, encoding.cte_offset, encoding.cte_bits);
}

static void put_array(ctf_dict_t* dict, ctf_id_t type) {
  ctf_arinfo_t info;
  require(dict, ctf_array_info(dict, type, &info) == 0, "array");
  put_id(dict, ",\"type\":", info.ctr_contents);
  put_id(dict, ",\"index\":", info.ctr_index);
  printf(",\"count\":%u", info.ctr_nelems);
}

static void put_members(ctf_dict_t* dict, ctf_id_t type) {
  printf(",\"members\":[");
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t member = 0;
  const char* comma = "";
  for (ssize_t offset; (offset = ctf_member_next(dict, type, &next, &name, &member, 0)) >= 0;
       comma = ",") {
    ctf_encoding_t slice = {0};
    if (member != 0 && ctf_ext_type_kind_unsliced(dict, member) == CTF_K_SLICE) {
      require(dict, ctf_type_encoding(dict, member, &slice) == 0, "slice");
      member = ctf_type_reference(dict, member);
    }
    printf("%s[", comma);
    put_text(name);
    put_id(dict, ",", member);
    printf(",%zd,%u]", offset + (ssize_t)slice.cte_offset, slice.cte_bits);
  }
  require_end(dict, "members");
  putchar(']');
}

static void put_enumerators(ctf_dict_t* dict, ctf_id_t type) {
  const int is_unsigned = ctf_ext_enum_unsigned(dict, type);
  printf(",\"unsigned\":%d,\"values\":[", is_unsigned);
  ctf_next_t* next = NULL;
  int64_t whole = 0;
  const char* comma = "";
  for (const char* name; (name = ctf_ext_enum_next(dict, type, &next, &whole)); comma = ",") {
    printf("%s[", comma);
    put_text(name);
    if (is_unsigned)
      printf(",%" PRIu64 "]", (uint64_t)whole);
    else
      printf(",%" PRId64 "]", whole);
  }
  require_end(dict, "whole enumerators");

  printf("],\"ints\":[");
  int value = 0;
  comma = "";
  for (const char* name; (name = ctf_enum_next(dict, type, &next, &value)); comma = ",") {
    printf("%s[", comma);
    put_text(name);
    printf(",%d]", value);
  }
  require_end(dict, "enumerators");
  putchar(']');
}

static void put_function(ctf_dict_t* dict, ctf_id_t type) {
  ctf_funcinfo_t info;
  ctf_id_t types[MOST_PARAMETERS];
  const char* names[MOST_PARAMETERS];
  require(dict, ctf_func_type_info(dict, type, &info) == 0, "function");
  require(dict, ctf_func_type_args(dict, type, MOST_PARAMETERS, types) == 0, "parameters");
  require(dict, ctf_ext_func_arg_names(dict, type, MOST_PARAMETERS, names) == 0, "their names");
  put_id(dict, ",\"type\":", info.ctc_return);
  printf(",\"variadic\":%d,\"parameters\":[", (info.ctc_flags & CTF_FUNC_VARARG) != 0);
  for (uint32_t at = 0; at < info.ctc_argc && at < MOST_PARAMETERS; at++) {
    printf("%s[", at ? "," : "");
    put_text(names[at]);
    put_id(dict, ",", types[at]);
    putchar(']');
  }
  putchar(']');
}

static void put_type(ctf_dict_t* dict, ctf_id_t type, int kind) {
  const char* name = ctf_type_name_raw(dict, type);
  printf(",\"kind\":%d,\"name\":", kind);
  put_text(name);
  if (*name) {
    char* whole_name = ctf_type_aname(dict, type);
    require(dict, whole_name != NULL, name);
    put_id(dict, ",\"found\":", ctf_lookup_by_name(dict, whole_name));
    free(whole_name);
  }
  switch (kind) {
  case CTF_K_INTEGER:
  case CTF_K_FLOAT:
    put_number(dict, type, kind);
    break;
  case CTF_K_STRUCT:
  case CTF_K_UNION:
    put_members(dict, type);
    break;
  case CTF_K_ENUM:
    put_enumerators(dict, type);
    break;
  case CTF_K_ARRAY:
    put_array(dict, type);
    return;
  case CTF_K_FUNCTION:
    put_function(dict, type);
    return;
  case CTF_K_FORWARD:
    printf(",\"forwarded\":%d", ctf_type_kind_forwarded(dict, type));
    return;
  default:
    put_id(dict, ",\"type\":", ctf_type_reference(dict, type));
    return;
  }
  printf(",\"size\":%zd", ctf_type_size(dict, type));
}

static void put_entries(ctf_dict_t* dict, ctf_id_t section) {
  printf(",\"entries\":[");
  ctf_next_t* next = NULL;
  size_t size = 0, offset = 0;
  const char* lead = "[";
  for (ctf_id_t entry;
       (entry = ctf_ext_datasec_var_next(dict, section, &next, &size, &offset)) != CTF_ERR;
       lead = ",[") {
    put_id(dict, lead, entry);
    printf(",%zu,%zu]", offset, size);
  }
  require_end(dict, "entries");
  putchar(']');
}

static void put_annotation(ctf_dict_t* dict, ctf_id_t id) {
  ctf_ext_annotation_t info;
  require(dict, ctf_ext_annotation_info(dict, id, &info) == 0, "annotation");
  printf(",\"annotation\":%d,\"name\":", info.kind);
  put_text(info.name);
  if (info.kind == CTF_EXT_K_DATASEC) {
    printf(",\"size\":%" PRIu64, info.size);
    put_entries(dict, id);
    return;
  }
  put_id(dict, ",\"type\":", info.type);
  if (info.kind == CTF_EXT_K_DECL_TAG)
    printf(",\"item\":%ld", info.item);
  if (info.kind != CTF_EXT_K_FUNC_LINKAGE && info.kind != CTF_EXT_K_VAR)
    return;
  printf(",\"linkage\":%d", ctf_ext_type_linkage(dict, id));
  if (*info.name)
    put_id(dict, ",\"found\":",
           info.kind == CTF_EXT_K_VAR ? ctf_lookup_variable(dict, info.name)
                                      : ctf_lookup_by_symbol_name(dict, info.name));
}

static ctf_id_t last_file_id(ctf_dict_t* dict) {
  static ctf_dict_t* counted;
  static ctf_id_t last;
  if (dict != counted)
    for (counted = dict, last = 0; ctf_ext_lookup_by_file_id(dict, last + 1) != CTF_ERR;)
      last++;
  return last;
}

void print_records(ctf_dict_t* dict) {
  ctf_dict_t* parent = ctf_parent_dict(dict);
  const ctf_id_t first = parent ? last_file_id(parent) + 1 : 1;
  putchar('[');
  for (ctf_id_t at = first, id; (id = ctf_ext_lookup_by_file_id(dict, at)) != CTF_ERR; at++) {
    put_id(dict, at == first ? "{\"id\":" : ",{\"id\":", id);
    printf(",\"own_id\":%lu", (unsigned long)id);
    const int kind = ctf_type_kind(dict, id);
    if (kind == CTF_K_UNKNOWN)
      put_annotation(dict, id);
    else
      put_type(dict, id, kind);
    put_tags(dict, id);
    putchar('}');
  }
  puts("]");
}
