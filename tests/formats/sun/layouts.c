/* Prints what a conversion must keep. */
#include "tool.h"

#include <string.h>

/* 0 for a type that is no bit-field. A slice has the kind of its base, and a reference to it. */
static unsigned bit_field_width(ctf_dict_t* dict, ctf_id_t type, unsigned* offset) {
  int kind = ctf_type_kind(dict, type);
  ctf_encoding_t encoding;
  bool is_slice = (kind == CTF_K_INTEGER || kind == CTF_K_ENUM || kind == CTF_K_TYPEDEF) &&
                  ctf_type_resolve(dict, type) == type && ctf_type_reference(dict, type) != CTF_ERR;
  if ((!is_slice && kind != CTF_K_INTEGER) || ctf_type_encoding(dict, type, &encoding) != 0)
    return 0;
  *offset = encoding.cte_offset;
  const bool is_marked = !is_slice && strchr(ctf_type_name_raw(dict, type), ':') != NULL;
  return is_slice || is_marked || !owns_its_name(dict, type) ? encoding.cte_bits : 0;
}

static int print_member(const char* name, ctf_id_t type, unsigned long offset, void* dict) {
  unsigned within = 0, width = bit_field_width(dict, type, &within);
  printf("; %s@%lu ", name, offset + within);
  if (width != 0) {
    printf("bits %u", width);
  } else {
    print_type_name(dict, type);
    printf(" %zd", ctf_type_size(dict, type));
  }
  return 0;
}

static int print_enumerator(const char* name, int value, void* unused) {
  (void)unused;
  printf("; %s=%d", name, value);
  return 0;
}

static int print_type(ctf_id_t type, int is_root, void* dict) {
  int kind = ctf_type_kind(dict, type);
  unsigned within = 0;
  (void)is_root;
  if (bit_field_width(dict, type, &within) != 0)
    return 0;
  printf("%s %d ", owns_its_name(dict, type) ? "found" : "type", kind);
  print_type_name(dict, type);
  printf(" size %zd", ctf_type_size(dict, type));
  if (kind == CTF_K_STRUCT || kind == CTF_K_UNION)
    require(dict, ctf_member_iter(dict, type, print_member, dict) == 0, "members");
  if (kind == CTF_K_ENUM)
    require(dict, ctf_enum_iter(dict, type, print_enumerator, NULL) == 0, "enumerators");
  if (kind == CTF_K_TYPEDEF) {
    fputs(" is ", stdout);
    print_type_name(dict, ctf_type_reference(dict, type));
  }
  putchar('\n');
  return 0;
}

void print_layouts(ctf_dict_t* dict) {
  require(dict, ctf_type_iter_all(dict, print_type, dict) == 0, "types");
  for (int functions = 0; functions < 2; functions++) {
    ctf_next_t* next = NULL;
    const char* name = NULL;
    for (ctf_id_t type; (type = ctf_symbol_next(dict, &next, &name, functions)) != CTF_ERR;) {
      printf("symbol %s ", name);
      print_type_name(dict, type);
      putchar('\n');
    }
  }
}
