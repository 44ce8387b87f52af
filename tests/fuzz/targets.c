/* Splits an input into its parts and hands them to a parser. */
#include "targets.h"

#include "exercise.h"
#include "sandbox.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  ctf_sect_t data, symbols, strings;
  bool has_symbols;
} sections;

static sections sections_of(const fuzz_input* input) {
  const span* parts = input->parts;
  const size_t entry = input->choices & NARROW_SYMBOLS ? sizeof(Elf32_Sym) : sizeof(Elf64_Sym);
  return (sections){{".ctf", parts[0].data, parts[0].size, 1},
                    {".symtab", parts[1].data, parts[1].size, entry},
                    {".strtab", parts[2].data, parts[2].size, 0},
                    parts[1].size > 0};
}

static ctf_dict_t* open_plain(span bytes) {
  int error = 0;
  return ctf_simple_open((const char*)bytes.data, bytes.size, NULL, 0, 0, NULL, 0, &error);
}

/* Parts: a dict, a symbol table, its strings, a parent. */
static unsigned fuzz_dict(const fuzz_input* input) {
  const sections s = sections_of(input);
  int error = 0;
  ctf_dict_t* dict = ctf_bufopen(&s.data, s.has_symbols ? &s.symbols : NULL,
                                 s.has_symbols ? &s.strings : NULL, &error);
  require_reason(dict != NULL, error);
  if (dict == NULL)
    return 0;
  ctf_symsect_endianness(dict, !(input->choices & BIG_ENDIAN_SYMBOLS));
  ctf_dict_t* parent = open_plain(input->parts[3]);
  if (parent != NULL)
    ctf_import(dict, parent);
  ctf_dict_close(parent);
  exercise_dict(dict, input->choices);
  ctf_dict_close(dict);
  return 1;
}

/* Parts: an archive or a joined or compressed section, a symbol table, its strings. */
static unsigned fuzz_archive(const fuzz_input* input) {
  const sections s = sections_of(input);
  int error = 0;
  ctf_archive_t* archive = ctf_arc_bufopen(&s.data, s.has_symbols ? &s.symbols : NULL,
                                           s.has_symbols ? &s.strings : NULL, &error);
  if (archive != NULL)
    ctf_arc_symsect_endianness(archive, !(input->choices & BIG_ENDIAN_SYMBOLS));
  require_reason(archive != NULL, error);
  return exercise_archive(archive, input->choices);
}

static unsigned open_file(const fuzz_input* input) {
  int error = 0;
  const char* path = sandbox_write("input", input->parts[0]);
  /* A file brings its own symbols, so that bit is free to choose between CTF and BTF. */
  const int from = input->choices & VARIANT ? CTF_EXT_FROM_CTF : CTF_EXT_FROM_BTF;
  ctf_archive_t* archive = input->choices & NARROW_SYMBOLS ? ctf_ext_open(path, from, &error)
                                                           : ctf_open(path, NULL, &error);
  require_reason(archive != NULL, error);
  return exercise_archive(archive, input->choices);
}

/* Parts: an ELF file, the file "other" that its debug link names, the file of build ID 0xabcd. */
static unsigned fuzz_elf(const fuzz_input* input) {
  sandbox_write("other", input->parts[1]);
  sandbox_write(".build-id/ab/cd.debug", input->parts[2]);
  return open_file(input);
}

/* Parts: a static library, the file "other" that a thin one names. */
static unsigned fuzz_ar(const fuzz_input* input) {
  sandbox_write("other", input->parts[1]);
  return open_file(input);
}

static ctf_dict_t* dict_of_named_types(void) {
  int error = 0;
  ctf_dict_t* dict = ctf_create(&error);
  const ctf_encoding_t encoding = {CTF_INT_SIGNED, 0, 32};
  const ctf_id_t number = ctf_add_integer(dict, CTF_ADD_ROOT, "int", &encoding);
  ctf_add_integer(dict, CTF_ADD_ROOT, "long unsigned int", &encoding);
  ctf_add_float(dict, CTF_ADD_ROOT, "long double", &encoding);
  ctf_add_union(dict, CTF_ADD_ROOT, "u");
  ctf_add_enum(dict, CTF_ADD_ROOT, "e");
  const ctf_id_t bases[] = {number, ctf_add_struct(dict, CTF_ADD_ROOT, "node"),
                            ctf_add_typedef(dict, CTF_ADD_ROOT, "t", number)};
  for (size_t i = 0; i < sizeof bases / sizeof *bases; i++) {
    const ctf_arinfo_t array = {bases[i], number, 3};
    const ctf_funcinfo_t function = {bases[i], 2, i % 2 ? CTF_FUNC_VARARG : 0};
    ctf_add_pointer(dict, CTF_ADD_ROOT, ctf_add_array(dict, CTF_ADD_ROOT, &array));
    ctf_add_pointer(dict, CTF_ADD_ROOT, ctf_add_function(dict, CTF_ADD_ROOT, &function, bases));
    ctf_add_restrict(dict, CTF_ADD_ROOT, ctf_add_pointer(dict, CTF_ADD_ROOT, bases[i]));
    ctf_add_volatile(dict, CTF_ADD_ROOT, ctf_add_const(dict, CTF_ADD_ROOT, bases[i]));
  }
  return dict;
}

/* Parts: a type name, and the archive to seek it in if not the usual one. */
static unsigned fuzz_name(const fuzz_input* input) {
  static span usual;
  if (usual.data == NULL) {
    ctf_dict_t* dict = dict_of_named_types();
    usual.data = ctf_write_mem(dict, &usual.size, SIZE_MAX);
    ctf_dict_close(dict);
  }
  const span bytes = input->parts[1].size > 0 ? input->parts[1] : usual;
  const ctf_sect_t data = {".ctf", bytes.data, bytes.size, 1};
  int error = 0;
  ctf_archive_t* archive = ctf_arc_bufopen(&data, NULL, NULL, &error);
  if (archive == NULL)
    return 0;
  char* name = strndup((const char*)input->parts[0].data, input->parts[0].size);
  ctf_next_t* it = NULL;
  ctf_dict_t* dict = NULL;
  unsigned found = 0;
  for (ctf_id_t type = 0;
       found < 4 && (type = ctf_ext_arc_lookup_next(archive, name, &it, &dict, &error)) != CTF_ERR;
       found++) {
    query_type(dict, type);
    free(ctf_ext_type_declaration(dict, type, name));
    ctf_dict_close(dict);
  }
  ctf_next_destroy(it);
  dict = ctf_dict_open(archive, NULL, &error);
  if (dict != NULL)
    ctf_lookup_by_name(dict, name);
  ctf_dict_close(dict);
  ctf_arc_close(archive);
  free(name);
  return found;
}

fuzz_target* target_for(const char* path) {
  static const struct {
    const char* name;
    fuzz_target* run;
  } targets[] = {
      {"dict", fuzz_dict}, {"archive", fuzz_archive}, {"elf", fuzz_elf}, {"ar", fuzz_ar},
      {"name", fuzz_name}, {"calls", fuzz_calls},     {"btf", fuzz_btf}, {"combine", fuzz_combine},
#ifdef HAS_DWARF
      {"dies", fuzz_dies}, {"dwarf", fuzz_dwarf},
#endif
  };
  const char* slash = strrchr(path, '/');
  const char* name = slash != NULL ? slash + 1 : path;
  const size_t length = strcspn(name, "-");
  for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
    if (strlen(targets[i].name) == length && memcmp(targets[i].name, name, length) == 0)
      return targets[i].run;
  fprintf(stderr, "%s: no such target\n", path);
  exit(EXIT_FAILURE);
}

unsigned run_target(fuzz_target* target, const unsigned char* data, size_t size) {
  static const char separator[] = "<PART>";
  if (size < CHOICE_BYTES)
    return 0;
  const unsigned char* end = data + size - CHOICE_BYTES;
  fuzz_input input = {.choices = end[0] | end[1] << 8};
  /* Each part ends with its own allocation, so that a sanitizer sees any read past it. */
  const size_t shift = input.choices & MISALIGNED ? 1 : 0;
  unsigned char* copies[PART_COUNT];
  for (int i = 0; i < PART_COUNT; i++) {
    const unsigned char* stop = memmem(data, end - data, separator, strlen(separator));
    const size_t length = (stop != NULL ? stop : end) - data;
    copies[i] = malloc(length > 0 ? shift + length : 1);
    input.parts[i] = (span){memcpy(copies[i] + shift, data, length), length};
    data = stop != NULL ? stop + strlen(separator) : end;
  }
  const unsigned reached = target(&input);
  drain_messages(NULL);
  for (int i = 0; i < PART_COUNT; i++)
    free(copies[i]);
  return reached;
}

span read_input(const char* path) {
  FILE* file = fopen(path, "rb");
  const long size = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  if (size <= 0) {
    fprintf(stderr, "%s: unreadable or empty\n", path);
    exit(EXIT_FAILURE);
  }
  const span input = {malloc(size), size};
  rewind(file);
  require(fread(input.data, 1, input.size, file) == input.size, "the input can be read");
  fclose(file);
  return input;
}
