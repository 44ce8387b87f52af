/* Prints types and functions of a Linux module or of its kernel, through GNU's calls alone. */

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

static int print_function(ctf_dict_t* dict, ctf_id_t type, const char* name) {
  enum { MOST_SHOWN = 32 };
  ctf_funcinfo_t info;
  ctf_id_t arguments[MOST_SHOWN];
  if (ctf_func_type_info(dict, type, &info) != 0 ||
      ctf_func_type_args(dict, type, MOST_SHOWN, arguments) != 0)
    return -1;
  printf("%s returns ", name);
  print_name(dict, info.ctc_return);
  putchar('\n');
  for (unsigned i = 0; i < info.ctc_argc && i < MOST_SHOWN; i++) {
    printf("  argument %u  ", i + 1);
    print_name(dict, arguments[i]);
    putchar('\n');
  }
  if (info.ctc_argc > MOST_SHOWN || info.ctc_flags & CTF_FUNC_VARARG)
    puts("  ...");
  return 0;
}

/* Returns 0, or -1 with the reason in ctf_errno(module). */
static int describe(ctf_dict_t* module, const char* name) {
  ctf_id_t type = ctf_lookup_by_name(module, name);
  if (type == CTF_ERR)
    return -1;
  if (ctf_type_kind(module, type) == CTF_K_FUNCTION)
    return print_function(module, type, name);

  ssize_t size = ctf_type_size(module, type);
  if (size < 0)
    return -1;
  printf("%s: %zd bytes, from the %s\n", name, size,
         ctf_type_isparent(module, type) ? "kernel" : "module");
  int kind = ctf_type_kind(module, ctf_type_resolve(module, type));
  if (kind != CTF_K_STRUCT && kind != CTF_K_UNION)
    return 0;
  return ctf_member_iter(module, type, print_member, module);
}

/* The dict may be NULL. Its queue can say more than the code, such as that the kernel is wrong. */
static void report(const char* subject, int error, ctf_dict_t* dict) {
  fprintf(stderr, "%s: %s\n", subject, ctf_errmsg(error));
  ctf_next_t* it = NULL;
  for (char* text; (text = ctf_errwarning_next(dict, &it, NULL, NULL)); free(text))
    fprintf(stderr, "%s: %s\n", subject, text);
}

static ctf_dict_t* open_dict(const char* path) {
  int error = 0;
  ctf_archive_t* archive = ctf_open(path, NULL, &error);
  ctf_dict_t* dict = archive ? ctf_dict_open(archive, NULL, &error) : NULL;
  ctf_close(archive);
  if (!dict)
    report(path, error, NULL);
  return dict;
}

int main(int argc, char** argv) {
  if (argc < 4) {
    fprintf(stderr, "usage: kernel_types KERNEL MODULE NAME...\n");
    return 2;
  }
  ctf_dict_t* kernel = open_dict(argv[1]);
  ctf_dict_t* module = open_dict(argv[2]);
  int failed = !kernel || !module;
  if (!failed && ctf_import(module, kernel) != 0) {
    report(argv[2], ctf_errno(module), module);
    failed = 1;
  }
  for (char** name = argv + 3; !failed && *name; name++) {
    failed = describe(module, *name) != 0;
    if (failed)
      report(*name, ctf_errno(module), module);
  }
  ctf_dict_close(module);
  ctf_dict_close(kernel);
  return failed;
}
