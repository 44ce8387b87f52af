#include "listing.h"

#include <string.h>

#include "assertions.h"

static void append(raw_buffer* listing, const char* text) {
  raw_put_bytes(listing, text, strlen(text));
}

void listing_add(raw_buffer* listing, const char* item) {
  if (listing->size > 0)
    append(listing, " ");
  append(listing, item);
}

const char* listing_text(raw_buffer* listing) {
  raw_put(listing, 1, 0);
  return (const char*)listing->data;
}

static const char* finish(raw_buffer* listing, int error, const ctf_next_t* next) {
  assert_error(error, ECTF_NEXT_END);
  ck_assert_ptr_null(next);
  return listing_text(listing);
}

const char* list_types(ctf_dict_t* dict, bool want_hidden) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  int root = -1;
  for (ctf_id_t id; (id = ctf_type_next(dict, &next, &root, want_hidden)) != CTF_ERR;)
    listing_add(&listing, root == 1 ? scratch_format("%lx", id) : scratch_format("{%lx}", id));
  return finish(&listing, ctf_errno(dict), next);
}

const char* list_members(ctf_dict_t* dict, ctf_id_t type, int flags) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t id = 0;
  for (ssize_t offset; (offset = ctf_member_next(dict, type, &next, &name, &id, flags)) != -1;)
    listing_add(&listing, scratch_format("%s:%lx@%zu", name, id, (size_t)offset));
  return finish(&listing, ctf_errno(dict), next);
}

static int add_visited(const char* name, ctf_id_t type, unsigned long offset, int depth,
                       void* listing) {
  listing_add(listing, scratch_format("%d/%s:%lx@%lu", depth, name, type, offset));
  return 0;
}

const char* list_visit(ctf_dict_t* dict, ctf_id_t type) {
  raw_buffer listing = {0};
  ck_assert_int_eq(ctf_type_visit(dict, type, add_visited, &listing), 0);
  return listing_text(&listing);
}

const char* list_enumerators(ctf_dict_t* dict, ctf_id_t type) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  int value = 0;
  for (const char* name; (name = ctf_enum_next(dict, type, &next, &value)) != NULL;)
    listing_add(&listing, scratch_format("%s=%d", name, value));
  return finish(&listing, ctf_errno(dict), next);
}

const char* list_variables(ctf_dict_t* dict) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  const char* name = NULL;
  for (ctf_id_t id; (id = ctf_variable_next(dict, &next, &name)) != CTF_ERR;)
    listing_add(&listing, scratch_format("%s:%lx", name, id));
  return finish(&listing, ctf_errno(dict), next);
}

const char* list_symbols(ctf_dict_t* dict, bool functions) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  const char* name = NULL;
  for (ctf_id_t id; (id = ctf_symbol_next(dict, &next, &name, functions)) != CTF_ERR;)
    listing_add(&listing, scratch_format("%s:%lx", name, id));
  return finish(&listing, ctf_errno(dict), next);
}

const char* list_archive(const ctf_archive_t* archive, bool skip_parent) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  const char* name = NULL;
  int error = 0;
  for (ctf_dict_t* dict;
       (dict = ctf_archive_next(archive, &next, &name, skip_parent, &error)) != NULL;) {
    listing_add(&listing, name);
    ctf_dict_close(dict);
  }
  return finish(&listing, error, next);
}

const char* list_dump(ctf_dict_t* dict, ctf_sect_names_t section) {
  raw_buffer listing = {0};
  ctf_dump_state_t* state = NULL;
  for (char* item; (item = ctf_dump(dict, &state, section, NULL, NULL)) != NULL;)
    append(&listing, scratch_format("%s|", scratch_string(item)));
  assert_error(ctf_errno(dict), 0);
  ck_assert_ptr_null(state);
  return listing_text(&listing);
}

const char* list_diagnostics(ctf_dict_t* dict) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  int is_warning = 0;
  int error = 0;
  for (char* text; (text = ctf_errwarning_next(dict, &next, &is_warning, &error)) != NULL;)
    append(&listing,
           scratch_format("%s: %s\n", is_warning ? "warning" : "error", scratch_string(text)));
  return finish(&listing, error, next);
}

const char* describe_encoding(ctf_dict_t* dict, ctf_id_t type) {
  ctf_encoding_t encoding;
  if (ctf_type_encoding(dict, type, &encoding) != 0)
    return ctf_errmsg(ctf_errno(dict));
  return scratch_format("%u/%u/%u", encoding.cte_format, encoding.cte_offset, encoding.cte_bits);
}

const char* describe_member(ctf_dict_t* dict, ctf_id_t type, const char* name) {
  ctf_membinfo_t member;
  if (ctf_member_info(dict, type, name, &member) != 0)
    return ctf_errmsg(ctf_errno(dict));
  return scratch_format("%lx@%lu", member.ctm_type, member.ctm_offset);
}
