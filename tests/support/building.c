#include "building.h"

ctf_dict_t* new_dict(void) {
  ctf_dict_t* dict = keep_dict(ctf_create(NULL));
  assert_ok(dict, ctf_setmodel(dict, CTF_MODEL_LP64));
  return dict;
}

ctf_dict_t* new_child(ctf_dict_t* parent) {
  ctf_dict_t* child = new_dict();
  assert_ok(child, ctf_setmodel(child, ctf_getmodel(parent)));
  assert_ok(child, ctf_import(child, parent));
  return child;
}

ctf_id_t added(ctf_dict_t* dict, ctf_id_t id) {
  ck_assert_msg(id != CTF_ERR, "cannot add the type: %s", ctf_errmsg(ctf_errno(dict)));
  return id;
}

ctf_id_t add_int(ctf_dict_t* dict, const char* name, unsigned bits) {
  return added(dict, ctf_add_integer(dict, ROOT, name, &(ctf_encoding_t){CTF_INT_SIGNED, 0, bits}));
}

ctf_id_t add_slice(ctf_dict_t* dict, ctf_id_t base, unsigned bits) {
  return added(dict, ctf_add_slice(dict, NONROOT, base, BITS(bits)));
}

ctf_id_t add_pointer(ctf_dict_t* dict, ctf_id_t target) {
  return added(dict, ctf_add_pointer(dict, ROOT, target));
}

ctf_id_t add_typedef(ctf_dict_t* dict, const char* name, ctf_id_t base) {
  return added(dict, ctf_add_typedef(dict, ROOT, name, base));
}

ctf_id_t add_forward(ctf_dict_t* dict, const char* name, unsigned kind) {
  return added(dict, ctf_add_forward(dict, ROOT, name, kind));
}

ctf_id_t add_array(ctf_dict_t* dict, ctf_id_t element, uint32_t count) {
  return added(dict, ctf_add_array(dict, ROOT, &(ctf_arinfo_t){element, 1, count}));
}

ctf_id_t add_function(ctf_dict_t* dict, ctf_id_t result) {
  return added(dict, ctf_add_function(dict, ROOT, &(ctf_funcinfo_t){result, 0, 0}, NULL));
}

static ctf_id_t fill(ctf_dict_t* dict, ctf_id_t container, const ctf_id_t* types, size_t count) {
  for (size_t i = 0; i < count; i++)
    assert_ok(dict, ctf_add_member(dict, container, scratch_format("%c", 'a' + (int)i), types[i]));
  return container;
}

ctf_id_t add_struct(ctf_dict_t* dict, const char* name, const ctf_id_t* types, size_t count) {
  return fill(dict, added(dict, ctf_add_struct(dict, ROOT, name)), types, count);
}

ctf_id_t add_union(ctf_dict_t* dict, const char* name, const ctf_id_t* types, size_t count) {
  return fill(dict, added(dict, ctf_add_union(dict, ROOT, name)), types, count);
}

ctf_id_t add_enum(ctf_dict_t* dict, const char* name, const char* constant, int value) {
  ctf_id_t type = added(dict, ctf_add_enum(dict, ROOT, name));
  assert_ok(dict, ctf_add_enumerator(dict, type, constant, value));
  return type;
}

byte_span written_with(ctf_dict_t* dict, size_t threshold) {
  byte_span bytes = {NULL, 0};
  bytes.data = scratch_defer(free, ctf_write_mem(dict, &bytes.size, threshold));
  ck_assert_msg(bytes.data != NULL, "cannot write the dict: %s", ctf_errmsg(ctf_errno(dict)));
  return bytes;
}

byte_span written(ctf_dict_t* dict) { return written_with(dict, NEVER_COMPRESS); }

ctf_dict_t* reopened(ctf_dict_t* dict) {
  ctf_dict_t* copy = open_bytes(written(dict), NULL);
  assert_ok(copy, ctf_setmodel(copy, ctf_getmodel(dict)));
  if (ctf_parent_dict(dict) != NULL)
    assert_ok(copy, ctf_import(copy, ctf_parent_dict(dict)));
  return copy;
}

ctf_header_t header_of(byte_span bytes) {
  ctf_header_t header;
  ck_assert_uint_ge(bytes.size, sizeof header);
  memcpy(&header, bytes.data, sizeof header);
  return header;
}

bool same_bytes(byte_span one, byte_span other) {
  return one.size == other.size && (one.size == 0 || memcmp(one.data, other.data, one.size) == 0);
}

static int list_offset(const char* name, ctf_id_t type, unsigned long offset, void* listing) {
  (void)name;
  (void)type;
  listing_add(listing, scratch_format("%lu", offset));
  return 0;
}

const char* describe_layout(ctf_dict_t* dict, ctf_id_t type) {
  raw_buffer listing = {0};
  assert_ok(dict, ctf_member_iter(dict, type, list_offset, &listing));
  listing_add(&listing, scratch_format("/ %zd", ctf_type_size(dict, type)));
  return listing_text(&listing);
}
