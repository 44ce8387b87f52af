/* The same types must read alike in every version, byte order, compression and alignment. */
#include <limits.h>

#include "testing.h"

static raw_dict* sample(raw_format format) {
  raw_dict* raw = raw_new_as(format);
  raw_int(raw, "int", 4);
  raw_double(raw);
  raw_pointer(raw, 1);
  raw_array(raw, 2, 70000);
  raw_function(raw, 1, ARGUMENTS(3, 2, 0));
  raw_struct(raw, "pair", 16, MEMBERS({"real", 2, 0}, {"whole", 1, 64}));
  raw_union(raw, "either", 8, MEMBERS({"real", 2, 0}, {"whole", 1, 0}));
  raw_enum(raw, "sign", 4, ENUMERATORS({"LOW", -70000}, {"HIGH", 0x01020304}));
  raw_forward(raw, "opaque", CTF_K_UNION);
  raw_typedef(raw, "pair_t", 6);
  raw_restrict(raw, raw_const(raw, raw_volatile(raw, 3)));
  raw_scalar(hidden(raw), CTF_K_INTEGER, "int", 1, (ctf_encoding_t){CTF_INT_SIGNED, 2, 3});
  raw_variable(raw, "first", 6);
  raw_variable(raw, "second", 10);
  return raw;
}

TEST_EACH(every_kind_reads_back, RAW_FORMAT_COUNT) {
  ctf_dict_t* dict = open_raw(sample(raw_format_at(row)));
  assert_text(list_types(dict, true), "1 2 3 4 5 6 7 8 9 a b c d {e}");
  assert_text(describe_encoding(dict, 1), "1/0/32");
  assert_text(describe_encoding(dict, 2), "2/0/64");
  assert_text(describe_encoding(dict, 14), "1/2/3");
  assert_name(dict, 4, "double [70000]");
  ck_assert_int_eq(ctf_type_size(dict, 4), 560000);
  assert_name(dict, 5, "int (*) (int *, double, ...)");
  assert_text(list_members(dict, 10, 0), "real:2@0 whole:1@64");
  assert_text(list_members(dict, 7, 0), "real:2@0 whole:1@0");
  assert_text(list_enumerators(dict, 8), "LOW=-70000 HIGH=16909060");
  assert_id(ctf_lookup_by_name(dict, "union opaque"), 9);
  assert_name(dict, 13, "int *volatile const restrict");
  assert_text(list_variables(dict), "first:6 second:a");
  assert_id(ctf_lookup_variable(dict, "second"), 10);
}

TEST_EACH(opening_leaves_the_callers_bytes_alone, 16) {
  raw_dict* raw = sample(raw_format_at(row));
  byte_span bytes = raw_finish(raw);
  assert_name(open_bytes(bytes, NULL), 6, "struct pair");
  ck_assert_mem_eq(bytes.data, raw_finish(raw).data, bytes.size);
}

TEST_EACH(child_ids_start_at_the_boundary_of_their_version, 16) {
  raw_format format = raw_format_at(row);
  ctf_id_t first = format.version <= 2 ? 0x8001 : 0x80000001;
  raw_dict* raw = raw_new_as(format);
  raw_set_parent(raw, "base");
  raw_pointer(raw, raw_struct(raw, "outer", 16, MEMBERS({"inner", 6, 0})));
  ctf_dict_t* dict = open_child(raw, sample(format));
  assert_text(ctf_parent_name(dict), "base");
  assert_id(ctf_lookup_by_name(dict, "struct outer"), first);
  assert_id(ctf_lookup_by_name(dict, "struct outer *"), first + 1);
  assert_name(dict, first + 1, "struct outer *");
  assert_name(dict, 6, "struct pair");
  ck_assert(ctf_type_ischild(dict, first));
  ck_assert(ctf_type_isparent(dict, first - 2));
}

TEST_EACH(slices_read_back_in_either_byte_order, 2) {
  raw_dict* raw = raw_new_as((raw_format){.version = 4, .big_endian = row == 1});
  ctf_id_t slice = raw_slice(raw, raw_int(raw, "int", 4), 2, 3, 9);
  ctf_dict_t* dict = open_raw(raw);
  assert_text(describe_encoding(dict, slice), "1/3/9");
  assert_id(ctf_type_reference(dict, slice), 1);
}

/* Either side of each size at which some version changes its member or size encoding. */
static const uint64_t struct_sizes[] = {8191,      8192,       65534,      65535,      536870911,
                                        536870912, 0xfffffffe, 0xffffffff, 0x140000001};

TEST_EACH(huge_structs_keep_their_sizes_and_offsets, 8) {
  raw_dict* raw = raw_new_as(raw_format_at(row));
  raw_int(raw, "char", 1);
  for (size_t i = 0; i < COUNT_OF(struct_sizes); i++)
    raw_struct(raw, NULL, struct_sizes[i],
               MEMBERS({"first", 1, 0}, {"last", 1, 8 * (struct_sizes[i] - 1)}));
  ctf_id_t after = raw_typedef(raw, "after", 1);
  ctf_dict_t* dict = open_raw(raw);
  assert_id(ctf_lookup_by_name(dict, "after"), after);

  for (size_t i = 0; i < COUNT_OF(struct_sizes); i++) {
    uint64_t last = 8 * (struct_sizes[i] - 1);
    /* A 32-bit host cannot return the larger values. */
    if (struct_sizes[i] <= (uint64_t)SSIZE_MAX)
      ck_assert_int_eq(ctf_type_size(dict, i + 2), (ssize_t)struct_sizes[i]);
    if (last <= (uint64_t)SSIZE_MAX) {
      assert_text(describe_member(dict, i + 2, "last"), scratch_format("1@%" PRIu64, last));
      assert_text(list_members(dict, i + 2, 0), scratch_format("first:1@0 last:1@%" PRIu64, last));
    }
  }
}

TEST(member_counts_may_exceed_sixteen_bits) {
  enum { COUNT = 70000 };
  raw_member* members = scratch_alloc(COUNT * sizeof *members);
  for (unsigned i = 0; i < COUNT; i++)
    members[i] = (raw_member){scratch_format("m%u", i), 1, (uint64_t)i * 8};
  raw_dict* raw = raw_new();
  raw_int(raw, "char", 1);
  ctf_id_t crowd = raw_struct(raw, "crowd", COUNT, members, COUNT);
  ctf_dict_t* dict = open_raw(raw);
  ck_assert_int_eq(ctf_member_count(dict, crowd), COUNT);
  assert_text(describe_member(dict, crowd, "m69999"), "1@559992");
}

TEST(names_may_live_in_the_external_string_table) {
  raw_symtab* symtab = raw_symtab_new();
  raw_symbol(symtab, "shared", STT_OBJECT);
  raw_dict* raw = raw_new();
  raw_force_name(raw, "shared", 0x80000001);
  raw_int(raw, "int", 4);
  ctf_id_t record = raw_struct(raw, "shared", 4, MEMBERS({"shared", 1, 0}));
  ctf_id_t choice = raw_enum(raw, "e", 4, ENUMERATORS({"shared", 5}));
  raw_variable(raw, "shared", record);
  raw_object_symbol(raw, "shared", record);
  ctf_dict_t* dict = open_bytes(raw_finish(raw), symtab);
  assert_id(ctf_lookup_by_name(dict, "struct shared"), record);
  assert_text(describe_member(dict, record, "shared"), "1@0");
  assert_text(list_enumerators(dict, choice), "shared=5");
  assert_id(ctf_lookup_variable(dict, "shared"), record);
  assert_id(ctf_lookup_by_symbol(dict, 1), record);
}

TEST(external_strings_work_without_symbols) {
  const ctf_sect_t strings = {".strtab", "\0word", 6, 1};
  raw_dict* raw = raw_new();
  raw_force_name(raw, "word", 0x80000001);
  raw_int(raw, "word", 4);
  ctf_dict_t* dict = keep_dict(ctf_bufopen(ctf_section(raw_finish(raw)), NULL, &strings, NULL));
  assert_name(dict, 1, "word");
  ck_assert_ptr_null(ctf_getstrsect(dict).cts_data);
}
