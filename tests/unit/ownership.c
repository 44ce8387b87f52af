/* Who owns what, and that handles may be closed in any order. Sharpest under a sanitizer. */
#include "testing.h"

static byte_span parent_bytes(bool compressed) {
  raw_dict* raw = raw_new();
  raw->format.compressed = compressed;
  raw_object_symbol(raw, NULL, raw_int(raw, "int", 4));
  return raw_finish(raw);
}

static byte_span child_bytes(void) {
  raw_dict* raw = raw_new_child();
  raw_pointer(raw, 1);
  return raw_finish(raw);
}

static byte_span archive_bytes(bool compressed) {
  return raw_archive(CTF_MODEL_NATIVE,
                     ARCHIVE_MEMBERS({".ctf", parent_bytes(compressed)}, {"child", child_bytes()}));
}

static ctf_dict_t* open_unkept(byte_span bytes) {
  ctf_dict_t* dict = ctf_bufopen(ctf_section(bytes), NULL, NULL, NULL);
  ck_assert_ptr_nonnull(dict);
  return dict;
}

static const char* in_elf(byte_span ctf) {
  raw_symtab* symtab = raw_symtab_new();
  raw_symbol(symtab, "count", STT_OBJECT);
  return scratch_file(
      raw_elf((raw_elf_contents){.elf_class = symtab->elf_class, .ctf = ctf, .symtab = symtab}));
}

TEST_EACH(buffers_are_borrowed_and_their_descriptions_copied, 2) {
  byte_span bytes = parent_bytes(row == 1);
  raw_symtab* symtab = raw_symtab_new();
  ctf_sect_t sections[] = {*ctf_section(bytes), symtab->symbols, symtab->strings};
  ctf_dict_t* dict = keep_dict(ctf_bufopen(&sections[0], &sections[1], &sections[2], NULL));
  memset(sections, 0, sizeof sections);
  assert_text(ctf_getdatasect(dict).cts_name, ".ctf");
  ck_assert_ptr_eq(ctf_getdatasect(dict).cts_data, bytes.data);
  ck_assert_uint_eq(ctf_getdatasect(dict).cts_size, bytes.size);
  ck_assert_ptr_eq(ctf_getsymsect(dict).cts_data, symtab->symbols.cts_data);
  ck_assert_uint_eq(ctf_getsymsect(dict).cts_entsize, sizeof(Elf64_Sym));
  ck_assert_ptr_eq(ctf_getstrsect(dict).cts_data, symtab->strings.cts_data);
}

TEST(absent_sections_have_empty_names) {
  ctf_dict_t* dict = open_bytes(parent_bytes(false), NULL);
  assert_text(ctf_getsymsect(dict).cts_name, "");
  assert_text(ctf_getstrsect(dict).cts_name, "");
  ck_assert_ptr_null(ctf_getsymsect(dict).cts_data);
  ck_assert_ptr_null(ctf_getstrsect(dict).cts_data);
}

TEST(each_reference_needs_one_close) {
  ctf_dict_t* dict = open_bytes(parent_bytes(true), NULL);
  ctf_ref(dict);
  ctf_dict_close(dict);
  ctf_dict_close(NULL);
  ctf_arc_close(NULL);
  ctf_close(NULL);
  assert_name(dict, 1, "int");
}

TEST(a_child_keeps_its_parent_alive) {
  ctf_dict_t* parent = open_unkept(parent_bytes(true));
  ctf_dict_t* child = open_bytes(child_bytes(), NULL);
  ck_assert_int_eq(ctf_import(child, parent), 0);
  ctf_dict_close(parent);
  assert_name(child, CHILD_ID(1), "int *");
}

TEST(importing_the_current_parent_again_has_no_effect) {
  ctf_dict_t* parent = open_unkept(parent_bytes(true));
  ctf_dict_t* child = open_bytes(child_bytes(), NULL);
  ck_assert_int_eq(ctf_import(child, parent), 0);
  ctf_dict_close(parent);
  ck_assert_int_eq(ctf_import(child, ctf_parent_dict(child)), 0);
  assert_name(child, CHILD_ID(1), "int *");
}

TEST_EACH(a_bare_dict_outlives_its_file_handle, 4) {
  byte_span bytes = parent_bytes((row & 1) != 0);
  bool elf = (row & 2) != 0;
  ctf_archive_t* archive = ctf_open(elf ? in_elf(bytes) : scratch_file(bytes), NULL, NULL);
  ck_assert_ptr_nonnull(archive);
  ctf_dict_t* dict = open_member(archive, NULL);
  ctf_close(archive);
  assert_id(ctf_lookup_by_name(dict, "int"), 1);
  assert_text(list_symbols(dict, false), elf ? "count:1" : "");
}

TEST_EACH(an_archive_and_its_dicts_close_in_any_order, 6 * 4) {
  static const char* const orders[] = {"apc", "acp", "pac", "pca", "cap", "cpa"};
  byte_span bytes = archive_bytes((row & 1) != 0);
  ctf_archive_t* archive =
      ctf_open((row & 2) != 0 ? in_elf(bytes) : scratch_file(bytes), NULL, NULL);
  ck_assert_ptr_nonnull(archive);
  ctf_next_t* next = NULL;
  ctf_dict_t* parent = ctf_archive_next(archive, &next, NULL, 0, NULL);
  ctf_dict_t* child = ctf_dict_open(archive, "child", NULL);
  ctf_next_destroy(next);
  ck_assert(parent != NULL && child != NULL);

  for (const char* step = orders[row / 4]; *step != '\0'; step++) {
    if (*step == 'a')
      ctf_close(archive);
    else
      ctf_dict_close(*step == 'p' ? parent : child);
    if (strchr(step + 1, 'p') != NULL)
      assert_id(ctf_lookup_by_name(parent, "int"), 1);
    if (strchr(step + 1, 'c') != NULL)
      assert_name(child, CHILD_ID(1), "int *");
    if (strchr(step + 1, 'a') != NULL)
      assert_text(list_archive(archive, false), ".ctf child");
  }
}

TEST(a_dict_knows_the_handle_it_came_through) {
  ctf_archive_t* real = open_archive(archive_bytes(false), NULL);
  ctf_archive_t* bare = open_archive(parent_bytes(false), NULL);
  ck_assert_ptr_eq(ctf_get_arc(open_member(real, "child")), real);
  ck_assert_ptr_eq(ctf_get_arc(open_member(bare, NULL)), bare);
  ck_assert_ptr_null(ctf_get_arc(open_bytes(parent_bytes(false), NULL)));
}

TEST(a_dict_carries_one_pointer_for_its_user) {
  ctf_dict_t* dict = open_bytes(parent_bytes(false), NULL);
  void* mine = scratch_alloc(1);
  ck_assert_ptr_null(ctf_getspecific(dict));
  ctf_setspecific(dict, mine);
  ck_assert_ptr_eq(ctf_getspecific(dict), mine);
}
