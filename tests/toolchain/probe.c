/* Opens a file in a chosen way and answers queries about it.

   Usage: probe OPENER FILE QUERY...

   OPENER is ctf_open, ctf_fdopen, ctf_arc_bufopen or ctf_bufopen. The last two read the sections
   from FILE.data, FILE.symbols and FILE.strings. A QUERY is "members", "structs", "declarations",
   "symbol=NAME", "index=N", "name=TEXT" or "search=TEXT". Each line printed is the query and one
   answer, in fields that tabs divide. A failure to open answers "error", and the library's
   messages answer "message". */

#include <ctf-ext.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DATA, SYMBOLS, STRINGS, SECTIONS };
enum { ELF64_SYMBOL_SIZE = 24 };

static void put_declaration(ctf_dict_t* dict, ctf_id_t type, const char* name) {
  char* text = type == CTF_ERR ? NULL : ctf_ext_type_declaration(dict, type, name);
  printf("\t%s%s", text != NULL ? "" : "!", text != NULL ? text : ctf_errmsg(ctf_errno(dict)));
  free(text);
}

/* Ends a line with a type and the names of its members, which tell namesakes apart. */
static void print_type(ctf_dict_t* dict, ctf_id_t type) {
  put_declaration(dict, type, NULL);
  ctf_next_t* next = NULL;
  const char* member = NULL;
  while (type != CTF_ERR && ctf_type_kind(dict, type) == CTF_K_STRUCT &&
         ctf_member_next(dict, type, &next, &member, NULL, 0) >= 0)
    printf(" .%s", member);
  ctf_next_destroy(next);
  putchar('\n');
}

static int print_struct(ctf_id_t type, int is_root, void* dict) {
  (void)is_root;
  if (ctf_type_kind(dict, type) == CTF_K_STRUCT && *ctf_type_name_raw(dict, type) != '\0') {
    printf("structs");
    print_type(dict, type);
  }
  return 0;
}

/* The fields: a role, a subject, the type's name, a declaration, and what the name finds. */
static void print_forms(ctf_dict_t* dict, const char* role, const char* subject, ctf_id_t type) {
  printf("declarations\t%s\t%s", role, subject);
  put_declaration(dict, type, NULL);
  put_declaration(dict, type, "declared");
  char* name = ctf_ext_type_declaration(dict, type, NULL);
  put_declaration(dict, name != NULL ? ctf_lookup_by_name(dict, name) : CTF_ERR, NULL);
  free(name);
  putchar('\n');
}

static int print_declarations_of(ctf_id_t type, int is_root, void* dict) {
  (void)is_root;
  const char* name = ctf_type_name_raw(dict, type);
  const int kind = ctf_type_kind(dict, type);
  print_forms(dict, "type", "", type);
  if (kind == CTF_K_TYPEDEF && *name != '\0')
    print_forms(dict, "original", name, ctf_type_reference(dict, type));
  if ((kind != CTF_K_STRUCT && kind != CTF_K_UNION) || *name == '\0')
    return 0;
  ctf_next_t* next = NULL;
  const char* member = NULL;
  ctf_id_t member_type = 0;
  while (ctf_member_next(dict, type, &next, &member, &member_type, 0) >= 0) {
    char subject[256];
    (void)snprintf(subject, sizeof subject, "((%s %s*)0)->%s",
                   kind == CTF_K_STRUCT ? "struct" : "union", name, member);
    if (*member != '\0')
      print_forms(dict, "original", subject, member_type);
  }
  return 0;
}

static int print_declarations(ctf_dict_t* dict) {
  for (int functions = 0; functions <= 1; functions++) {
    ctf_next_t* next = NULL;
    const char* name = NULL;
    for (ctf_id_t type; (type = ctf_symbol_next(dict, &next, &name, functions)) != CTF_ERR;)
      print_forms(dict, "original", name, type);
  }
  return ctf_type_iter_all(dict, print_declarations_of, dict);
}

static const char* operand(const char* query, const char* prefix) {
  return strncmp(query, prefix, strlen(prefix)) == 0 ? query + strlen(prefix) : NULL;
}

static int ask_dict(ctf_dict_t* dict, const char* member, void* query) {
  if (strcmp(query, "structs") == 0)
    return ctf_type_iter_all(dict, print_struct, dict);
  if (strcmp(query, "declarations") == 0)
    return print_declarations(dict);
  if (strcmp(query, "members") == 0) {
    printf("members\t%s\n", member);
    return 0;
  }
  const char* name = operand(query, "name=");
  const char* symbol = operand(query, "symbol=");
  if (name == NULL && symbol == NULL)
    return -1;
  printf("%s", (const char*)query);
  print_type(dict, name != NULL ? ctf_lookup_by_name(dict, name)
                                : ctf_lookup_by_symbol_name(dict, symbol));
  return 0;
}

static void print_match(const char* query, ctf_dict_t* owner, ctf_id_t type, int error) {
  printf("%s", query);
  if (owner != NULL)
    print_type(owner, type);
  else
    printf("\t!%s\n", ctf_errmsg(error));
  ctf_dict_close(owner);
}

static int ask_archive(ctf_archive_t* archive, char* query) {
  const char* symbol = operand(query, "symbol=");
  const char* index = operand(query, "index=");
  const char* sought = operand(query, "search=");
  ctf_dict_t* owner = NULL;
  ctf_id_t type = 0;
  int error = 0;
  if (sought != NULL) {
    ctf_next_t* next = NULL;
    while ((type = ctf_ext_arc_lookup_next(archive, sought, &next, &owner, &error)) != CTF_ERR)
      print_match(query, owner, type, 0);
    return error == ECTF_NEXT_END && next == NULL ? 0 : -1;
  }
  if (symbol == NULL && index == NULL)
    return ctf_archive_iter(archive, ask_dict, query);
  owner = symbol != NULL ? ctf_arc_lookup_symbol_name(archive, symbol, &type, &error)
                         : ctf_arc_lookup_symbol(archive, strtoul(index, NULL, 10), &type, &error);
  print_match(query, owner, type, error);
  return 0;
}

static ctf_sect_t read_section(const char* file, const char* suffix, size_t entry_size) {
  char path[4096];
  (void)snprintf(path, sizeof path, "%s%s", file, suffix);
  const int fd = open(path, O_RDONLY);
  struct stat status;
  void* bytes = fd >= 0 && fstat(fd, &status) == 0 ? malloc((size_t)status.st_size) : NULL;
  if (bytes == NULL || read(fd, bytes, (size_t)status.st_size) != status.st_size) {
    perror(path);
    abort();
  }
  close(fd);
  return (ctf_sect_t){suffix, bytes, (size_t)status.st_size, entry_size};
}

static ctf_archive_t* open_by_descriptor(const char* path, int* error) {
  const int fd = open(path, O_RDONLY);
  if (fd < 0) {
    perror(path);
    abort();
  }
  ctf_archive_t* archive = ctf_fdopen(fd, path, NULL, error);
  close(fd);
  return archive;
}

int main(int argc, char** argv) {
  if (argc < 3) {
    fprintf(stderr, "usage: %s OPENER FILE QUERY...\n", argv[0]);
    return EXIT_FAILURE;
  }
  ctf_sect_t sections[SECTIONS] = {{0}};
  ctf_archive_t* archive = NULL;
  ctf_dict_t* dict = NULL;
  int error = 0;
  if (strcmp(argv[1], "ctf_open") == 0) {
    archive = ctf_open(argv[2], NULL, &error);
  } else if (strcmp(argv[1], "ctf_fdopen") == 0) {
    archive = open_by_descriptor(argv[2], &error);
  } else {
    sections[DATA] = read_section(argv[2], ".data", 1);
    sections[SYMBOLS] = read_section(argv[2], ".symbols", ELF64_SYMBOL_SIZE);
    sections[STRINGS] = read_section(argv[2], ".strings", 0);
    if (strcmp(argv[1], "ctf_bufopen") == 0)
      dict = ctf_bufopen(&sections[DATA], &sections[SYMBOLS], &sections[STRINGS], &error);
    else
      archive = ctf_arc_bufopen(&sections[DATA], &sections[SYMBOLS], &sections[STRINGS], &error);
  }

  int status = 0;
  if (archive == NULL && dict == NULL)
    printf("error\t%s\n", ctf_errmsg(error));
  for (int i = 3; i < argc && status == 0 && (archive != NULL || dict != NULL); i++)
    status = archive != NULL ? ask_archive(archive, argv[i]) : ask_dict(dict, ".ctf", argv[i]);
  ctf_next_t* next = NULL;
  for (char* text; (text = ctf_errwarning_next(dict, &next, NULL, &error)) != NULL; free(text))
    printf("message\t%s\n", text);

  ctf_dict_close(dict);
  ctf_arc_close(archive);
  for (int i = 0; i < SECTIONS; i++)
    free((void*)sections[i].cts_data);
  return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
