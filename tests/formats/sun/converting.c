#include "converting.h"

static const char* fixture_path(const char* name) {
  return scratch_format("%s/sun/%s", DATA_DIR, name);
}

byte_span fixture_bytes(const char* name) { return scratch_read_file(fixture_path(name)); }

ctf_dict_t* fixture(const char* name) {
  return open_member(keep_archive(ctf_open(fixture_path(name), NULL, NULL)), NULL);
}

byte_span bytes_as(ctf_dict_t* dict, const ctf_ext_write_options_t* options) {
  size_t size = 0;
  unsigned char* data = scratch_defer(free, ctf_ext_write(dict, options, &size));
  ck_assert_msg(data != NULL, "%s: %s", ctf_errmsg(ctf_errno(dict)), list_diagnostics(dict));
  return (byte_span){data, size};
}

ctf_dict_t* converted(ctf_dict_t* dict, const ctf_ext_write_options_t* options) {
  ctf_dict_t* copy = open_bytes(bytes_as(dict, options), NULL);
  assert_ok(copy, ctf_setmodel(copy, CTF_MODEL_LP64));
  return copy;
}

ctf_id_t named(ctf_dict_t* dict, const char* name) {
  ctf_id_t type = ctf_lookup_by_name(dict, name);
  ck_assert_msg(type != CTF_ERR, "%s is not found", name);
  return type;
}

ctf_id_t member_type(ctf_dict_t* dict, ctf_id_t type, const char* name) {
  ctf_membinfo_t member = {0};
  assert_ok(dict, ctf_member_info(dict, type, name, &member));
  return member.ctm_type;
}
