/* Prints what libctf says about the typedefs and symbols of a file.

   Usage: facts FILE

   Each line is a subject, a tab, and a value or an error's text. */

#include <ctf-api.h>
#include <stdio.h>
#include <stdlib.h>

static void print_number(ctf_dict_t* dict, const char* fact, const char* name, ssize_t value) {
  if (value < 0) {
    printf("%s %s\t%s\n", fact, name, ctf_errmsg(ctf_errno(dict)));
  } else {
    printf("%s %s\t%zd\n", fact, name, value);
  }
}

static void print_member(ctf_dict_t* dict, ctf_id_t outer, const char* member) {
  const char* name = ctf_type_name_raw(dict, outer);
  ctf_membinfo_t info;
  if (ctf_member_info(dict, outer, member, &info) != 0) {
    printf("offset %s %s\t%s\n", name, member, ctf_errmsg(ctf_errno(dict)));
    return;
  }
  ctf_encoding_t encoding;
  if (ctf_type_encoding(dict, info.ctm_type, &encoding) == 0) {
    info.ctm_offset += encoding.cte_offset;
    printf("width %s %s\t%u\n", name, member, encoding.cte_bits);
  }
  if (ctf_type_kind(dict, info.ctm_type) == CTF_K_TYPEDEF) {
    printf("type %s %s\t%s\n", name, member, ctf_type_name_raw(dict, info.ctm_type));
  }
  printf("offset %s %s\t%lu\n", name, member, info.ctm_offset);
}

static int print_typedef(ctf_id_t type, void* dict) {
  if (ctf_type_kind(dict, type) != CTF_K_TYPEDEF) {
    return 0;
  }
  const char* name = ctf_type_name_raw(dict, type);
  print_number(dict, "size", name, ctf_type_size(dict, type));
  print_number(dict, "align", name, ctf_type_align(dict, type));

  ctf_next_t* next = NULL;
  const char* member = NULL;
  ctf_id_t member_type = 0;
  while (ctf_member_next(dict, type, &next, &member, &member_type, CTF_MN_RECURSE) >= 0) {
    if (member[0] != '\0') {
      print_member(dict, type, member);
    }
  }
  ctf_next_destroy(next);
  return 0;
}

/* Ends a line with the result of an archive-wide symbol lookup. */
static void print_symbol_type(ctf_dict_t* owner, ctf_id_t type, int error) {
  if (owner == NULL) {
    printf("%s\n", ctf_errmsg(error));
    return;
  }
  char* name = ctf_type_aname(owner, type);
  printf("%s\n", name != NULL ? name : ctf_errmsg(ctf_errno(owner)));
  free(name);
  ctf_dict_close(owner);
}

static void print_symbols(ctf_archive_t* archive, ctf_dict_t* dict) {
  ctf_id_t type = 0;
  int error = 0;
  for (int functions = 0; functions <= 1; functions++) {
    ctf_next_t* next = NULL;
    const char* name = NULL;
    while (ctf_symbol_next(dict, &next, &name, functions) != CTF_ERR) {
      printf("symbol %s\t", name);
      ctf_dict_t* owner = ctf_arc_lookup_symbol_name(archive, name, &type, &error);
      const ssize_t size = owner != NULL ? ctf_type_size(owner, type) : -1;
      print_symbol_type(owner, type, error);
      printf("symbol-size %s\t%zd\n", name, size);
    }
    ctf_next_destroy(next);
  }

  const ctf_sect_t table = ctf_getsymsect(dict);
  for (size_t i = 1; table.cts_data != NULL && i < table.cts_size / table.cts_entsize; i++) {
    printf("index %zu\t", i);
    ctf_dict_t* owner = ctf_arc_lookup_symbol(archive, i, &type, &error);
    print_symbol_type(owner, type, error);
  }
}

static int print_dict(ctf_dict_t* dict, const char* name, void* archive) {
  printf("member %s\t%s\n", name, ctf_getmodel(dict) == CTF_MODEL_ILP32 ? "ILP32" : "LP64");
  print_symbols(archive, dict);
  return ctf_type_iter(dict, print_typedef, dict);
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
  const int status = ctf_archive_iter(archive, print_dict, archive);
  ctf_close(archive);
  return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
