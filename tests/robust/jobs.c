#include "jobs.h"

#include <ctf-ext.h>
#include <fcntl.h>
#include <unistd.h>

#include "raw_btf.h"
#include "samples.h"

enum {
  RAW,
  COMPRESSED,
  ARCHIVE,
  OBJECT,
  JOINED,
  LIBRARY,
  SUN,
  FREEBSD,
  MAPPED,
  FOREIGN,
  LARGE_BTF
};
static const char* paths[READ_JOB_COUNT];
static const char* rival_path;
static const char* output_path;
static int output_fd;
static const raw_symtab* symbols;

static void close_output(void* fd) { close(*(int*)fd); }

void prepare_jobs(void) {
  raw_dict* unit = sample_unit("a.c", 16);
  const byte_span plain = raw_finish(unit);
  const byte_span rival = raw_finish(sample_unit("b.c", 24));
  raw_buffer joined = {0};
  raw_put_bytes(&joined, plain.data, plain.size);
  raw_put_bytes(&joined, rival.data, rival.size);
  symbols = sample_symbols();
  rival_path = scratch_file(rival);
  paths[RAW] = scratch_file(plain);
  paths[ARCHIVE] = scratch_file(sample_archive());
  paths[OBJECT] = scratch_file(sample_object(plain));
  paths[JOINED] = scratch_file(sample_object((byte_span){joined.data, joined.size}));
  paths[LIBRARY] = scratch_file(sample_library(plain, rival));
  paths[SUN] = scratch_file(converted(open_raw(unit), (ctf_ext_write_options_t){.format = 1}));
  paths[FREEBSD] = scratch_file(
      converted(open_raw(unit), (ctf_ext_write_options_t){.format = 2, .compress = 1}));
  const int other_order = HOST_IS_BIG_ENDIAN ? CTF_EXT_ORDER_LITTLE : CTF_EXT_ORDER_BIG;
  paths[FOREIGN] =
      scratch_file(converted(open_raw(unit), (ctf_ext_write_options_t){.byte_order = other_order}));
  unit->format.compressed = true;
  paths[COMPRESSED] = scratch_file(raw_finish(unit));
  unit->format.compressed = false;
  raw_name(unit, scratch_format("%300000s", "large enough to be mapped"));
  paths[MAPPED] = scratch_file(raw_finish(unit));
  /* A kernel may refuse to map its own. */
  raw_btf* btf = btf_new();
  btf_int(btf, "int", 4);
  btf_typedef(btf, "table_t", btf_array(btf, btf_pointer(btf, btf_forward(btf, "s")), 3));
  btf_enum(btf, "colour", 4, ITEMS({"RED", 0, 1}, {"GREEN", 0, 2}));
  btf_function(btf, "function", btf_prototype(btf, INT, NO_ITEMS), BTF_GLOBAL);
  btf_name(btf, scratch_format("%300000s", "large enough to be mapped"));
  paths[LARGE_BTF] = scratch_file(btf_finish(btf));
  output_path = scratch_file(plain);
  output_fd = open(scratch_file(plain), O_RDWR);
  ck_assert_int_ge(output_fd, 0);
  scratch_defer(close_output, &output_fd);
}

/* These two use the variable `dict`. */
#define NOTE(call)                                                                                 \
  do {                                                                                             \
    long number_ = 0;                                                                              \
    UNTIL((number_ = (long)(call)) != -1, ctf_errno(dict));                                        \
    note_number((uint64_t)number_);                                                                \
  } while (0)
#define NOTE_OWNED(call)                                                                           \
  do {                                                                                             \
    char* text_ = NULL;                                                                            \
    UNTIL((text_ = (call)) != NULL, ctf_errno(dict));                                              \
    note_text(text_);                                                                              \
    free(text_);                                                                                   \
  } while (0)

static int count_visit(const char* name, ctf_id_t type, unsigned long offset, int depth,
                       void* sum) {
  *(unsigned long*)sum += strlen(name) + type + offset + (unsigned long)depth;
  return 0;
}

static long visited(ctf_dict_t* dict, ctf_id_t type) {
  unsigned long sum = 0;
  return ctf_type_visit(dict, type, count_visit, &sum) == 0 ? (long)(sum & 0xffffff) : -1;
}

static char* keep_line(ctf_sect_names_t section, char* line, void* unused) {
  (void)section, (void)unused;
  return line;
}

/* After a failure a dump goes on from the same item or, if its state is reset, starts again. */
static void note_dump(ctf_dict_t* dict, int section) {
  ctf_dump_state_t* state = NULL;
  size_t length = 0;
  for (char* item;; free(item)) {
    if (state == NULL)
      length = 0;
    if ((item = ctf_dump(dict, &state, section, keep_line, NULL)) != NULL)
      length += strlen(item);
    else if (ctf_errno(dict) != 0)
      excuse(ctf_errno(dict), "ctf_dump");
    else
      break;
  }
  note_number(length);
}

#define NOTE_EACH(step)                                                                            \
  for (long item_ = 0; item_ != -1; note_number((uint64_t)item_))                                  \
  UNTIL((item_ = (long)(step)) != -1 || ctf_errno(dict) == ECTF_NEXT_END, ctf_errno(dict))

static void query(ctf_dict_t* dict) {
  ctf_next_t* next = NULL;
  ctf_membinfo_t member;
  ctf_id_t type = 0;
  UNTIL((type = ctf_lookup_by_name(dict, "table_t")) != CTF_ERR, ctf_errno(dict));
  NOTE_OWNED(ctf_type_aname(dict, type));
  NOTE_OWNED(ctf_type_aname_raw(dict, type));
  NOTE_OWNED(ctf_ext_type_declaration(dict, ctf_type_reference(dict, type), "x"));
  NOTE(ctf_type_size(dict, type));
  NOTE(ctf_lookup_enumerator(dict, "GREEN", NULL));
  NOTE_EACH(ctf_type_next(dict, &next, NULL, 1));
  NOTE_EACH(ctf_variable_next(dict, &next, NULL));
  NOTE_EACH(ctf_lookup_enumerator_next(dict, "RED", &next, NULL));
  UNTIL((type = ctf_lookup_by_name(dict, "struct s")) != CTF_ERR, ctf_errno(dict));
  if (ctf_type_kind(dict, type) == CTF_K_STRUCT) {
    NOTE(ctf_lookup_by_name(dict, "struct s *"));
    NOTE(ctf_type_align(dict, type));
    NOTE(ctf_member_info(dict, type, "y", &member));
    note_number(member.ctm_offset);
    NOTE(visited(dict, type));
    NOTE_EACH(ctf_member_next(dict, type, &next, NULL, NULL, CTF_MN_RECURSE));
  }
  for (int section = CTF_SECT_HEADER; section <= CTF_SECT_STR; section++)
    note_dump(dict, section);
}

static ctf_archive_t* open_file(const char* path) {
  int error = 0;
  ctf_archive_t* archive = NULL;
  UNTIL((archive = ctf_open(path, NULL, &error)) != NULL, error);
  return archive;
}

static ctf_dict_t* open_dict(const char* path) {
  int error = 0;
  ctf_archive_t* archive = open_file(path);
  ctf_dict_t* dict = NULL;
  UNTIL((dict = ctf_dict_open(archive, NULL, &error)) != NULL, error);
  ctf_close(archive);
  return dict;
}

static ctf_dict_t* create(void) {
  int error = 0;
  ctf_dict_t* dict = NULL;
  UNTIL((dict = ctf_create(&error)) != NULL, error);
  return dict;
}

/* Iterators pass over a member that fails to open, so this starts afresh. */
static long searched(ctf_archive_t* archive, int* error) {
  ctf_next_t* next = NULL;
  long found = 0;
  while (ctf_ext_arc_lookup_next(archive, "s", &next, NULL, error) != CTF_ERR)
    found++;
  ctf_next_destroy(next);
  return *error == ECTF_NEXT_END ? found : -1;
}

void read_job(int row) {
  int error = 0;
  long found = 0;
  ctf_archive_t* archive = open_file(paths[row]);
  ctf_dict_t* dict = NULL;
  note_number(ctf_archive_count(archive));
  UNTIL(dict = ctf_dict_open(archive, row == ARCHIVE ? "a.c" : NULL, &error), error);
  query(dict);
  ctf_dict_close(dict);
  UNTIL((found = searched(archive, &error)) != -1, error);
  note_number((uint64_t)found);
  if (row != SUN && row != FREEBSD && row != ARCHIVE) {
    UNTIL(dict = ctf_arc_lookup_symbol_name(archive, "function", NULL, &error), error);
    NOTE(ctf_lookup_by_symbol_name(dict, "function"));
    if (row == OBJECT)
      NOTE(ctf_lookup_by_symbol(dict, 1));
    ctf_dict_close(dict);
  }
  ctf_close(archive);
}

#define NOTE_WRITTEN(call)                                                                         \
  do {                                                                                             \
    size_t size = 0;                                                                               \
    unsigned char* bytes_ = NULL;                                                                  \
    UNTIL((bytes_ = (call)) != NULL, ctf_errno(dict));                                             \
    note_bytes(bytes_, size);                                                                      \
    free(bytes_);                                                                                  \
  } while (0)

static void build(ctf_dict_t* dict) {
  const ctf_encoding_t word = {CTF_INT_SIGNED, 0, 32};
  NOTE(ctf_cuname_set(dict, "built.c"));
  NOTE(ctf_add_integer(dict, ROOT, "int", &word));
  NOTE(ctf_add_forward(dict, ROOT, "s", CTF_K_STRUCT));
  NOTE(ctf_add_pointer(dict, ROOT, SAMPLE_STRUCT));
  NOTE(ctf_add_enum(dict, ROOT, "colour"));
  NOTE(ctf_add_function(dict, ROOT, &(ctf_funcinfo_t){INT, 1, 0}, &(ctf_id_t){INT}));
  NOTE(ctf_add_union(dict, ROOT, NULL));
  NOTE(ctf_add_array(dict, ROOT, &(ctf_arinfo_t){INT, INT, 3}));
  NOTE(ctf_add_typedef(dict, ROOT, "table_t", SAMPLE_UNION + 1));
  NOTE(ctf_add_struct(dict, ROOT, "s"));
  NOTE(ctf_add_enumerator(dict, SAMPLE_ENUM, "RED", 1));
  NOTE(ctf_add_enumerator(dict, SAMPLE_ENUM, "GREEN", 2));
  NOTE(ctf_add_member(dict, SAMPLE_UNION, "y", INT));
  NOTE(ctf_add_member(dict, SAMPLE_STRUCT, NULL, SAMPLE_UNION));
  NOTE(ctf_add_member_encoded(dict, SAMPLE_STRUCT, "bits", INT, 32, *BITS(3)));
  NOTE(ctf_add_enum_encoded(dict, ROOT, "small", BITS(2)));
  NOTE(ctf_add_variable(dict, "head", SAMPLE_POINTER));
  NOTE(ctf_add_restrict(dict, ROOT, SAMPLE_POINTER));
  NOTE(ctf_add_objt_sym(dict, "object", SAMPLE_STRUCT));
  NOTE(ctf_add_func_sym(dict, "function", SAMPLE_FUNCTION));
  query(dict);
  for (int pass = 0; pass < 2; pass++) {
    NOTE(ctf_update(dict));
    for (int i = 0; i < 20; i++) {
      const char name[] = {'n', (char)('a' + (i / 26)), (char)('a' + (i % 26)), 0};
      NOTE(ctf_add_typedef(dict, ROOT, name, INT));
      NOTE(ctf_add_member(dict, SAMPLE_STRUCT, name, INT));
      NOTE(ctf_add_enumerator(dict, SAMPLE_ENUM, name, i));
      NOTE(ctf_add_variable(dict, name, INT));
    }
    if (pass == 0)
      NOTE(ctf_discard(dict));
  }
}

static void convert(ctf_dict_t* dict, ctf_dict_t* parent) {
  for (int i = 0; i < 6; i++) {
    const ctf_ext_write_options_t options = {.size = sizeof options,
                                             .format = i / 2,
                                             .compress = i % 2,
                                             .symbols = &symbols->symbols,
                                             .strings = &symbols->strings,
                                             .parent = i % 2 ? parent : NULL,
                                             .parent_name = i % 2 ? "parent" : NULL};
    NOTE_WRITTEN(ctf_ext_write(dict, &options, &size));
  }
}

void build_job(int row) {
  ctf_dict_t* source = open_dict(paths[RAW]);
  ctf_dict_t* dict = row == 2 ? open_dict(rival_path) : create();
  if (row == 0)
    build(dict);
  else if (row == 1)
    for (ctf_id_t type = 1; type <= 12; type++)
      NOTE(ctf_add_type(dict, source, type));
  else
    convert(dict, source);
  query(dict);
  NOTE_WRITTEN(ctf_write_mem(dict, &size, NEVER_COMPRESS));
  NOTE_WRITTEN(ctf_write_mem(dict, &size, 0));
  ctf_dict_close(source);
  ctf_dict_close(dict);
}

static const char* one_string(uint32_t* offset, void* given) {
  *offset = 1;
  return (*(int*)given)++ == 0 ? "function" : NULL;
}

void link_job(int row) {
  static const int flags[LINK_JOB_COUNT] = {0, CTF_LINK_SHARE_DUPLICATED, KEEP_SYMBOLS,
                                            CTF_LINK_EMPTY_CU_MAPPINGS};
  ctf_dict_t* dict = create();
  ctf_archive_t* input = open_file(paths[ARCHIVE]);
  NOTE(ctf_link_add_ctf(dict, input, "archive"));
  NOTE(ctf_link_add_ctf(dict, NULL, paths[OBJECT]));
  NOTE(ctf_link_add_ctf(dict, NULL, rival_path));
  if (flags[row] == CTF_LINK_EMPTY_CU_MAPPINGS) {
    NOTE(ctf_link_add_cu_mapping(dict, rival_path, "module"));
    NOTE(ctf_link_add_cu_mapping(dict, paths[OBJECT], "module"));
    NOTE(ctf_link_add_cu_mapping(dict, "absent", "empty"));
  }
  NOTE(ctf_link(dict, flags[row]));
  NOTE(ctf_link_add_strtab(dict, one_string, &(int){0}));
  ctf_link_sym_t symbol = {"function", 0, 0, 1, 1, STT_FUNC, 16};
  NOTE(ctf_link_add_linker_symbol(dict, &symbol));
  NOTE(ctf_link_shuffle_syms(dict));
  NOTE_WRITTEN(ctf_link_write(dict, &size, row % 2 ? 0 : NEVER_COMPRESS));
  ctf_dict_close(dict);
}

/* The tests make none of these calls fail. */
static size_t read_back(int fd, unsigned char* to, size_t room) {
  const ssize_t size = lseek(fd, 0, SEEK_SET) == 0 ? read(fd, to, room) : -1;
  REQUIRE(size > 0);
  return (size_t)size;
}

static int emptied(int fd) {
  REQUIRE(ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0);
  return fd;
}

static void write_path(ctf_dict_t** dicts, const char** names, bool exists) {
  unsigned char bytes[4096];
  unlink(output_path);
  int fd = exists ? openat(AT_FDCWD, output_path, O_RDWR | O_CREAT, 0600) : -1;
  REQUIRE(!exists || pwrite(fd, "old", 3, 0) == 3);
  /* An open file is written in place, and cannot be restored if every write fails. */
  const bool stays_open = exists && !faults_are_lasting();
  if (exists && !stays_open)
    close(fd);
  for (int error; (error = ctf_arc_write(output_path, dicts, 2, names, 0)) != 0;) {
    excuse(error, "ctf_arc_write");
    const int left = openat(AT_FDCWD, output_path, O_RDONLY);
    REQUIRE((left >= 0) == exists);
    REQUIRE(!exists || (read_back(left, bytes, sizeof bytes) == 3 && !memcmp(bytes, "old", 3)));
    if (left >= 0)
      close(left);
  }
  if (stays_open)
    close(fd);
  fd = openat(AT_FDCWD, output_path, O_RDONLY);
  note_bytes(bytes, read_back(fd, bytes, sizeof bytes));
  close(fd);
}

void write_job(int row) {
  unsigned char bytes[4096];
  ctf_dict_t* dict = open_dict(paths[RAW]);
  ctf_dict_t* dicts[] = {dict, open_dict(rival_path)};
  const char* names[] = {"one", "other"};
  int error = 0;
  if (row == 0)
    NOTE(ctf_write(dict, emptied(output_fd)));
  else if (row == 1)
    NOTE(ctf_compress_write(dict, emptied(output_fd)));
  else if (row == 2)
    UNTIL((error = ctf_arc_write_fd(emptied(output_fd), dicts, 2, names, 0)) == 0, error);
  else
    write_path(dicts, names, row == 3);
  if (row <= 2)
    note_bytes(bytes, read_back(output_fd, bytes, sizeof bytes));
  ctf_dict_close(dicts[0]);
  ctf_dict_close(dicts[1]);
}
