/* Opens BTF alone, against a base or with a distilled one, and writes and merges what opens. */
#include "exercise.h"
#include "sandbox.h"
#include "targets.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum { KERNEL_VALUES = CTF_EXT_KERNEL_IGNORE + 1 };

static ctf_dict_t* open_raw(span bytes) {
  int error = 0;
  ctf_dict_t* dict =
      ctf_simple_open((const char*)bytes.data, bytes.size, NULL, 0, 0, NULL, 0, &error);
  require_reason(dict != NULL, error);
  return dict;
}

/* A distilled base can only come in an ELF file. */
static ctf_dict_t* open_with_outline(span btf, span outline) {
  static const char names[] = "\0.BTF\0.BTF.base";
  struct {
    Elf64_Ehdr header;
    Elf64_Shdr sections[4];
    char names[sizeof names];
  } start = {
      .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                             BYTE_ORDER == BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
                 .e_type = ET_REL,
                 .e_version = EV_CURRENT,
                 .e_shoff = sizeof start.header,
                 .e_ehsize = sizeof start.header,
                 .e_shentsize = sizeof *start.sections,
                 .e_shnum = 4,
                 .e_shstrndx = 1},
      .sections = {
          {0},
          {.sh_type = SHT_STRTAB,
           .sh_offset = sizeof start.header + sizeof start.sections,
           .sh_size = sizeof names},
          {.sh_name = 1, .sh_type = SHT_PROGBITS, .sh_offset = sizeof start, .sh_size = btf.size},
          {.sh_name = 1 + sizeof ".BTF",
           .sh_type = SHT_PROGBITS,
           .sh_offset = sizeof start + btf.size,
           .sh_size = outline.size}}};
  memcpy(start.names, names, sizeof names);
  const size_t size = sizeof start + btf.size + outline.size;
  const span file = {malloc(size), size};
  mempcpy(mempcpy(mempcpy(file.data, &start, sizeof start), btf.data, btf.size), outline.data,
          outline.size);
  int error = 0;
  ctf_archive_t* archive = ctf_ext_open(sandbox_write("input", file), CTF_EXT_FROM_BTF, &error);
  free(file.data);
  ctf_dict_t* dict = archive != NULL ? ctf_dict_open(archive, NULL, &error) : NULL;
  require_reason(dict != NULL, error);
  ctf_arc_close(archive);
  return dict;
}

static span write_btf(ctf_dict_t* dict, ctf_dict_t* base, unsigned kernel, int order) {
  const ctf_ext_write_options_t options = {.size = sizeof options,
                                           .format = CTF_EXT_FORMAT_BTF,
                                           .byte_order = order,
                                           .parent = base,
                                           .kernel = kernel};
  span bytes = {NULL, 0};
  bytes.data = ctf_ext_write(dict, &options, &bytes.size);
  require_reason(bytes.data != NULL, ctf_errno(dict));
  drain_messages(dict);
  return bytes;
}

static bool is_from_file(ctf_dict_t* dict) {
  return ctf_ext_dialect(dict) == CTF_EXT_DIALECT_BTF && ctf_getdatasect(dict).cts_data != NULL;
}

/* Writes the dict whole, or beyond `base` if that is set. */
static void write_and_read(ctf_dict_t* dict, ctf_dict_t* base, unsigned choices) {
  const int order = choices & BIG_ENDIAN_OUTPUT ? CTF_EXT_ORDER_BIG : CTF_EXT_ORDER_LITTLE;
  const unsigned kernel = (choices >> LINK_FLAG_SHIFT) % KERNEL_VALUES;
  const span bytes = write_btf(dict, base, kernel, order);
  if (bytes.data == NULL)
    return;
  ctf_dict_t* copy = open_raw(bytes);
  require_opened(copy, 0);

  base = base != NULL ? base : ctf_parent_dict(dict);
  span base_bytes = {NULL, 0};
  if (base != NULL) {
    base_bytes = write_btf(base, NULL, is_from_file(base) ? CTF_EXT_KERNEL_IGNORE : kernel, order);
    require(base_bytes.data != NULL, "the base of what was written can be written");
    ctf_dict_t* base_copy = open_raw(base_bytes);
    require_opened(base_copy, 0);
    if (ctf_import(copy, base_copy) != 0)
      print_messages(copy);
    require(ctf_parent_dict(copy) == base_copy, "split BTF that was written takes its base");
    ctf_dict_close(base_copy);
  }

  const span again = write_btf(copy, NULL, CTF_EXT_KERNEL_DEFAULT, order);
  require(again.data != NULL && again.size == bytes.size &&
              memcmp(again.data, bytes.data, bytes.size) == 0,
          "BTF is written back as it was read");
  if ((choices & JOB_MASK) == 0)
    query_dict(copy);
  ctf_dict_close(copy);
  free(again.data);
  free(base_bytes.data);
  free(bytes.data);
}

static void merge_with(ctf_dict_t* dict, ctf_dict_t* other, unsigned choices) {
  ctf_dict_t* sources[] = {dict, other};
  int error = 0;
  ctf_dict_t* merged = ctf_ext_merge(sources, 2, &error);
  require_reason(merged != NULL, error);
  if (merged == NULL)
    return;
  ctf_id_t id = 0;
  for (ctf_next_t* it = NULL;
       (id = ctf_ext_type_kind_next(dict, &it, CTF_EXT_K_FUNC_LINKAGE)) != CTF_ERR;)
    require(ctf_ext_type_linkage(merged, ctf_ext_merged_type(merged, dict, id)) ==
                ctf_ext_type_linkage(dict, id),
            "a merge keeps each function");
  exercise_dict(merged, choices);
  write_and_read(merged, choices & VARIANT ? ctf_parent_dict(dict) : NULL, choices);
  ctf_dict_close(merged);
}

unsigned fuzz_btf(const fuzz_input* input) {
  const span* parts = input->parts;
  const unsigned choices = input->choices;
  ctf_dict_t* dict = parts[2].size > 0 ? open_with_outline(parts[0], parts[2]) : open_raw(parts[0]);
  if (dict == NULL)
    return 0;
  ctf_dict_t* base = open_raw(parts[1]);
  ctf_dict_t* other = open_raw(parts[3]);
  const bool is_split = ctf_parent_name(dict) != NULL;
  if (is_split && base != NULL) {
    /* What the first base left in the indexes must not outlast it. */
    if (choices & WITH_SYMBOLS) {
      ctf_import(dict, other);
      query_dict(dict);
    }
    const bool is_imported = ctf_import(dict, base) == 0;
    require_reason(is_imported, ctf_errno(dict));
    if (choices & COMPRESS)
      exercise_dict(base, choices);
  }
  exercise_dict(dict, choices);
  write_and_read(dict, is_split ? NULL : base, choices);
  if (choices & SECOND_VARIANT)
    merge_with(dict, other != NULL ? other : dict, choices);
  const unsigned reached = !is_split || ctf_parent_dict(dict) != NULL;
  ctf_dict_close(base);
  ctf_dict_close(other);
  ctf_dict_close(dict);
  return reached;
}
