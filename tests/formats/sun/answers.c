/* Prints a dict's answers by ID, for comparison with ctfdump. */
#include "tool.h"

static const char* or_anon(const char* name) { return name && *name ? name : "(anon)"; }

static void print_signature(const ctf_funcinfo_t* info, const ctf_id_t* arguments) {
  printf(" returns: %lu args: (", info->ctc_return);
  for (uint32_t at = 0; at < info->ctc_argc; at++)
    printf("%s%lu", at ? ", " : "", arguments[at]);
  if (info->ctc_flags & CTF_FUNC_VARARG)
    fputs(info->ctc_argc ? ", 0" : "0", stdout);
  putchar(')');
}

static void print_encoding(ctf_dict_t* dict, ctf_id_t type, int kind) {
  static const char* const floats[] = {"?",        "SINGLE",    "DOUBLE", "COMPLEX",
                                       "DCOMPLEX", "LDCOMPLEX", "LDOUBLE"};
  static const char* const flags[] = {"SIGNED", "CHAR", "BOOL", "VARARGS"};
  ctf_encoding_t encoding;
  require(dict, ctf_type_encoding(dict, type, &encoding) == 0, "encoding");
  const char* separator = "";
  fputs(" encoding=", stdout);
  if (kind == CTF_K_FLOAT)
    fputs(floats[encoding.cte_format <= CTF_FP_LDOUBLE ? encoding.cte_format : 0], stdout);
  else if (encoding.cte_format == 0)
    fputs("0x0", stdout);
  for (unsigned bit = 0; kind == CTF_K_INTEGER && bit < 4; bit++)
    if (encoding.cte_format & 1U << bit) {
      printf("%s%s", separator, flags[bit]);
      separator = " ";
    }
  printf(" offset=%u bits=%u", encoding.cte_offset, encoding.cte_bits);
}

static int print_member(const char* name, ctf_id_t type, unsigned long offset, void* unused) {
  (void)unused;
  printf("\n%s type=%lu off=%lu", or_anon(name), type, offset);
  return 0;
}

static int print_enumerator(const char* name, int value, void* unused) {
  (void)unused;
  printf("\n%s = %d", name, value);
  return 0;
}

static void print_details(ctf_dict_t* dict, ctf_id_t type, int kind) {
  ctf_arinfo_t array;
  ctf_funcinfo_t function;
  ctf_id_t arguments[64];
  if (kind == CTF_K_INTEGER || kind == CTF_K_FLOAT) {
    print_encoding(dict, type, kind);
  } else if (kind == CTF_K_ARRAY) {
    require(dict, ctf_array_info(dict, type, &array) == 0, "array");
    printf(" content: %lu index: %lu nelems: %u", array.ctr_contents, array.ctr_index,
           array.ctr_nelems);
  } else if (kind == CTF_K_FUNCTION) {
    require(dict, ctf_func_type_info(dict, type, &function) == 0, "function");
    require(dict, function.ctc_argc <= 64, "argument count");
    require(dict, ctf_func_type_args(dict, type, 64, arguments) == 0, "arguments");
    print_signature(&function, arguments);
  } else if (kind == CTF_K_STRUCT || kind == CTF_K_UNION) {
    printf(" (%zd bytes)", ctf_type_size(dict, type));
    require(dict, ctf_member_iter(dict, type, print_member, NULL) == 0, "members");
  } else if (kind == CTF_K_ENUM) {
    require(dict, ctf_enum_iter(dict, type, print_enumerator, NULL) == 0, "enumerators");
  } else if (kind != CTF_K_FORWARD) {
    printf(" refers to %lu", ctf_type_reference(dict, type));
  }
}

static int print_type(ctf_id_t type, int is_root, void* dict) {
  static const char* const kinds[] = {"",         "INTEGER",  "FLOAT", "POINTER", "ARRAY",
                                      "FUNCTION", "STRUCT",   "UNION", "ENUM",    "FORWARD",
                                      "TYPEDEF",  "VOLATILE", "CONST", "RESTRICT"};
  int kind = ctf_type_kind(dict, type);
  require(dict, kind >= 0 && kind <= CTF_K_RESTRICT, "kind");
  printf(is_root ? "<%lu>" : "[%lu]", type);
  if (kind != CTF_K_UNKNOWN) {
    printf(" %s %s", kinds[kind], or_anon(ctf_type_name_raw(dict, type)));
    print_details(dict, type, kind);
  }
  printf("\n# type %lu ", type);
  print_type_name(dict, type);
  printf(" size %zd%s\n", ctf_type_size(dict, type), owns_its_name(dict, type) ? " found" : "");
  return 0;
}

static int print_label(const char* name, const ctf_lblinfo_t* label, void* unused) {
  (void)unused;
  printf("# label %lu %s\n", label->ctb_type, name);
  return 0;
}

static void print_symbols_by_index(ctf_dict_t* dict) {
  ctf_sect_t table = ctf_getsymsect(dict);
  size_t count = table.cts_data ? table.cts_size / table.cts_entsize : 0;
  for (unsigned long index = 0; index < count; index++) {
    ctf_id_t type = ctf_lookup_by_symbol(dict, index), arguments[64];
    ctf_funcinfo_t function;
    if (type == CTF_ERR) {
      require(dict, ctf_errno(dict) == ECTF_NOTYPEDAT, "symbol");
      continue;
    }
    printf("# symbol %lu %lu", index, type);
    if (ctf_func_info(dict, index, &function) == 0) {
      require(dict, function.ctc_argc <= 64, "argument count");
      require(dict, ctf_func_args(dict, index, 64, arguments) == 0, "arguments");
      print_signature(&function, arguments);
    }
    printf("\n# declared %lu ", index);
    print_type_name(dict, type);
    putchar('\n');
  }
}

void print_answers(ctf_dict_t* dict) {
  printf("# file %d %d %d %d\n", ctf_ext_dialect(dict), ctf_ext_version(dict),
         ctf_ext_byte_order(dict), ctf_getmodel(dict) == CTF_MODEL_LP64 ? 64 : 32);
  printf("# parent %s %s\n", or_anon(ctf_parent_name(dict)), or_anon(ctf_ext_parent_label(dict)));
  ctf_label_iter(dict, print_label, NULL);
  require(dict, ctf_type_iter_all(dict, print_type, dict) == 0, "types");
  print_symbols_by_index(dict);
  for (int functions = 0; functions < 2; functions++) {
    ctf_next_t* next = NULL;
    const char* name = NULL;
    for (ctf_id_t type; (type = ctf_symbol_next(dict, &next, &name, functions)) != CTF_ERR;)
      printf("# named %s %lu %lu\n", name, type, ctf_lookup_by_symbol_name(dict, name));
  }
}
