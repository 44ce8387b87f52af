/* Opening and querying with failing allocations. Each query that builds an index has a trial of its
   own, so that it is the one to build it. */
#include <fcntl.h>
#include <unistd.h>

#include "trials.h"

/* ---- Opening ---- */

static void note_dict(trial* t, ctf_dict_t* dict) {
  if (noted(t, dict != NULL)) {
    noted(t, ctf_parent_dict(dict) != NULL);
    survey_name(t->notes, dict, "object");
    survey_name(t->notes, dict, "s");
  }
  ctf_dict_close(dict);
}

static void note_archive(trial* t, ctf_archive_t* archive) {
  if (noted(t, archive != NULL)) {
    noted(t, (long)ctf_archive_count(archive));
    note_dict(t, ctf_dict_open(archive, t->scene.member, NULL));
  }
  ctf_close(archive);
}

/* Stand-ins for libbfd, through which a "struct bfd" is a descriptor of an ELF file. */
int bfd_seek(struct bfd* file, int64_t offset, int whence) {
  return lseek(*(int*)file, offset, whence) < 0;
}

uint64_t bfd_read(void* to, uint64_t size, struct bfd* file) {
  return (uint64_t)read(*(int*)file, to, size);
}

void* bfd_get_section_by_name(struct bfd* file, const char* name) {
  return strcmp(name, ".ctf") == 0 ? file : NULL;
}

bool bfd_get_section_contents(void) { return false; }

static int* descriptor_of(const char* path) {
  static int fd = -1;
  if (fd >= 0)
    close(fd);
  fd = open(path, O_RDONLY);
  return &fd;
}

TRIAL(opening_a_file, OPENED_SCENES) { note_archive(t, TRY_OPEN(ctf_open, t->scene.path, NULL)); }

TRIAL(opening_otherwise, 1 << GNU_OBJECT | 1 << SUN_PARENT) {
  const scene* s = &t->scene;
  int* fd = descriptor_of(s->path);
  note_archive(t, TRY_OPEN(ctf_arc_open, s->path));
  note_archive(t, TRY_OPEN(ctf_fdopen, *fd, s->path, NULL));
  note_archive(t, TRY_OPEN(ctf_bfdopen, (struct bfd*)fd));
  note_archive(t, TRY_OPEN(ctf_bfdopen_ctfsect, (struct bfd*)fd, &s->data));
  note_archive(t, TRY_OPEN(ctf_arc_bufopen, &s->data, s->symbols, s->strings));
  note_dict(t, TRY_OPEN(ctf_simple_open, s->data.cts_data, s->data.cts_size, NULL, 0, 0, NULL, 0));
}

TRIAL(opening_a_buffer, 1 << GNU_BY_POSITION | 1 << JOINED_SECTIONS | 1 << FREEBSD_PARENT) {
  note_dict(t, TRY_OPEN(ctf_bufopen, &t->scene.data, t->scene.symbols, t->scene.strings));
}

TRIAL(refusing_to_open, ONE_SCENE) {
  ctf_sect_t cut = t->scene.data;
  cut.cts_size /= 2;
  note_dict(t, TRY_OPEN(ctf_bufopen, &cut, NULL, NULL));
  note_archive(t, TRY_OPEN(ctf_open, "/", NULL));
}

/* ---- Archives ---- */

enum { ARCHIVES = ONE_SCENE | 1 << ARCHIVE_CHILD | 1 << JOINED_SECTIONS | 1 << SUN_CHILD };

static ctf_archive_t* cold_archive(trial* t) {
  return t->input = ctf_open(t->scene.path, NULL, NULL);
}

TRIAL(opening_members, ARCHIVES) {
  const scene* s = &t->scene;
  ctf_archive_t* archive = cold_archive(t);
  TRY_SURE(ctf_arc_symsect_endianness, archive, !HOST_IS_BIG_ENDIAN);
  note_dict(t, TRY_OPEN(ctf_dict_open, archive, s->member));
  TRY_SURE(ctf_arc_flush_caches, archive);
  note_dict(t, TRY_OPEN(ctf_dict_open_sections, archive, s->symbols, s->strings, s->member));
  note_dict(t, TRY_OPEN(ctf_arc_open_by_name, archive, s->member));
  note_dict(t, TRY_OPEN(ctf_arc_open_by_name_sections, archive, s->symbols, s->strings, NULL));
  noted(t, (long)TRY_WITH(0, ctf_archive_count, archive));
  noted(t, TRY_WITH(0, ctf_ext_arc_file_model, archive));
}

/* A member that lacked memory is not damaged, so the repeated call must not pass over it. */
TRIAL(stepping_through_members, ARCHIVES) {
  ctf_archive_t* archive = cold_archive(t);
  const char* name = NULL;
  for (ctf_dict_t* dict; (dict = TRY_OPEN(ctf_archive_next, archive, &t->next, &name, 0));) {
    noted_text(t, name);
    note_dict(t, dict);
  }
}

static int on_member(ctf_dict_t* dict, const char* name, void* sum) {
  *(size_t*)sum |= strlen(name) << (ctf_parent_dict(dict) != NULL ? 8 : 0);
  return 0;
}

static int on_raw_member(const char* name, const void* bytes, size_t size, void* sum) {
  *(size_t*)sum |= crc32(strlen(name), bytes, (uInt)size);
  return 0;
}

/* These two have no way to give a code, and every member is sound. */
TRIAL(visiting_members, ARCHIVES) {
  ctf_archive_t* archive = cold_archive(t);
  size_t sum = 0;
  noted(t, TRY_WITH(result == -1 ? ENOMEM : 0, ctf_archive_iter, archive, on_member, &sum));
  noted(t, TRY_WITH(result == -1 ? ENOMEM : 0, ctf_archive_raw_iter, archive, on_raw_member, &sum));
  noted(t, (long)sum);
}

TRIAL(finding_a_symbol_in_an_archive, ARCHIVES | 1 << GNU_BY_POSITION) {
  ctf_archive_t* archive = cold_archive(t);
  note_dict(t, TRY_OPEN(ctf_arc_lookup_symbol, archive, 2, &t->type));
  noted(t, (long)t->type);
}

TRIAL(finding_a_symbols_name_in_an_archive, ARCHIVES | 1 << GNU_BY_POSITION) {
  ctf_archive_t* archive = cold_archive(t);
  note_dict(t, TRY_OPEN(ctf_arc_lookup_symbol_name, archive, "object", &t->type));
  noted(t, (long)t->type);
}

#define SEARCH(function, name, ...)                                                                \
  ctf_archive_t* archive = cold_archive(t);                                                        \
  ctf_dict_t* owner = NULL;                                                                        \
  while (noted(t, (long)TRY_WITH(result == CTF_ERR ? t->error : 0, function, archive, name,        \
                                 &t->next, ##__VA_ARGS__, &owner, &t->error)) != -1)               \
  ctf_dict_close(owner)

TRIAL(searching_for_an_enumerator, ARCHIVES) {
  SEARCH(ctf_arc_lookup_enumerator_next, "RED", NULL);
}
TRIAL(searching_for_a_word, ARCHIVES) { SEARCH(ctf_ext_arc_lookup_next, "s"); }
TRIAL(searching_for_a_spelling, ARCHIVES) { SEARCH(ctf_ext_arc_lookup_next, "signed"); }

/* ---- Calls that should need no memory ---- */

TRIAL(properties, MAIN_SCENES) {
  noted_text(t, TRY_WITH(0, ctf_cuname, t->dict));
  noted_text(t, TRY_WITH(0, ctf_parent_name, t->dict));
  noted_text(t, TRY_WITH(0, ctf_ext_parent_label, t->dict));
  noted(t, TRY_WITH(0, ctf_parent_dict, t->dict) != NULL);
  noted(t, TRY_WITH(0, ctf_parent_file, t->dict) != NULL);
  noted(t, TRY_WITH(0, ctf_get_arc, t->dict) != NULL);
  noted(t, (long)TRY_WITH(0, ctf_getdatasect, t->dict).cts_size);
  noted(t, (long)TRY_WITH(0, ctf_getsymsect, t->dict).cts_size);
  noted(t, (long)TRY_WITH(0, ctf_getstrsect, t->dict).cts_size);
  TRY(ctf_getmodel);
  TRY(ctf_dict_get_flag, CTF_STRICT_NO_DUP_ENUMERATORS);
  TRY(ctf_ext_dialect);
  TRY(ctf_ext_version);
  TRY(ctf_ext_byte_order);
  TRY(ctf_ext_format);
  TRY(ctf_ext_is_compressed);
  TRY(ctf_ext_model_is_known);
  TRY(ctf_type_isparent, t->type);
  TRY(ctf_type_ischild, t->type);
  TRY_SURE(ctf_setspecific, t->dict, t);
  noted(t, TRY_WITH(0, ctf_getspecific, t->dict) == t);
  noted(t, TRY_WITH(0, ctf_type_cmp, t->dict, t->type, t->dict, t->scene.integer) > 0);
  TRY_SURE(ctf_symsect_endianness, t->dict, HOST_IS_BIG_ENDIAN);
}

TRIAL(the_library_itself, ONE_SCENE) {
  noted(t, TRY_WITH(0, ctf_errno, t->dict));
  noted_text(t, TRY_WITH(0, ctf_errmsg, ENOMEM));
  noted_text(t, TRY_WITH(0, ctf_errmsg, ECTF_BADID));
  noted(t, TRY_WITH(0, ctf_version, 0));
  noted_text(t, TRY_WITH(0, ctf_ext_library_version));
  TRY_SURE(ctf_setdebug, 0);
  noted(t, TRY_WITH(0, ctf_getdebug));
  noted_text(t, TRY_WITH(0, ctf_ext_format_info, CTF_EXT_FORMAT_SUN_V2)->name);
  noted(t, TRY_WITH(0, ctf_ext_name_is_missing, "(?)"));
}

TRIAL(reading_stored_parts, 1 << GNU_OBJECT | 1 << SUN_PARENT | 1 << BTF_BASE) {
  ctf_ext_layout_t layout = {0};
  TRY(ctf_ext_stored_layout, &layout);
  noted(t, (long)layout.strings_size);
  ctf_ext_entry_t entry = {0};
  TRY(ctf_ext_stored_entries, 1, &entry, 1);
  noted_text(t, entry.name);
}

TRIAL(opening_an_image, 1 << GNU_OBJECT) {
  static byte_span image;
  if (image.data == NULL)
    image = scratch_read_file(t->scene.path);
  t->input = TRY_OPEN(ctf_ext_open_image, image.data, image.size, NULL, CTF_EXT_FROM_ANY);
  noted(t, (long)ctf_archive_count(t->input));
}

TRIAL(closing, ANY_SCENE) {
  const scene second = open_scene();
  survey_answers(t->notes, second.dict, scene_names);
  TRY_SURE(ctf_ref, second.dict);
  TRY_SURE(ctf_file_close, second.dict);
  TRY_SURE(ctf_close, second.archive);
  TRY_SURE(ctf_dict_close, second.dict);
  ctf_dict_close(second.other);
  ctf_dict_close(second.base);
  ctf_archive_t* archive = ctf_open(t->scene.path, NULL, NULL);
  TRY_SURE(ctf_arc_close, archive);
}

/* ---- Lookups ---- */

/* The first lookup may scan, and leave the index to the second. */
TRIAL(finding_names, ANY_SCENE) {
  TRY(ctf_lookup_by_name, "struct wide");
  TRY(ctf_lookup_by_name, "struct nest");
  TRY(ctf_lookup_by_name, "alias **");
  TRY(ctf_lookup_by_name, "m7");
  TRY(ctf_lookup_by_name, "absent");
}

TRIAL(finding_spellings, MAIN_SCENES) {
  TRY(ctf_lookup_by_name, "signed");
  TRY(ctf_lookup_by_name, "struct s *const [3]");
  TRY(ctf_lookup_by_name, "int (struct s *, int)");
}

#define QUERY(function, where, ...)                                                                \
  TRIAL(only_##function, where) { TRY(function, ##__VA_ARGS__); }
/* For a function whose last argument is a result of that type. */
#define QUERY_INTO(type, function, where, ...)                                                     \
  TRIAL(only_##function, where) {                                                                  \
    type answer;                                                                                   \
    memset(&answer, 0, sizeof answer);                                                             \
    TRY(function, __VA_ARGS__, (void*)&answer);                                                    \
    NOTE_BYTES(answer);                                                                            \
  }

typedef ctf_id_t arguments[3];

QUERY(ctf_lookup_variable, ANY_SCENE, "head")
QUERY(ctf_lookup_by_symbol, ANY_SCENE, 1)
QUERY(ctf_lookup_by_symbol_name, ANY_SCENE, "function")
QUERY_INTO(int64_t, ctf_lookup_enumerator, ANY_SCENE, "m7")
QUERY_INTO(ctf_funcinfo_t, ctf_func_info, ANY_SCENE, 2)
QUERY_INTO(arguments, ctf_func_args, ANY_SCENE, 2, 3)
QUERY_INTO(ctf_lblinfo_t, ctf_label_info, MAIN_SCENES, "base")

/* ---- Types ---- */

enum { TYPES_OF_SCENES = MAIN_SCENES | EACH_SUBJECT };

QUERY(ctf_type_kind, TYPES_OF_SCENES, t->type)
QUERY(ctf_type_kind_forwarded, TYPES_OF_SCENES, t->type)
QUERY(ctf_ext_type_kind_unsliced, TYPES_OF_SCENES, t->type)
QUERY(ctf_type_resolve, TYPES_OF_SCENES, t->type)
QUERY(ctf_type_reference, TYPES_OF_SCENES, t->type)
QUERY(ctf_type_pointer, TYPES_OF_SCENES, t->type)
QUERY(ctf_type_size, TYPES_OF_SCENES, t->type)
QUERY(ctf_type_align, TYPES_OF_SCENES, t->type)
QUERY(ctf_member_count, TYPES_OF_SCENES, t->type)
QUERY_INTO(ctf_encoding_t, ctf_type_encoding, TYPES_OF_SCENES, t->type)
QUERY_INTO(ctf_ext_extent_t, ctf_ext_type_extent, TYPES_OF_SCENES, t->type)
QUERY_INTO(ctf_arinfo_t, ctf_array_info, TYPES_OF_SCENES, t->type)
QUERY_INTO(ctf_funcinfo_t, ctf_func_type_info, TYPES_OF_SCENES, t->type)
QUERY_INTO(arguments, ctf_func_type_args, TYPES_OF_SCENES, t->type, 3)
QUERY_INTO(ctf_membinfo_t, ctf_member_info, TYPES_OF_SCENES, t->type, "m7")
QUERY_INTO(int, ctf_enum_value, TYPES_OF_SCENES, t->type, "m7")

QUERY(ctf_ext_array_order, ONE_SCENE)

TRIAL(turning_arrays, ONE_SCENE) {
  ctf_dict_t* const scene_dict = t->dict;
  t->input = TRY_OPEN(ctf_arc_bufopen, &t->scene.inside_out, NULL, NULL);
  t->output = TRY_OPEN(ctf_dict_open, t->input, NULL);
  t->dict = t->output;
  ctf_arinfo_t bounds[3];
  TRY(ctf_ext_array_bounds, t->scene.cube, bounds, COUNT_OF(bounds));
  ctf_dict_close(TRY_POINTER(ctf_ext_renest_arrays));
  t->dict = scene_dict;
  TRY(ctf_add_type, t->output, t->scene.cube);
}

/* It returns 0 for a failure, and leaves the code on the left dict. */
TRIAL(comparing, TYPES_OF_SCENES) {
  noted(t, TRY_WITH(result == 0 && ctf_errno(t->dict) == ENOMEM ? ENOMEM : 0, ctf_type_compat,
                    t->dict, t->type, t->scene.other, t->scene.other_ids[t->subject]));
}

#define TEXT_QUERY(function, ...)                                                                  \
  TRIAL(only_##function, TYPES_OF_SCENES) { TRY_TEXT(function, t->type, ##__VA_ARGS__); }
#define OWNED_TEXT_QUERY(function, ...)                                                            \
  TRIAL(only_##function, TYPES_OF_SCENES) {                                                        \
    char* text = TRY_POINTER(function, t->type, ##__VA_ARGS__);                                    \
    noted_text(t, text);                                                                           \
    free(text);                                                                                    \
  }

static char buffer[1024];

TEXT_QUERY(ctf_type_name, buffer, sizeof buffer)
TEXT_QUERY(ctf_type_name_raw)
TEXT_QUERY(ctf_enum_name, 7)
OWNED_TEXT_QUERY(ctf_type_aname)
OWNED_TEXT_QUERY(ctf_type_aname_raw)
OWNED_TEXT_QUERY(ctf_ext_type_declaration, "x")
QUERY(ctf_type_lname, TYPES_OF_SCENES, t->type, buffer, sizeof buffer)

/* ---- Iterating ---- */

/* A repeated walk starts again, so callbacks gather what does not depend on repetition. */
static int gather(void* seen, const char* name, unsigned long number) {
  ((bool*)seen)[crc32(number, (const void*)name, (uInt)strlen(name)) % 4096] = true;
  return 0;
}

static int on_type(ctf_id_t type, void* seen) { return gather(seen, "", type); }
static int on_any_type(ctf_id_t type, int root, void* seen) {
  return on_type(2 * type + root, seen);
}
static int on_variable(const char* name, ctf_id_t type, void* seen) {
  return gather(seen, name, type);
}
static int on_enumerator(const char* name, int value, void* seen) {
  return gather(seen, name, value);
}
static int on_label(const char* name, const ctf_lblinfo_t* info, void* seen) {
  return gather(seen, name, info->ctb_type);
}
static int on_field(const char* name, ctf_id_t type, unsigned long offset, void* seen) {
  return gather(seen, name, type + (offset << 8));
}
static int on_visit(const char* name, ctf_id_t type, unsigned long offset, int depth, void* seen) {
  return on_field(name, type, offset + depth, seen);
}

typedef bool gathered[4096];

QUERY_INTO(gathered, ctf_type_iter, MAIN_SCENES, on_type)
QUERY_INTO(gathered, ctf_type_iter_all, MAIN_SCENES | 1 << BTF_BASE, on_any_type)
QUERY_INTO(gathered, ctf_variable_iter, MAIN_SCENES, on_variable)
QUERY_INTO(gathered, ctf_label_iter, MAIN_SCENES, on_label)
QUERY_INTO(gathered, ctf_member_iter, TYPES_OF_SCENES, t->type, on_field)
QUERY_INTO(gathered, ctf_enum_iter, TYPES_OF_SCENES, t->type, on_enumerator)
QUERY_INTO(gathered, ctf_type_visit, TYPES_OF_SCENES, t->type, on_visit)

#define STEPS(title, where, function, ...)                                                         \
  TRIAL(title, where) {                                                                            \
    const char* name = "";                                                                         \
    while (TRY(function, __VA_ARGS__) != -1)                                                       \
      noted_text(t, name);                                                                         \
  }

STEPS(stepping_through_types, MAIN_SCENES | 1 << BTF_BASE, ctf_type_next, &t->next, NULL, 1)
STEPS(stepping_through_variables, MAIN_SCENES, ctf_variable_next, &t->next, &name)
STEPS(stepping_through_objects, ANY_SCENE, ctf_symbol_next, &t->next, &name, 0)
STEPS(stepping_through_functions, ANY_SCENE, ctf_symbol_next, &t->next, &name, 1)
STEPS(stepping_through_labels, MAIN_SCENES, ctf_label_next, &t->next, &name)
STEPS(stepping_through_matches, ANY_SCENE, ctf_lookup_enumerator_next, "m7", &t->next, NULL)
STEPS(stepping_through_fields, TYPES_OF_SCENES, ctf_member_next, t->type, &t->next, &name, NULL,
      CTF_MN_RECURSE)

TRIAL(stepping_through_enumerators, TYPES_OF_SCENES) {
  while (TRY_TEXT(ctf_enum_next, t->type, &t->next, NULL))
    continue;
}

TRIAL(the_last_label, MAIN_SCENES) { TRY_TEXT(ctf_label_topmost); }

TRIAL(copying_an_iterator, ONE_SCENE) {
  ctf_next_t* blank = TRY_WITH(result == NULL ? ENOMEM : 0, ctf_next_create);
  TRY_SURE(ctf_next_destroy, blank);
  const ctf_id_t nest = t->scene.ids[NESTED_STRUCT];
  for (int depth = 0; depth < 5; depth++)
    ctf_member_next(t->dict, nest, &t->next, NULL, NULL, CTF_MN_RECURSE);
  ctf_next_t* copy = TRY_WITH(result == NULL ? ENOMEM : 0, ctf_next_copy, t->next);
  for (const char* name; ctf_member_next(t->dict, nest, &copy, &name, NULL, CTF_MN_RECURSE) >= 0;)
    noted_text(t, name);
}

TRIAL(reading_messages, ONE_SCENE) {
  t->keeps_messages = true;
  ctf_add_unknown(t->dict, ROOT, "alias");
  ctf_add_unknown(t->dict, ROOT, "int");
  for (char* text; (text = TRY_OPEN(ctf_errwarning_next, t->dict, &t->next, NULL)); free(text))
    noted_text(t, text);
}

/* ---- Dumping ---- */

static char* decorate(ctf_sect_names_t section, char* line, void* unused) {
  (void)section, (void)unused;
  return line;
}

/* After a failure a dump goes on from the same item or, if its state is reset, starts again. */
static void dump(trial* t, ctf_sect_names_t section) {
  unsigned long digest = 0;
  for (bool has_more = true; has_more;) {
    if (t->dump == NULL)
      digest = 0;
    before_call(t, "ctf_dump");
    char* item = ctf_dump(t->dict, &t->dump, section, decorate, NULL);
    has_more = after_call(t, item == NULL ? ctf_errno(t->dict) : 0) || item != NULL;
    if (item != NULL)
      digest = crc32(digest, (const void*)item, (uInt)strlen(item) + 1);
    free(item);
  }
  noted(t, (long)digest);
}

TRIAL(dumping_lists, MAIN_SCENES | 1 << GNU_BY_POSITION) {
  for (int section = CTF_SECT_HEADER; section < CTF_SECT_TYPE; section++)
    dump(t, section);
}

TRIAL(dumping_types, ONE_SCENE | 1 << ARCHIVE_CHILD) { dump(t, CTF_SECT_TYPE); }
TRIAL(dumping_strings, 1 << ARCHIVE_CHILD) { dump(t, CTF_SECT_STR); }
