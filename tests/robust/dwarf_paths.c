/* The paths in a file with DWARF can lead to anything. Only the right regular file is read. */
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dwarf_calls.h"

enum { SPLIT_ID = 7 };
static const char build_id[] = "\xab\xcd\xef";

typedef enum {
  DWO_NAME,
  COMP_DIR,
  ALTLINK,
  RELATIVE_ALTLINK,
  DEBUGLINK,
  BUILD_ID,
  CITATIONS
} citation;

typedef enum {
  THE_RIGHT_FILE,
  ANOTHER_BUILD,
  NOTHING,
  A_FIFO,
  A_DIRECTORY,
  AN_ENDLESS_DEVICE,
  ITSELF,
  A_LINK_TO_ITSELF,
  AN_EMPTY_FILE,
  TEXT,
  DESTINATIONS
} destination;

static int remove_entry(const char* path, const struct stat* status, int kind, struct FTW* place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static void remove_tree(void* path) { nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS); }

static const char* made_directory(const char* path) {
  ck_assert_int_eq(mkdir(path, 0700), 0);
  return path;
}

/* It is the only debug directory too. */
static const char* new_directory(void) {
  char* path = scratch_format("%s.d", scratch_file(scratch_copy("", 0, 0)));
  setenv("LIBCTF_DEBUG_DIRS", path, 1);
  return scratch_defer(remove_tree, (char*)made_directory(path));
}

static const char* write_at(const char* path, byte_span contents) {
  ck_assert_int_eq(rename(scratch_file(contents), path), 0);
  return path;
}

static byte_span cited_file(citation how, bool is_right) {
  const char* id = is_right ? build_id : "\xab\xcd\xee";
  if (how <= COMP_DIR)
    return raw_dwarf_finish(dwarf_split_unit(is_right ? SPLIT_ID : SPLIT_ID + 1));
  if (how <= RELATIVE_ALTLINK)
    return raw_dwarf_finish(dwarf_second_file(id));
  raw_dwarf* dwarf = dwarf_debug_file();
  raw_build_id(dwarf, id);
  return raw_dwarf_finish(dwarf);
}

static raw_dwarf* citing_file(citation how, const char* directory, const char** cited) {
  const char* elsewhere = made_directory(scratch_format("%s/.build-id", directory));
  *cited = scratch_format("%s/cited", elsewhere);
  switch (how) {
  case DWO_NAME:
    return dwarf_skeleton("gone", *cited, SPLIT_ID);
  case COMP_DIR:
    return dwarf_skeleton(elsewhere, "cited", SPLIT_ID);
  case ALTLINK:
    return dwarf_importer(*cited, build_id);
  case RELATIVE_ALTLINK:
    return dwarf_importer(".build-id/cited", build_id);
  case DEBUGLINK:
    *cited = scratch_format("%s/cited", directory);
    return dwarf_stripped("cited", cited_file(how, true));
  default:
    *cited = scratch_format("%s/cdef.debug", made_directory(scratch_format("%s/ab", elsewhere)));
    raw_dwarf* stripped = raw_dwarf_new();
    raw_build_id(stripped, build_id);
    return stripped;
  }
}

static void put_at(const char* path, destination what, citation how, const char* program) {
  if (what <= ANOTHER_BUILD)
    write_at(path, cited_file(how, what == THE_RIGHT_FILE));
  else if (what == A_FIFO)
    ck_assert_int_eq(mkfifo(path, 0600), 0);
  else if (what == A_DIRECTORY)
    made_directory(path);
  else if (what == AN_ENDLESS_DEVICE)
    ck_assert_int_eq(symlink("/dev/zero", path), 0);
  else if (what == ITSELF || what == A_LINK_TO_ITSELF)
    ck_assert_int_eq(symlink(what == ITSELF ? program : path, path), 0);
  else if (what != NOTHING)
    write_at(path, scratch_copy("text\n", what == TEXT ? 5 : 0, 0));
}

TEST_EACH(a_cited_path, CITATIONS* DESTINATIONS) {
  const citation how = row / DESTINATIONS;
  const destination what = row % DESTINATIONS;
  const char* directory = new_directory();
  const char* cited = NULL;
  const char* program = write_at(scratch_format("%s/program", directory),
                                 raw_dwarf_finish(citing_file(how, directory, &cited)));
  put_at(cited, what, how, program);
  const conversion result = convert_path(program, CTF_DWARF_MERGED);
  if (what == THE_RIGHT_FILE)
    assert_size(dict_of(result), "struct cited", 4);
  else if (how <= RELATIVE_ALTLINK)
    assert_refusal(result, ENOENT, "cited");
  else
    assert_refusal(result, ECTF_NOCTFDATA, program);
}

TEST_EACH(what_is_no_package_does_not_hide_a_dwo_file, DESTINATIONS - ANOTHER_BUILD) {
  const char* directory = new_directory();
  const char* program = write_at(scratch_format("%s/program", directory),
                                 raw_dwarf_finish(dwarf_skeleton(directory, "cited", SPLIT_ID)));
  write_at(scratch_format("%s/cited", directory), cited_file(DWO_NAME, true));
  put_at(scratch_format("%s.dwp", program), ANOTHER_BUILD + row, DWO_NAME, program);
  assert_size(dict_of(convert_path(program, CTF_DWARF_MERGED)), "struct cited", 4);
}

TEST_EACH(a_wrong_first_place_does_not_hide_the_next, DESTINATIONS - ANOTHER_BUILD) {
  const char* directory = new_directory();
  const char* cited = NULL;
  const char* program = write_at(scratch_format("%s/program", directory),
                                 raw_dwarf_finish(citing_file(COMP_DIR, directory, &cited)));
  put_at(cited, ANOTHER_BUILD + row, COMP_DIR, program);
  write_at(scratch_format("%s/cited", directory), cited_file(COMP_DIR, true));
  assert_size(dict_of(convert_path(program, CTF_DWARF_MERGED)), "struct cited", 4);
}

TEST_EACH(a_path_that_is_empty_or_too_long_or_a_format, 2 * 3) {
  const char* paths[] = {"", scratch_format("%0*d", 1 << 20, 0), "%s%s%n"};
  const char* program = scratch_format("%s/program", new_directory());
  write_at(program, raw_dwarf_finish(row % 2 ? dwarf_skeleton(paths[row / 2], paths[row / 2], 1)
                                             : dwarf_importer(paths[row / 2], build_id)));
  assert_refusal(convert_path(program, CTF_DWARF_MERGED), ENOENT, row / 2 == 2 ? "%s%s%n" : "");
}

/* The ID matches, so only its lack of the types can tell it from the right file. */
TEST(a_second_file_that_is_the_first) {
  const char* program = scratch_format("%s/program", new_directory());
  raw_dwarf* dwarf = dwarf_importer(program, build_id);
  raw_build_id(dwarf, build_id);
  const conversion result = convert_path(write_at(program, raw_dwarf_finish(dwarf)), 0);
  if (result.archive != NULL)
    assert_text(list_types(dict_of(result), true), "1");
  else
    ck_assert(result.error == ECTF_CORRUPT || result.error == ENOENT);
}

TEST(a_dwo_file_that_is_a_skeleton_for_itself) {
  const char* program = scratch_format("%s/program", new_directory());
  const char* cited = scratch_format("%s.dwo", program);
  raw_dwarf* dwarf = dwarf_skeleton("/", cited, SPLIT_ID);
  write_at(program, raw_dwarf_finish(dwarf));
  dwarf->suffix = ".dwo";
  write_at(cited, raw_dwarf_finish(dwarf));
  const conversion result = convert_path(program, CTF_DWARF_MERGED);
  ck_assert(result.error == ECTF_NOCTFDATA || result.error == ENOENT);
}
