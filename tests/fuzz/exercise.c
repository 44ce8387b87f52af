/* Copies, changes, writes, links and merges what a target opened, and reads the results back. */
#include "exercise.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_COPIES = 64, MAX_MEMBERS = 4, MAX_LOOKUPS = 8 };
enum { CONVERSION_JOBS = 3 };
enum job { QUERY, DUMP, COPY, WRITE, CONVERT, LINK = CONVERT + CONVERSION_JOBS };

static ctf_dict_t* new_dict(void) {
  int error = 0;
  ctf_dict_t* dict = ctf_create(&error);
  require(dict != NULL, "a dict can be created");
  return dict;
}

static unsigned long count_types(ctf_dict_t* dict) {
  unsigned long count = 0;
  for (ctf_next_t* it = NULL; ctf_type_next(dict, &it, NULL, 1) != CTF_ERR;)
    count++;
  return count;
}

void print_messages(ctf_dict_t* dict) {
  ctf_next_t* it = NULL;
  for (char* text; (text = ctf_errwarning_next(dict, &it, NULL, NULL)) != NULL; free(text))
    fprintf(stderr, "%s\n", text);
}

void require_opened(const void* opened, int error) {
  if (opened == NULL) {
    print_messages(NULL);
    fprintf(stderr, "%s\n", ctf_errmsg(error));
  }
  require(opened != NULL, "what was written opens");
}

/* Opens and frees what was written from source, which may be nothing. */
static void read_back(unsigned char* bytes, size_t size, ctf_dict_t* source, ctf_dict_t* parent,
                      bool keeps_types) {
  require_reason(bytes != NULL, ctf_errno(source));
  if (bytes == NULL)
    return;
  const ctf_sect_t data = {".ctf", bytes, size, 1};
  const ctf_sect_t symbols = ctf_getsymsect(source);
  const ctf_sect_t strings = ctf_getstrsect(source);
  int error = 0;
  ctf_dict_t* dict = ctf_bufopen(&data, symbols.cts_data != NULL ? &symbols : NULL,
                                 strings.cts_data != NULL ? &strings : NULL, &error);
  require_opened(dict, error);
  if (parent != NULL)
    ctf_import(dict, parent);
  require(!keeps_types || count_types(dict) >= count_types(source), "a write loses no type");
  dump_dict(dict);
  ctf_dict_close(dict);
  free(bytes);
}

static void write_dict(ctf_dict_t* dict, unsigned choices) {
  size_t size = 0;
  unsigned char* bytes = ctf_write_mem(dict, &size, choices & COMPRESS ? 0 : SIZE_MAX);
  read_back(bytes, size, dict, ctf_parent_dict(dict), true);
}

static void copy_types(ctf_dict_t* to, ctf_dict_t* from, int count) {
  ctf_next_t* it = NULL;
  ctf_id_t type = 0;
  for (int i = 0; i < count && (type = ctf_type_next(from, &it, NULL, 1)) != CTF_ERR; i++)
    ctf_type_compat(to, ctf_add_type(to, from, type), from, type);
  ctf_next_destroy(it);
}

static void copy_dict(ctf_dict_t* dict, unsigned choices) {
  ctf_dict_t* copy = new_dict();
  copy_types(copy, dict, MAX_COPIES);
  if (choices & VARIANT)
    copy_types(dict, copy, MAX_COPIES);
  write_dict(choices & VARIANT ? dict : copy, choices);
  ctf_dict_close(copy);
}

static void add_to_dict(ctf_dict_t* dict, bool undo) {
  const ctf_snapshot_id_t mark = ctf_snapshot(dict);
  const ctf_id_t added = ctf_add_struct(dict, CTF_ADD_ROOT, "added");
  for (ctf_id_t type = 1; type <= MAX_LOOKUPS; type++) {
    const char name[] = {'m', (char)('0' + type), 0};
    ctf_add_member(dict, added, name, type);
    ctf_add_member(dict, type, name, ctf_add_pointer(dict, CTF_ADD_ROOT, type));
    ctf_add_enumerator(dict, type, name, 1);
    ctf_add_variable(dict, name, type);
    ctf_add_objt_sym(dict, name, type);
  }
  if (undo)
    ctf_rollback(dict, mark);
}

/* A conversion has no use for the link's flags, so those bits reach the later formats. */
static int chosen_format(unsigned choices) {
  int count = 1;
  while (ctf_ext_format_info(count) != NULL)
    count++;
  const unsigned round = (choices % NARROW_SYMBOLS) >> LINK_FLAG_SHIFT;
  return (int)(round * CONVERSION_JOBS + (choices & JOB_MASK) - CONVERT) % count;
}

/* The parent is the dict itself, opened again. */
static void refine_dict(ctf_dict_t* dict, ctf_ext_write_options_t options, unsigned choices) {
  const ctf_sect_t data = ctf_getdatasect(dict);
  const ctf_ext_member_t member = {1 + choices % 4, "extra", 1, 0};
  options.parent = choices & VARIANT && data.cts_data != NULL
                       ? ctf_bufopen(&data, options.symbols, options.strings, NULL)
                       : NULL;
  options.parent_label = options.parent != NULL ? ctf_label_topmost(options.parent) : NULL;
  options.flags = CTF_EXT_WRITE_LEAN | CTF_EXT_WRITE_EMPTY_ENUMS | CTF_EXT_WRITE_CUT_ENUMS;
  if (options.parent != NULL)
    options.flags |= choices & COMPRESS ? CTF_EXT_WRITE_APPEND : CTF_EXT_WRITE_UP_TO_LABEL;
  options.extra_member = ctf_type_kind(dict, member.container) == CTF_K_STRUCT ? &member : NULL;
  size_t size = 0;
  unsigned char* bytes = ctf_ext_write(dict, &options, &size);
  read_back(bytes, size, dict, NULL, false);
  ctf_dict_close(options.parent);

  ctf_ext_layout_t layout;
  ctf_ext_entry_t entries[4];
  if (ctf_ext_stored_layout(dict, &layout) == 0)
    require(layout.strings + layout.strings_size <= layout.body_size,
            "the strings lie in the body");
  ctf_ext_stored_entries(dict, (int)choices % 2, entries, 4);
}

static void convert_dict(ctf_dict_t* dict, int format, unsigned choices) {
  const ctf_sect_t symbols = ctf_getsymsect(dict);
  const ctf_sect_t strings = ctf_getstrsect(dict);
  const ctf_ext_label_t label = {"label", 0};
  const bool with_symbols = (choices & WITH_SYMBOLS) && symbols.cts_data != NULL;
  const ctf_ext_write_options_t options = {
      .size = sizeof options,
      .format = format,
      .symbol_form = choices % 3,
      .byte_order = choices & BIG_ENDIAN_OUTPUT ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE,
      .kernel = choices / 3 % 3,
      .compress = (choices & COMPRESS) && ctf_ext_format_info(format)->has_compression,
      .symbols = with_symbols ? &symbols : NULL,
      .strings = with_symbols ? &strings : NULL,
      .labels = choices & SECOND_VARIANT ? &label : NULL,
      .label_count = choices & SECOND_VARIANT ? 1 : 0,
      .parent = choices & VARIANT ? new_dict() : NULL,
  };
  if (options.parent != NULL)
    copy_types(options.parent, dict, MAX_LOOKUPS);
  size_t size = 0;
  unsigned char* bytes = ctf_ext_write(dict, &options, &size);
  /* BTF has no records for void, slices and unknown types. */
  read_back(bytes, size, dict, options.parent != NULL ? options.parent : ctf_parent_dict(dict),
            options.parent == NULL && format != CTF_EXT_FORMAT_BTF);
  ctf_dict_close(options.parent);
  if (ctf_ext_format_info(format)->dialect == CTF_EXT_DIALECT_SUN)
    refine_dict(dict, options, choices);
}

static const char* next_linker_string(uint32_t* offset, void* remaining) {
  static const char* const strings[] = {"int", "next", "main", "a"};
  int* index = remaining;
  *offset = 8 * *index;
  return *index > 0 ? strings[--*index] : NULL;
}

/* Reports the symbols that the input knows, as a linker would. */
static void report_symbols(ctf_dict_t* output, ctf_dict_t* dict) {
  ctf_link_sym_t symbol = {.st_shndx = 1, .st_value = 1};
  for (int functions = 0; dict != NULL && functions < 2; functions++) {
    ctf_next_t* it = NULL;
    symbol.st_type = functions ? STT_FUNC : STT_OBJECT;
    for (int i = 0;
         i < MAX_LOOKUPS && ctf_symbol_next(dict, &it, &symbol.st_name, functions) != CTF_ERR;
         i++) {
      symbol.st_symidx++;
      ctf_link_add_linker_symbol(output, &symbol);
    }
    ctf_next_destroy(it);
  }
  ctf_link_shuffle_syms(output);
}

static void read_back_link(const unsigned char* bytes, size_t size, bool has_all_strings) {
  const ctf_sect_t data = {".ctf", bytes, size, 1};
  int error = 0;
  ctf_archive_t* linked = ctf_arc_bufopen(&data, NULL, NULL, &error);
  if (has_all_strings)
    require_opened(linked, error);
  exercise_archive(linked, DUMP);
}

/* Links the archive, which it closes, with a unit whose names are likely to conflict. */
static void link_archive(ctf_archive_t* archive, unsigned choices) {
  ctf_dict_t* rival = new_dict();
  const ctf_encoding_t encoding = {CTF_INT_SIGNED, 0, 16};
  ctf_add_variable(rival, "a", ctf_add_integer(rival, CTF_ADD_ROOT, "int", &encoding));
  ctf_add_forward(rival, CTF_ADD_ROOT, "node", CTF_K_STRUCT);
  size_t size = 0;
  unsigned char* rival_bytes = ctf_write_mem(rival, &size, SIZE_MAX);
  ctf_dict_close(rival);
  const ctf_sect_t data = {".ctf", rival_bytes, size, 1};

  ctf_dict_t* output = new_dict();
  int error = 0;
  ctf_dict_t* first = ctf_dict_open(archive, NULL, &error);
  require(ctf_link_add_ctf(output, archive, "input") == 0 &&
              ctf_link_add_ctf(output, ctf_arc_bufopen(&data, NULL, NULL, &error), "rival") == 0,
          "a new link takes inputs");
  if (choices & VARIANT) {
    ctf_link_add_cu_mapping(output, "input", "both");
    ctf_link_add_cu_mapping(output, "rival", choices & BIG_ENDIAN_OUTPUT ? "other" : "both");
  }
  if (first != NULL && (choices & WITH_SYMBOLS)) {
    const ctf_sect_t symbols = ctf_getsymsect(first);
    const ctf_sect_t strings = ctf_getstrsect(first);
    ctf_ext_link_set_symbols(output, &symbols, &strings, CTF_EXT_ORDER_HOST);
  }
  const ctf_ext_selection_t exported = {.size = sizeof exported, .exported = 1};
  if (choices & MISALIGNED)
    ctf_ext_link_set_selection(output, &exported);
  if (ctf_link(output, (int)(choices >> LINK_FLAG_SHIFT & 0x1f)) == 0) {
    int remaining = 4;
    if (choices & SECOND_VARIANT)
      ctf_link_add_strtab(output, next_linker_string, &remaining);
    if (choices & WITH_SYMBOLS)
      report_symbols(output, first);
    unsigned char* bytes = ctf_link_write(output, &size, choices & COMPRESS ? 0 : SIZE_MAX);
    if (bytes != NULL)
      read_back_link(bytes, size, !(choices & SECOND_VARIANT));
    free(bytes);
  }
  require(ctf_errno(output) != ECTF_INTERNAL, "no link meets an internal error");
  drain_messages(output);
  ctf_dict_close(output);
  ctf_dict_close(first);
  free(rival_bytes);
}

/* Merges the dict with a partial copy of it, whose types are likely to be its rivals. */
static void merge_dict(ctf_dict_t* dict, unsigned choices) {
  ctf_dict_t* sources[] = {dict, new_dict()};
  copy_types(sources[1], dict, MAX_LOOKUPS);
  add_to_dict(sources[1], false);
  int error = 0;
  ctf_dict_t* merged = ctf_ext_merge(sources, 2, &error);
  require_reason(merged != NULL, error);
  if (merged != NULL) {
    ctf_id_t type = 0;
    for (ctf_next_t* it = NULL; (type = ctf_type_next(dict, &it, NULL, 1)) != CTF_ERR;)
      require(ctf_ext_type_kind_unsliced(merged, ctf_ext_merged_type(merged, dict, type)) >= 0,
              "a merge loses no type");
    write_dict(merged, choices);
  }
  ctf_dict_close(merged);
  ctf_dict_close(sources[1]);
}

static void survey_dict(ctf_dict_t* dict, unsigned choices) {
  ctf_dict_t* other = new_dict();
  copy_types(other, dict, MAX_LOOKUPS);
  add_to_dict(other, false);
  ctf_dict_t* part = survey_dicts(dict, other, choices);
  if (part != NULL)
    write_dict(part, choices);
  ctf_dict_close(part);
  ctf_dict_close(other);
}

static void link_dict(ctf_dict_t* dict, unsigned choices) {
  size_t size = 0;
  unsigned char* bytes = ctf_write_mem(dict, &size, SIZE_MAX);
  const ctf_sect_t data = {".ctf", bytes, size, 1};
  int error = 0;
  if (bytes != NULL)
    exercise_archive(ctf_arc_bufopen(&data, NULL, NULL, &error), choices);
  free(bytes);
}

void exercise_dict(ctf_dict_t* dict, unsigned choices) {
  const enum job job = choices & JOB_MASK;
  if (job == QUERY) {
    query_dict(dict);
  } else if (job == DUMP) {
    if (choices & SECOND_VARIANT)
      survey_dict(dict, choices);
    else
      dump_dict(dict);
  } else if (job == COPY) {
    (choices & SECOND_VARIANT ? merge_dict : copy_dict)(dict, choices);
  } else if (job == WRITE) {
    if (choices & VARIANT)
      add_to_dict(dict, choices & SECOND_VARIANT);
    write_dict(dict, choices);
  } else if (job == LINK) {
    link_dict(dict, choices);
  } else {
    convert_dict(dict, chosen_format(choices), choices);
  }
  drain_messages(dict);
}

static int on_raw_member(const char* name, const void* bytes, size_t size, void* count) {
  touch(name);
  if (size > 0)
    (void)((const volatile char*)bytes)[size - 1];
  return ++*(int*)count >= MAX_MEMBERS;
}

static int on_member(ctf_dict_t* dict, const char* name, void* count) {
  touch(ctf_cuname(dict));
  return on_raw_member(name, NULL, 0, count);
}

static void search_archive(ctf_archive_t* archive) {
  int error = 0;
  int count = 0;
  ctf_archive_count(archive);
  ctf_archive_raw_iter(archive, on_raw_member, &count);
  count = 0;
  ctf_archive_iter(archive, on_member, &count);
  ctf_id_t type = 0;
  for (unsigned long index = 0; index < MAX_LOOKUPS; index++)
    ctf_dict_close(ctf_arc_lookup_symbol(archive, index, &type, &error));
  ctf_dict_close(ctf_arc_lookup_symbol_name(archive, "a", &type, &error));

  ctf_next_t* it = NULL;
  ctf_dict_t* dict = NULL;
  for (int i = 0;
       i < MAX_LOOKUPS && ctf_ext_arc_lookup_next(archive, "node", &it, &dict, &error) != CTF_ERR;
       i++)
    ctf_dict_close(dict);
  ctf_next_destroy(it);
  it = NULL;
  int64_t value = 0;
  for (int i = 0; i < MAX_LOOKUPS && ctf_arc_lookup_enumerator_next(archive, "RED", &it, &value,
                                                                    &dict, &error) != CTF_ERR;
       i++)
    ctf_dict_close(dict);
  ctf_next_destroy(it);
  ctf_arc_flush_caches(archive);
}

unsigned exercise_archive(ctf_archive_t* archive, unsigned choices) {
  if (archive == NULL)
    return 0;
  const enum job job = choices & JOB_MASK;
  if (job == QUERY)
    search_archive(archive);
  unsigned opened = 0;
  ctf_next_t* it = NULL;
  for (int i = 0, error = 0; i < MAX_MEMBERS && error != ECTF_NEXT_END; i++) {
    const char* name = NULL;
    ctf_dict_t* dict = ctf_archive_next(archive, &it, &name, 0, &error);
    if (dict == NULL)
      continue;
    opened++;
    ctf_dict_close(ctf_dict_open(archive, name, &error));
    if (job != LINK)
      exercise_dict(dict, choices);
    ctf_dict_close(dict);
  }
  ctf_next_destroy(it);
  if (job == LINK)
    link_archive(archive, choices);
  else
    ctf_arc_close(archive);
  return opened;
}

unsigned chosen_form(unsigned choices) {
  return (choices % NARROW_SYMBOLS >> LINK_FLAG_SHIFT) % (CTF_EXT_COMBINE_SEPARATED + 1);
}

unsigned exercise_result(ctf_archive_t* archive, int error, unsigned choices) {
  require_reason(archive != NULL, error);
  if (archive == NULL)
    return 0;
  ctf_dict_t* dict = ctf_dict_open(archive, NULL, &error);
  require_opened(dict, error);
  convert_dict(dict, CTF_EXT_FORMAT_GNU_V3, choices & ~VARIANT);
  convert_dict(dict, CTF_EXT_FORMAT_BTF, choices & ~(VARIANT | SECOND_VARIANT));
  ctf_dict_close(dict);
  return exercise_archive(archive, choices);
}
