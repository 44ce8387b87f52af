/* Careless callers. */
#include "btf_calls.h"
#include "samples.h"

TEST(queries_take_null_out_parameters) {
  ctf_dict_t* dict = open_bytes(raw_finish(sample_unit("a.c", 16)), sample_symbols());
  assert_ok(dict, ctf_type_encoding(dict, INT, NULL));
  assert_ok(dict, ctf_array_info(dict, SAMPLE_UNION + 2, NULL));
  assert_ok(dict, ctf_member_info(dict, SAMPLE_STRUCT, "y", NULL));
  assert_ok(dict, ctf_enum_value(dict, SAMPLE_ENUM, "RED", NULL));
  assert_ok(dict, ctf_func_type_info(dict, SAMPLE_FUNCTION, NULL));
  assert_ok(dict, ctf_func_type_args(dict, SAMPLE_FUNCTION, 2, NULL));
  assert_ok(dict, ctf_func_info(dict, 2, NULL));
  assert_ok(dict, ctf_func_args(dict, 2, 2, NULL));
  assert_ok(dict, ctf_label_info(dict, "base", NULL));
  assert_id(ctf_lookup_enumerator(dict, "RED", NULL), SAMPLE_ENUM);
  ck_assert_int_eq(ctf_type_lname(dict, INT, NULL, 0), 3);
  ck_assert_int_eq(ctf_type_lname(dict, INT, NULL, 100), 3);
  ck_assert_ptr_null(ctf_type_name(dict, INT, NULL, 0));
  assert_fails(dict, ctf_type_next(dict, NULL, NULL, 0), EINVAL);
  assert_null(dict, ctf_dump(dict, NULL, CTF_SECT_TYPE, NULL, NULL), EINVAL);
}

TEST(openers_and_writers_take_null_out_parameters) {
  const byte_span bytes = raw_finish(sample_unit("a.c", 16));
  ctf_dict_t* dict = keep_dict(ctf_bufopen(ctf_section(bytes), NULL, NULL, NULL));
  keep_dict(ctf_simple_open((const char*)bytes.data, bytes.size, NULL, 0, 0, NULL, 0, NULL));
  ctf_archive_t* archive = keep_archive(ctf_open(scratch_file(sample_object(bytes)), NULL, NULL));
  keep_dict(ctf_dict_open_sections(archive, NULL, NULL, NULL, NULL));
  keep_dict(ctf_arc_lookup_symbol(archive, 1, NULL, NULL));
  keep_dict(ctf_arc_lookup_symbol_name(archive, "object", NULL, NULL));
  ck_assert_ptr_null(ctf_dict_open(archive, "absent", NULL));
  ck_assert_ptr_null(ctf_bufopen(NULL, NULL, NULL, NULL));
  ck_assert_ptr_null(ctf_arc_bufopen(NULL, NULL, NULL, NULL));
  ck_assert_ptr_null(ctf_open(NULL, NULL, NULL));
  ck_assert_ptr_null(ctf_fdopen(-1, NULL, NULL, NULL));
  ck_assert_ptr_null(ctf_bfdopen(NULL, NULL));
  ck_assert_ptr_nonnull(scratch_defer(free, ctf_write_mem(dict, NULL, 0)));
  ck_assert_ptr_nonnull(scratch_defer(free, ctf_ext_write(dict, NULL, NULL)));
  ck_assert_ptr_nonnull(scratch_defer(free, ctf_link_write(new_dict(), NULL, 0)));
}

TEST(the_calls_for_btf_take_null_out_parameters) {
  const char* path = scratch_file(btf_finish(btf_kernel()));
  ctf_dict_t* dict = open_member(keep_archive(ctf_ext_open(path, CTF_EXT_FROM_BTF, NULL)), NULL);
  assert_ok(dict, ctf_ext_annotation_info(dict, K_WALK, NULL));
  assert_ok(dict, ctf_ext_func_arg_names(dict, K_WALK, 2, NULL));
  assert_ok(dict, ctf_ext_enum_value(dict, K_WIDE, "HUGE", NULL));
  ctf_next_t* its[3] = {NULL};
  assert_text(ctf_ext_enum_next(dict, K_WIDE, &its[0], NULL), "SMALL");
  assert_text(ctf_ext_tag_next(dict, K_WALK, &its[1], NULL), "kfunc");
  assert_id(ctf_ext_datasec_var_next(dict, K_DATA, &its[2], NULL, NULL), K_HEAD);
  for (size_t i = 0; i < COUNT_OF(its); i++)
    ctf_next_destroy(its[i]);
}

TEST(the_calls_for_btf_refuse_other_null_arguments) {
  ctf_dict_t* dict = open_btf(btf_kernel());
  assert_fails(dict, ctf_ext_lookup_by_kind(dict, CTF_EXT_K_VAR, NULL), EINVAL);
  assert_fails(dict, ctf_ext_enum_value(dict, K_WIDE, NULL, NULL), EINVAL);
  assert_fails(dict, ctf_ext_type_kind_next(dict, NULL, 0), EINVAL);
  assert_fails(dict, ctf_ext_datasec_var_next(dict, K_DATA, NULL, NULL, NULL), EINVAL);
  assert_null(dict, ctf_ext_enum_next(dict, K_WIDE, NULL, NULL), EINVAL);
  assert_null(dict, ctf_ext_tag_next(dict, K_WALK, NULL, NULL), EINVAL);
  assert_null(dict, ctf_ext_tag_attribute(dict, NULL, &(ctf_ext_tag_t){0}), EINVAL);
  assert_null(dict, ctf_ext_tag_attribute(dict, "text", NULL), EINVAL);
  assert_id(ctf_ext_lookup_by_file_id(NULL, 1), CTF_ERR);
  ck_assert_int_eq(ctf_ext_parent_is_outline(NULL), -1);
  ck_assert_ptr_null(ctf_ext_annotated_declaration(NULL, 1, NULL));
  int error = 0;
  ck_assert_ptr_null(ctf_ext_open(NULL, CTF_EXT_FROM_BTF, &error));
  assert_error(error, EINVAL);
  ck_assert_ptr_null(ctf_ext_fdopen(-1, NULL, CTF_EXT_FROM_BTF, &error));
  assert_error(error, EBADF);
}

enum { ITERATOR_COUNT = 10 };

/* Every out-parameter is NULL. */
static bool step(int which, ctf_archive_t* archive, ctf_dict_t* dict, ctf_next_t** it) {
  switch (which) {
  case 0:
    return ctf_type_next(dict, it, NULL, 1) != CTF_ERR;
  case 1:
    return ctf_member_next(dict, SAMPLE_STRUCT, it, NULL, NULL, CTF_MN_RECURSE) != -1;
  case 2:
    return ctf_enum_next(dict, SAMPLE_ENUM, it, NULL) != NULL;
  case 3:
    return ctf_variable_next(dict, it, NULL) != CTF_ERR;
  case 4:
    return ctf_symbol_next(dict, it, NULL, 0) != CTF_ERR;
  case 5:
    return ctf_label_next(dict, it, NULL) != -1;
  case 6:
    return ctf_lookup_enumerator_next(dict, "RED", it, NULL) != CTF_ERR;
  case 7:
    return ctf_arc_lookup_enumerator_next(archive, "RED", it, NULL, NULL, NULL) != CTF_ERR;
  case 8:
    return ctf_ext_arc_lookup_next(archive, "s", it, NULL, NULL) != CTF_ERR;
  default:
    dict = ctf_archive_next(archive, it, NULL, 0, NULL);
    ctf_dict_close(dict);
    return dict != NULL;
  }
}

TEST_EACH(iterators_may_be_destroyed_at_any_time, ITERATOR_COUNT) {
  static const int counts[ITERATOR_COUNT] = {12, 5, 2, 1, 1, 1, 1, 1, 1, 2};
  ctf_archive_t* archive = ctf_arc_bufopen(ctf_section(sample_archive()), NULL, NULL, NULL);
  ctf_dict_t* dict = ctf_dict_open(archive, NULL, NULL);
  ctf_next_t* dropped = NULL;
  ck_assert(step(row, archive, dict, &dropped));
  ctf_next_t* it = NULL;
  int count = 0;
  while (step(row, archive, dict, &it))
    count++;
  ck_assert_int_eq(count, counts[row]);
  ck_assert_ptr_null(it);
  ctf_next_destroy(it);
  ctf_dict_close(dict);
  ctf_close(archive);
  ctf_next_destroy(ctf_next_copy(dropped));
  ctf_next_destroy(dropped);
}

TEST_EACH(handles_close_in_any_order, 4 * 3 * 2) {
  ctf_archive_t* archive = ctf_open(scratch_file(sample_archive()), NULL, NULL);
  ctf_next_t* it = NULL;
  ctf_dict_t* dicts[] = {ctf_dict_open(archive, "a.c", NULL), ctf_dict_open(archive, NULL, NULL),
                         NULL};
  ck_assert_uint_eq(ctf_arc_lookup_enumerator_next(archive, "RED", &it, NULL, &dicts[2], NULL),
                    SAMPLE_ENUM);
  ctf_next_destroy(it);
  int open[] = {0, 1, 2, 3};
  for (int left = 4, choices = row; left > 0; choices /= left--) {
    for (int i = 0; i < left; i++)
      if (open[i] < 3)
        assert_name(dicts[open[i]], SAMPLE_POINTER, "struct s *");
      else
        assert_text(list_archive(archive, false), ".ctf a.c");
    int* closing = &open[choices % left];
    if (*closing < 3)
      ctf_dict_close(dicts[*closing]);
    else
      ctf_close(archive);
    *closing = open[left - 1];
  }
}

TEST(debugging_can_be_turned_on_and_off) {
  ctf_setdebug(1);
  ck_assert_int_ne(ctf_getdebug(), 0);
  ctf_setdebug(0);
  ck_assert_int_eq(ctf_getdebug(), 0);
}

TEST(restrict_may_qualify_any_type) {
  ctf_dict_t* dict = new_dict();
  const ctf_id_t type = added(dict, ctf_add_restrict(dict, ROOT, add_int(dict, "int", 32)));
  ck_assert_int_eq(ctf_type_kind(dict, type), CTF_K_RESTRICT);
  assert_id(ctf_type_resolve(dict, type), INT);
}
