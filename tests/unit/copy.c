/* ctf_add_type: what is copied, what is reused and what conflicts. */
#include <pthread.h>
#include <stdio.h>

#include "building.h"

enum { INT = 1 };

static ctf_dict_t* dict_of_int(void) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 32);
  return dict;
}

static ctf_id_t copy(ctf_dict_t* dict, ctf_dict_t* source, ctf_id_t type) {
  return added(dict, ctf_add_type(dict, source, type));
}

TEST(a_struct_is_numbered_before_its_parts_and_other_types_after) {
  ctf_dict_t* source = dict_of_int();
  ctf_id_t text = add_array(source, add_int(source, "char", 8), 3);
  ctf_id_t node = ctf_add_struct_sized(source, ROOT, "node", 64);
  assert_ok(source, ctf_add_member_offset(source, node, "text", text, 0));
  assert_ok(source, ctf_add_member_offset(source, node, "next", add_pointer(source, node), 128));
  ctf_dict_t* dict = new_dict();
  assert_id(copy(dict, source, ctf_add_typedef(source, NONROOT, "node_t", node)), 6);
  assert_text(list_types(dict, true), "1 2 3 4 5 {6}");
  assert_text(list_members(dict, 1, 0), "text:4@0 next:5@128");
  ck_assert_int_eq(ctf_type_size(dict, 1), 64);
  assert_found(dict, "char", 2);
  assert_found(dict, "int", 3);
  assert_id(ctf_type_reference(dict, 5), 1);
}

TEST(slices_qualifiers_and_floats_are_copied_and_outlive_their_source) {
  ctf_dict_t* source = keep_dict(ctf_create(NULL));
  ctf_id_t real = ctf_add_float(source, ROOT, "double", &(ctf_encoding_t){CTF_FP_DOUBLE, 0, 64});
  ctf_id_t qualified = ctf_add_volatile(source, ROOT, ctf_add_const(source, ROOT, real));
  ctf_id_t slice = add_slice(source, add_int(source, "int", 32), 3);
  byte_span bytes = written(source);
  ctf_dict_t* opened = ctf_bufopen(ctf_section(bytes), NULL, NULL, NULL);
  ctf_dict_t* dict = new_dict();
  qualified = copy(dict, opened, qualified);
  slice = copy(dict, opened, slice);
  ctf_dict_close(opened);
  memset(bytes.data, 0, bytes.size);
  assert_name(dict, qualified, "volatile const double");
  assert_text(describe_encoding(dict, slice), "1/0/3");
}

TEST(a_union_stays_a_union_and_is_copied_once) {
  ctf_dict_t* source = dict_of_int();
  ctf_id_t type = add_union(source, "u", TYPES(INT, INT));
  ctf_dict_t* dict = new_dict();
  assert_id(copy(dict, source, type), 1);
  assert_name(dict, 1, "union u");
  assert_text(describe_layout(dict, 1), "0 0 / 4");
  assert_id(copy(dict, source, type), 1);
}

TEST(a_function_keeps_its_arguments_but_not_its_name) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  ctf_id_t byte = raw_int(raw, "char", 1);
  ctf_id_t type = raw_function(raw, INT, ARGUMENTS(byte, INT, 0));
  ctf_id_t named = raw_record(raw, CTF_K_FUNCTION, "main", 0, INT);
  ctf_dict_t* source = open_raw(raw);
  ctf_dict_t* dict = new_dict();
  assert_name(dict, copy(dict, source, type), "int (*) (char, int, ...)");
  assert_text(ctf_type_name_raw(dict, copy(dict, source, named)), "");
}

TEST(unknown_types_and_id_zero_are_copied_beneath_members_and_functions) {
  ctf_dict_t* source = dict_of_int();
  ctf_id_t unknown = ctf_add_unknown(source, ROOT, "vector");
  ctf_id_t type = add_struct(source, "s", TYPES(INT, unknown));
  assert_ok(source, ctf_add_member_offset(source, type, "c", 0, 64));
  ctf_dict_t* dict = new_dict();
  assert_text(list_members(dict, copy(dict, source, type), 0), "a:2@0 b:3@32 c:0@64");
  ck_assert_int_eq(ctf_type_kind(dict, 3), CTF_K_UNKNOWN);
  ctf_funcinfo_t info;
  assert_ok(dict, ctf_func_type_info(dict, copy(dict, source, add_function(source, 0)), &info));
  assert_id(info.ctc_return, 0);
}

TEST(unknown_types_and_id_zero_are_not_copied_on_their_own) {
  ctf_dict_t* source = new_dict();
  ctf_id_t unknown = ctf_add_unknown(source, ROOT, "u");
  ctf_dict_t* dict = new_dict();
  assert_refused(dict, ctf_add_type(dict, source, 0), ECTF_BADID);
  assert_refused(dict, ctf_add_type(dict, source, NO_SUCH_ID), ECTF_BADID);
  assert_refused(dict, ctf_add_type(dict, source, add_pointer(source, 0)), ECTF_BADID);
  assert_refused(dict, ctf_add_type(dict, source, unknown), ECTF_NONREPRESENTABLE);
  assert_refused(dict, ctf_add_type(dict, source, add_typedef(source, "t", unknown)),
                 ECTF_NONREPRESENTABLE);
  assert_refused(dict, ctf_add_type(dict, source, add_typedef(source, "z", 0)),
                 ECTF_NONREPRESENTABLE);
}

TEST(nameless_types_are_remembered_by_handle_and_never_matched_by_shape) {
  ctf_dict_t* source = dict_of_int();
  ctf_id_t pointer = add_pointer(source, INT);
  ctf_dict_t* dict = reopened(dict_of_int());
  assert_id(copy(dict, source, pointer), 2);
  assert_id(copy(dict, source, pointer), 2);
  assert_id(copy(dict, reopened(source), pointer), 3);
  assert_id(copy(source, source, pointer), 3);
}

TEST(a_closed_source_is_not_mistaken_for_the_next) {
  ctf_dict_t* dict = new_dict();
  for (int i = 0; i < 8; i++) {
    ctf_dict_t* source = ctf_create(NULL);
    ctf_id_t pointer = add_pointer(source, add_int(source, scratch_format("n%d", i), 32));
    assert_name(dict, copy(dict, source, pointer), scratch_format("n%d *", i));
    ctf_dict_close(source);
  }
}

TEST(a_child_reuses_what_its_parent_copied_but_not_its_names) {
  ctf_dict_t* source = dict_of_int();
  ctf_id_t pointer = add_pointer(source, INT);
  ctf_dict_t* parent = new_dict();
  ctf_id_t in_parent = copy(parent, source, pointer);
  ctf_dict_t* child = new_child(parent);
  assert_id(copy(child, source, pointer), in_parent);
  assert_id(copy(child, dict_of_int(), INT), CHILD_ID(1));
}

TEST(a_type_of_a_child_brings_those_of_its_parent) {
  ctf_dict_t* source = new_child(dict_of_int());
  ctf_dict_t* dict = new_dict();
  assert_name(dict, copy(dict, source, add_pointer(source, INT)), "int *");
}

TEST(anonymous_structs_and_enums_are_copied_on_every_call) {
  ctf_dict_t* source = dict_of_int();
  ctf_id_t record = add_struct(source, NULL, TYPES(INT));
  ctf_id_t choice = add_enum(source, NULL, "A", 1);
  ctf_dict_t* dict = dict_of_int();
  assert_id(copy(dict, source, record), 2);
  assert_id(copy(dict, source, record), 3);
  assert_id(copy(dict, source, choice), 4);
  assert_id(copy(dict, source, choice), 5);
  assert_ok(dict, ctf_dict_set_flag(dict, CTF_STRICT_NO_DUP_ENUMERATORS, 1));
  assert_refused(dict, ctf_add_type(dict, source, choice), ECTF_DUPLICATE);
}

TEST(a_struct_with_two_unnamed_unions_agrees_with_itself) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  ctf_id_t wide = raw_int(raw, "long", 8);
  ctf_id_t first = raw_union(raw, NULL, 4, MEMBERS({"code", INT, 0}));
  ctf_id_t second = raw_union(raw, NULL, 8, MEMBERS({"stamp", wide, 0}));
  ctf_id_t frame =
      raw_struct(raw, "frame", 16, MEMBERS({"len", INT, 0}, {NULL, first, 32}, {NULL, second, 64}));
  ctf_dict_t* dict = new_dict();
  assert_id(copy(dict, open_raw(raw), frame), 1);
  assert_id(copy(dict, open_raw(raw), frame), 1);
  assert_text(describe_layout(dict, 1), "0 32 64 / 16");
}

TEST(forwards_find_definitions_and_definitions_promote_forwards) {
  ctf_dict_t* defined = dict_of_int();
  ctf_id_t record = add_struct(defined, "s", TYPES(INT));
  ctf_id_t choice = add_enum(defined, "e", "A", 1);
  ctf_dict_t* declared = new_dict();
  add_forward(declared, "s", CTF_K_STRUCT);
  add_forward(declared, "e", CTF_K_ENUM);
  assert_id(copy(defined, declared, 1), record);
  assert_id(copy(declared, defined, record), 1);
  assert_id(copy(declared, defined, choice), 2);
  assert_text(list_members(declared, 1, 0), "a:3@0");
  assert_text(list_enumerators(declared, 2), "A=1");
}

TEST(a_name_of_another_kind_conflicts) {
  ctf_dict_t* source = dict_of_int();
  ctf_id_t alias = add_typedef(source, "x", INT);
  ctf_dict_t* dict = new_dict();
  add_enum(dict, "e", "x", 1);
  assert_refused(dict, ctf_add_type(dict, source, alias), ECTF_CONFLICT);
  assert_text(list_diagnostics(dict), "warning: ctf_add_type: conflict for type x: kinds differ, "
                                      "new: 10; old (ID 1): 8\n");
}

TEST(an_integer_of_another_encoding_conflicts_silently) {
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 16);
  assert_refused(dict, ctf_add_type(dict, dict_of_int(), INT), ECTF_CONFLICT);
  assert_text(list_diagnostics(dict), "");
}

TEST(typedefs_agree_whatever_their_targets) {
  ctf_dict_t* source = new_dict();
  ctf_id_t alias = add_typedef(source, "t", add_int(source, "char", 8));
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t existing = add_typedef(dict, "t", INT);
  assert_id(copy(dict, source, alias), existing);
  assert_found(dict, "char", 3);
}

static const struct {
  unsigned size;
  raw_member second;
  const char* messages;
} rival_structs[] = {
    {8, {"b", 2, 32}, NULL},
    {8, {NULL, INT, 32}, NULL},
    {12,
     {"b", INT, 32},
     "warning: conflict for type s against ID 2: union size differs, old 12, new 8\n"},
    {8,
     {"z", INT, 32},
     "error: conflict due to struct member z iteration error\n"
     "warning: conflict for type s against ID 2: members differ, see above\n"},
    {8,
     {"b", INT, 16},
     "warning: conflict due to struct member b offset change: 20 versus 10\n"
     "warning: conflict for type s against ID 2: members differ, see above\n"},
};

TEST_EACH(structs_agree_by_size_and_the_offsets_of_named_members, COUNT_OF(rival_structs)) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  raw_int(raw, "char", 1);
  ctf_id_t rival = raw_struct(raw, "s", rival_structs[row].size,
                              MEMBERS({"a", INT, 0}, rival_structs[row].second));
  ctf_dict_t* dict = dict_of_int();
  ctf_id_t existing = add_struct(dict, "s", TYPES(INT, INT));
  if (rival_structs[row].messages == NULL) {
    assert_id(copy(dict, open_raw(raw), rival), existing);
    return;
  }
  assert_refused(dict, ctf_add_type(dict, open_raw(raw), rival), ECTF_CONFLICT);
  assert_text(list_diagnostics(dict), rival_structs[row].messages);
}

#define ENUMS_DIFFER "warning: conflict for enum e against ID 1: members differ, see above\n"

static ctf_dict_t* dict_of_enum(int value) {
  ctf_dict_t* dict = new_dict();
  add_enum(dict, "e", "A", value);
  return dict;
}

TEST(enums_agree_by_value) {
  ctf_dict_t* dict = dict_of_enum(1);
  assert_id(copy(dict, dict_of_enum(1), 1), 1);
  assert_refused(dict, ctf_add_type(dict, dict_of_enum(2), 1), ECTF_CONFLICT);
  assert_text(list_diagnostics(dict),
              "warning: conflict due to enum value change: 2 versus 1\n" ENUMS_DIFFER);
}

TEST(a_missing_enumerator_is_reported_on_the_dict_that_lacks_it) {
  ctf_dict_t* fewer = dict_of_enum(1);
  ctf_dict_t* more = dict_of_enum(1);
  assert_ok(more, ctf_add_enumerator(more, 1, "B", 2));
  assert_refused(fewer, ctf_add_type(fewer, more, 1), ECTF_CONFLICT);
  assert_text(list_diagnostics(fewer),
              "error: conflict due to enum B iteration error\n" ENUMS_DIFFER);
  assert_refused(more, ctf_add_type(more, fewer, 1), ECTF_CONFLICT);
  assert_text(list_diagnostics(fewer), "error: conflict due to enum B iteration error\n");
  assert_text(list_diagnostics(more), ENUMS_DIFFER);
}

TEST(a_conflict_deep_inside_leaves_no_trace) {
  ctf_dict_t* source = dict_of_int();
  ctf_id_t pointer = add_pointer(source, add_int(source, "char", 8));
  ctf_id_t type = add_struct(source, "s", TYPES(pointer, INT));
  ctf_dict_t* dict = new_dict();
  add_int(dict, "int", 16);
  add_forward(dict, "s", CTF_K_STRUCT);
  assert_refused(dict, ctf_add_type(dict, source, type), ECTF_CONFLICT);
  assert_not_found(dict, "char");
  assert_name(dict, copy(dict, source, pointer), "char *");
}

typedef struct {
  ctf_dict_t *dict, *source;
  ctf_id_t type;
} copy_job;

static void* run_copy(void* argument) {
  copy_job* job = argument;
  job->type = ctf_add_type(job->dict, job->source, job->type);
  return NULL;
}

TEST(a_long_chain_of_structs_is_copied_on_a_small_stack) {
  enum { LINKS = 100000, STACK_BYTES = 256 * 1024 };
  copy_job job = {new_dict(), dict_of_int(), INT};
  int failures = 0;
  for (int i = 0; i < LINKS; i++) {
    char name[16];
    snprintf(name, sizeof name, "s%d", i);
    ctf_id_t next = ctf_add_pointer(job.source, ROOT, job.type);
    job.type = ctf_add_struct(job.source, ROOT, name);
    failures += ctf_add_member(job.source, job.type, "next", next) != 0;
  }
  ck_assert_int_eq(failures, 0);
  pthread_attr_t attributes;
  pthread_t thread;
  ck_assert_int_eq(pthread_attr_init(&attributes), 0);
  ck_assert_int_eq(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
  ck_assert_int_eq(pthread_create(&thread, &attributes, run_copy, &job), 0);
  ck_assert_int_eq(pthread_join(thread, NULL), 0);
  pthread_attr_destroy(&attributes);

  int links = 0;
  ctf_membinfo_t next;
  for (; links <= LINKS && ctf_member_info(job.dict, job.type, "next", &next) == 0; links++)
    job.type = ctf_type_reference(job.dict, next.ctm_type);
  ck_assert_int_eq(links, LINKS);
  assert_name(job.dict, job.type, "int");
}
