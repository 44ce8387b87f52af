/* A program written against the first release. scripts/check-compatibility builds it with that
   release's headers, runs it on both libraries and compares what it prints.

   Usage: client dump|ask|write|edit FILE [PARENT]  */
#include <ctf-ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SYMBOLS = 100000, MOST_ARGUMENTS = 64 };

static void show_number(ctf_dict_t* dict, const char* what, long number) {
  if (number == -1)
    printf(" %s=error %d", what, ctf_errno(dict));
  else
    printf(" %s=%ld", what, number);
}

static void show_text(ctf_dict_t* dict, const char* what, const char* text) {
  if (text == NULL)
    show_number(dict, what, -1);
  else
    printf(" %s='%s'", what, text);
}

static void show_owned(ctf_dict_t* dict, const char* what, char* text) {
  show_text(dict, what, text);
  free(text);
}

#define SHOW(function, ...) show_number(dict, #function, (long)function(dict, __VA_ARGS__))

static void show_messages(ctf_dict_t* dict) {
  ctf_next_t* next = NULL;
  int is_warning = 0, error = 0;
  for (char* text; (text = ctf_errwarning_next(dict, &next, &is_warning, &error)); free(text))
    fprintf(stderr, "%s: %s\n", is_warning ? "warning" : "error", text);
}

static void dump(ctf_dict_t* dict) {
  for (int section = CTF_SECT_HEADER; section <= CTF_SECT_STR; section++) {
    ctf_dump_state_t* state = NULL;
    for (char* item; (item = ctf_dump(dict, &state, section, NULL, NULL)); free(item))
      puts(item);
    printf("section %d ended with %d\n", section, ctf_errno(dict));
  }
}

static int show_visit(const char* name, ctf_id_t type, unsigned long offset, int depth, void* arg) {
  (void)arg;
  printf(" %d/%s:%lx@%lu", depth, name, type, offset);
  return 0;
}

static void ask_about_items(ctf_dict_t* dict, ctf_id_t type) {
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t member_type = 0;
  for (ssize_t offset;
       (offset = ctf_member_next(dict, type, &next, &name, &member_type, CTF_MN_RECURSE)) >= 0;) {
    ctf_membinfo_t member = {0, 0};
    SHOW(ctf_member_info, type, name, &member);
    printf(" %s:%lx@%zd,%lx@%lu", name, member_type, offset, member.ctm_type, member.ctm_offset);
  }
  ctf_next_destroy(next);
  next = NULL;
  for (int value; (name = ctf_enum_next(dict, type, &next, &value));) {
    printf(" %s=%d", name, value);
    show_text(dict, "first", ctf_enum_name(dict, type, value));
    SHOW(ctf_lookup_enumerator, name, NULL);
    SHOW(ctf_lookup_by_name, name);
  }
  ctf_next_destroy(next);
  ctf_funcinfo_t function = {0, 0, 0};
  ctf_id_t arguments[MOST_ARGUMENTS] = {0};
  if (ctf_func_type_info(dict, type, &function) == 0) {
    SHOW(ctf_func_type_args, type, MOST_ARGUMENTS, arguments);
    printf(" returns %lx flags %u", function.ctc_return, function.ctc_flags);
    for (uint32_t i = 0; i < function.ctc_argc && i < MOST_ARGUMENTS; i++)
      printf(" %lx", arguments[i]);
  }
}

static int ask_about_type(ctf_id_t type, int is_root, void* arg) {
  ctf_dict_t* dict = arg;
  printf("%lx root=%d", type, is_root);
  char* name = ctf_type_aname(dict, type);
  if (name != NULL)
    SHOW(ctf_lookup_by_name, name);
  show_owned(dict, "name", name);
  show_text(dict, "raw", ctf_type_name_raw(dict, type));
  show_owned(dict, "declaration", ctf_ext_type_declaration(dict, type, "x"));
  SHOW(ctf_type_kind, type);
  SHOW(ctf_type_kind_forwarded, type);
  SHOW(ctf_type_size, type);
  SHOW(ctf_type_align, type);
  SHOW(ctf_type_resolve, type);
  SHOW(ctf_type_reference, type);
  SHOW(ctf_type_pointer, type);
  SHOW(ctf_type_ischild, type);
  SHOW(ctf_type_compat, type, dict, type - 1);
  SHOW(ctf_member_count, type);
  SHOW(ctf_type_visit, type, show_visit, NULL);
  ctf_encoding_t encoding = {0, 0, 0};
  if (ctf_type_encoding(dict, type, &encoding) == 0)
    printf(" encoding %u/%u/%u", encoding.cte_format, encoding.cte_offset, encoding.cte_bits);
  ctf_arinfo_t array = {0, 0, 0};
  if (ctf_array_info(dict, type, &array) == 0)
    printf(" array %lx/%lx/%u", array.ctr_contents, array.ctr_index, array.ctr_nelems);
  ask_about_items(dict, type);
  putchar('\n');
  return 0;
}

static int show_label(const char* name, const ctf_lblinfo_t* info, void* arg) {
  (void)arg;
  printf(" %s:%lx", name, info->ctb_type);
  return 0;
}

static void ask(ctf_dict_t* dict) {
  printf("dialect %d version %d order %d model %d", ctf_ext_dialect(dict), ctf_ext_version(dict),
         ctf_ext_byte_order(dict), ctf_getmodel(dict));
  const char* names[] = {ctf_cuname(dict), ctf_parent_name(dict), ctf_ext_parent_label(dict)};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    printf(" %s", names[i] != NULL ? names[i] : "(none)");
  SHOW(ctf_label_iter, show_label, NULL);
  putchar('\n');
  SHOW(ctf_type_iter_all, ask_about_type, dict);
  for (int list = 0; list < 3; list++) {
    ctf_next_t* next = NULL;
    const char* name = NULL;
    for (ctf_id_t type;
         (type = list == 2 ? ctf_variable_next(dict, &next, &name)
                           : ctf_symbol_next(dict, &next, &name, list)) != CTF_ERR;) {
      printf("\n%s:%lx", name, type);
      SHOW(ctf_lookup_variable, name);
      SHOW(ctf_lookup_by_symbol_name, name);
    }
    printf("\nlist %d ended with %d\n", list, ctf_errno(dict));
    ctf_next_destroy(next);
  }
  const ctf_sect_t table = ctf_getsymsect(dict);
  const size_t count = table.cts_data != NULL ? table.cts_size / table.cts_entsize : 0;
  for (unsigned long index = 0; index <= count && index < MOST_SYMBOLS; index++) {
    ctf_funcinfo_t function = {0, 0, 0};
    SHOW(ctf_lookup_by_symbol, index);
    SHOW(ctf_func_info, index, &function);
    printf(" %lx/%u/%u\n", function.ctc_return, function.ctc_argc, function.ctc_flags);
  }
}

static void show_bytes(ctf_dict_t* dict, unsigned char* bytes, const size_t* size) {
  show_number(dict, "bytes", bytes != NULL ? (long)*size : -1);
  if (bytes != NULL)
    fwrite(bytes, 1, *size, stdout);
  free(bytes);
}

static void write_out(ctf_dict_t* dict) {
  size_t size = 0;
  show_bytes(dict, ctf_write_mem(dict, &size, (size_t)-1), &size);
  show_bytes(dict, ctf_write_mem(dict, &size, 0), &size);
  for (int format = CTF_EXT_FORMAT_GNU_V3; format <= CTF_EXT_FORMAT_FREEBSD_V3; format++) {
    const ctf_ext_write_options_t options = {.size = sizeof options, .format = format};
    show_bytes(dict, ctf_ext_write(dict, &options, &size), &size);
  }
}

static void add_some(ctf_dict_t* dict) {
  const ctf_id_t number =
      ctf_add_integer(dict, CTF_ADD_ROOT, "added_int", &(ctf_encoding_t){CTF_INT_SIGNED, 0, 32});
  const ctf_id_t record = ctf_add_struct(dict, CTF_ADD_ROOT, "added");
  const ctf_id_t choice = ctf_add_enum(dict, CTF_ADD_ROOT, "added_choice");
  const ctf_id_t function =
      ctf_add_function(dict, CTF_ADD_ROOT, &(ctf_funcinfo_t){number, 1, CTF_FUNC_VARARG}, &choice);
  printf("%lx %lx %lx %lx", number, record, choice, function);
  SHOW(ctf_add_enumerator, choice, "ADDED", -3);
  SHOW(ctf_add_member, record, "self", ctf_add_pointer(dict, CTF_ADD_ROOT, record));
  SHOW(ctf_add_member_encoded, record, "bits", number, 64, (ctf_encoding_t){0, 0, 5});
  SHOW(ctf_add_array, CTF_ADD_NONROOT, &(ctf_arinfo_t){record, number, 3});
  SHOW(ctf_add_forward, CTF_ADD_ROOT, "added_later", CTF_K_UNION);
  SHOW(ctf_add_typedef, CTF_ADD_ROOT, "int", number);
  SHOW(ctf_add_variable, "added_variable", record);
  SHOW(ctf_add_objt_sym, "added_object", record);
  SHOW(ctf_add_func_sym, "added_function", function);
}

/* Copies every type to a new dict, and adds to the opened one. */
static void edit(ctf_dict_t* source) {
  ctf_dict_t* dict = ctf_create(NULL);
  ctf_setmodel(dict, ctf_getmodel(source));
  ctf_next_t* next = NULL;
  for (ctf_id_t type; (type = ctf_type_next(source, &next, NULL, 1)) != CTF_ERR;)
    SHOW(ctf_add_type, source, type);
  write_out(dict);
  show_messages(dict);
  ctf_dict_close(dict);
  const ctf_snapshot_id_t mark = ctf_snapshot(source);
  add_some(source);
  write_out(source);
  show_number(source, "ctf_rollback", ctf_rollback(source, mark));
  write_out(source);
}

static ctf_archive_t* open_file(const char* path) {
  int error = 0;
  ctf_archive_t* archive = ctf_open(path, NULL, &error);
  show_messages(NULL);
  if (archive == NULL) {
    fprintf(stderr, "%s: %s\n", path, ctf_errmsg(error));
    exit(1);
  }
  return archive;
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(ctf_dict_t*);
  } actions[] = {{"dump", dump}, {"ask", ask}, {"write", write_out}, {"edit", edit}};
  void (*run)(ctf_dict_t*) = NULL;
  for (size_t i = 0; argc > 2 && i < sizeof actions / sizeof *actions; i++)
    if (strcmp(argv[1], actions[i].name) == 0)
      run = actions[i].run;
  if (run == NULL)
    return 2;

  ctf_archive_t* archive = open_file(argv[2]);
  ctf_archive_t* parents = argc > 3 ? open_file(argv[3]) : NULL;
  ctf_dict_t* parent = parents != NULL ? ctf_dict_open(parents, NULL, NULL) : NULL;
  ctf_next_t* next = NULL;
  const char* name = NULL;
  int error = 0;
  for (ctf_dict_t* dict; (dict = ctf_archive_next(archive, &next, &name, 0, &error));) {
    printf("member %s\n", name);
    if (parent != NULL)
      SHOW(ctf_import, parent);
    run(dict);
    show_messages(dict);
    ctf_dict_close(dict);
  }
  ctf_next_destroy(next);
  ctf_dict_close(parent);
  ctf_close(parents);
  ctf_close(archive);
  return error != ECTF_NEXT_END;
}
