/* Chains and cycles of every kind of reference. */
#include <ctf-ext.h>
#include <stdio.h>
#include <stdlib.h>

#include "confined.h"

enum { POINTER, CONST, TYPEDEF, ARRAY, RESULT, ARGUMENT, SLICE, MEMBER, TAGGED, KIND_COUNT };

static void add_link(raw_dict* raw, int kind, ctf_id_t target) {
  char name[16];
  snprintf(name, sizeof name, "t%lx", raw->next_id);
  if (kind == POINTER)
    raw_pointer(raw, target);
  else if (kind == CONST)
    raw_const(raw, target);
  else if (kind == TYPEDEF)
    raw_typedef(raw, name, target);
  else if (kind == ARRAY)
    raw_array(raw, target, 1);
  else if (kind == RESULT)
    raw_function(raw, target, NULL, 0);
  else if (kind == ARGUMENT)
    raw_function(raw, INT, &target, 1);
  else if (kind == SLICE)
    raw_slice(raw, target, 4, 0, 32);
  else
    raw_struct(raw, kind == TAGGED ? name : NULL, 4, MEMBERS({"", target, 0}));
}

typedef struct {
  int kind;
  long length;
  byte_span bytes;
  ctf_dict_t* dict;
  ctf_id_t head;
} chain;

/* `end` is what the innermost link refers to. */
static chain make_chain(int kind, long length, bool forwards, ctf_id_t end) {
  raw_dict* raw = new_unit("chain.c");
  const ctf_id_t last = (ctf_id_t)length + 1;
  for (ctf_id_t id = 2; id <= last; id++) {
    const bool innermost = id == (forwards ? last : 2);
    add_link(raw, kind, innermost ? end : forwards ? id + 1 : id - 1);
  }
  chain made = {kind, length, raw_finish(raw), NULL, forwards ? 2 : last};
  made.dict = open_bytes(made.bytes, NULL);
  assert_ok(made.dict, ctf_setmodel(made.dict, CTF_MODEL_ILP32));
  return made;
}

static void assert_limit_is_named(ctf_dict_t* dict) {
  assert_error(ctf_errno(dict), ECTF_CORRUPT);
  const char* messages = list_diagnostics(dict);
  assert_contains(messages, "than the limit of");
  ck_assert_ptr_null(strstr(messages, "cycle"));
}

static void assert_name_is_whole_or_refused(chain c, long length) {
  if (length == -1) {
    ck_assert_int_gt(c.length, DECLARATOR_LIMIT);
    assert_limit_is_named(c.dict);
  } else if (c.kind == POINTER || c.kind == ARRAY || c.kind == RESULT || c.kind == ARGUMENT) {
    ck_assert_int_gt(length, c.length);
  }
}

static void check_queries(chain c) {
  ctf_dict_t* dict = c.dict;
  const bool is_function = c.kind == RESULT || c.kind == ARGUMENT;
  const bool resolves = c.kind == CONST || c.kind == TYPEDEF;
  assert_id(ctf_type_resolve(dict, c.head), resolves ? INT : c.head);
  if (c.kind == ARRAY && c.length > DECLARATOR_LIMIT) {
    ck_assert_int_eq(ctf_type_size(dict, c.head), -1);
    assert_limit_is_named(dict);
  } else {
    ck_assert_int_eq(ctf_type_size(dict, c.head), is_function ? 0 : 4);
  }
  ck_assert_int_eq(ctf_type_align(dict, c.head), 4);
  assert_name_is_whole_or_refused(c, name_length(dict, c.head));
  assert_name_is_whole_or_refused(c, declaration_length(dict, c.head));
  ck_assert_int_eq(count_visited(dict, c.head), c.kind >= MEMBER ? c.length + 1 : 1);
  if (c.kind >= MEMBER) {
    ctf_membinfo_t member;
    ck_assert_int_eq(count_nested_members(dict, c.head), c.length);
    assert_fails(dict, ctf_member_info(dict, c.head, "absent", &member), ECTF_NOMEMBNAM);
    assert_text(describe_member(dict, c.head, ""), "1@0");
  }
  ck_assert(ctf_type_compat(dict, c.head, dict, c.head));
  if (c.kind == POINTER || c.kind == ARRAY)
    ck_assert(ctf_type_compat(dict, c.head, open_bytes(c.bytes, NULL), c.head));
}

static void check_transfers(chain c) {
  /* Closed at once, to leave the link its share of the memory. */
  ctf_dict_t* output = ctf_create(NULL);
  assert_right_or_refused(output, count_copied(output, c.dict, c.head), c.length + 1);
  ctf_dict_close(output);
  ck_assert_int_eq(count_types(reopened(c.dict)), c.length + 1);
  output = new_dict();
  ck_assert_int_eq(count_linked(output, c.bytes), c.length + 1);
}

/* A long chain tests the bound on stack, and a million links that on memory too. A sanitized build
   keeps neither. */
static long long_chain(void) {
#ifdef SANITIZED
  return DECLARATOR_LIMIT + 1000;
#else
  return getenv("LIBCTF_THOROUGH") != NULL ? 1000000 : 150000;
#endif
}

CONFINED_TEST(long_chains, 2 * KIND_COUNT) {
  const chain c = make_chain(row / 2, long_chain(), row % 2, INT);
  /* Every query walks the whole of a nest, and a tenth is still too deep for any that recurses. */
  check_queries(c.kind >= MEMBER ? make_chain(c.kind, c.length / 10, row % 2, INT) : c);
  check_transfers(c);
}

/* The item after that of int. A whole dump would grow with the cube of the length. */
static const char* second_item(ctf_dict_t* dict) {
  ctf_dump_state_t* state = NULL;
  free(ctf_dump(dict, &state, CTF_SECT_TYPE, NULL, NULL));
  char* item = ctf_dump(dict, &state, CTF_SECT_TYPE, NULL, NULL);
  /* Asking for another section is the way to end a dump early. */
  ck_assert_ptr_null(ctf_dump(dict, &state, CTF_SECT_STR, NULL, NULL));
  return item != NULL ? scratch_string(item) : "";
}

static long count_of(const char* text, char letter) {
  long count = 0;
  for (; *text != '\0'; text++)
    count += *text == letter;
  return count;
}

CONFINED_TEST(dumping_a_long_chain, 4) {
  static const int kinds[] = {POINTER, TYPEDEF, ARRAY, TAGGED};
  const chain c = make_chain(kinds[row], 2000, true, INT);
  ck_assert_int_eq(count_of(second_item(c.dict), c.kind == TAGGED ? '[' : '>'), c.length);
  assert_text(list_diagnostics(c.dict), "");
}

/* Making each of these items, only to find it too long, would take many minutes. */
CONFINED_TEST(dumping_passes_quickly_over_what_is_too_long, 1) {
  const chain c = make_chain(TAGGED, 20000, true, INT);
  ck_assert_int_gt(count_of(second_item(c.dict), '['), 8000);
  const char* messages = list_diagnostics(c.dict);
  assert_contains(messages, "dump item is longer than the limit");
  ck_assert_ptr_null(strstr(messages, "cycle"));
}

/* Walking to the end from each type would take many minutes. */
CONFINED_TEST(a_fault_beneath_a_nest_is_found_once, 4) {
  const ctf_id_t end = row / 2 ? 2 : 0x7000000;
  const chain c = make_chain(TAGGED, 100000, row % 2, end);
  long failures = 0;
  for (ctf_id_t id = 2; id <= (ctf_id_t)c.length + 1; id++)
    failures += ctf_type_align(c.dict, id) == -1 &&
                ctf_errno(c.dict) == (end == 2 ? ECTF_CORRUPT : ECTF_BADID);
  ck_assert_int_eq(failures, c.length);
  ck_assert_int_eq(count_dumped(c.dict, CTF_SECT_TYPE), 1);
}

CONFINED_TEST(chains_around_the_limits, 2 * KIND_COUNT) {
  static const long lengths[] = {DEPTH_LIMIT - 1, DEPTH_LIMIT, DEPTH_LIMIT + 1};
  for (size_t i = 0; i < COUNT_OF(lengths); i++) {
    const chain c = make_chain(row / 2, lengths[i], row % 2, INT);
    check_queries(c);
    check_transfers(c);
    const ctf_ext_write_options_t options = {.size = sizeof options,
                                             .format = CTF_EXT_FORMAT_FREEBSD_V3,
                                             .parent = open_bytes(c.bytes, NULL)};
    size_t size = 0;
    ck_assert_ptr_nonnull(scratch_defer(free, ctf_ext_write(c.dict, &options, &size)));
  }
}

CONFINED_TEST(the_depth_limit_is_where_it_is_documented, 1) {
  check_queries(make_chain(POINTER, DECLARATOR_LIMIT, false, INT));
  check_queries(make_chain(ARRAY, DECLARATOR_LIMIT, false, INT));
  check_queries(make_chain(ARGUMENT, DECLARATOR_LIMIT, false, INT));
  check_queries(make_chain(MEMBER, DECLARATOR_LIMIT, false, INT));
  chain c = make_chain(POINTER, DECLARATOR_LIMIT + 1, false, INT);
  assert_fails(c.dict, name_length(c.dict, c.head), ECTF_CORRUPT);
  assert_fails(c.dict, declaration_length(c.dict, c.head), ECTF_CORRUPT);
  c = make_chain(SLICE, DEPTH_LIMIT + 2, false, INT);
  ctf_dict_t* output = new_dict();
  assert_fails(output, ctf_add_type(output, c.dict, c.head), ECTF_CORRUPT);
  ck_assert_int_eq(count_copied(output, c.dict, c.head - 1), c.length);
  ctf_encoding_t encoding;
  ck_assert_int_eq(ctf_type_encoding(c.dict, c.head, &encoding), -1);
  assert_limit_is_named(c.dict);
}

CONFINED_TEST(cycles, 3 * KIND_COUNT) {
  static const long lengths[] = {1, 2, 100000};
  const chain c = make_chain(row / 3, lengths[row % 3], true, 2);
  ctf_dict_t* dict = c.dict;
  if (c.kind == TYPEDEF)
    assert_fails(dict, ctf_type_resolve(dict, c.head), ECTF_CORRUPT);
  else if (c.kind >= MEMBER)
    assert_fails(dict, count_visited(dict, c.head), ECTF_CORRUPT);
  else
    assert_fails(dict, name_length(dict, c.head), ECTF_CORRUPT);
  if (c.kind != TYPEDEF && c.kind != TAGGED)
    assert_fails(dict, declaration_length(dict, c.head), ECTF_CORRUPT);
  if (c.length <= 2 || c.kind == TYPEDEF || c.kind >= MEMBER)
    assert_contains(list_diagnostics(dict), "cycle detected");
  if (c.length <= 2)
    ck_assert_int_le(count_dumped(dict, CTF_SECT_TYPE), c.length + 1);
  ck_assert_int_eq(count_types(reopened(dict)), c.length + 1);

  ctf_dict_t* output = new_dict();
  assert_right_or_refused(output, count_copied(output, dict, c.head), c.length);
  output = new_dict();
  if (c.kind == TAGGED)
    assert_right_or_refused(output, count_linked(output, c.bytes), c.length + 1);
  else
    assert_fails(output, count_linked(output, c.bytes), ECTF_CORRUPT);
}

static int count_visit(const ctf_ext_item_t* item, void* count) { return ++*(long*)count, !item; }
static int count_cause(const ctf_ext_cause_t* cause, void* count) {
  return ++*(long*)count, !cause;
}

static void assert_done_or_refused(bool is_done, int error) {
  if (!is_done)
    assert_error(error, ECTF_CORRUPT);
}

/* A typedef and a variable lead to the chain, so that each call must follow it. */
static void survey_chain(raw_dict* raw, ctf_id_t head, bool is_sound) {
  const ctf_id_t named = raw_typedef(raw, "head", head);
  raw_variable(raw, "variable", named);
  ctf_dict_t* dict = open_raw(raw);
  assert_ok(dict, ctf_setmodel(dict, CTF_MODEL_ILP32));
  const bool is_defined = scratch_string(ctf_ext_type_definition(dict, named, NULL, NULL)) != NULL;
  assert_done_or_refused(is_defined, ctf_errno(dict));
  ck_assert(is_defined || !is_sound);
  ctf_ext_place_t place;
  if (ctf_ext_path_place(dict, named, NULL, &place) == 0) {
    const char* text = scratch_string(ctf_ext_format_value(dict, &place, "\1\1\1\1", 4, NULL));
    assert_done_or_refused(text != NULL, ctf_errno(dict));
  }

  const char* const name = "variable";
  const ctf_ext_selection_t all = {.size = sizeof all, .dicts = &dict, .dict_count = 1};
  const ctf_ext_selection_t one = {sizeof one, &dict, 1, .names = &name, .name_count = 1};
  const ctf_ext_query_t query = {.size = sizeof query, .holds = "int"};
  long count = 0;
  int error = 0;
  const bool has_header = scratch_string(ctf_ext_header(&one, NULL, &error)) != NULL;
  assert_done_or_refused(has_header, error);
  ck_assert(has_header || !is_sound);
  const bool is_compared = ctf_ext_diff(&all, &all, NULL, count_cause, &count, &error) == 0;
  assert_done_or_refused(is_compared, error);
  ck_assert_int_eq(count, 0);
  const bool is_searched = ctf_ext_search(&one, &query, count_visit, &count, &error) == 0;
  assert_done_or_refused(is_searched, error);
}

/* Long, and then in a loop. */
CONFINED_TEST(surveys_of_chains, 2 * KIND_COUNT) {
  const ctf_id_t last = 3001;
  const bool loops = row % 2;
  raw_dict* raw = new_unit("chain.c");
  for (ctf_id_t id = 2; id <= last; id++)
    add_link(raw, row / 2, id > 2 ? id - 1 : loops ? last : INT);
  survey_chain(raw, last, !loops && row / 2 != SLICE);
}

/* Each level has the one below twice: as unnamed members, named ones, or parameters. */
CONFINED_TEST(surveys_of_doubling_types, 3) {
  raw_dict* raw = new_unit("doubling.c");
  ctf_id_t type = INT;
  for (int level = 0; level < 80; level++)
    type = row == 2 ? raw_pointer(raw, raw_function(raw, INT, ARGUMENTS(type, type)))
                    : raw_union(raw, NULL, 4,
                                MEMBERS({row ? "a" : "", type, 0}, {row ? "b" : "", type, 0}));
  survey_chain(raw, type, false);
}
