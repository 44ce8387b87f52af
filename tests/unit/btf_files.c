/* Finding BTF in files, and choosing between it and CTF. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "btf_calls.h"

static const byte_span nothing = {NULL, 0};

static byte_span kernel_bytes(void) { return btf_finish(btf_kernel()); }
static byte_span ctf_bytes(void) { return raw_finish(unit_with_struct("a.c", 4)); }

static raw_elf_contents object_with(byte_span ctf, byte_span btf) {
  return (raw_elf_contents){.elf_class = {true, HOST_IS_BIG_ENDIAN}, .ctf = ctf, .btf = btf};
}

static void assert_is_kernel(ctf_dict_t* dict) {
  assert_found(dict, "union either", K_EITHER);
  assert_text(list_annotations(dict, CTF_EXT_K_FUNC_LINKAGE), "b:walk");
}

TEST_EACH(every_opener_takes_it, 2) {
  const byte_span raw = kernel_bytes();
  const char* path = scratch_file(row == 0 ? raw : raw_elf(object_with(nothing, raw)));
  const int fd = open(path, O_RDONLY);
  ctf_archive_t* archives[] = {ctf_open(path, NULL, NULL),
                               ctf_arc_open(path, NULL),
                               ctf_fdopen(fd, path, NULL, NULL),
                               ctf_ext_open(path, CTF_EXT_FROM_ANY, NULL),
                               ctf_ext_fdopen(fd, NULL, CTF_EXT_FROM_BTF, NULL),
                               ctf_arc_bufopen(ctf_section(raw), NULL, NULL, NULL)};
  close(fd);
  for (size_t i = 0; i < COUNT_OF(archives); i++) {
    assert_text(list_archive(keep_archive(archives[i]), false), ".ctf");
    assert_is_kernel(open_member(archives[i], NULL));
  }
  assert_is_kernel(
      keep_dict(ctf_simple_open((const char*)raw.data, raw.size, NULL, 0, 0, NULL, 0, NULL)));
}

TEST_EACH(an_elf_file_gives_the_data_model_and_the_symbols, RAW_ELF_CLASS_COUNT) {
  const raw_elf_class elf_class = raw_elf_class_at(row);
  raw_symtab* table = raw_symtab_new_as(elf_class);
  const unsigned long head = raw_symbol(table, "head", STT_OBJECT);
  ctf_dict_t* dict = open_contents(raw_elf(
      (raw_elf_contents){.elf_class = elf_class,
                         .btf = btf_finish(btf_kernel_as(btf_format_at(elf_class.big_endian))),
                         .symtab = table}));
  ck_assert_int_eq(ctf_type_size(dict, K_NODE_POINTER), elf_class.is_64_bit ? 8 : 4);
  assert_id(ctf_lookup_by_symbol(dict, head), K_NODE_POINTER);
  assert_text(ctf_getdatasect(dict).cts_name, ".BTF");
}

/* The dialect that is read, or the error negated. */
static int chosen(const char* path, int from) {
  int error = 0;
  ctf_archive_t* archive = ctf_ext_open(path, from, &error);
  return archive != NULL ? ctf_ext_dialect(open_member(keep_archive(archive), NULL)) : -error;
}

enum { GNU = CTF_EXT_DIALECT_GNU, BTF = CTF_EXT_DIALECT_BTF, NONE = -ECTF_NOCTFDATA };

static void assert_choices(byte_span file, int for_any, int for_ctf, int for_btf) {
  const char* path = scratch_file(file);
  ck_assert_int_eq(chosen(path, CTF_EXT_FROM_ANY), for_any);
  ck_assert_int_eq(chosen(path, CTF_EXT_FROM_CTF), for_ctf);
  ck_assert_int_eq(chosen(path, CTF_EXT_FROM_BTF), for_btf);
  ck_assert_int_eq(ctf_ext_dialect(open_contents(file)), for_any);
}

TEST(ctf_wins_unless_btf_is_chosen) {
  assert_choices(raw_elf(object_with(ctf_bytes(), kernel_bytes())), GNU, GNU, BTF);
  assert_choices(raw_elf(object_with(ctf_bytes(), nothing)), GNU, GNU, NONE);
  assert_choices(raw_elf(object_with(nothing, kernel_bytes())), BTF, NONE, BTF);
  assert_choices(ctf_bytes(), GNU, GNU, NONE);
  assert_choices(raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", ctf_bytes()})), GNU, GNU,
                 NONE);
  assert_choices(kernel_bytes(), BTF, NONE, BTF);
}

static byte_span link_to(byte_span debug_file) {
  raw_buffer link = {.big_endian = HOST_IS_BIG_ENDIAN};
  raw_put_string(&link, strrchr(scratch_file(debug_file), '/') + 1);
  raw_pad(&link, 4);
  raw_put(&link, 4, crc32(0, debug_file.data, debug_file.size));
  return (byte_span){link.data, link.size};
}

TEST(ctf_in_the_debug_file_wins_too) {
  raw_elf_contents stripped = object_with(nothing, kernel_bytes());
  stripped.debug_link = link_to(raw_elf(object_with(ctf_bytes(), nothing)));
  assert_choices(raw_elf(stripped), GNU, GNU, BTF);
  stripped.debug_link = link_to(raw_elf(object_with(nothing, nothing)));
  assert_choices(raw_elf(stripped), BTF, NONE, BTF);
}

TEST(btf_is_sought_in_the_debug_file) {
  raw_elf_contents stripped = object_with(nothing, nothing);
  stripped.debug_link = link_to(raw_elf(object_with(nothing, kernel_bytes())));
  assert_choices(raw_elf(stripped), BTF, NONE, BTF);
}

TEST(damaged_ctf_in_the_debug_file_does_not_hide_chosen_btf) {
  byte_span cut = ctf_bytes();
  cut.size -= 8;
  raw_elf_contents stripped = object_with(nothing, kernel_bytes());
  stripped.debug_link = link_to(raw_elf(object_with(cut, nothing)));
  const char* path = scratch_file(raw_elf(stripped));
  ck_assert_int_eq(chosen(path, CTF_EXT_FROM_ANY), -ECTF_CORRUPT);
  ck_assert_int_eq(chosen(path, CTF_EXT_FROM_BTF), BTF);
}

TEST(a_bad_choice_is_refused) {
  const char* path = scratch_file(kernel_bytes());
  ck_assert_int_eq(chosen(path, CTF_EXT_FROM_SUN + 1), -EINVAL);
  ck_assert_int_eq(chosen(path, -1), -EINVAL);
  ck_assert_int_eq(chosen(DATA_DIR "/absent", CTF_EXT_FROM_BTF), -ENOENT);
}

TEST(a_static_library_is_linked_from_what_is_chosen) {
  const byte_span object = raw_elf(object_with(ctf_bytes(), kernel_bytes()));
  raw_buffer library = {0};
  raw_put_bytes(&library, scratch_format("!<arch>\n%-48s%-10zu`\n", "a.o/", object.size), 68);
  raw_put_bytes(&library, object.data, object.size);
  const char* path = scratch_file((byte_span){library.data, library.size});
  ctf_dict_t* from_any = open_member(keep_archive(ctf_open(path, NULL, NULL)), NULL);
  ctf_dict_t* from_btf =
      open_member(keep_archive(ctf_ext_open(path, CTF_EXT_FROM_BTF, NULL)), NULL);
  assert_size(from_any, "struct s", 4);
  assert_not_found(from_any, "struct node");
  assert_size(from_btf, "struct node", 24);
  assert_not_found(from_btf, "struct s");
}

static byte_span joined(size_t alignment, byte_span last) {
  raw_btf* first = btf_with_int();
  btf_variable(first, "a", INT, BTF_GLOBAL);
  const byte_span pieces[] = {btf_finish(first), kernel_bytes(), last};
  ck_assert_uint_eq(pieces[0].size % 2, 1);
  raw_buffer section = {0};
  for (size_t i = 0; i < COUNT_OF(pieces); i++) {
    raw_put_bytes(&section, pieces[i].data, pieces[i].size);
    raw_pad(&section, alignment);
  }
  return scratch_copy(section.data, section.size, 0);
}

TEST_EACH(joined_pieces_are_members_with_their_own_ids, 2 * 2) {
  const byte_span section = joined(row % 2 ? 4 : 1, btf_finish(btf_outline()));
  const char* path = scratch_file(row < 2 ? section : raw_elf(object_with(nothing, section)));
  ctf_archive_t* archive = keep_archive(ctf_open(path, NULL, NULL));
  assert_text(list_archive(archive, false), ".ctf .ctf#1 .ctf#2");
  assert_text(list_variables(open_member(archive, NULL)), "a:1");
  assert_is_kernel(open_member(archive, ".ctf#1"));
  assert_found(open_member(archive, ".ctf#2"), "struct node", 2);
  ctf_id_t type = 0;
  assert_is_kernel(keep_dict(ctf_arc_lookup_symbol_name(archive, "walk", &type, NULL)));
  assert_id(type, K_PROTOTYPE);
}

TEST(a_damaged_piece_fails_the_whole) {
  byte_span cut = kernel_bytes();
  cut.size -= 9;
  ck_assert_int_eq(chosen(scratch_file(joined(1, cut)), CTF_EXT_FROM_ANY), -ECTF_CORRUPT);
}

TEST(an_opener_of_one_dict_warns_of_the_other_pieces) {
  ctf_dict_t* dict = open_bytes(joined(1, kernel_bytes()), NULL);
  assert_text(list_variables(dict), "a:1");
  assert_contains(list_diagnostics(dict), "holds 2 more dicts");
}

/* ---- Files that a kernel makes up ---- */

static off_t claimed_size = -1;
static int claims;

/* Stands in for libc's, so that the library is told the wrong size. */
int fstat(int fd, struct stat* status) {
  const int result = fstatat(fd, "", status, AT_EMPTY_PATH);
  if (claimed_size >= 0) {
    status->st_size = claimed_size;
    claims++;
  }
  return result;
}

TEST_EACH(a_file_may_be_longer_or_shorter_than_it_says, 4) {
  static const off_t sizes[] = {0, 1, 100, 4096};
  const char* path = scratch_file(kernel_bytes());
  claims = 0;
  claimed_size = sizes[row];
  ctf_archive_t* archive = ctf_open(path, NULL, NULL);
  claimed_size = -1;
  ck_assert_int_gt(claims, 0);
  assert_is_kernel(open_member(keep_archive(archive), NULL));
}
