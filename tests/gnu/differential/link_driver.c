/* Links CTF files with whichever libctf the dynamic loader finds.

   Usage: link-driver FLAGS THRESHOLD OUTPUT LIST [OPTION...]

   LIST names one input a line; a tab and a second name map it to that CU. The options:
     by-name  leaves opening the inputs to the library
     filter   drops some variables, and prints each that is offered
     rename   renames the parent member
     symbols  reports a symbol table and its strings as ld does, from the standard input. Each line
              is an ELF symbol type, as one digit, and then a name.
   The library's warnings go to the standard error. */

#include <ctf-api.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PATH_LENGTH = 4096, MAX_SYMBOL_TEXT = 65536 };

static bool fail(const char* what, int error) {
  fprintf(stderr, "%s: %s\n", what, ctf_errmsg(error));
  return false;
}

static int drops_variable(ctf_dict_t* input, const char* name, ctf_id_t type, void* stream) {
  fprintf(stream, "%s: type %lx of kind %d\n", name, type, ctf_type_kind(input, type));
  return (name[strlen(name) - 1] + type) % 3 == 0;
}

/* GNU offers only the parent's name, so the children keep theirs. */
static char* renamed(ctf_dict_t* output, const char* name, void* new_name) {
  (void)output;
  return strcmp(name, ".ctf") == 0 ? strdup(new_name) : NULL;
}

static void print_messages(ctf_dict_t* output) {
  ctf_next_t* cursor = NULL;
  char* text = NULL;
  while ((text = ctf_errwarning_next(output, &cursor, NULL, NULL)) != NULL) {
    fprintf(stderr, "%s\n", text);
    free(text);
  }
}

static bool has_option(char** options, const char* name) {
  while (*options != NULL && strcmp(*options, name) != 0) {
    ++options;
  }
  return *options != NULL;
}

static bool add_input(ctf_dict_t* output, const char* path, bool by_name) {
  int error = 0;
  ctf_archive_t* input = by_name ? NULL : ctf_open(path, NULL, &error);
  if (input == NULL && !by_name) {
    return fail(path, error);
  }
  if (ctf_link_add_ctf(output, input, path) != 0) {
    ctf_close(input);
    return fail(path, ctf_errno(output));
  }
  return true;
}

static bool add_inputs(ctf_dict_t* output, const char* list_path, bool by_name) {
  FILE* list = fopen(list_path, "r");
  if (list == NULL) {
    perror(list_path);
    return false;
  }
  bool ok = true;
  char path[MAX_PATH_LENGTH];
  while (ok && fgets(path, sizeof path, list) != NULL) {
    path[strcspn(path, "\n")] = '\0';
    char* target = strchr(path, '\t');
    if (target != NULL) {
      *target++ = '\0';
    }
    ok = add_input(output, path, by_name);
    if (ok && target != NULL && ctf_link_add_cu_mapping(output, path, target) != 0) {
      ok = fail(target, ctf_errno(output));
    }
  }
  return fclose(list) == 0 && ok;
}

/* The lines of the input, each ended by a zero, serve as the string table. */
static char symbol_text[MAX_SYMBOL_TEXT];

static const char* next_symbol_name(uint32_t* offset, void* cursor) {
  const char** line = cursor;
  if (**line == '\0') {
    return NULL;
  }
  const char* name = *line + 1;
  *offset = (uint32_t)(name - symbol_text);
  *line = name + strlen(name) + 1;
  return name;
}

static bool report_symbols(ctf_dict_t* output) {
  const size_t size = fread(symbol_text, 1, sizeof symbol_text - 2, stdin);
  if (!feof(stdin)) {
    fprintf(stderr, "cannot read all the symbols\n");
    return false;
  }
  for (size_t at = 0; at < size; ++at) {
    symbol_text[at] = symbol_text[at] == '\n' ? '\0' : symbol_text[at];
  }
  const char* cursor = symbol_text;
  if (ctf_link_add_strtab(output, next_symbol_name, &cursor) != 0) {
    return fail("ctf_link_add_strtab", ctf_errno(output));
  }
  cursor = symbol_text;
  uint32_t offset = 0;
  for (uint32_t index = 1; next_symbol_name(&offset, &cursor) != NULL; ++index) {
    ctf_link_sym_t symbol = {.st_nameidx = offset,
                             .st_nameidx_set = 1,
                             .st_symidx = index,
                             .st_shndx = 1,
                             .st_type = symbol_text[offset - 1] - '0',
                             .st_value = index};
    if (ctf_link_add_linker_symbol(output, &symbol) != 0) {
      return fail("ctf_link_add_linker_symbol", ctf_errno(output));
    }
  }
  return ctf_link_shuffle_syms(output) == 0 || fail("ctf_link_shuffle_syms", ctf_errno(output));
}

static bool save(const char* path, const unsigned char* bytes, size_t size) {
  FILE* file = fopen(path, "wb");
  bool ok = file != NULL && fwrite(bytes, 1, size, file) == size;
  if (file != NULL && fclose(file) != 0) {
    ok = false;
  }
  if (!ok) {
    perror(path);
  }
  return ok;
}

static bool save_link(ctf_dict_t* output, size_t threshold, const char* path) {
  size_t size = 0;
  unsigned char* bytes = ctf_link_write(output, &size, threshold);
  if (bytes == NULL) {
    return fail("ctf_link_write", ctf_errno(output));
  }
  const bool ok = save(path, bytes, size);
  free(bytes);
  return ok;
}

int main(int argc, char** argv) {
  if (argc < 5) {
    fprintf(stderr, "usage: %s FLAGS THRESHOLD OUTPUT LIST [OPTION...]\n", argv[0]);
    return EXIT_FAILURE;
  }
  int error = 0;
  ctf_dict_t* output = ctf_create(&error);
  if (output == NULL) {
    fail("ctf_create", error);
    return EXIT_FAILURE;
  }
  const int flags = (int)strtol(argv[1], NULL, 0);
  const size_t threshold = strtoul(argv[2], NULL, 0);
  char** options = argv + 5;
  if (has_option(options, "filter")) {
    ctf_link_set_variable_filter(output, drops_variable, stdout);
  }
  if (has_option(options, "rename")) {
    ctf_link_set_memb_name_changer(output, renamed, "shared");
  }
  const bool ok = add_inputs(output, argv[4], has_option(options, "by-name")) &&
                  (ctf_link(output, flags) == 0 || fail("ctf_link", ctf_errno(output))) &&
                  (!has_option(options, "symbols") || report_symbols(output)) &&
                  save_link(output, threshold, argv[3]);
  print_messages(output);
  ctf_dict_close(output);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
