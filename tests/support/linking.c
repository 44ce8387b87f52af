#include "linking.h"

raw_dict* new_unit(const char* cu_name) {
  raw_dict* unit = raw_new();
  unit->cu_name = raw_name(unit, cu_name);
  raw_int(unit, "int", 4);
  return unit;
}

raw_dict* unit_with_struct(const char* cu_name, unsigned size) {
  raw_dict* unit = new_unit(cu_name);
  raw_struct(unit, "s", size, MEMBERS({"x", INT, 0}));
  return unit;
}

void add_input(ctf_dict_t* output, byte_span bytes, const char* name) {
  int error = 0;
  ctf_archive_t* input = ctf_arc_bufopen(ctf_section(bytes), NULL, NULL, &error);
  ck_assert_msg(input != NULL, "cannot open %s: %s", name, ctf_errmsg(error));
  assert_ok(output, ctf_link_add_ctf(output, input, name));
}

ctf_dict_t* output_for(const unit_ref* units, size_t count) {
  ctf_dict_t* output = new_dict();
  for (size_t i = 0; i < count; i++)
    add_input(output, raw_finish(units[i]), scratch_format("%zu.o", i));
  return output;
}

ctf_dict_t* linked(int flags, const unit_ref* units, size_t count) {
  ctf_dict_t* output = output_for(units, count);
  assert_ok(output, ctf_link(output, flags));
  return output;
}

void report_symbol(ctf_dict_t* output, const char* name, unsigned type, unsigned index) {
  ctf_link_sym_t symbol = {
      .st_name = name, .st_symidx = index, .st_shndx = 1, .st_type = type, .st_value = 16};
  assert_ok(output, ctf_link_add_linker_symbol(output, &symbol));
}

byte_span link_bytes(ctf_dict_t* output, size_t threshold) {
  byte_span bytes = {NULL, 0};
  bytes.data = scratch_defer(free, ctf_link_write(output, &bytes.size, threshold));
  ck_assert_msg(bytes.data != NULL, "cannot write the link: %s", ctf_errmsg(ctf_errno(output)));
  return bytes;
}

ctf_dict_t* link_member(ctf_dict_t* output, const char* name) {
  return open_member(open_archive(link_bytes(output, NEVER_COMPRESS), NULL), name);
}

static int describe_types(ctf_dict_t* dict, const char* name, void* listing) {
  const char* text = "";
  ctf_next_t* next = NULL;
  int is_root = 0;
  for (ctf_id_t id; (id = ctf_type_next(dict, &next, &is_root, 1)) != CTF_ERR;)
    text = scratch_format("%s%s %s%s%s%s", text, *text ? "," : "", is_root ? "" : "{",
                          scratch_string(ctf_type_aname(dict, id)),
                          ctf_type_kind(dict, id) == CTF_K_FORWARD ? "?" : "", is_root ? "" : "}");
  assert_error(ctf_errno(dict), ECTF_NEXT_END);
  const char** all = listing;
  *all = scratch_format("%s%s%s:%s", *all, **all ? "; " : "", name, text);
  return 0;
}

const char* describe_link(ctf_dict_t* output) {
  const char* listing = "";
  ctf_archive_t* archive = open_archive(link_bytes(output, NEVER_COMPRESS), NULL);
  ck_assert_int_eq(ctf_archive_iter(archive, describe_types, &listing), 0);
  return listing;
}
