/* Adding members: the checks, and where members land. */
#include <limits.h>

#include "building.h"

enum { CHAR = 1, INT, LONG };

static ctf_dict_t* dict_of_integers(void) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "char", 8);
  add_int(dict, "int", 32);
  add_int(dict, "long", 64);
  return dict;
}

TEST(the_container_is_checked_then_the_name_then_the_type) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = add_struct(dict, "s", TYPES(INT));
  ctf_id_t alias = add_typedef(dict, "t", type);
  ctf_id_t forward = add_forward(dict, "f", CTF_K_STRUCT);
  assert_refused(dict, ctf_add_member(dict, NO_SUCH_ID, "m", INT), ECTF_BADID);
  assert_refused(dict, ctf_add_member(dict, INT, "m", NO_SUCH_ID), ECTF_NOTSOU);
  assert_refused(dict, ctf_add_member(dict, alias, "m", INT), ECTF_NOTSOU);
  assert_refused(dict, ctf_add_member(dict, forward, "m", INT), ECTF_NOTSOU);
  assert_refused(dict, ctf_add_member(dict, type, "a", NO_SUCH_ID), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_member(dict, type, "m", NO_SUCH_ID), ECTF_BADID);
  assert_ok(dict, ctf_add_member(dict, type, "m", INT));
}

TEST(unnamed_members_repeat_and_their_members_do_not_clash) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t inner = add_struct(dict, NULL, TYPES(INT));
  ctf_id_t outer = ctf_add_struct(dict, ROOT, "s");
  assert_ok(dict, ctf_add_member(dict, outer, NULL, inner));
  assert_ok(dict, ctf_add_member(dict, outer, NULL, inner));
  assert_ok(dict, ctf_add_member(dict, outer, "", inner));
  assert_ok(dict, ctf_add_member(dict, outer, "a", INT));
  assert_text(describe_layout(dict, outer), "0 32 64 96 / 16");
}

TEST(each_member_of_a_large_struct_is_found_as_soon_as_it_is_added) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = ctf_add_struct(dict, ROOT, "s");
  for (int i = 0; i < 500; i++) {
    const char* name = scratch_format("m%d", i);
    assert_ok(dict, ctf_add_member(dict, type, name, INT));
    assert_text(describe_member(dict, type, name), scratch_format("2@%d", 32 * i));
    assert_fails(dict, ctf_add_member(dict, type, scratch_format("m%d", i / 2), INT),
                 ECTF_DUPLICATE);
  }
}

TEST(automatic_members_are_aligned_without_tail_padding) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = add_struct(dict, "s", TYPES(CHAR, LONG, CHAR));
  assert_text(describe_layout(dict, type), "0 64 128 / 17");
  assert_text(describe_layout(dict, add_struct(dict, "t", TYPES(CHAR, type, INT))), "0 8 160 / 24");
}

TEST(a_struct_that_the_library_lays_out_has_an_alignment) {
  ctf_dict_t* dict = dict_of_integers();
  const ctf_id_t type = add_struct(dict, "s", TYPES(LONG, INT));
  ck_assert_int_eq(ctf_type_align(dict, type), in_gnu_mode() ? 8 : 4);
}

TEST(a_nested_struct_aligns_like_its_strictest_member) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t inner = add_struct(dict, "s", TYPES(CHAR, INT));
  assert_text(describe_layout(dict, add_struct(dict, "t", TYPES(CHAR, inner))),
              in_gnu_mode() ? "0 8 / 9" : "0 32 / 12");
}

TEST(a_nested_struct_without_tail_padding_aligns_like_its_first_member) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t inner = add_struct(dict, "s", TYPES(INT, CHAR));
  assert_text(describe_layout(dict, add_struct(dict, "t", TYPES(CHAR, inner))), "0 32 / 9");
}

TEST(automatic_bit_fields_are_not_packed) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t narrow = add_slice(dict, INT, 3);
  ctf_id_t wide = add_slice(dict, INT, 17);
  assert_text(describe_layout(dict, add_struct(dict, "s", TYPES(narrow, narrow, wide, CHAR))),
              "0 8 32 56 / 8");
}

TEST(a_float_ends_with_its_encoding) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t real = ctf_add_float(dict, ROOT, "real", &(ctf_encoding_t){CTF_FP_LDOUBLE, 0, 80});
  assert_text(describe_layout(dict, add_struct(dict, "s", TYPES(real, CHAR))),
              in_gnu_mode() ? "0 80 / 11" : "0 80 / 16");
}

TEST(union_members_are_all_at_zero) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t text = add_array(dict, CHAR, 5);
  ctf_id_t type = add_union(dict, "u", TYPES(CHAR, text, INT));
  assert_ok(dict, ctf_add_member_offset(dict, type, "m", INT, 64));
  assert_text(describe_layout(dict, type), "0 0 0 0 / 5");
}

TEST(explicit_offsets_may_overlap_and_the_latest_member_is_followed) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = add_struct(dict, "s", TYPES(INT));
  assert_ok(dict, ctf_add_member_offset(dict, type, "far", INT, 135));
  assert_ok(dict, ctf_add_member_offset(dict, type, "near", CHAR, 8));
  assert_text(describe_layout(dict, type), "0 135 8 / 20");
  assert_ok(dict, ctf_add_member_offset(dict, type, "next", CHAR, AUTOMATIC));
  assert_text(describe_member(dict, type, "next"), "1@16");
}

TEST(a_member_after_an_enum_does_not_overlap_it) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t choice = add_enum(dict, "e", "ONE", 1);
  assert_text(describe_layout(dict, add_struct(dict, "s", TYPES(choice, INT, INT))),
              in_gnu_mode() ? "0 0 32 / 8" : "0 32 64 / 12");
}

TEST(the_first_member_keeps_its_offset) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = ctf_add_struct(dict, ROOT, "s");
  assert_ok(dict, ctf_add_member_offset(dict, type, "m", INT, 64));
  assert_text(describe_layout(dict, type), in_gnu_mode() ? "0 / 4" : "64 / 12");
}

TEST(an_automatic_member_does_not_shrink_a_struct) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = ctf_add_struct_sized(dict, ROOT, "s", 100);
  assert_ok(dict, ctf_add_member(dict, type, "a", LONG));
  assert_ok(dict, ctf_add_member(dict, type, "b", LONG));
  assert_text(describe_layout(dict, type), in_gnu_mode() ? "0 64 / 16" : "0 64 / 100");
}

TEST(an_offset_beyond_31_bits_grows_the_struct) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = add_struct(dict, "s", TYPES(INT));
  assert_ok(dict, ctf_add_member_offset(dict, type, "far", INT, 1UL << 31));
  const char* expected = in_gnu_mode() ? "0 2147483648 / 4" : "0 2147483648 / 268435460";
  assert_text(describe_layout(dict, type), expected);
  assert_text(describe_layout(reopened(dict), type), expected);
}

#if ULONG_MAX > UINT32_MAX
TEST(offsets_and_sizes_beyond_32_bits_are_written) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = ctf_add_struct_sized(dict, ROOT, "s", 1UL << 33);
  assert_ok(dict, ctf_add_member_offset(dict, type, "a", INT, 0));
  assert_ok(dict, ctf_add_member_offset(dict, type, "b", INT, 1UL << 35));
  assert_text(describe_layout(reopened(dict), type), "0 34359738368 / 8589934592");
}
#endif

static ctf_id_t add_sizeless(ctf_dict_t* dict, int row) {
  if (row == 0)
    return 0;
  return row == 1 ? ctf_add_unknown(dict, ROOT, "u") : add_forward(dict, "f", CTF_K_STRUCT);
}

TEST_EACH(a_sizeless_member_goes_first_or_in_a_union_or_at_an_offset, 3) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t sizeless = add_sizeless(dict, row);
  assert_text(describe_layout(dict, add_union(dict, "u", TYPES(INT, sizeless, CHAR))), "0 0 0 / 4");
  ctf_id_t type = add_struct(dict, "s", TYPES(sizeless));
  assert_ok(dict, ctf_add_member_offset(dict, type, "m", sizeless, 64));
  assert_text(describe_layout(dict, type), "0 64 / 8");
}

TEST_EACH(nothing_follows_an_unknown_member_automatically, 2) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t sizeless = add_sizeless(dict, row);
  ctf_id_t type = add_struct(dict, "s", TYPES(CHAR, sizeless));
  assert_text(describe_layout(dict, type), "0 8 / 1");
  assert_refused(dict, ctf_add_member(dict, type, "m", INT), ECTF_NONREPRESENTABLE);
}

TEST(a_forward_is_not_placed_automatically) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t forward = add_forward(dict, "f", CTF_K_STRUCT);
  ctf_id_t type = add_struct(dict, "s", TYPES(INT));
  assert_refused(dict, ctf_add_member(dict, type, NULL, forward), ECTF_INCOMPLETE);
  assert_text(list_diagnostics(dict),
              "warning: ctf_add_member_offset: cannot add member (unnamed member) of incomplete "
              "type 4 to struct 5 without specifying explicit offset\n\n");
}

TEST(nothing_follows_a_forward_automatically) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t forward = add_forward(dict, "f", CTF_K_STRUCT);
  ctf_id_t type = add_struct(dict, "s", TYPES(forward));
  assert_refused(dict, ctf_add_member(dict, type, "m", INT), ECTF_INCOMPLETE);
  assert_text(list_diagnostics(dict),
              "warning: ctf_add_member_offset: cannot add member m of type 2 to struct 5 without "
              "specifying explicit offset after member a of type 4, which is an incomplete "
              "type\n\n");
}

TEST(a_struct_inside_itself_counts_at_its_size_so_far) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = add_struct(dict, "s", TYPES(INT));
  assert_ok(dict, ctf_add_member(dict, type, "self", type));
  assert_text(describe_layout(dict, type), "0 32 / 8");
}

TEST(alignment_follows_a_member_added_to_a_nested_union) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t inner = add_union(dict, "u", TYPES(CHAR));
  ctf_id_t array = add_array(dict, inner, 2);
  ck_assert_int_eq(ctf_type_align(dict, array), 1);
  assert_ok(dict, ctf_add_member(dict, inner, "m", INT));
  ck_assert_int_eq(ctf_type_align(dict, array), 4);
}

TEST(an_encoded_member_adds_a_non_root_slice) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = add_struct(dict, "s", TYPES(INT));
  assert_ok(dict, ctf_add_member_encoded(dict, type, "m", INT, 35, *BITS(3)));
  assert_text(list_types(dict, true), "1 2 3 4 {5}");
  assert_text(describe_member(dict, type, "m"), "5@35");
  assert_text(describe_encoding(dict, 5), "1/0/3");
}

TEST(a_refused_encoded_member_leaves_no_slice) {
  ctf_dict_t* dict = dict_of_integers();
  ctf_id_t type = add_struct(dict, "s", TYPES(INT));
  ctf_id_t alias = add_typedef(dict, "t", INT);
  assert_refused(dict, ctf_add_member_encoded(dict, type, "m", alias, 0, *BITS(3)), ECTF_NOTINTFP);
  assert_refused(dict, ctf_add_member_encoded(dict, type, "m", INT, 0, *BITS(256)),
                 ECTF_SLICEOVERFLOW);
  assert_refused(dict, ctf_add_member_encoded(dict, type, "a", INT, 0, *BITS(3)), ECTF_DUPLICATE);
  assert_refused(dict, ctf_add_member_encoded(dict, alias, "m", INT, 0, *BITS(3)), ECTF_NOTSOU);
}
