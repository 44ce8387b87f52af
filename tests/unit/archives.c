/* Archives, and bare dicts that pose as one. */
#include "testing.h"

static byte_span parent_bytes(void) {
  raw_dict* raw = raw_new();
  raw_pointer(raw, raw_int(raw, "int", 4));
  return raw_finish(raw);
}

static byte_span child_bytes(const char* parent_name, const char* type_name) {
  raw_dict* raw = raw_new();
  raw->format.compressed = true;
  raw_set_parent(raw, parent_name);
  raw_typedef(raw, type_name, 1);
  return raw_finish(raw);
}

static byte_span sample_bytes(int model) {
  return raw_archive(model,
                     ARCHIVE_MEMBERS({".ctf", parent_bytes()}, {"a.c", child_bytes(".ctf", "a_t")},
                                     {"b.c", child_bytes(".ctf", "b_t")}));
}

static ctf_archive_t* sample(void) { return open_archive(sample_bytes(CTF_MODEL_NATIVE), NULL); }

static ctf_dict_t* first_member(ctf_archive_t* archive) {
  ctf_next_t* next = NULL;
  ctf_dict_t* dict = ctf_archive_next(archive, &next, NULL, 0, NULL);
  ctf_next_destroy(next);
  return keep_dict(dict);
}

static int member_error(ctf_archive_t* archive, const char* name) {
  int error = 0;
  ck_assert_ptr_null(ctf_dict_open(archive, name, &error));
  return error;
}

TEST_EACH(members_open_by_name_at_any_alignment, 8) {
  byte_span bytes = sample_bytes(CTF_MODEL_NATIVE);
  ctf_archive_t* archive = open_archive(scratch_copy(bytes.data, bytes.size, (size_t)row), NULL);
  ck_assert_uint_eq(ctf_archive_count(archive), 3);
  assert_name(open_member(archive, NULL), 1, "int");
  assert_name(open_member(archive, "a.c"), CHILD_ID(1), "a_t");
  assert_name(open_member(archive, "b.c"), CHILD_ID(1), "b_t");
  assert_error(member_error(archive, "a"), ECTF_ARNNAME);
}

static int list_size(const char* name, const void* contents, size_t size, void* listing) {
  (void)name, (void)contents;
  listing_add(listing, scratch_format("%zu", size));
  return 0;
}

TEST(a_length_may_leave_out_its_own_word) {
  const byte_span dicts[] = {parent_bytes(), child_bytes(".ctf", "a_t")};
  const byte_span bytes =
      raw_archive(CTF_MODEL_NATIVE, ARCHIVE_MEMBERS({".ctf", dicts[0]}, {"a.c", dicts[1]}));
  unsigned char* first = bytes.data + RAW_ARCHIVE_HEADER_SIZE + 32;
  raw_store(first, 8, dicts[0].size, false);
  raw_store(first + 8 + ((dicts[0].size + 7) / 8 * 8), 8, dicts[1].size, false);
  ctf_archive_t* archive = open_archive(bytes, NULL);
  assert_name(open_member(archive, "a.c"), CHILD_ID(1), "a_t");
  assert_name(open_member(archive, "a.c"), 2, "int *");
  raw_buffer listing = {0};
  ck_assert_int_eq(ctf_archive_raw_iter(archive, list_size, &listing), 0);
  assert_text(listing_text(&listing), scratch_format("%zu %zu", dicts[0].size, dicts[1].size));
}

TEST(iteration_goes_in_table_order) {
  assert_text(list_archive(sample(), false), ".ctf a.c b.c");
  assert_text(list_archive(sample(), true), "a.c b.c");
}

TEST(an_archive_may_be_empty) {
  ctf_archive_t* archive = open_archive(raw_archive(CTF_MODEL_NATIVE, NULL, 0), NULL);
  ck_assert_uint_eq(ctf_archive_count(archive), 0);
  assert_error(member_error(archive, NULL), ECTF_ARNNAME);
}

TEST(opening_by_name_gives_a_fresh_dict) {
  ctf_archive_t* archive = sample();
  ck_assert_ptr_ne(open_member(archive, ".ctf"), open_member(archive, NULL));
}

TEST(iteration_and_imports_share_one_dict) {
  ctf_archive_t* archive = sample();
  ctf_dict_t* shared = first_member(archive);
  ck_assert_ptr_eq(first_member(archive), shared);
  ck_assert_ptr_eq(ctf_parent_dict(open_member(archive, "a.c")), shared);
  ck_assert_ptr_ne(open_member(archive, ".ctf"), shared);
}

TEST(flushing_drops_only_the_caches_references) {
  ctf_archive_t* archive = sample();
  ctf_dict_t* before = first_member(archive);
  ctf_arc_flush_caches(archive);
  ck_assert_ptr_ne(first_member(archive), before);
  assert_name(before, 2, "int *");
}

TEST(the_archive_sets_its_members_model) {
  ctf_archive_t* narrow = open_archive(sample_bytes(CTF_MODEL_ILP32), raw_symtab_new());
  ck_assert_int_eq(ctf_type_size(open_member(narrow, "a.c"), 2), 4);
  ck_assert_int_eq(
      ctf_getmodel(open_member(open_archive(sample_bytes(CTF_MODEL_LP64), NULL), NULL)),
      CTF_MODEL_LP64);
  ck_assert_int_eq(ctf_getmodel(open_member(open_archive(sample_bytes(9), NULL), NULL)),
                   CTF_MODEL_NATIVE);
}

TEST(a_child_whose_parent_is_absent_opens_alone) {
  ctf_archive_t* archive = open_archive(
      raw_archive(CTF_MODEL_NATIVE, ARCHIVE_MEMBERS({".ctf", parent_bytes()},
                                                    {"a.c", child_bytes("elsewhere", "a_t")})),
      NULL);
  ctf_dict_t* child = open_member(archive, "a.c");
  ck_assert_ptr_null(ctf_parent_dict(child));
  assert_name(child, CHILD_ID(1), "a_t");
}

static ctf_archive_t* with_a_bad_member(void) {
  byte_span bad = parent_bytes();
  RAW_SET_HEADER(bad, cth_version, 9);
  return open_archive(
      raw_archive(CTF_MODEL_NATIVE,
                  ARCHIVE_MEMBERS({"a", parent_bytes()}, {"bad", bad}, {"c", parent_bytes()})),
      NULL);
}

TEST(iteration_reports_a_bad_member_and_carries_on) {
  ctf_archive_t* archive = with_a_bad_member();
  ctf_next_t* next = NULL;
  const char* name = NULL;
  int error = 0;
  keep_dict(ctf_archive_next(archive, &next, &name, 0, &error));
  ck_assert_ptr_null(ctf_archive_next(archive, &next, &name, 0, &error));
  assert_error(error, ECTF_CTFVERS);
  keep_dict(ctf_archive_next(archive, &next, &name, 0, &error));
  assert_text(name, "c");
  ctf_next_destroy(next);
}

static int note_member(ctf_dict_t* dict, const char* name, void* listing) {
  listing_add(listing, scratch_format("%s:%s", name, ctf_type_name_raw(dict, 1)));
  return strcmp(name, "a.c") == 0 ? 5 : 0;
}

TEST(the_callback_form_stops_on_request_or_failure) {
  raw_buffer listing = {0};
  ck_assert_int_eq(ctf_archive_iter(sample(), note_member, &listing), 5);
  ck_assert_int_eq(ctf_archive_iter(with_a_bad_member(), note_member, &listing), -1);
  assert_text(listing_text(&listing), ".ctf:int a.c:int a:int");
}

static int check_raw_member(const char* name, const void* contents, size_t size, void* listing) {
  byte_span expected = parent_bytes();
  ck_assert_uint_eq(size, expected.size);
  ck_assert_mem_eq(contents, expected.data, size);
  listing_add(listing, name);
  return 0;
}

TEST(raw_iteration_gives_exactly_each_dicts_bytes) {
  ctf_archive_t* archive = open_archive(
      raw_archive(CTF_MODEL_NATIVE, ARCHIVE_MEMBERS({"a", parent_bytes()}, {"b", parent_bytes()})),
      NULL);
  raw_buffer listing = {0};
  ck_assert_int_eq(ctf_archive_raw_iter(archive, check_raw_member, &listing), 0);
  assert_text(listing_text(&listing), "a b");
}

TEST(an_iterator_belongs_to_one_archive) {
  ctf_next_t* next = NULL;
  int error = 0;
  keep_dict(ctf_archive_next(sample(), &next, NULL, 0, &error));
  ck_assert_ptr_null(ctf_archive_next(sample(), &next, NULL, 0, &error));
  assert_error(error, ECTF_NEXT_WRONGFP);
  ctf_next_destroy(next);
}

TEST(a_bare_dict_is_an_archive_of_one) {
  ctf_archive_t* archive = open_archive(parent_bytes(), NULL);
  ctf_dict_t* dict = open_member(archive, NULL);
  ck_assert_uint_eq(ctf_archive_count(archive), 1);
  ck_assert_ptr_eq(open_member(archive, ".ctf"), dict);
  ck_assert_ptr_eq(first_member(archive), dict);
  assert_error(member_error(archive, "other"), ECTF_ARNNAME);
  assert_text(list_archive(archive, false), ".ctf");
  assert_text(list_archive(archive, true), "");
}

TEST(a_bare_dict_ignores_sections_given_later) {
  raw_symtab* symtab = raw_symtab_new();
  ctf_archive_t* archive = open_archive(parent_bytes(), NULL);
  ctf_dict_t* dict =
      keep_dict(ctf_dict_open_sections(archive, &symtab->symbols, &symtab->strings, NULL, NULL));
  ck_assert_ptr_null(ctf_getsymsect(dict).cts_data);
}

TEST(sections_given_for_a_member_do_not_reach_its_parent) {
  raw_symtab* archives = raw_symtab_new();
  raw_symtab* own = raw_symtab_new();
  ctf_archive_t* archive = open_archive(sample_bytes(CTF_MODEL_LP64), archives);
  ctf_dict_t* child =
      keep_dict(ctf_dict_open_sections(archive, &own->symbols, &own->strings, "a.c", NULL));
  ck_assert_ptr_eq(ctf_getsymsect(child).cts_data, own->symbols.cts_data);
  ck_assert_ptr_eq(ctf_getsymsect(ctf_parent_dict(child)).cts_data, archives->symbols.cts_data);
}

TEST(nameless_sections_count_as_absent) {
  raw_symtab* symtab = raw_symtab_new();
  symtab->symbols.cts_name = symtab->strings.cts_name = NULL;
  ctf_archive_t* archive = open_archive(sample_bytes(CTF_MODEL_LP64), symtab);
  ck_assert_ptr_null(ctf_getsymsect(open_member(archive, NULL)).cts_data);
}

TEST(the_deprecated_names_still_work) {
  ctf_archive_t* archive = sample();
  ctf_file_t* child = ctf_arc_open_by_name(archive, "a.c", NULL);
  assert_name(ctf_parent_file(child), 1, "int");
  ctf_file_close(child);
  assert_name(keep_dict(ctf_arc_open_by_name_sections(archive, NULL, NULL, "b.c", NULL)),
              CHILD_ID(1), "b_t");
}
