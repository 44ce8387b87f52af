/* Prints the IDs and names in a CTF file, and nothing that depends on sizes.

   Usage: type-listing FILE */

#include <ctf-api.h>
#include <stdio.h>
#include <stdlib.h>

static int print_variable(const char* name, ctf_id_t type, void* stream) {
  return fprintf(stream, "  %s: %lx\n", name, type) < 0;
}

static int print_member(const char* name, ctf_id_t type, unsigned long offset, void* stream) {
  (void)offset;
  return print_variable(name, type, stream);
}

static int print_type(ctf_id_t type, int is_root, void* dict) {
  char* name = ctf_type_aname(dict, type);
  const int kind = ctf_type_kind(dict, type);
  printf("%lx: kind %d, root %d, cites %lx, %s\n", type, kind, is_root,
         ctf_type_reference(dict, type), name != NULL ? name : "(no name)");
  free(name);
  return kind == CTF_K_STRUCT || kind == CTF_K_UNION
             ? ctf_member_iter(dict, type, print_member, stdout)
             : 0;
}

static int print_dict(ctf_dict_t* dict, const char* name, void* stream) {
  fprintf(stream, "== %s\n", name);
  return ctf_type_iter_all(dict, print_type, dict) != 0 ||
         ctf_variable_iter(dict, print_variable, stream) != 0;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s FILE\n", argv[0]);
    return EXIT_FAILURE;
  }
  int error = 0;
  ctf_archive_t* archive = ctf_open(argv[1], NULL, &error);
  if (archive == NULL) {
    fprintf(stderr, "%s: %s\n", argv[1], ctf_errmsg(error));
    return EXIT_FAILURE;
  }
  const int status = ctf_archive_iter(archive, print_dict, stdout);
  ctf_close(archive);
  return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
