#include "assertions.h"

static void close_dict(void* dict) { ctf_dict_close(dict); }

static void close_archive(void* archive) { ctf_arc_close(archive); }

ctf_dict_t* keep_dict(ctf_dict_t* dict) {
  ck_assert_ptr_nonnull(dict);
  return scratch_defer(close_dict, dict);
}

ctf_archive_t* keep_archive(ctf_archive_t* archive) {
  ck_assert_ptr_nonnull(archive);
  return scratch_defer(close_archive, archive);
}

const ctf_sect_t* ctf_section(byte_span bytes) {
  ctf_sect_t* section = scratch_alloc(sizeof *section);
  *section = (ctf_sect_t){".ctf", bytes.data, bytes.size, 1};
  return section;
}

static ctf_dict_t* try_open(byte_span bytes, const raw_symtab* symtab, int* error) {
  if (symtab == NULL)
    return ctf_bufopen(ctf_section(bytes), NULL, NULL, error);
  return ctf_bufopen(ctf_section(bytes), &symtab->symbols, &symtab->strings, error);
}

int open_error(byte_span bytes, const raw_symtab* symtab) {
  int error = -1;
  ctf_dict_t* dict = try_open(bytes, symtab, &error);
  ck_assert_msg((dict != NULL) == (error == 0), "result and error code %d disagree", error);
  ctf_dict_close(dict);
  return error;
}

ctf_dict_t* open_bytes(byte_span bytes, const raw_symtab* symtab) {
  int error = 0;
  ctf_dict_t* dict = try_open(bytes, symtab, &error);
  ck_assert_msg(dict != NULL, "cannot open the dict: %s", ctf_errmsg(error));
  return keep_dict(dict);
}

ctf_dict_t* open_raw(const raw_dict* raw) { return open_bytes(raw_finish(raw), NULL); }

ctf_dict_t* open_child(const raw_dict* child, const raw_dict* parent) {
  ctf_dict_t* parent_dict = open_raw(parent);
  ctf_dict_t* child_dict = open_raw(child);
  ck_assert_int_eq(ctf_import(child_dict, parent_dict), 0);
  return child_dict;
}

ctf_archive_t* open_archive(byte_span bytes, const raw_symtab* symtab) {
  int error = 0;
  ctf_archive_t* archive =
      ctf_arc_bufopen(ctf_section(bytes), symtab != NULL ? &symtab->symbols : NULL,
                      symtab != NULL ? &symtab->strings : NULL, &error);
  ck_assert_msg(archive != NULL, "cannot open the archive: %s", ctf_errmsg(error));
  return keep_archive(archive);
}

ctf_dict_t* open_member(const ctf_archive_t* archive, const char* name) {
  int error = 0;
  ctf_dict_t* dict = ctf_dict_open(archive, name, &error);
  ck_assert_msg(dict != NULL, "cannot open the member: %s", ctf_errmsg(error));
  return keep_dict(dict);
}

void set_other_error(ctf_dict_t* dict, int code) {
  ctf_lookup_by_name(dict, code == ECTF_SYNTAX ? NULL : "");
  ck_assert_int_ne(ctf_errno(dict), code);
}
