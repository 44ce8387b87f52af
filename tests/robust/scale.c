/* Large inputs below the limits. The times are printed, never judged. */
#include <stdio.h>
#include <time.h>

#include "confined.h"

static void report(const char* what, int count, clock_t start) {
  printf("%d %s: %.3f s of CPU\n", count, what, (double)(clock() - start) / CLOCKS_PER_SEC);
  fflush(stdout);
}

CONFINED_TEST(a_struct_of_a_million_members, 2) {
  const int count = row ? 1000000 : 100000;
  const clock_t start = clock();
  ctf_dict_t* built = new_dict();
  add_int(built, "int", 32);
  const ctf_id_t type = added(built, ctf_add_struct(built, ROOT, "s"));
  char name[16];
  int failures = 0;
  for (int i = 0; i < count; i++) {
    snprintf(name, sizeof name, "m%d", i);
    failures += ctf_add_member(built, type, name, INT) != 0;
  }
  ck_assert_int_eq(failures, 0);
  ctf_dict_t* dict = reopened(built);
  ck_assert_int_eq(ctf_type_size(dict, type), 4 * count);
  assert_text(describe_member(dict, type, name), scratch_format("1@%d", 32 * (count - 1)));
  ck_assert_int_eq(count_visited(dict, type), count + 1);
  ck_assert_int_eq(count_nested_members(dict, type), count);
  ck_assert_int_eq(count_dumped(dict, CTF_SECT_TYPE), 2);
  ctf_dict_t* copy = new_dict();
  ck_assert_int_eq(ctf_member_count(copy, ctf_add_type(copy, dict, type)), count);
  ctf_dict_t* output = new_dict();
  ck_assert_int_eq(count_linked(output, written(dict)), 2);
  assert_size(output, "struct s", 4 * count);
  report("members of a struct", count, start);
}

CONFINED_TEST(an_archive_of_fifty_thousand_members, 2) {
  const int count = row ? 50000 : 5000;
  raw_archive_member* members = scratch_alloc((size_t)count * sizeof *members);
  members[0] = (raw_archive_member){".ctf", raw_finish(new_unit("parent.c"))};
  for (int i = 1; i < count; i++) {
    raw_dict* raw = raw_new_child();
    members[i].name = scratch_format("%05d", i);
    raw->cu_name = raw_name(raw, members[i].name);
    raw_struct(raw, "s", 4 + (unsigned)i, MEMBERS({"x", INT, 0}));
    members[i].contents = raw_finish(raw);
  }
  const byte_span bytes = raw_archive(CTF_MODEL_LP64, members, (size_t)count);
  const clock_t start = clock();
  ctf_archive_t* archive = open_archive(bytes, NULL);
  ctf_next_t* next = NULL;
  int right = 0;
  for (ctf_dict_t* dict; (dict = ctf_archive_next(archive, &next, NULL, 1, NULL)) != NULL;) {
    right += ctf_type_size(dict, ctf_lookup_by_name(dict, "struct s")) == 5 + right;
    ctf_dict_close(dict);
  }
  ck_assert_int_eq(right, count - 1);
  ctf_dict_t* output = new_dict();
  add_input(output, bytes, "input.o");
  assert_ok(output, ctf_link(output, 0));
  archive = open_archive(link_bytes(output, NEVER_COMPRESS), NULL);
  ck_assert_uint_ge(ctf_archive_count(archive), (size_t)count - 1);
  assert_size(open_member(archive, members[count - 1].name), "struct s", 3 + count);
  report("members of an archive", count, start);
}
