/* Prints the structs, unions, enums and typedefs in an object file, library or CTF archive. */

#include <ctf-api.h>
#include <stdio.h>
#include <stdlib.h>

static void print_name(ctf_dict_t* dict, ctf_id_t type) {
  char* name = ctf_type_aname(dict, type);
  fputs(name ? name : "(unknown)", stdout);
  free(name);
}

static int print_member(const char* name, ctf_id_t type, unsigned long bit_offset, void* dict) {
  printf("  bit %4lu  %-10s ", bit_offset, name);
  print_name(dict, type);
  putchar('\n');
  return 0;
}

static int print_enumerator(const char* name, int value, void* unused) {
  (void)unused;
  printf("  %s = %d\n", name, value);
  return 0;
}

static int print_type(ctf_id_t type, void* dict) {
  switch (ctf_type_kind(dict, type)) {
  case CTF_K_STRUCT:
  case CTF_K_UNION:
    print_name(dict, type);
    printf(": %zd bytes, aligned to %zd\n", ctf_type_size(dict, type), ctf_type_align(dict, type));
    return ctf_member_iter(dict, type, print_member, dict);
  case CTF_K_ENUM:
    print_name(dict, type);
    puts(":");
    return ctf_enum_iter(dict, type, print_enumerator, NULL);
  case CTF_K_TYPEDEF:
    printf("typedef %s: ", ctf_type_name_raw(dict, type));
    print_name(dict, ctf_type_reference(dict, type));
    putchar('\n');
    return 0;
  default:
    return 0;
  }
}

/* Returns 0 or an error code. */
static int print_archive(const ctf_archive_t* archive) {
  ctf_next_t* it = NULL;
  ctf_dict_t* dict;
  int error = 0;
  while (!error && (dict = ctf_archive_next(archive, &it, NULL, 0, &error))) {
    error = ctf_type_iter(dict, print_type, dict) == 0 ? 0 : ctf_errno(dict);
    ctf_dict_close(dict);
  }
  ctf_next_destroy(it);
  return error == ECTF_NEXT_END ? 0 : error;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: print_types FILE\n");
    return 2;
  }
  int error = 0;
  ctf_archive_t* archive = ctf_open(argv[1], NULL, &error);
  if (archive) {
    error = print_archive(archive);
    ctf_close(archive);
  }
  if (error)
    fprintf(stderr, "%s: %s\n", argv[1], ctf_errmsg(error));
  return error ? 1 : 0;
}
