/* What a program written for GNU's interface sees. It calls nothing of ctf-ext.h. */
#include "tool.h"

static void put_name(ctf_dict_t* dict, ctf_id_t type) {
  char* name = ctf_type_aname(dict, type);
  printf("%s", name ? name : ctf_errmsg(ctf_errno(dict)));
  free(name);
}

static void put_measures(ctf_dict_t* dict, ctf_id_t type) {
  put_name(dict, type);
  printf(" kind %d size %zd align %zd", ctf_type_kind(dict, type), ctf_type_size(dict, type),
         ctf_type_align(dict, type));
  ctf_encoding_t encoding;
  if (ctf_type_encoding(dict, type, &encoding) == 0)
    printf(" format %u bits %u+%u", encoding.cte_format, encoding.cte_offset, encoding.cte_bits);
  ctf_arinfo_t array;
  for (type = ctf_type_resolve(dict, type); ctf_array_info(dict, type, &array) == 0;
       type = array.ctr_contents)
    printf(" of %u", array.ctr_nelems);
}

static void print_items(ctf_dict_t* dict, const char* subject, ctf_id_t type) {
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t member = 0;
  for (ssize_t offset;
       (offset = ctf_member_next(dict, type, &next, &name, &member, CTF_MN_RECURSE)) >= 0;) {
    printf("%s . %s\tat %zd ", subject, name, offset);
    put_measures(dict, member);
    putchar('\n');
  }
  ctf_next_destroy(next);
  next = NULL;
  for (int value = 0; (name = ctf_enum_next(dict, type, &next, &value));)
    printf("%s = %s\t%d\n", subject, name, value);
  ctf_next_destroy(next);
}

static void print_named_type(ctf_dict_t* dict, const char* name) {
  const ctf_id_t type = ctf_lookup_by_name(dict, name);
  require(dict, type != CTF_ERR, name);
  printf("%s\t", name);
  put_measures(dict, type);
  if (ctf_type_kind(dict, type) == CTF_K_TYPEDEF) {
    printf(" for ");
    put_name(dict, ctf_type_reference(dict, type));
  }
  putchar('\n');
  print_items(dict, name, type);
}

static int print_type(ctf_id_t type, void* dict) {
  const int kind = ctf_type_kind(dict, type);
  if (*ctf_type_name_raw(dict, type) && kind != CTF_K_FUNCTION && kind != CTF_K_UNKNOWN) {
    char* name = ctf_type_aname(dict, type);
    if (name)
      print_named_type(dict, name);
    free(name);
  }
  return 0;
}

static int print_variable(const char* name, ctf_id_t type, void* dict) {
  require(dict, ctf_lookup_variable(dict, name) == type, name);
  printf("variable %s\t", name);
  put_measures(dict, type);
  putchar('\n');
  return 0;
}

static void print_symbols(ctf_dict_t* dict, int functions) {
  ctf_next_t* next = NULL;
  const char* name = NULL;
  while (ctf_symbol_next(dict, &next, &name, functions) != CTF_ERR) {
    printf("%s %s\t", functions ? "function" : "object", name);
    put_name(dict, ctf_lookup_by_symbol_name(dict, name));
    if (functions) {
      printf(" called ");
      put_name(dict, ctf_lookup_by_name(dict, name));
    }
    putchar('\n');
  }
  ctf_next_destroy(next);
}

void print_answers(ctf_dict_t* dict) {
  printf("model\t%d\n", ctf_getmodel(dict));
  require(dict, ctf_type_iter(dict, print_type, dict) == 0, "types");
  require(dict, ctf_variable_iter(dict, print_variable, dict) == 0, "variables");
  print_symbols(dict, 0);
  print_symbols(dict, 1);
}
