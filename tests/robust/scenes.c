#include "scenes.h"

#include "btf_calls.h"

enum { CHAIN = 40, ITEMS = 36, NESTING = 5, STARS = 18 };

const char* const scene_titles[SCENE_COUNT] = {"a GNU object",     "GNU symbols by position",
                                               "GNU version 1",    "an archive's child",
                                               "joined sections",  "a static library",
                                               "a Sun parent",     "a Sun child",
                                               "a FreeBSD parent", "a BTF base",
                                               "a BTF module",     "a distilled BTF module",
                                               "a created dict",   "a created child"};

const char* const scene_names[] = {"alias", "s", "RED", "object", "added", "head", NULL};

static const char* const subject_names[SUBJECT_COUNT] = {
    "alias", "struct wide", "struct nest", "enum many", "stars_t", "callback_t", "long_t"};

static scene model;
static byte_span source;
static ctf_id_t ids[SUBJECT_COUNT], other_ids[SUBJECT_COUNT];

static void add_subjects(raw_dict* raw) {
  ctf_id_t alias = INT;
  for (int i = 0; i < CHAIN; i++)
    alias = raw_typedef(raw, i == CHAIN - 1 ? "alias" : scratch_format("t%d", i), alias);
  raw_member members[ITEMS];
  raw_enumerator enumerators[ITEMS];
  for (int i = 0; i < ITEMS; i++) {
    members[i] = (raw_member){scratch_format("m%d", i), i == 1 ? alias : INT, UINT64_C(32) * i};
    enumerators[i] = (raw_enumerator){members[i].name, i};
  }
  raw_struct(raw, "wide", 4 * ITEMS, members, ITEMS);
  ctf_id_t inner = raw_struct(raw, NULL, 4, MEMBERS({"m7", alias, 0}));
  for (int i = 0; i < NESTING; i++)
    inner = raw_struct(raw, i == NESTING - 1 ? "nest" : NULL, 4, MEMBERS({"", inner, 0}));
  raw_enum(raw, "many", 4, enumerators, ITEMS);
  ctf_id_t pointer = alias;
  for (int i = 0; i < STARS; i++)
    pointer = raw_pointer(raw, pointer);
  raw_typedef(raw, "stars_t", pointer);
  raw_typedef(raw, "callback_t", raw_function(raw, alias, ARGUMENTS(pointer, inner, 0)));
  raw_typedef(raw, "long_t", raw_typedef(raw, scratch_format("t%0600d", 0), alias));
}

static raw_dict* unit(const char* cu_name, unsigned size) {
  raw_dict* raw = sample_unit(cu_name, size);
  add_subjects(raw);
  return raw;
}

static byte_span version_1(void) {
  raw_dict* raw = raw_new_as((raw_format){.version = 1});
  raw_int(raw, "int", 4);
  add_subjects(raw);
  return raw_finish(raw);
}

static byte_span by_position(void) {
  raw_dict* raw = raw_new_as((raw_format){
      .version = CTF_VERSION_3, .big_endian = !HOST_IS_BIG_ENDIAN, .compressed = true});
  raw->flags |= CTF_F_NEWFUNCINFO;
  raw_int(raw, "int", 4);
  raw_object_symbol(raw, NULL, INT);
  raw_function_symbol(raw, NULL, raw_function(raw, INT, ARGUMENTS(INT)));
  add_subjects(raw);
  return raw_finish(raw);
}

static byte_span in_dialect(int format, ctf_dict_t* parent) {
  return converted(open_bytes(source, NULL),
                   (ctf_ext_write_options_t){.format = format,
                                             .compress = format == CTF_EXT_FORMAT_FREEBSD_V3,
                                             .symbols = model.symbols,
                                             .strings = model.strings,
                                             .parent = parent,
                                             .parent_name = parent != NULL ? ".ctf" : NULL});
}

/* It has the tags and annotations of the sample kernel too, unless those are left to `base`. */
static byte_span in_btf(const raw_btf* base) {
  ctf_dict_t* unit = open_bytes(source, NULL);
  ctf_setmodel(unit, CTF_MODEL_LP64);
  return as_btf(merged_from(DICTS(unit, open_btf(btf_kernel()))), CTF_EXT_KERNEL_IGNORE,
                base != NULL ? open_btf(base) : NULL);
}

static byte_span with_child(byte_span parent, byte_span child) {
  model.member = "a.c";
  return raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", parent}, {"a.c", child}));
}

static byte_span contents(scene_kind kind, byte_span rival) {
  raw_buffer joined = {0};
  raw_dict* child = raw_new_child();
  byte_span parent;
  switch (kind) {
  case GNU_BY_POSITION:
    return by_position();
  case GNU_VERSION_1:
    model.symbols = model.strings = NULL;
    return version_1();
  case ARCHIVE_CHILD:
    raw_pointer(child, raw_typedef(child, "local_t", SAMPLE_STRUCT));
    raw_enum(child, "local", 4, ENUMERATORS({"RED", 9}));
    return with_child(source, raw_finish(child));
  case JOINED_SECTIONS:
    raw_put_bytes(&joined, source.data, source.size);
    raw_put_bytes(&joined, rival.data, rival.size);
    return (byte_span){joined.data, joined.size};
  case SUN_PARENT:
    return in_dialect(CTF_EXT_FORMAT_SUN_V2, NULL);
  case SUN_CHILD:
    parent = converted(open_raw(sample_unit("p.c", 24)),
                       (ctf_ext_write_options_t){.format = CTF_EXT_FORMAT_SUN_V2});
    return with_child(parent, in_dialect(CTF_EXT_FORMAT_SUN_V2, open_bytes(parent, NULL)));
  case FREEBSD_PARENT:
    return in_dialect(CTF_EXT_FORMAT_FREEBSD_V3, NULL);
  case BTF_BASE:
    return in_btf(NULL);
  case BTF_MODULE:
    return in_btf(btf_kernel());
  case BTF_DISTILLED:
    return in_btf(btf_outline());
  default:
    return source;
  }
}

static byte_span file_of(byte_span bytes, byte_span rival) {
  if (model.kind == STATIC_LIBRARY)
    return sample_library(source, rival);
  if (model.kind < BTF_BASE || model.kind > BTF_DISTILLED)
    return model.symbols != NULL ? sample_object(bytes) : bytes;
  const raw_symtab* table = sample_symbols();
  raw_elf_contents object = {.elf_class = table->elf_class, .btf = bytes, .symtab = table};
  if (model.kind == BTF_DISTILLED)
    object.btf_base = btf_finish(btf_outline());
  return raw_elf(object);
}

static void find_subjects(ctf_dict_t* dict, ctf_id_t* found) {
  for (int i = 0; i < SUBJECT_COUNT; i++) {
    found[i] = added(dict, ctf_lookup_by_name(dict, subject_names[i]));
    if (i >= MANY_STARS)
      found[i] = added(dict, ctf_type_reference(dict, found[i]));
  }
}

void prepare_scene(scene_kind kind) {
  const raw_symtab* table = sample_symbols();
  const byte_span rival = raw_finish(unit("b.c", 24));
  source = raw_finish(unit("a.c", 16));
  model = (scene){.kind = kind,
                  .symbols = &table->symbols,
                  .strings = &table->strings,
                  .other_path = scratch_file(rival),
                  .ids = ids,
                  .other_ids = other_ids,
                  .program = &new_sample_program(CTF_EXT_COMBINE_ANNOTATED)->program};
  raw_dict* arrays = raw_new();
  raw_name(arrays, "libctf: arrays nest innermost first");
  model.cube = raw_int(arrays, "int", 4);
  for (unsigned count = 2; count <= 4; count++)
    model.cube = raw_array(arrays, model.cube, count);
  model.inside_out = *ctf_section(raw_finish(arrays));
  const byte_span bytes = contents(kind, rival);
  model.data = *ctf_section(bytes);
  model.path = scratch_file(file_of(bytes, rival));
  model.base_data = *ctf_section(btf_finish(btf_kernel()));
  const scene first = open_scene();
  find_subjects(first.dict, ids);
  find_subjects(first.other, other_ids);
  model.integer = added(first.dict, ctf_lookup_by_name(first.dict, "int"));
  close_scene(&first);
}

static void* made(void* handle) {
  if (handle == NULL)
    ck_abort_msg("cannot open %s", scene_titles[model.kind]);
  return handle;
}

scene open_scene(void) {
  scene opened = model;
  opened.archive = made(ctf_open(model.path, NULL, NULL));
  opened.dict = made(ctf_dict_open(opened.archive, model.member, NULL));
  if (model.kind == BTF_MODULE || model.kind == BTF_DISTILLED)
    opened.base = made(ctf_bufopen(&model.base_data, NULL, NULL, NULL));
  if (model.kind == BTF_MODULE)
    made(ctf_import(opened.dict, opened.base) == 0 ? opened.base : NULL);
  ctf_archive_t* rival = made(ctf_open(model.other_path, NULL, NULL));
  opened.other = made(ctf_dict_open(rival, NULL, NULL));
  ctf_close(rival);
  ctf_setmodel(opened.other, ctf_getmodel(opened.dict));
  if (model.kind == CREATED || model.kind == CREATED_CHILD) {
    ctf_dict_t* copy = made(ctf_create(NULL));
    ctf_next_t* next = NULL;
    for (ctf_id_t type; (type = ctf_type_next(opened.dict, &next, NULL, 0)) != CTF_ERR;)
      ctf_add_type(copy, opened.dict, type);
    ctf_dict_close(opened.dict);
    opened.dict = copy;
  }
  if (model.kind == CREATED_CHILD) {
    ctf_dict_t* parent = opened.dict;
    opened.dict = made(ctf_create(NULL));
    made(ctf_import(opened.dict, parent) == 0 ? parent : NULL);
    ctf_dict_close(parent);
  }
  return opened;
}

void close_scene(const scene* opened) {
  ctf_dict_close(opened->dict);
  ctf_dict_close(opened->other);
  ctf_dict_close(opened->base);
  ctf_close(opened->archive);
}
