/* The same types in each kind of dict, opened afresh so that no index is built yet. They are large
   enough for the library's slow paths: long chains, long names, many members and deep nests. */
#ifndef TESTS_SCENES_H
#define TESTS_SCENES_H

#include "sample_program.h"
#include "samples.h"

typedef enum {
  GNU_OBJECT,
  GNU_BY_POSITION, /* Its symbols have no index, and it is compressed and foreign. */
  GNU_VERSION_1,
  ARCHIVE_CHILD,
  JOINED_SECTIONS,
  STATIC_LIBRARY,
  SUN_PARENT,
  SUN_CHILD,
  FREEBSD_PARENT,
  BTF_BASE,
  BTF_MODULE,    /* It has imported the scene's base. */
  BTF_DISTILLED, /* Its parent is the outline in its own file. */
  CREATED,
  CREATED_CHILD, /* Its parent is created too, and holds the types. */
  SCENE_COUNT
} scene_kind;

typedef enum {
  LONG_ALIAS,
  WIDE_STRUCT,
  NESTED_STRUCT,
  WIDE_ENUM,
  MANY_STARS,
  CALLBACK,
  LONG_NAME,
  SUBJECT_COUNT
} subject;

typedef struct {
  scene_kind kind;
  /* What it was opened from. A created dict has the first scene's. */
  const char* path;
  ctf_sect_t data;
  const ctf_sect_t *symbols, *strings;
  ctf_archive_t* archive;
  ctf_dict_t* dict;
  const char* member; /* The name of dict in the archive. */
  /* A dict with the same types, apart from the size of "struct s". */
  ctf_dict_t* other;
  const char* other_path;
  /* In a scene of split BTF, a kernel that it fits. */
  ctf_dict_t* base;
  ctf_sect_t base_data;
  const ctf_id_t *ids, *other_ids; /* By subject. */
  ctf_id_t integer;
  /* A dict whose arrays nest inside out, and its array of three bounds. */
  ctf_sect_t inside_out;
  ctf_id_t cube;
  const ctf_ext_program_t* program;
} scene;

extern const char* const scene_titles[SCENE_COUNT];
/* The names of the subjects and of some other things in a scene, and then NULL. */
extern const char* const scene_names[];

/* Call first, in each test. */
void prepare_scene(scene_kind kind);
/* These two neither use scratch memory nor assert, since both allocate. */
scene open_scene(void);
void close_scene(const scene* opened);

#endif
