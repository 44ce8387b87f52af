/* Links CTF files with whichever libctf the dynamic loader finds.

   Usage: link-driver FLAGS THRESHOLD OUTPUT LIST

   LIST names one input a line. The linking functions are looked up at run time,
   so the program builds whether or not the library of this build exports them. */

#include "optional_function.h"

#include <ctf-api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PATH_LENGTH = 4096 };

static void* find(const char* name) {
  void* function = find_optional_function(name);
  if (function == NULL) {
    fprintf(stderr, "the library has no %s\n", name);
    _Exit(EXIT_FAILURE);
  }
  return function;
}

#define REQUIRED(name) (__extension__(__typeof__(&(name))) find(#name))

static bool fail(const char* what, int error) {
  fprintf(stderr, "%s: %s\n", what, ctf_errmsg(error));
  return false;
}

static bool add_input(ctf_dict_t* output, const char* path) {
  int error = 0;
  ctf_archive_t* input = ctf_open(path, NULL, &error);
  if (input == NULL) {
    return fail(path, error);
  }
  if (REQUIRED(ctf_link_add_ctf)(output, input, path) != 0) {
    ctf_close(input);
    return fail(path, ctf_errno(output));
  }
  return true;
}

static bool add_inputs(ctf_dict_t* output, const char* list_path) {
  FILE* list = fopen(list_path, "r");
  if (list == NULL) {
    perror(list_path);
    return false;
  }
  bool ok = true;
  char path[MAX_PATH_LENGTH];
  while (ok && fgets(path, sizeof path, list) != NULL) {
    path[strcspn(path, "\n")] = '\0';
    ok = add_input(output, path);
  }
  return fclose(list) == 0 && ok;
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

static bool link_and_save(ctf_dict_t* output, int flags, size_t threshold, const char* path) {
  if (REQUIRED(ctf_link)(output, flags) != 0) {
    return fail("ctf_link", ctf_errno(output));
  }
  size_t size = 0;
  unsigned char* bytes = REQUIRED(ctf_link_write)(output, &size, threshold);
  if (bytes == NULL) {
    return fail("ctf_link_write", ctf_errno(output));
  }
  const bool ok = save(path, bytes, size);
  free(bytes);
  return ok;
}

int main(int argc, char** argv) {
  if (argc != 5) {
    fprintf(stderr, "usage: %s FLAGS THRESHOLD OUTPUT LIST\n", argv[0]);
    return EXIT_FAILURE;
  }
  int error = 0;
  ctf_dict_t* output = REQUIRED(ctf_create)(&error);
  if (output == NULL) {
    fail("ctf_create", error);
    return EXIT_FAILURE;
  }
  const int flags = (int)strtol(argv[1], NULL, 0);
  const size_t threshold = strtoul(argv[2], NULL, 0);
  const bool ok = add_inputs(output, argv[4]) && link_and_save(output, flags, threshold, argv[3]);
  ctf_dict_close(output);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
