/* Writing BTF, whole and split, without regard to a kernel. */
#include "btf_calls.h"

static const char* text_of(ctf_dict_t* dict) {
  return btf_text(as_btf(dict, CTF_EXT_KERNEL_IGNORE, NULL));
}

static ctf_dict_t* open_lp64(const raw_dict* raw) {
  ctf_dict_t* dict = open_raw(raw);
  assert_ok(dict, ctf_setmodel(dict, CTF_MODEL_LP64));
  return dict;
}

static byte_span written_as(ctf_dict_t* dict, ctf_ext_write_options_t options) {
  byte_span bytes = {NULL, 0};
  options.size = sizeof options;
  options.format = CTF_EXT_FORMAT_BTF;
  bytes.data = scratch_defer(free, ctf_ext_write(dict, &options, &bytes.size));
  return bytes;
}

static raw_btf* odd_kernel(btf_format format) {
  raw_btf* btf = btf_kernel_as(format);
  btf_name(btf, "a line of source, which only .BTF.ext cites");
  btf_variable(btf, "a$b", 0, BTF_EXTERN);
  if (format.header_length > 32) {
    btf_describe_kind(btf, 40, 4, 0);
    btf_record(btf, 40, NULL, 0, 0x01020304);
    btf_word(btf, 0x05060708);
  }
  return btf;
}

TEST_EACH(btf_is_written_back_as_it_was_in_either_byte_order, 2 * BTF_FORMAT_COUNT) {
  btf_format format = btf_format_at(row / 2);
  ctf_dict_t* base = open_btf(odd_kernel(format));
  ctf_dict_t* module = open_split(btf_module(odd_kernel(format)), base);
  format.big_endian = row % 2;
  const ctf_ext_write_options_t options = {.byte_order =
                                               row % 2 ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE};
  assert_same_bytes(written_as(base, options), btf_finish(odd_kernel(format)));
  assert_same_bytes(written_as(module, options), btf_finish(btf_module(odd_kernel(format))));
  assert_text(list_diagnostics(base), "");
  assert_text(list_diagnostics(module), "");
}

TEST(bad_options_are_refused) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  assert_null(dict, written_as(dict, (ctf_ext_write_options_t){.compress = 1}).data, EINVAL);
  assert_contains(list_diagnostics(dict), "BTF has no compression");
  assert_null(dict, try_btf(dict, CTF_EXT_KERNEL_IGNORE + 1, NULL).data, EINVAL);
}

TEST(options_from_before_the_field_kernel_still_serve) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  const ctf_ext_write_options_t options = {.size = offsetof(ctf_ext_write_options_t, kernel),
                                           .format = CTF_EXT_FORMAT_BTF,
                                           .kernel = 99};
  byte_span bytes = {NULL, 0};
  bytes.data = scratch_defer(free, ctf_ext_write(dict, &options, &bytes.size));
  assert_same_bytes(bytes, btf_finish(btf_kernel()));
}

TEST(each_kind_of_ctf_has_its_record) {
  raw_dict* raw = raw_new();
  const ctf_id_t nothing = raw_scalar(raw, CTF_K_INTEGER, "void", 0, *BITS(0));
  const ctf_id_t number = raw_int(raw, "int", 4);
  raw_scalar(raw, CTF_K_INTEGER, "char", 1, (ctf_encoding_t){CTF_INT_SIGNED | CTF_INT_CHAR, 0, 8});
  raw_scalar(raw, CTF_K_INTEGER, "_Bool", 1, (ctf_encoding_t){CTF_INT_BOOL, 0, 8});
  const ctf_id_t real = raw_double(raw);
  const ctf_id_t pointer = raw_pointer(raw, nothing);
  raw_restrict(raw, raw_const(raw, raw_volatile(raw, pointer)));
  raw_sized_array(raw, 0, (ctf_arinfo_t){real, number, 3});
  const ctf_id_t function = raw_function(raw, nothing, ARGUMENTS(number, 0));
  raw_typedef(raw, "t", raw_union(raw, "u", 8, MEMBERS({"a", number, 0}, {"", real, 0})));
  raw_enum(raw, "low", 4, ENUMERATORS({"A", -1}));
  raw_enum(raw, "high", 8, ENUMERATORS({"B", 1}));
  for (int kind = CTF_K_STRUCT; kind <= CTF_K_ENUM; kind++)
    raw_forward(raw, "f", kind);
  raw->flags |= CTF_F_NEWFUNCINFO;
  raw_function_symbol(raw, "run", function);
  raw_object_symbol(raw, "both", number);
  raw_variable(raw, "both", number);
  ctf_dict_t* dict = open_lp64(raw);
  assert_text(text_of(dict), "1 INT int 4 1/0/32\n"
                             "2 INT char 1 1/0/8\n"
                             "3 INT _Bool 1 4/0/8\n"
                             "4 FLOAT double 8\n"
                             "5 PTR 0\n"
                             "6 VOLATILE 5\n"
                             "7 CONST 6\n"
                             "8 RESTRICT 7\n"
                             "9 ARRAY 0 4[3]:1\n"
                             "10 PROTO 0 :1 :0\n"
                             "11 UNION u 8 a:1@0 :4@0\n"
                             "12 TYPEDEF t 11\n"
                             "13 ENUM* low 4 A=-1\n"
                             "14 ENUM64 high 8 B=1\n"
                             "15 FWD f 0\n"
                             "16 FWD* f 0\n"
                             "17 ENUM f 4\n"
                             "18 VAR both 1 1\n"
                             "19 FUNC run 10 1\n");
  assert_text(list_diagnostics(dict), "");
}

TEST(an_array_without_an_index_type_is_given_one) {
  raw_dict* raw = raw_new();
  raw_sized_array(raw, 0, (ctf_arinfo_t){raw_double(raw), 0, 2});
  assert_text(text_of(open_lp64(raw)),
              "1 FLOAT double 8\n2 ARRAY 0 1[2]:3\n3 INT __ARRAY_SIZE_TYPE__ 4 0/0/32\n");
}

TEST(a_dict_of_32_bits_says_so_by_a_long) {
  ctf_dict_t* dict = new_dict();
  assert_ok(dict, ctf_setmodel(dict, CTF_MODEL_ILP32));
  add_pointer(dict, add_int(dict, "int", 32));
  assert_text(text_of(dict), "1 INT int 4 1/0/32\n2 PTR 1\n3 INT long int 4 1/0/32\n");
}

TEST(bit_fields_become_widths_of_members) {
  raw_dict* raw = new_unit(NULL);
  const ctf_id_t slice = raw_slice(raw, INT, 1, 2, 3);
  const ctf_id_t narrow =
      raw_scalar(hidden(raw), CTF_K_INTEGER, "int", 1, (ctf_encoding_t){1, 0, 5});
  const ctf_id_t alone =
      raw_scalar(hidden(raw), CTF_K_INTEGER, "short", 2, (ctf_encoding_t){1, 0, 4});
  const ctf_id_t again =
      raw_scalar(hidden(raw), CTF_K_INTEGER, "short", 2, (ctf_encoding_t){1, 0, 6});
  const ctf_id_t none = raw_slice(raw, INT, 0, 0, 0);
  raw_struct(raw, "s", 4,
             MEMBERS({"a", slice, 0}, {"b", narrow, 5}, {"c", alone, 10}, {"d", again, 16},
                     {"", none, 32}));
  assert_text(text_of(open_lp64(raw)), "1 INT int 4 1/0/32\n"
                                       "2 INT short 2 1/0/16\n"
                                       "3 STRUCT* s 4 a:1@2+3 b:1@5+5 c:2@10+4 d:2@16+6\n");
}

TEST(past_bit_2_to_the_24_they_become_narrow_integers) {
  raw_dict* raw = new_unit(NULL);
  const ctf_id_t choice = raw_enum(raw, NULL, 4, ENUMERATORS({"A", -1}));
  const ctf_id_t slice = raw_slice(raw, INT, 1, 0, 3);
  raw_struct(raw, "s", 1 << 22,
             MEMBERS({"a", slice, 0}, {"b", raw_slice(raw, choice, 1, 0, 2), 1 << 24}));
  assert_text(text_of(open_lp64(raw)), "1 INT int 4 1/0/32\n"
                                       "2 ENUM* 4 A=-1\n"
                                       "3 STRUCT s 4194304 a:4@0 b:5@16777216\n"
                                       "4 INT int:3 4 1/0/3\n"
                                       "5 INT int:2 4 1/0/2\n");
}

TEST(a_narrow_integer_that_is_named_after_an_enum_is_its_bit_field) {
  raw_dict* raw = new_unit(NULL);
  raw_enum(raw, "e", 4, ENUMERATORS({"A", 1}));
  const ctf_id_t narrow = raw_scalar(hidden(raw), CTF_K_INTEGER, "e:2", 4, *BITS(2));
  raw_struct(raw, "s", 4, MEMBERS({"a", narrow, 0}));
  assert_text(btf_text(as_btf(open_lp64(raw), CTF_EXT_KERNEL_FIT, NULL)),
              "1 INT int 4 1/0/32\n2 ENUM e 4 A=1\n3 STRUCT* s 4 a:2@0+2\n");
}

TEST(an_enum_without_room_is_taken_for_a_bit_field) {
  raw_dict* raw = new_unit(NULL);
  const ctf_id_t choice = raw_enum(raw, "e", 4, ENUMERATORS({"A", 1}));
  raw_struct(raw, "s", 8, MEMBERS({"a", choice, 0}, {"b", choice, 3}, {"c", choice, 32}));
  ctf_dict_t* dict = open_lp64(raw);
  assert_contains(text_of(dict), "3 STRUCT* s 8 a:2@0+3 b:2@3+29 c:2@32\n");
  assert_text(list_diagnostics(dict), "warning: enum bit-fields without a recorded width are given "
                                      "the room up to the next member; the first is a\n");
}

TEST(the_root_type_of_a_name_comes_first) {
  raw_dict* raw = new_unit(NULL);
  raw_struct(hidden(raw), "s", 8, MEMBERS({"a", INT, 0}));
  raw_struct(raw, "s", 4, MEMBERS({"a", INT, 0}));
  raw_pointer(raw, 2);
  ctf_dict_t* dict = open_lp64(raw);
  assert_text(text_of(dict),
              "1 INT int 4 1/0/32\n2 STRUCT s 4 a:1@0\n3 STRUCT s 8 a:1@0\n4 PTR 3\n");
  assert_text(list_diagnostics(dict),
              "warning: hidden types become visible: BTF cannot hide any; the first is s\n");
}

TEST(each_loss_is_one_warning) {
  raw_dict* raw = new_unit("a.c");
  raw_pointer(raw, raw_typedef(raw, "vector", raw_unknown(raw, "v4")));
  raw_unknown(raw, "v8");
  raw_function(raw, INT, ARGUMENTS(2));
  raw_scalar(raw, CTF_K_INTEGER, "i256", 32, *BITS(256));
  raw_scalar(raw, CTF_K_INTEGER, "i512", 64, *BITS(512));
  raw_label(raw, "label", INT);
  raw_object_symbol(raw, NULL, INT);
  ctf_dict_t* dict = open_lp64(raw);
  assert_text(text_of(dict), "1 INT int 4 1/0/32\n"
                             "2 PTR 0\n"
                             "3 ARRAY 0 5[32]:6\n"
                             "4 ARRAY 0 5[64]:6\n"
                             "5 INT unsigned char 1 0/0/8\n"
                             "6 INT __ARRAY_SIZE_TYPE__ 4 0/0/32\n");
  assert_text(
      list_diagnostics(dict),
      "warning: the types of symbols are dropped: without their symbol table they have no names\n"
      "warning: types that the input could not describe are dropped, and pointers to them "
      "point to void; the first is v4\n"
      "warning: numbers of unusual sizes become arrays; the first is i256\n"
      "warning: labels are dropped: BTF has none\n"
      "warning: the CU name a.c is dropped: BTF has none\n");
}

TEST(arrays_that_nest_inside_out_are_turned) {
  raw_dict* raw = raw_new();
  raw_name(raw, "libctf: arrays nest innermost first");
  raw_int(raw, "int", 4);
  raw_typedef(raw, "grid", raw_array(raw, raw_array(raw, INT, 2), 3));
  ctf_dict_t* dict = open_bytes(as_btf(open_lp64(raw), CTF_EXT_KERNEL_DEFAULT, NULL), NULL);
  ctf_arinfo_t outer;
  assert_ok(dict,
            ctf_array_info(dict, ctf_type_resolve(dict, ctf_lookup_by_name(dict, "grid")), &outer));
  ck_assert_uint_eq(outer.ctr_nelems, 2);
  ck_assert_int_eq(ctf_ext_array_order(dict), CTF_EXT_ARRAYS_OUTERMOST_FIRST);
}

TEST(arrays_of_unknown_order_are_written_as_stored_with_a_warning) {
  raw_btf* btf = btf_with_int();
  btf_array(btf, btf_array(btf, INT, 2), 3);
  ctf_dict_t* dict = open_btf(btf);
  assert_text(btf_text(as_btf(dict, CTF_EXT_KERNEL_FIT, NULL)),
              "1 INT int 4 1/0/32\n2 ARRAY 0 1[2]:1\n3 ARRAY 0 2[3]:1\n");
  assert_contains(list_diagnostics(dict), "array bounds are written as stored");
}

TEST(a_high_enumerator_stays_unsigned_without_the_signed_enums_beside_it) {
  raw_btf* btf = btf_new_as((btf_format){HOST_IS_BIG_ENDIAN, 32, 0});
  btf_enum(btf, "e", 4, ITEMS({"ALL", 0, -1}));
  const byte_span bytes = as_btf(merged_from(DICTS(open_btf(btf))), CTF_EXT_KERNEL_DEFAULT, NULL);
  assert_text(list_whole_enumerators(open_bytes(bytes, NULL), 1), "ALL=4294967295");
}

TEST_EACH(what_does_not_fit_32_bits_is_refused, 3) {
  static const char* const reasons[] = {"too many bytes", "too high a bit offset",
                                        "too wide a bit-field"};
  raw_dict* raw = new_unit(NULL);
  const ctf_id_t type = row == 2 ? raw_slice(raw, raw_int(raw, "huge", 64), 32, 0, 256) : INT;
  raw_struct(raw, "big", row == 0 ? UINT32_MAX : 1 << 30,
             MEMBERS({"a", type, (uint64_t)(row == 1) << 32}));
  ctf_dict_t* dict = open_lp64(raw);
  assert_null(dict, try_btf(dict, CTF_EXT_KERNEL_IGNORE, NULL).data, EOVERFLOW);
  const char* message = list_diagnostics(dict);
  assert_contains(message, "big");
  assert_contains(message, reasons[row]);
}

TEST(a_reference_to_no_type_is_refused) {
  raw_dict* raw = new_unit(NULL);
  raw_pointer(raw, NO_SUCH_ID);
  ctf_dict_t* dict = open_lp64(raw);
  assert_null(dict, try_btf(dict, CTF_EXT_KERNEL_IGNORE, NULL).data, ECTF_BADID);
}

/* ---- Split ---- */

TEST(a_child_goes_on_from_its_parent_as_that_is_written) {
  raw_dict* parent = raw_new();
  raw_scalar(parent, CTF_K_INTEGER, "void", 0, *BITS(0));
  raw_int(parent, "long", 8);
  raw_dict* child = raw_new_child();
  raw_struct(child, "s", 16, MEMBERS({"long", 2, 0}, {"p", raw_pointer(child, 1), 64}));
  ctf_dict_t* dict = open_child(child, parent);
  const byte_span bytes = as_btf(dict, CTF_EXT_KERNEL_IGNORE, NULL);
  assert_text(split_btf_text(bytes, as_btf(ctf_parent_dict(dict), CTF_EXT_KERNEL_IGNORE, NULL)),
              "2 PTR 0\n3 STRUCT s 16 long:1@0 p:2@64\n");
  ck_assert_ptr_null(memmem(bytes.data, bytes.size, "long", 4));
  dict = open_raw(child);
  assert_null(dict, try_btf(dict, CTF_EXT_KERNEL_IGNORE, NULL).data, ECTF_NOPARENT);
}

TEST(with_a_parent_only_what_that_lacks_is_written) {
  raw_btf* btf = btf_kernel();
  btf_pointer(btf, btf_type_tag(btf, "rcu", K_INT));
  btf_function(btf, "renamed", btf_prototype(btf, K_INT, ITEMS({"other", K_NODE_T, 0})),
               BTF_STATIC);
  raw_btf* base = btf_kernel();
  btf_function(base, "plain", K_PROTOTYPE, BTF_GLOBAL);
  btf_function(btf, "plain", K_PROTOTYPE, BTF_GLOBAL);
  btf_function(btf, "plain", K_PROTOTYPE, BTF_STATIC);
  ctf_dict_t* dict = open_btf(btf);
  assert_text(
      split_btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, open_btf(base)), btf_finish(base)),
      "25 PTR 27\n"
      "26 PROTO 1 other:19\n"
      "27 TYPE_TAG rcu 1\n"
      "28 FUNC walk 10 1\n"
      "29 DECL_TAG kfunc 28 -1\n"
      "30 VAR head 7 0\n"
      "31 FUNC renamed 26 0\n"
      "32 FUNC plain 10 0\n"
      "33 DATASEC .data 32 30@16+8\n");
}

TEST(ctf_finds_its_types_in_a_base_of_either_format) {
  raw_dict* unit = unit_with_struct(NULL, 4);
  ctf_dict_t* base = open_lp64(unit);
  const byte_span base_bytes = as_btf(base, CTF_EXT_KERNEL_DEFAULT, NULL);
  raw_pointer(unit, 2);
  ctf_dict_t* dict = open_lp64(unit);
  assert_text(split_btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, base), base_bytes), "3 PTR 2\n");
  base = open_bytes(base_bytes, NULL);
  assert_text(split_btf_text(as_btf(dict, CTF_EXT_KERNEL_DEFAULT, base), base_bytes), "3 PTR 2\n");
}

TEST(a_child_can_be_neither_side_of_that) {
  ctf_dict_t* module = open_split(btf_module(btf_kernel()), open_btf(btf_kernel()));
  ctf_dict_t* dict = open_btf(btf_kernel());
  assert_null(dict, try_btf(dict, CTF_EXT_KERNEL_DEFAULT, module).data, EINVAL);
  assert_null(module, try_btf(module, CTF_EXT_KERNEL_DEFAULT, dict).data, EINVAL);
  assert_same_bytes(as_btf(module, CTF_EXT_KERNEL_DEFAULT, ctf_parent_dict(module)),
                    btf_finish(btf_module(btf_kernel())));
}

TEST(no_reference_of_a_wrong_kind_reaches_split_btf) {
  raw_btf* btf = btf_with_int();
  btf_function(btf, "f", INT, BTF_GLOBAL);
  btf_section(btf, ".bss", 4, ENTRIES({INT, 0, 4}));
  const raw_btf* base = btf_with_int();
  assert_text(split_btf_text(as_btf(open_btf(btf), CTF_EXT_KERNEL_DEFAULT, open_btf(base)),
                             btf_finish(base)),
              "2 DATASEC .bss 4\n");
}
