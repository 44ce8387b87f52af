/* How a dict and its types are stored. */
#include <ctf-ext.h>
#include <errno.h>

#include "building.h"

static ctf_archive_t* open_data(const char* name) {
  return keep_archive(ctf_open(scratch_format("%s/%s", DATA_DIR, name), NULL, NULL));
}

/* The READMEs beside these files say who wrote them, and for what machine. */
static const struct {
  const char* name;
  const char* format;
  int file_model;
} files[] = {
    {"old-gnu/byte1-parent.ctf", "gnu", 0},
    {"old-gnu/byte3-parent-z.ctf", "gnu", 0},
    {"sun/illumos-core.ctf", "sun", 0},
    {"sun/illumos-core.so", "sun", CTF_MODEL_LP64},
    {"sun/freebsd2-core-ppc32.o", "sun", CTF_MODEL_ILP32},
    {"sun/openbsd-core.so", "sun", CTF_MODEL_LP64},
    {"sun/freebsd3-core.so", "freebsd", CTF_MODEL_LP64},
};

TEST_EACH(a_file_tells_its_format_and_model, COUNT_OF(files)) {
  ctf_archive_t* archive = open_data(files[row].name);
  ck_assert_int_eq(ctf_ext_arc_file_model(archive), files[row].file_model);
  ctf_dict_t* dict = open_member(archive, NULL);
  ck_assert_int_eq(ctf_ext_model_is_known(dict), files[row].file_model != 0);
  const ctf_ext_format_info_t* format = ctf_ext_format_info(ctf_ext_format(dict));
  assert_text(format->name, files[row].format);
  ck_assert_int_eq(format->dialect, ctf_ext_dialect(dict));
}

TEST(a_created_dict_is_plain_gnu) {
  ctf_dict_t* dict = new_dict();
  ck_assert_int_eq(ctf_ext_format(dict), CTF_EXT_FORMAT_GNU_V3);
  ck_assert_int_eq(ctf_ext_is_compressed(dict), 0);
  ck_assert_int_eq(ctf_ext_model_is_known(dict), 0);
}

TEST(formats_name_their_sections) {
  assert_text(ctf_ext_format_info(CTF_EXT_FORMAT_GNU_V3)->section_name, ".ctf");
  assert_text(ctf_ext_format_info(CTF_EXT_FORMAT_SUN_V2)->section_name, ".SUNW_ctf");
  assert_text(ctf_ext_format_info(CTF_EXT_FORMAT_FREEBSD_V3)->section_name, ".SUNW_ctf");
  ck_assert(!ctf_ext_format_info(CTF_EXT_FORMAT_GNU_V3)->needs_symbol_table);
  ck_assert(ctf_ext_format_info(CTF_EXT_FORMAT_SUN_V2)->needs_symbol_table);
  ck_assert_ptr_null(ctf_ext_format_info(-1));
  ck_assert_ptr_null(ctf_ext_format_info(1000));
}

TEST_EACH(version_byte_order_and_compression_are_told, RAW_FORMAT_COUNT) {
  const raw_format format = raw_format_at(row);
  raw_dict* raw = raw_new_as(format);
  raw_int(raw, "int", 4);
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(ctf_ext_version(dict), format.version);
  ck_assert_int_eq(ctf_ext_byte_order(dict),
                   format.big_endian ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE);
  ck_assert_int_eq(ctf_ext_is_compressed(dict), format.compressed);
}

/* As the files' .ctfdump texts have it. */
TEST(only_a_child_has_a_parent_label) {
  assert_text(ctf_ext_parent_label(open_member(open_data("sun/illumos-plugin.so"), NULL)),
              "core-1");
  ck_assert_ptr_null(ctf_ext_parent_label(open_member(open_data("sun/illumos-core.so"), NULL)));
}

TEST(a_write_starts_with_the_magic_number_and_version_asked_for) {
  static const unsigned char starts[][3] = {
      [CTF_EXT_FORMAT_GNU_V3] = {0xdf, 0xf2, 4},
      [CTF_EXT_FORMAT_SUN_V2] = {0xcf, 0xf1, 2},
      [CTF_EXT_FORMAT_FREEBSD_V3] = {0xcf, 0xf1, 3},
  };
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 32);
  for (int format = 0; format < (int)COUNT_OF(starts); format++) {
    const ctf_ext_write_options_t options = {
        .size = sizeof options, .format = format, .byte_order = CTF_EXT_ORDER_BIG};
    size_t size = 0;
    const unsigned char* bytes = scratch_defer(free, ctf_ext_write(dict, &options, &size));
    ck_assert_uint_gt(size, sizeof starts[format]);
    ck_assert_mem_eq(bytes, starts[format], sizeof starts[format]);
  }
}

/* "first+bits", then ":" for a bit-field or "?" for what may be one. */
static const char* describe_extent(ctf_dict_t* dict, ctf_id_t type) {
  ctf_ext_extent_t extent;
  assert_ok(dict, ctf_ext_type_extent(dict, type, &extent));
  return scratch_format("%d+%d%s%s", (int)extent.first_bit, (int)extent.bits,
                        extent.is_bit_field ? ":" : "", extent.may_be_narrower ? "?" : "");
}

TEST(slices_and_narrow_integers_are_bit_fields) {
  raw_dict* raw = raw_new();
  const ctf_id_t whole = raw_int(raw, "int", 4);
  const ctf_id_t slice = raw_slice(raw, whole, 1, 2, 5);
  const ctf_id_t narrow =
      raw_scalar(hidden(raw), CTF_K_INTEGER, "int", 4, (ctf_encoding_t){CTF_INT_SIGNED, 1, 3});
  const ctf_id_t alias = raw_const(raw, raw_typedef(raw, "five", slice));
  const ctf_id_t choice = raw_enum(raw, "choice", 4, ENUMERATORS({"ONE", 1}));
  const ctf_id_t array = raw_array(raw, whole, 3);
  ctf_dict_t* dict = open_raw(raw);
  assert_text(describe_extent(dict, whole), "0+32");
  assert_text(describe_extent(dict, slice), "2+5:");
  assert_text(describe_extent(dict, narrow), "1+3:");
  assert_text(describe_extent(dict, alias), "2+5:");
  assert_text(describe_extent(dict, choice), "0+32?");
  assert_text(describe_extent(dict, array), "0+96");
  ck_assert_int_eq(ctf_type_kind(dict, slice), CTF_K_INTEGER);
  ck_assert_int_eq(ctf_ext_type_kind_unsliced(dict, slice), CTF_K_SLICE);
  ck_assert_int_eq(ctf_ext_type_kind_unsliced(dict, alias), CTF_K_CONST);
  assert_fails(dict, ctf_ext_type_kind_unsliced(dict, NO_SUCH_ID), ECTF_BADID);
}

TEST(a_compiled_bit_field_has_its_declared_width) {
  ctf_archive_t* archive = keep_archive(ctf_open(INPUT_DIR "/packet.o", NULL, NULL));
  ctf_dict_t* dict = open_member(archive, NULL);
  ctf_membinfo_t member;
  assert_ok(dict,
            ctf_member_info(dict, ctf_lookup_by_name(dict, "struct gearbox"), "gear", &member));
  assert_text(describe_extent(dict, member.ctm_type), "0+2:");
}

TEST(some_types_have_no_extent) {
  raw_dict* raw = raw_new();
  const ctf_id_t whole = raw_int(raw, "int", 4);
  const ctf_id_t opaque = raw_forward(raw, "opaque", CTF_K_STRUCT);
  const ctf_id_t vast = raw_struct(raw, "vast", UINT64_C(1) << 61, MEMBERS({"a", whole, 0}));
  ctf_dict_t* dict = open_raw(raw);
  ctf_ext_extent_t extent;
  assert_fails(dict, ctf_ext_type_extent(dict, opaque, &extent), ECTF_INCOMPLETE);
  assert_fails(dict, ctf_ext_type_extent(dict, vast, &extent), EOVERFLOW);
  assert_fails(dict, ctf_ext_type_extent(dict, NO_SUCH_ID, &extent), ECTF_BADID);
}

TEST(a_missing_name_differs_from_one_that_looks_like_it) {
  raw_dict* raw = raw_new();
  raw_force_name(raw, "lost", 100000);
  const ctf_id_t names = raw_enum(raw, "names", 4, ENUMERATORS({"lost", 1}, {"(?)", 2}));
  ctf_dict_t* dict = open_raw(raw);
  assert_text(ctf_enum_name(dict, names, 1), "(?)");
  ck_assert_int_eq(ctf_ext_name_is_missing(ctf_enum_name(dict, names, 1)), 1);
  ck_assert_int_eq(ctf_ext_name_is_missing(ctf_enum_name(dict, names, 2)), 0);
  ck_assert_int_eq(ctf_ext_name_is_missing(NULL), 0);
}

static byte_span sun_file(const char* name) {
  return scratch_read_file(scratch_format("%s/sun/%s", DATA_DIR, name));
}

/* The numbers are those of illumos-core.so.illumos-ctfdump. */
TEST(an_image_in_memory_gives_its_layout_and_entries) {
  const byte_span image = sun_file("illumos-core.so");
  ctf_dict_t* dict = open_member(
      keep_archive(ctf_ext_open_image(image.data, image.size, NULL, CTF_EXT_FROM_SUN, NULL)), NULL);
  memset(image.data, 0, image.size);
  ctf_ext_layout_t layout;
  assert_ok(dict, ctf_ext_stored_layout(dict, &layout));
  assert_text(scratch_format("%x %u %u %zu %zu %zu %zu", layout.magic, layout.version, layout.flags,
                             layout.functions, layout.types, layout.strings, layout.strings_size),
              "cff1 2 1 26 84 936 432");
  const byte_span plain = sun_file("illumos-core.ctf");
  ck_assert_uint_eq(layout.header_size + layout.body_size, plain.size);
  ck_assert_mem_eq(layout.body, plain.data + layout.header_size, layout.body_size);

  ctf_ext_entry_t entries[9] = {[8] = {.symbol = 99}};
  ck_assert_int_eq(ctf_ext_stored_entries(dict, 0, entries, 8), 9);
  assert_text(scratch_format("%lu %s %lu", entries[7].type, entries[7].name, entries[7].symbol),
              "0 bare_obj 20");
  ck_assert_uint_eq(entries[8].symbol, 99);
  assert_fails(dict, ctf_ext_stored_entries(dict, 0, NULL, 1), EINVAL);
}

TEST(what_is_no_image_or_has_no_file_is_refused) {
  const byte_span raw = sun_file("illumos-core.ctf"), image = sun_file("illumos-core.so");
  const struct {
    byte_span bytes;
    int from;
    int code;
  } wrong[] = {{raw, CTF_EXT_FROM_ANY, ECTF_FMT},
               {{image.data, image.size - 1}, CTF_EXT_FROM_ANY, ECTF_FMT},
               {image, CTF_EXT_FROM_BTF, ECTF_NOCTFDATA},
               {image, 9, EINVAL},
               {{NULL, 0}, CTF_EXT_FROM_ANY, EINVAL}};
  for (size_t at = 0; at < COUNT_OF(wrong); at++) {
    int error = 0;
    ck_assert_ptr_null(ctf_ext_open_image(wrong[at].bytes.data, wrong[at].bytes.size, "name",
                                          wrong[at].from, &error));
    assert_error(error, wrong[at].code);
  }
  ctf_dict_t* made = new_dict();
  assert_fails(made, ctf_ext_stored_layout(made, &(ctf_ext_layout_t){0}), ECTF_NOCTFDATA);
}
