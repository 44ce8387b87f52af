/* Usage: dialect-tool answers|layouts FILE [PARENT]
          dialect-tool write FILE OUTPUT FORMAT ORDER COMPRESS [PARENT]
   FORMAT and ORDER are the numbers in ctf-ext.h. A child imports PARENT; any other dict is written
   as its child. Queued messages go to stderr. */
#include "tool.h"

#include <string.h>

void require(ctf_dict_t* dict, bool passed, const char* what) {
  if (passed)
    return;
  fprintf(stderr, "%s: %s\n", what, ctf_errmsg(ctf_errno(dict)));
  exit(2);
}

void print_type_name(ctf_dict_t* dict, ctf_id_t type) {
  char* name = ctf_type_aname(dict, type);
  fputs(name ? name : "?", stdout);
  free(name);
}

bool owns_its_name(ctf_dict_t* dict, ctf_id_t type) {
  const char* own = ctf_type_name_raw(dict, type);
  char* name = own && *own ? ctf_type_aname(dict, type) : NULL;
  bool owns = name && ctf_lookup_by_name(dict, name) == type;
  free(name);
  return owns;
}

static ctf_dict_t* open_first(const char* path, ctf_archive_t** archive) {
  int error = 0;
  *archive = ctf_open(path, NULL, &error);
  ctf_dict_t* dict = *archive ? ctf_dict_open(*archive, NULL, &error) : NULL;
  if (!dict) {
    fprintf(stderr, "%s: %s\n", path, ctf_errmsg(error));
    exit(2);
  }
  return dict;
}

static bool write_file(ctf_dict_t* dict, ctf_dict_t* parent, char** arguments) {
  ctf_ext_write_options_t options = {.size = sizeof options,
                                     .format = atoi(arguments[1]),
                                     .byte_order = atoi(arguments[2]),
                                     .compress = atoi(arguments[3]),
                                     .parent = parent};
  size_t size = 0;
  unsigned char* bytes = ctf_ext_write(dict, &options, &size);
  if (!bytes) {
    fprintf(stderr, "refused: %s\n", ctf_errmsg(ctf_errno(dict)));
    return false;
  }
  FILE* file = fopen(arguments[0], "wb");
  bool done = file && fwrite(bytes, 1, size, file) == size;
  free(bytes);
  return file && fclose(file) == 0 && done;
}

static void print_messages(ctf_dict_t* dict) {
  ctf_next_t* next = NULL;
  int is_warning = 0;
  for (char* text; (text = ctf_errwarning_next(dict, &next, &is_warning, NULL)); free(text))
    fprintf(stderr, "%s: %s\n", is_warning ? "warning" : "error", text);
}

int main(int argc, char** argv) {
  bool writes = argc > 1 && strcmp(argv[1], "write") == 0;
  int needed = writes ? 7 : 3;
  if (argc < needed)
    return 2;
  ctf_archive_t *archive = NULL, *parent_archive = NULL;
  ctf_dict_t* dict = open_first(argv[2], &archive);
  ctf_dict_t* parent = argc > needed ? open_first(argv[needed], &parent_archive) : NULL;
  if (parent && ctf_parent_name(dict))
    require(dict, ctf_import(dict, parent) == 0, "import");

  bool done = true;
  if (writes)
    done = write_file(dict, parent, argv + 3);
  else if (strcmp(argv[1], "answers") == 0)
    print_answers(dict);
  else
    print_layouts(dict);
  print_messages(dict);
  ctf_dict_close(dict);
  ctf_dict_close(parent);
  ctf_close(archive);
  ctf_close(parent_archive);
  return done ? 0 : 1;
}
