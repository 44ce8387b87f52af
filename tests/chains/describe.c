/* Usage: describe [--stored] FILE
   Prints "table NAME", and "INDEX DESCRIPTION" for each symbol that has a type, in the notation of
   program.py. Each member's own answers follow, with "member " before them. The library's messages
   go to standard error. With --stored, arrays are read as other readers do. */
#include <ctf-ext.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 16 };

static bool reads_as_stored;

static void describe(ctf_dict_t* dict, ctf_id_t type);

static int note_negative(const char* name, int value, void* unused) {
  (void)name;
  (void)unused;
  return value < 0;
}

static char sign_of(ctf_dict_t* dict, ctf_id_t type) {
  ctf_encoding_t encoding;
  if (ctf_type_kind(dict, type) == CTF_K_ENUM)
    return ctf_enum_iter(dict, type, note_negative, NULL) ? 'i' : 'u';
  if (ctf_type_encoding(dict, type, &encoding) < 0)
    return '?';
  return encoding.cte_format & CTF_INT_SIGNED ? 'i' : 'u';
}

static void describe_array(ctf_dict_t* dict, ctf_id_t type) {
  ctf_arinfo_t bounds[MOST_ITEMS];
  const int count = reads_as_stored ? ctf_array_info(dict, type, bounds) + 1
                                    : ctf_ext_array_bounds(dict, type, bounds, MOST_ITEMS);
  for (int at = 0; at < count; at++)
    printf("[%u]", bounds[at].ctr_nelems);
  describe(dict, count > 0 ? bounds[0].ctr_contents : 0);
}

static int describe_member(const char* name, ctf_id_t type, unsigned long offset, void* dict) {
  ctf_ext_extent_t extent;
  if (ctf_ext_type_extent(dict, type, &extent) < 0)
    return 1;
  printf("%s@%lu=", name, offset + (unsigned long)extent.first_bit);
  if (extent.is_bit_field && ctf_ext_type_kind_unsliced(dict, type) == CTF_K_SLICE)
    type = ctf_type_resolve(dict, ctf_type_reference(dict, type));
  if (extent.is_bit_field)
    printf("%c%zd:%u", sign_of(dict, type), ctf_type_size(dict, type), (unsigned)extent.bits);
  else
    describe(dict, type);
  putchar(';');
  return 0;
}

static void describe_function(ctf_dict_t* dict, ctf_id_t type) {
  ctf_funcinfo_t info;
  ctf_id_t arguments[MOST_ITEMS];
  if (ctf_func_type_info(dict, type, &info) < 0 ||
      ctf_func_type_args(dict, type, MOST_ITEMS, arguments) < 0)
    return;
  describe(dict, info.ctc_return);
  putchar('(');
  for (uint32_t at = 0; at < info.ctc_argc && at < MOST_ITEMS; at++) {
    describe(dict, arguments[at]);
    putchar(';');
  }
  putchar(')');
}

static void describe(ctf_dict_t* dict, ctf_id_t type) {
  type = ctf_type_resolve(dict, type);
  const ssize_t size = ctf_type_size(dict, type);
  const int kind = ctf_type_kind(dict, type);
  switch (kind) {
  case CTF_K_INTEGER:
  case CTF_K_ENUM:
    printf("%c%zd", sign_of(dict, type), size);
    break;
  case CTF_K_FLOAT:
    printf("f%zd", size);
    break;
  case CTF_K_POINTER:
    putchar('*');
    describe(dict, ctf_type_reference(dict, type));
    break;
  case CTF_K_ARRAY:
    describe_array(dict, type);
    break;
  case CTF_K_STRUCT:
  case CTF_K_UNION:
    printf("%c%zd/%zd{", kind == CTF_K_STRUCT ? 's' : 'n', size, ctf_type_align(dict, type));
    ctf_member_iter(dict, type, describe_member, dict);
    putchar('}');
    break;
  case CTF_K_FUNCTION:
    describe_function(dict, type);
    break;
  default:
    printf("kind%d", kind);
  }
}

static void print_messages(ctf_dict_t* dict) {
  ctf_next_t* iterator = NULL;
  for (char* text; (text = ctf_errwarning_next(dict, &iterator, NULL, NULL)); free(text))
    fprintf(stderr, "%s\n", text);
}

static void print_answer(size_t index, ctf_dict_t* dict, ctf_id_t type) {
  printf("%zu ", index);
  describe(dict, type);
  putchar('\n');
}

/* No member, asked by itself, may contradict the archive. */
static int ask_member(ctf_dict_t* dict, const char* name, void* count) {
  (void)name;
  for (size_t index = 0; index < *(size_t*)count; index++) {
    const ctf_id_t type = ctf_lookup_by_symbol(dict, index);
    if (type != CTF_ERR) {
      printf("member ");
      print_answer(index, dict, type);
    }
  }
  print_messages(dict);
  return 0;
}

int main(int argc, char** argv) {
  reads_as_stored = argc == 3 && strcmp(argv[1], "--stored") == 0;
  int error = 0;
  ctf_archive_t* archive = ctf_open(argv[argc - 1], NULL, &error);
  ctf_dict_t* parent = archive ? ctf_dict_open(archive, NULL, &error) : NULL;
  print_messages(NULL);
  if (!parent) {
    fprintf(stderr, "%s\n", ctf_errmsg(error));
    return 1;
  }
  const ctf_sect_t symbols = ctf_getsymsect(parent);
  size_t count = symbols.cts_data ? symbols.cts_size / symbols.cts_entsize : 0;
  printf("table %s\n", symbols.cts_name);
  for (size_t index = 0; index < count; index++) {
    ctf_id_t type = 0;
    ctf_dict_t* dict = ctf_arc_lookup_symbol(archive, index, &type, &error);
    if (dict)
      print_answer(index, dict, type);
    ctf_dict_close(dict);
  }
  const int status = ctf_archive_iter(archive, ask_member, &count);
  ctf_dict_close(parent);
  ctf_close(archive);
  return status != 0;
}
