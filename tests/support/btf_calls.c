#include "btf_calls.h"

ctf_dict_t* open_btf(const raw_btf* btf) {
  ctf_dict_t* dict = open_bytes(btf_finish(btf), NULL);
  if (!ctf_ext_model_is_known(dict) && ctf_parent_name(dict) == NULL)
    assert_ok(dict, ctf_setmodel(dict, CTF_MODEL_LP64));
  return dict;
}

ctf_dict_t* open_split(const raw_btf* btf, ctf_dict_t* base) {
  ctf_dict_t* dict = open_btf(btf);
  ck_assert_msg(ctf_import(dict, base) == 0, "%s", list_diagnostics(dict));
  return dict;
}

ctf_dict_t* open_contents(byte_span contents) {
  return open_member(keep_archive(ctf_open(scratch_file(contents), NULL, NULL)), NULL);
}

ctf_dict_t* merged_from(ctf_dict_t* const* dicts, size_t count) {
  return keep_dict(ctf_ext_merge(dicts, count, NULL));
}

raw_btf* btf_with_int(void) {
  raw_btf* btf = btf_new();
  btf_int(btf, "int", 4);
  return btf;
}

static const char* finished(raw_buffer* listing, ctf_dict_t* dict, const ctf_next_t* next) {
  assert_error(ctf_errno(dict), ECTF_NEXT_END);
  ck_assert_ptr_null(next);
  return listing_text(listing);
}

const char* list_annotations(ctf_dict_t* dict, int kind) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  ctf_ext_annotation_t info;
  for (ctf_id_t id; (id = ctf_ext_type_kind_next(dict, &next, kind)) != CTF_ERR;) {
    assert_ok(dict, ctf_ext_annotation_info(dict, id, &info));
    listing_add(&listing, scratch_format("%lx:%s", id, info.name));
  }
  return finished(&listing, dict, next);
}

const char* describe_annotation(ctf_dict_t* dict, ctf_id_t id) {
  ctf_ext_annotation_t info;
  if (ctf_ext_annotation_info(dict, id, &info) != 0)
    return ctf_errmsg(ctf_errno(dict));
  return scratch_format("%d %s %lx %ld %" PRIu64 "%s", info.kind, info.name, info.type, info.item,
                        info.size, info.is_attribute ? " attribute" : "");
}

const char* list_tags(ctf_dict_t* dict, ctf_id_t id) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  ctf_ext_tag_t tag;
  for (const char* text; (text = ctf_ext_tag_next(dict, id, &next, &tag)) != NULL;) {
    ck_assert(tag.kind == CTF_EXT_K_TYPE_TAG || tag.kind == CTF_EXT_K_DECL_TAG);
    listing_add(&listing,
                scratch_format("%s:%s%s@%ld", tag.kind == CTF_EXT_K_TYPE_TAG ? "type" : "decl",
                               tag.is_attribute ? "*" : "", text, tag.item));
  }
  return finished(&listing, dict, next);
}

const char* list_whole_enumerators(ctf_dict_t* dict, ctf_id_t type) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  int64_t value = 0;
  for (const char* name; (name = ctf_ext_enum_next(dict, type, &next, &value)) != NULL;)
    listing_add(&listing, scratch_format("%s=%" PRId64, name, value));
  return finished(&listing, dict, next);
}

const char* list_entries(ctf_dict_t* dict, ctf_id_t section) {
  raw_buffer listing = {0};
  ctf_next_t* next = NULL;
  size_t size = 0;
  size_t offset = 0;
  for (ctf_id_t id;
       (id = ctf_ext_datasec_var_next(dict, section, &next, &size, &offset)) != CTF_ERR;)
    listing_add(&listing, scratch_format("%lx@%zu+%zu", id, offset, size));
  return finished(&listing, dict, next);
}

byte_span try_btf(ctf_dict_t* dict, int kernel, ctf_dict_t* base) {
  const ctf_ext_write_options_t options = {
      .size = sizeof options, .format = CTF_EXT_FORMAT_BTF, .parent = base, .kernel = kernel};
  byte_span bytes = {NULL, 0};
  bytes.data = scratch_defer(free, ctf_ext_write(dict, &options, &bytes.size));
  return bytes;
}

byte_span as_btf(ctf_dict_t* dict, int kernel, ctf_dict_t* base) {
  const byte_span bytes = try_btf(dict, kernel, base);
  ck_assert_msg(bytes.data != NULL, "%s\n%s", ctf_errmsg(ctf_errno(dict)), list_diagnostics(dict));
  return bytes;
}
