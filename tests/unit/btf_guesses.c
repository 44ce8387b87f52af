/* What BTF leaves open: it is never settled by a plausible number, and a copy settles it alike. */
#include "btf_calls.h"

TEST(id_0_is_void_only_where_nothing_has_it_by_value) {
  raw_btf* btf = btf_with_int();
  const uint32_t vector = btf_typedef(btf, "vector", 0);
  const uint32_t nothing = btf_typedef(btf, "nothing", 0);
  const uint32_t constant = btf_const(btf, 0);
  const uint32_t pointer = btf_pointer(btf, constant);
  const uint32_t holder = btf_struct(btf, "s", 32, ITEMS({"a", vector, 0}, {"b", constant, 128}));
  btf_variable(btf, "defined", constant, BTF_GLOBAL);
  btf_variable(btf, "marker", constant, BTF_EXTERN);
  ctf_dict_t* dict = open_btf(btf);

  assert_fails(dict, ctf_type_size(dict, vector), ECTF_NONREPRESENTABLE);
  assert_name(dict, ctf_type_resolve(dict, nothing), "void");
  assert_name(dict, pointer, "const void *");
  ctf_membinfo_t member;
  ck_assert_int_eq(ctf_member_info(dict, holder, "b", &member), 0);
  assert_id(member.ctm_type, 0);
  assert_fails(dict, ctf_lookup_variable(dict, "defined"), ECTF_NOTYPEDAT);
  assert_id(ctf_lookup_variable(dict, "marker"), constant);
}

static raw_btf* kernel_with_struct_of(uint32_t size) {
  raw_btf* btf = btf_with_int();
  btf_struct(btf, "held", size, ITEMS({"first", INT, 0}));
  return btf;
}

TEST(a_base_whose_struct_has_outgrown_the_module_is_wrong) {
  raw_btf* module = btf_new_split(kernel_with_struct_of(8));
  btf_struct(module, "holder", 8, ITEMS({"held", INT + 1, 0}));
  ctf_dict_t* child = open_btf(module);
  assert_fails(child, ctf_import(child, open_btf(kernel_with_struct_of(64))), EINVAL);
  ck_assert_int_eq(ctf_import(child, open_btf(kernel_with_struct_of(8))), 0);
}

static raw_btf* outline_with_struct_of(uint32_t size) {
  raw_btf* btf = btf_with_int();
  btf_struct(btf, "held", size, NO_ITEMS);
  return btf;
}

TEST(a_variable_keeps_its_size_on_a_real_kernel) {
  const raw_btf* outline = outline_with_struct_of(8);
  raw_btf* module = btf_new_split(outline);
  btf_variable(module, "own", INT + 1, BTF_GLOBAL);
  ctf_dict_t* child = open_contents(btf_object(module, outline));
  assert_fails(child, ctf_import(child, open_btf(kernel_with_struct_of(64))), EINVAL);
  ck_assert_int_eq(ctf_import(child, open_btf(kernel_with_struct_of(8))), 0);
}

TEST(a_definition_takes_its_name_from_an_outline) {
  const raw_btf* outline = outline_with_struct_of(8);
  raw_btf* module = btf_new_split(outline);
  btf_pointer(module, INT + 1);
  ctf_dict_t* merged = merged_from(
      DICTS(open_contents(btf_object(module, outline)), open_btf(kernel_with_struct_of(8))));
  ck_assert_int_eq(ctf_member_count(merged, ctf_lookup_by_name(merged, "struct held")), 1);
}

TEST(a_copy_of_a_32_bit_object_keeps_its_pointers) {
  raw_btf* btf = btf_with_int();
  const uint32_t pointer = btf_pointer(btf, INT);
  ctf_dict_t* object = open_contents(raw_elf(
      (raw_elf_contents){.elf_class = {false, HOST_IS_BIG_ENDIAN}, .btf = btf_finish(btf)}));
  ctf_dict_t* copy = open_contents(as_btf(object, CTF_EXT_KERNEL_DEFAULT, NULL));
  ck_assert_int_eq(ctf_type_size(copy, pointer), 4);
}

TEST(a_guessed_sign_is_written_with_a_warning) {
  raw_btf* btf = btf_with_int();
  btf_enum(btf, "e", 4, ITEMS({"TOP", 0, 0x80000000}));
  ctf_dict_t* merged = merged_from(DICTS(open_btf(btf)));
  as_btf(merged, CTF_EXT_KERNEL_DEFAULT, NULL);
  assert_contains(list_diagnostics(merged), "written as negative");
}

TEST(a_module_fits_a_copy_of_its_base_that_has_gained_a_remark) {
  raw_btf* base = btf_with_int();
  btf_array(base, btf_array(base, INT, 2), 3);
  raw_btf* module = btf_new_split(base);
  btf_typedef(module, "own", INT);
  const byte_span copy = as_btf(open_btf(base), CTF_EXT_KERNEL_DEFAULT, NULL);
  ck_assert_uint_gt(copy.size, btf_finish(base).size);
  assert_found(open_split(module, open_contents(copy)), "own", CHILD_ID(1));
}
