/* Each allocation of a conversion fails in turn, those of libelf and zlib too. */
#include <unistd.h>

#include "dwarf_calls.h"
#include "failing_malloc.h"
#include "faults.h"

enum { PLAIN, COMPRESSED, OBJECT, LIBRARY, SPLIT, IMPORTING, STRIPPED, PIPED, FILE_KINDS };

static const char* path;
static byte_span piped;

static const char* file_of(raw_dwarf* dwarf) { return scratch_file(raw_dwarf_finish(dwarf)); }

static const char* prepare(int kind) {
  raw_dwarf* program = dwarf_program(2, 1);
  program->is_compressed = kind == COMPRESSED;
  const byte_span bytes = raw_dwarf_finish(program);
  switch (kind) {
  case OBJECT:
    return INPUT_DIR "/packet-dwarf.o";
  case LIBRARY:
    return scratch_file(raw_static_library(bytes, bytes));
  case SPLIT:
    return file_of(dwarf_skeleton("/", file_of(dwarf_split_unit(7)), 7));
  case IMPORTING:
    return file_of(dwarf_importer(file_of(dwarf_second_file("build")), "build"));
  case STRIPPED:
    return file_of(dwarf_stripped(strrchr(scratch_file(bytes), '/') + 1, bytes));
  case PIPED:
    piped = bytes;
    return NULL;
  default:
    return scratch_file(bytes);
  }
}

static ctf_archive_t* convert(const ctf_dwarf_options_t* options, int* error) {
  if (path != NULL)
    return ctf_dwarf_open(path, options, error);
  int ends[2];
  REQUIRE(pipe(ends) == 0 && write(ends[1], piped.data, piped.size) == (ssize_t)piped.size);
  close(ends[1]);
  ctf_archive_t* archive = ctf_dwarf_fdopen(ends[0], NULL, options, error);
  close(ends[0]);
  return archive;
}

static void convert_job(int form) {
  const ctf_dwarf_options_t options = {.size = sizeof options, .form = form};
  int error = 0;
  ctf_archive_t* archive = NULL;
  UNTIL((archive = convert(&options, &error)) != NULL, error);
  note_number(ctf_archive_count(archive));
  ctf_dict_t* dict = NULL;
  UNTIL((dict = ctf_dict_open(archive, NULL, &error)) != NULL, error);
  const ctf_ext_write_options_t writing = {.size = sizeof writing, .format = ctf_ext_format(dict)};
  size_t size = 0;
  unsigned char* bytes = NULL;
  UNTIL((bytes = ctf_ext_write(dict, &writing, &size)) != NULL, ctf_errno(dict));
  note_bytes(bytes, size);
  free(bytes);
  ctf_dict_close(dict);
  ctf_close(archive);
}

/* A descriptor that is left open moves the lowest free one. */
static long blocks_and_descriptors(void) {
  const int fd = dup(STDERR_FILENO);
  close(fd);
  return live_blocks() + fd;
}

static void starve(int kind, int form, bool lasting) {
  path = prepare(kind);
  fail_each_in_turn(
      (fault_plan){convert_job, form, lasting, is_lack_of_memory, blocks_and_descriptors});
}

TEST_EACH(every_kind_of_file, 2 * FILE_KINDS) { starve(row / 2, CTF_DWARF_ANNOTATED, row % 2); }
TEST_EACH(the_other_forms, 2 * 2) { starve(PLAIN, CTF_DWARF_MERGED + row / 2, row % 2); }
