#include "common.h"

#include <stdarg.h>
#include <stdlib.h>

static char context[128];

void set_context(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(context, sizeof context, format, arguments);
  va_end(arguments);
}

void fail(const char* format, ...) {
  fflush(stdout);
  if (*context != '\0') {
    fprintf(stderr, "%s: ", context);
  }
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  _Exit(EXIT_FAILURE);
}

unsigned draw(uint64_t* state, unsigned limit) {
  *state += 0x9e3779b97f4a7c15U;
  uint64_t mixed = (*state ^ (*state >> 31)) * 0xd6e8feb86659fd93U;
  mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93U;
  return (unsigned)(((mixed >> 32) * limit) >> 32);
}

static int count_one(ctf_id_t type, int flag, void* count) {
  (void)type;
  (void)flag;
  ++*(unsigned*)count;
  return 0;
}

unsigned count_types(ctf_dict_t* dict) {
  unsigned count = 0;
  ctf_type_iter_all(dict, count_one, &count);
  return count;
}

void set_foreign_order(bool foreign) {
  if (foreign) {
    setenv("LIBCTF_WRITE_FOREIGN_ENDIAN", "1", 1);
  } else {
    unsetenv("LIBCTF_WRITE_FOREIGN_ENDIAN");
  }
}

static ctf_dict_t* over_parent(ctf_dict_t* dict, ctf_dict_t* parent) {
  if (parent != NULL && ctf_import(dict, parent) != 0) {
    fail("ctf_import: %s", ctf_errmsg(ctf_errno(dict)));
  }
  return dict;
}

ctf_dict_t* create_dict(ctf_dict_t* parent) {
  int error = 0;
  ctf_dict_t* dict = ctf_create(&error);
  if (dict == NULL) {
    fail("ctf_create: %s", ctf_errmsg(error));
  }
  return over_parent(dict, parent);
}

/* What a dict reads from, kept as its specific data until it is closed. */
typedef struct backing {
  unsigned char* bytes;
  ctf_archive_t* archive;
} backing_t;

static ctf_dict_t* backed_by(ctf_dict_t* dict, backing_t backing) {
  backing_t* kept = malloc(sizeof *kept);
  if (kept == NULL) {
    fail("out of memory");
  }
  *kept = backing;
  ctf_setspecific(dict, kept);
  return dict;
}

ctf_dict_t* open_file(const char* path) {
  int error = 0;
  ctf_archive_t* archive = ctf_open(path, NULL, &error);
  ctf_dict_t* dict = archive == NULL ? NULL : ctf_dict_open(archive, NULL, &error);
  if (dict == NULL) {
    fail("%s: %s", path, ctf_errmsg(error));
  }
  return backed_by(dict, (backing_t){.archive = archive});
}

ctf_dict_t* reopen(ctf_dict_t* dict, ctf_dict_t* parent, size_t threshold) {
  size_t size = 0;
  unsigned char* bytes = ctf_write_mem(dict, &size, threshold);
  if (bytes == NULL) {
    fail("ctf_write_mem: %s", ctf_errmsg(ctf_errno(dict)));
  }
  int error = 0;
  ctf_dict_t* opened = ctf_simple_open((char*)bytes, size, NULL, 0, 0, NULL, 0, &error);
  if (opened == NULL) {
    fail("ctf_simple_open: %s", ctf_errmsg(error));
  }
  return over_parent(backed_by(opened, (backing_t){.bytes = bytes}), parent);
}

void close_dict(ctf_dict_t* dict) {
  if (dict == NULL) {
    return;
  }
  backing_t* backing = ctf_getspecific(dict);
  ctf_dict_close(dict);
  if (backing != NULL) {
    if (backing->archive != NULL) {
      ctf_close(backing->archive);
    }
    free(backing->bytes);
    free(backing);
  }
}
