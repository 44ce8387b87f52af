/* BTF's enums: signs, 64-bit values, and those without enumerators. */
#include "btf_calls.h"

#define BIT(n) (INT64_C(1) << (n))

static int64_t whole_value(ctf_dict_t* dict, ctf_id_t type, const char* name) {
  int64_t value = 0;
  assert_ok(dict, ctf_ext_enum_value(dict, type, name, &value));
  return value;
}

TEST(gnus_calls_leave_out_what_does_not_fit_an_int) {
  raw_btf* btf = btf_new();
  const ctf_id_t wide =
      btf_enum64(flagged(btf), "e",
                 ITEMS({"LEAST", 0, INT64_MIN}, {"UNDER", 0, -BIT(31) - 1}, {"MIN", 0, -BIT(31)},
                       {"MAX", 0, BIT(31) - 1}, {"OVER", 0, BIT(31)}, {"WRAPS", 0, BIT(32)}));
  ctf_dict_t* dict = open_btf(btf);
  assert_size(dict, "enum e", 8);
  assert_text(list_enumerators(dict, wide), "MIN=-2147483648 MAX=2147483647");
  assert_fails(dict, ctf_enum_value(dict, wide, "WRAPS", NULL), ECTF_NOENUMNAM);
  assert_null(dict, ctf_enum_name(dict, wide, 0), ECTF_NOENUMNAM);
  assert_text(list_whole_enumerators(dict, wide),
              "LEAST=-9223372036854775808 UNDER=-2147483649 MIN=-2147483648 MAX=2147483647 "
              "OVER=2147483648 WRAPS=4294967296");
  ck_assert_int_eq(whole_value(dict, wide, "WRAPS"), BIT(32));
  int64_t value = 0;
  assert_id(ctf_lookup_enumerator(dict, "MAX", &value), wide);
  ck_assert_int_eq(value, INT32_MAX);
}

TEST(an_unsigned_value_of_32_bits_is_an_int_and_whole_too) {
  raw_btf* btf = btf_kernel();
  const ctf_id_t mask = btf_enum(btf, "mask", 4, ITEMS({"NONE", 0, 0}, {"ALL", 0, UINT32_MAX}));
  ctf_dict_t* dict = open_btf(btf);
  assert_text(list_enumerators(dict, mask), "NONE=0 ALL=-1");
  assert_text(list_whole_enumerators(dict, mask), "NONE=0 ALL=4294967295");
  int64_t value = 0;
  assert_id(ctf_lookup_enumerator(dict, "ALL", &value), mask);
  ck_assert_int_eq(value, UINT32_MAX);
  ctf_next_t* next = NULL;
  value = 0;
  assert_id(ctf_lookup_enumerator_next(dict, "ALL", &next, &value), mask);
  ctf_next_destroy(next);
  ck_assert_int_eq(value, UINT32_MAX);
}

TEST(the_flag_gives_the_sign_whatever_the_values) {
  raw_btf* btf = btf_new();
  btf_enum(flagged(btf), NULL, 4, ITEMS({"A", 0, 1}));
  btf_enum(btf, NULL, 4, ITEMS({"B", 0, 1}));
  btf_enum64(flagged(btf), NULL, ITEMS({"C", 0, -1}));
  btf_enum64(btf, NULL, ITEMS({"D", 0, -1}));
  ctf_dict_t* dict = open_btf(btf);
  for (ctf_id_t type = 1; type <= 4; type++)
    ck_assert_int_eq(ctf_ext_enum_unsigned(dict, type), type % 2 == 0);
}

/* Only the first row may be from a producer that has no signs. */
TEST_EACH(a_clear_flag_counts_if_the_producer_has_signs, 4) {
  raw_btf* btf = btf_new_as((btf_format){HOST_IS_BIG_ENDIAN, row == 1 ? 32 : 24, 0});
  const ctf_id_t type = btf_enum(btf, "e", 4, ITEMS({"ALL", 0, -1}));
  if (row == 2)
    btf_enum(flagged(btf), NULL, 4, ITEMS({"A", 0, 1}));
  else if (row == 3)
    btf_enum64(btf, NULL, ITEMS({"A", 0, 1}));
  ctf_dict_t* dict = open_btf(btf);
  ck_assert_int_eq(ctf_ext_enum_unsigned(dict, type), row != 0);
  ck_assert_int_eq(whole_value(dict, type, "ALL"), row != 0 ? INT64_C(0xffffffff) : -1);
}

TEST(a_module_has_the_producer_of_its_base) {
  const raw_btf* kernel = btf_kernel();
  raw_btf* module = btf_new_split(kernel);
  btf_enum(module, "e", 4, ITEMS({"ALL", 0, -1}));
  assert_text(list_whole_enumerators(open_split(module, open_btf(kernel)), CHILD_ID(1)),
              "ALL=4294967295");
}

TEST(ctf_is_signed_where_a_value_is_negative) {
  ctf_dict_t* dict = new_dict();
  const ctf_id_t negative = add_enum(dict, "a", "A", -1);
  ck_assert_int_eq(ctf_ext_enum_unsigned(dict, negative), 0);
  ck_assert_int_eq(ctf_ext_enum_unsigned(dict, add_enum(dict, "b", "B", 1)), 1);
  assert_text(list_whole_enumerators(dict, negative), "A=-1");
  ck_assert_int_eq(whole_value(dict, negative, "A"), -1);
}

TEST(typedefs_and_bit_fields_are_looked_through) {
  raw_btf* btf = btf_kernel();
  const ctf_id_t alias = btf_typedef(btf, "t", K_WIDE);
  const ctf_id_t record = btf_struct(flagged(btf), "s", 8, ITEMS({"a", K_WIDE, BIT_FIELD(0, 41)}));
  ctf_dict_t* dict = open_btf(btf);
  ctf_membinfo_t member;
  assert_ok(dict, ctf_member_info(dict, record, "a", &member));
  ck_assert_int_eq(whole_value(dict, alias, "HUGE"), BIT(40));
  assert_text(list_whole_enumerators(dict, member.ctm_type), "SMALL=1 HUGE=1099511627776");
  ck_assert_int_eq(ctf_ext_enum_unsigned(dict, alias), 1);
}

TEST(enums_that_share_a_name_keep_their_own_values) {
  raw_btf* btf = btf_new();
  btf_enum64(btf, "a", ITEMS({"N", 0, BIT(33)}, {"N", 0, BIT(35)}));
  btf_enum64(btf, "b", ITEMS({"N", 0, BIT(34)}));
  ctf_dict_t* dict = open_btf(btf);
  ck_assert_int_eq(whole_value(dict, 2, "N"), BIT(34));
  ck_assert_int_eq(whole_value(dict, 1, "N"), BIT(33));
}

TEST(other_types_and_names_are_refused) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  ctf_next_t* next = NULL;
  assert_fails(dict, ctf_ext_enum_unsigned(dict, K_INT), ECTF_NOTENUM);
  assert_fails(dict, ctf_ext_enum_unsigned(dict, NO_SUCH_ID), ECTF_BADID);
  assert_null(dict, ctf_ext_enum_next(dict, K_NODE, &next, NULL), ECTF_NOTENUM);
  ck_assert_ptr_null(next);
  assert_fails(dict, ctf_ext_enum_value(dict, K_NODE, "LOW", NULL), ECTF_NOTENUM);
  assert_fails(dict, ctf_ext_enum_value(dict, K_WIDE, "LOW", NULL), ECTF_NOENUMNAM);
  assert_fails(dict, ctf_ext_enum_value(dict, K_SIGN, "HUGE", NULL), ECTF_NOENUMNAM);
}

TEST(a_declaration_has_whole_values_that_c_can_spell) {
  raw_btf* btf = btf_new();
  btf_enum64(flagged(btf), NULL, ITEMS({"A", 0, INT64_MIN}, {"B", 0, BIT(40)}));
  btf_enum64(btf, NULL, ITEMS({"C", 0, -1}));
  ctf_dict_t* dict = open_btf(btf);
  assert_declaration(dict, 1, "x", "enum { A = -9223372036854775807 - 1, B = 1099511627776 } x");
  assert_declaration(dict, 2, "x", "enum { C = 0xffffffffffffffff } x");
}

enum { POINTER, MEMBER, ELEMENT, VARIABLE, THROUGH_ALIASES, USE_COUNT };

TEST_EACH(an_empty_enum_is_a_forward_unless_it_is_held_by_value, 3 * USE_COUNT) {
  const int size = 4 * (row / USE_COUNT);
  const int use = row % USE_COUNT;
  raw_btf* btf = btf_with_int();
  const uint32_t empty = btf_enum(btf, "e", size, NO_ITEMS);
  const uint32_t alias = btf_typedef(btf, "t", btf_type_tag(btf, "tag", btf_const(btf, empty)));
  btf_pointer(btf, alias);
  if (use == MEMBER || use == THROUGH_ALIASES)
    btf_struct(btf, "s", 8, ITEMS({"a", use == MEMBER ? empty : alias, 0}));
  else if (use == ELEMENT)
    btf_array(btf, empty, 2);
  else if (use == VARIABLE)
    btf_variable(btf, "v", empty, BTF_GLOBAL);
  ctf_dict_t* dict = open_btf(btf);
  assert_found(dict, "enum e", empty);
  ck_assert_int_eq(ctf_type_kind_forwarded(dict, empty), CTF_K_ENUM);
  if (size == 0 || (size == 4 && use == POINTER))
    ck_assert_int_eq(ctf_type_kind(dict, empty), CTF_K_FORWARD);
  else
    assert_size(dict, "enum e", size);
}
