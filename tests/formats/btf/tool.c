/* Usage: btf-tool records|answers|write [OPTION...] FILE...

   Every member of every FILE is an input. "write" merges them if there are several.

   -b BASE    Children import BASE.
   -o OUTPUT  The file to write.
   -f NUMBER  Its CTF_EXT_FORMAT_*, by default BTF.
   -e NUMBER  Its CTF_EXT_ORDER_*.
   -k NUMBER  A CTF_EXT_KERNEL_* value.
   -p PARENT  Write a child of PARENT.
   -m         Merge even one input.
   -a         First add "typedef int* added".

   Queued messages go to stderr. */
#include "tool.h"

#include <string.h>
#include <unistd.h>

enum { MOST_INPUTS = 4096 };

static ctf_archive_t* archives[MOST_INPUTS];
static size_t archive_count;
static ctf_dict_t* inputs[MOST_INPUTS];
static size_t input_count;

static void print_messages(ctf_dict_t* dict) {
  ctf_next_t* next = NULL;
  int is_warning = 0;
  for (char* text; (text = ctf_errwarning_next(dict, &next, &is_warning, NULL)); free(text))
    fprintf(stderr, "%s: %s\n", is_warning ? "warning" : "error", text);
}

static _Noreturn void give_up(ctf_dict_t* dict, const char* what, int error) {
  print_messages(dict);
  fprintf(stderr, "%s: %s\n", what, ctf_errmsg(error));
  exit(2);
}

void require(ctf_dict_t* dict, bool passed, const char* what) {
  if (!passed)
    give_up(dict, what, ctf_errno(dict));
}

static ctf_archive_t* open_archive(const char* path) {
  int error = ECTF_FULL;
  ctf_archive_t* archive = archive_count < MOST_INPUTS ? ctf_open(path, NULL, &error) : NULL;
  if (!archive)
    give_up(NULL, path, error);
  return archives[archive_count++] = archive;
}

static ctf_dict_t* open_first(const char* path) {
  int error = 0;
  ctf_dict_t* dict = ctf_dict_open(open_archive(path), NULL, &error);
  if (!dict)
    give_up(NULL, path, error);
  return dict;
}

static void add_inputs(const char* path, ctf_dict_t* base) {
  ctf_archive_t* archive = open_archive(path);
  ctf_next_t* next = NULL;
  int error = ECTF_FULL;
  ctf_dict_t* dict = NULL;
  while (input_count < MOST_INPUTS && (dict = ctf_archive_next(archive, &next, NULL, 0, &error))) {
    inputs[input_count++] = dict;
    if (base && ctf_parent_name(dict))
      require(dict, ctf_import(dict, base) == 0, path);
  }
  if (error != ECTF_NEXT_END)
    give_up(NULL, path, error);
}

static ctf_dict_t* merge_inputs(void) {
  int error = 0;
  ctf_dict_t* merged = ctf_ext_merge(inputs, input_count, &error);
  if (!merged)
    give_up(NULL, "merge", error);
  return merged;
}

static void add_typedef(ctf_dict_t* dict) {
  const ctf_id_t pointer = ctf_add_pointer(dict, CTF_ADD_ROOT, ctf_lookup_by_name(dict, "int"));
  require(dict, pointer != CTF_ERR, "pointer");
  require(dict, ctf_add_typedef(dict, CTF_ADD_ROOT, "added", pointer) != CTF_ERR, "typedef");
}

static void write_file(ctf_dict_t* dict, const ctf_ext_write_options_t* options, const char* path) {
  size_t size = 0;
  unsigned char* bytes = ctf_ext_write(dict, options, &size);
  require(dict, bytes != NULL, "write");
  FILE* file = fopen(path, "wb");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
    perror(path);
    exit(2);
  }
  free(bytes);
  print_messages(dict);
}

int main(int argc, char** argv) {
  ctf_ext_write_options_t options = {.size = sizeof options, .format = CTF_EXT_FORMAT_BTF};
  ctf_dict_t* base = NULL;
  const char* output = "";
  bool merges = false, adds = false;
  optind = 2;
  for (int option; (option = getopt(argc, argv, "b:o:f:e:k:p:ma")) != -1;) {
    if (option == 'b')
      base = open_first(optarg);
    else if (option == 'o')
      output = optarg;
    else if (option == 'f')
      options.format = atoi(optarg);
    else if (option == 'e')
      options.byte_order = atoi(optarg);
    else if (option == 'k')
      options.kernel = (size_t)atoi(optarg);
    else if (option == 'p')
      options.parent = open_first(optarg);
    else if (option == 'm')
      merges = true;
    else if (option == 'a')
      adds = true;
    else
      return 2;
  }
  for (int at = optind; at < argc; at++)
    add_inputs(argv[at], base);
  if (input_count == 0)
    return 2;

  if (strcmp(argv[1], "write") == 0) {
    ctf_dict_t* merged = merges || input_count > 1 ? merge_inputs() : NULL;
    if (adds)
      add_typedef(merged ? merged : inputs[0]);
    write_file(merged ? merged : inputs[0], &options, output);
    ctf_dict_close(merged);
  } else {
    for (size_t at = 0; at < input_count; at++)
      (strcmp(argv[1], "records") == 0 ? print_records : print_answers)(inputs[at]);
  }

  while (input_count > 0)
    ctf_dict_close(inputs[--input_count]);
  ctf_dict_close(options.parent);
  ctf_dict_close(base);
  while (archive_count > 0)
    ctf_close(archives[--archive_count]);
  return 0;
}
