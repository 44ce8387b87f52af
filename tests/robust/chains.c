/* Chains and cycles of every kind of reference. */
#include <ctf-ext.h>
#include <stdio.h>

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

static void assert_name_is_whole_or_refused(chain c, long length) {
  if (length == -1)
    assert_error(ctf_errno(c.dict), ECTF_CORRUPT);
  else if (c.kind == POINTER || c.kind == ARRAY || c.kind == RESULT || c.kind == ARGUMENT)
    ck_assert_int_gt(length, c.length);
}

static void check_queries(chain c) {
  ctf_dict_t* dict = c.dict;
  const bool is_function = c.kind == RESULT || c.kind == ARGUMENT;
  const bool resolves = c.kind == CONST || c.kind == TYPEDEF;
  assert_id(ctf_type_resolve(dict, c.head), resolves ? INT : c.head);
  assert_right_or_refused(dict, ctf_type_size(dict, c.head), is_function ? 0 : 4);
  assert_right_or_refused(dict, ctf_type_align(dict, c.head), 4);
  assert_name_is_whole_or_refused(c, name_length(dict, c.head));
  assert_name_is_whole_or_refused(c, declaration_length(dict, c.head));
  assert_right_or_refused(dict, count_visited(dict, c.head), c.kind >= MEMBER ? c.length + 1 : 1);
  if (c.kind >= MEMBER) {
    ctf_membinfo_t member;
    assert_right_or_refused(dict, count_nested_members(dict, c.head), c.length);
    ck_assert_int_eq(ctf_member_info(dict, c.head, "absent", &member), -1);
  }
  ck_assert(ctf_type_compat(dict, c.head, dict, c.head));
  /* The answer is no where the walk is cut short. */
  if (c.length < NESTING_LIMIT && (c.kind == POINTER || c.kind == ARRAY))
    ck_assert(ctf_type_compat(dict, c.head, open_bytes(c.bytes, NULL), c.head));
}

static void check_transfers(chain c) {
  /* Closed at once, to leave the link its share of the memory. */
  ctf_dict_t* output = ctf_create(NULL);
  assert_right_or_refused(output, count_copied(output, c.dict, c.head), c.length + 1);
  ctf_dict_close(output);
  ck_assert_int_eq(count_types(reopened(c.dict)), c.length + 1);
  output = new_dict();
  assert_right_or_refused(output, count_linked(output, c.bytes), c.length + 1);
}

/* A million links test the bounds on stack and memory, which a sanitized build does not keep. */
#ifdef SANITIZED
enum { LONG_CHAIN = 100000 };
#else
enum { LONG_CHAIN = 1000000 };
#endif

CONFINED_TEST(long_chains, 2 * KIND_COUNT) {
  const chain c = make_chain(row / 2, LONG_CHAIN, row % 2, INT);
  check_queries(c);
  check_transfers(c);
}

/* Each item of a dump spells out the rest of its chain, so the output itself is quadratic. */
CONFINED_TEST(dumping_a_chain_beyond_the_limit, 2 * KIND_COUNT) {
  const chain c = make_chain(row / 2, 2 * DEPTH_LIMIT, row % 2, INT);
  const long items = count_dumped(c.dict, CTF_SECT_TYPE);
  assert_right_or_refused(c.dict, items < 0 ? -1 : items <= c.length + 1, true);
}

CONFINED_TEST(chains_around_the_limits, 2 * KIND_COUNT) {
  static const long lengths[] = {SPELLING_LIMIT - 1, SPELLING_LIMIT, SPELLING_LIMIT + 1,
                                 NESTING_LIMIT - 1,  NESTING_LIMIT,  NESTING_LIMIT + 1,
                                 LINK_LIMIT - 1,     LINK_LIMIT,     LINK_LIMIT + 1,
                                 DEPTH_LIMIT - 1,    DEPTH_LIMIT,    DEPTH_LIMIT + 1};
  for (size_t i = 0; i < COUNT_OF(lengths); i++) {
    const chain c = make_chain(row / 2, lengths[i], row % 2, INT);
    check_queries(c);
    check_transfers(c);
    const ctf_ext_write_options_t options = {.size = sizeof options,
                                             .format = CTF_EXT_FORMAT_FREEBSD_V3,
                                             .parent = open_bytes(c.bytes, NULL)};
    size_t size = 0;
    if (scratch_defer(free, ctf_ext_write(c.dict, &options, &size)) == NULL)
      assert_error(ctf_errno(c.dict), ECTF_CORRUPT);
  }
}

CONFINED_TEST(the_depth_limit_is_where_it_is_documented, 1) {
  chain c = make_chain(POINTER, DEPTH_LIMIT - 1, false, INT);
  ck_assert_int_eq(name_length(c.dict, c.head), 4 + c.length);
  c = make_chain(POINTER, DEPTH_LIMIT, false, INT);
  assert_fails(c.dict, name_length(c.dict, c.head), ECTF_CORRUPT);
  c = make_chain(SLICE, DEPTH_LIMIT + 2, false, INT);
  ctf_dict_t* output = new_dict();
  assert_fails(output, ctf_add_type(output, c.dict, c.head), ECTF_CORRUPT);
  ck_assert_int_eq(count_copied(output, c.dict, c.head - 1), c.length);
  c = make_chain(MEMBER, NESTING_LIMIT, false, INT);
  ck_assert_int_eq(count_visited(c.dict, c.head), c.length + 1);
  ck_assert_int_eq(ctf_type_align(c.dict, c.head), 4);
  c = make_chain(MEMBER, NESTING_LIMIT + 1, false, INT);
  assert_fails(c.dict, count_visited(c.dict, c.head), ECTF_CORRUPT);
  assert_fails(c.dict, ctf_type_align(c.dict, c.head), ECTF_CORRUPT);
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
