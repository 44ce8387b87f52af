// ctftool link: deduplication outside ld.
#include "commands.h"
#include "elf_copy.h"
#include "input.h"
#include "output.h"
#include "report.h"

#include <ar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  LD_COMPRESSION_THRESHOLD = 4096,
  // From either of these on, a link is long enough to show progress.
  MANY_INPUTS = 100,
  MANY_BYTES = 4 << 20,
};

struct link {
  const struct options* options;
  struct list inputs;
  struct elf_file target;
  ctf_dict_t* parent;
  ctf_dict_t* output;
  /// The data model, and the ELF file or static library that fixed it, if one has.
  int model;
  const char* model_source;
  size_t added;
  bool shows_progress;
};

static bool fail(const struct link* link) {
  return report_failure(link->options->output, link->output, ctf_errno(link->output));
}

static bool is_long(const struct list* inputs) {
  off_t bytes = 0;
  struct stat status;
  for (size_t at = 0; at < inputs->count && at < MANY_INPUTS; ++at)
    if (stat(inputs->items[at], &status) == 0)
      bytes += status.st_size;
  return inputs->count >= MANY_INPUTS || bytes >= MANY_BYTES;
}

static int model_of_first_dict(ctf_archive_t* archive) {
  ctf_next_t* it = NULL;
  int code;
  ctf_dict_t* dict = ctf_archive_next(archive, &it, NULL, 0, &code);
  ctf_next_destroy(it);
  const int model = dict ? ctf_getmodel(dict) : UNSET;
  ctf_dict_close(dict);
  return model;
}

/// The data model of an ELF file or a static library; UNSET for any other input. Of an ELF file
/// only the class is read, since opening every dict here would undo the library's parallelism.
static int model_of_input(const char* path, ctf_archive_t* archive) {
  char start[SARMAG];
  FILE* file = fopen(path, "rb");
  if (!file)
    return UNSET;
  const bool is_read = fread(start, sizeof start, 1, file) == 1;
  fclose(file);
  if (!is_read)
    return UNSET;
  if (memcmp(start, ELFMAG, SELFMAG) == 0)
    return start[EI_CLASS] == ELFCLASS64 ? CTF_MODEL_LP64 : CTF_MODEL_ILP32;
  const bool is_library =
      memcmp(start, ARMAG, SARMAG) == 0 || memcmp(start, "!<thin>\n", SARMAG) == 0;
  return is_library ? model_of_first_dict(archive) : UNSET;
}

static bool agrees_on_model(struct link* link, const char* path, int model) {
  if (model == UNSET)
    return true;
  if (link->model_source && model != link->model)
    return FAIL(path, "its pointers differ in size from those of %s", link->model_source);
  if (!link->model_source)
    link->model_source = path;
  link->model = model;
  return true;
}

/// Gives the input its parent, and takes the data model from it if nothing else has told that.
static bool prepare(struct link* link, ctf_archive_t* archive, const char* path) {
  if (!link->parent && link->model != UNSET)
    return true;
  ctf_next_t* it = NULL;
  int code;
  ctf_dict_t* dict = ctf_archive_next(archive, &it, NULL, 0, &code);
  ctf_next_destroy(it);
  if (!dict)
    return code == ECTF_NEXT_END || report_failure(path, NULL, code);
  const bool ok = adopt(dict, path, link->parent);
  if (link->model == UNSET)
    link->model = ctf_getmodel(dict);
  ctf_dict_close(dict);
  return ok;
}

static bool add_input(struct link* link, const char* path) {
  int code;
  ctf_archive_t* archive = ctf_open(path, NULL, &code);
  if (!archive && code == ECTF_NOCTFDATA) {
    report_queued(path, NULL);
    report_warning(path, "skipped, since it has no CTF");
    return true;
  }
  if (!archive)
    return report_failure(path, NULL, code);
  report_queued(path, NULL);
  if (agrees_on_model(link, path, model_of_input(path, archive)) && prepare(link, archive, path) &&
      (ctf_link_add_ctf(link->output, archive, path) == 0 || fail(link))) {
    ++link->added;
    return true;
  }
  ctf_close(archive);
  return false;
}

static bool add_inputs(struct link* link) {
  const struct list* inputs = &link->inputs;
  bool ok = true;
  for (size_t at = 0; at < inputs->count; ++at) {
    if (link->shows_progress && at % 16 == 0)
      show_progress("reading input %zu of %zu", at + 1, inputs->count);
    ok &= add_input(link, inputs->items[at]);
  }
  return ok && (link->added > 0 || FAIL(link->options->output, "no input has any CTF"));
}

static bool add_mapping(const struct link* link, const char* mapping) {
  // Either name may hold an equals sign, so the inputs decide which one divides them.
  for (size_t at = 0; at < link->inputs.count; ++at) {
    const char* input = link->inputs.items[at];
    const size_t length = strlen(input);
    if (strncmp(mapping, input, length) == 0 && mapping[length] == '=' && mapping[length + 1])
      return ctf_link_add_cu_mapping(link->output, input, mapping + length + 1) == 0 || fail(link);
  }
  return FAIL(NULL, "--map '%s': expected INPUT=CHILD, with INPUT spelled as among the inputs",
              mapping);
}

static bool add_mappings(const struct link* link) {
  struct list mappings = {0};
  bool ok = list_add_expanded(&mappings, &link->options->mappings);
  for (size_t at = 0; ok && at < mappings.count; ++at)
    ok = add_mapping(link, mappings.items[at]);
  list_free(&mappings);
  return ok;
}

struct string_walk {
  ctf_sect_t strings;
  size_t next;
};

static const char* next_string(uint32_t* offset, void* argument) {
  struct string_walk* walk = argument;
  if (walk->next >= walk->strings.cts_size)
    return NULL;
  const char* text = (const char*)walk->strings.cts_data + walk->next;
  *offset = walk->next;
  walk->next += strlen(text) + 1;
  return text;
}

static bool report_symbols(const struct link* link, Elf_Scn* table) {
  ctf_sect_t symbols;
  struct string_walk walk = {.next = 1};
  if (!elf_file_symbols(&link->target, table, &symbols, &walk.strings))
    return false;
  if (ctf_link_add_strtab(link->output, next_string, &walk) < 0)
    return fail(link);
  Elf_Data* data = elf_getdata(table, NULL);
  for (size_t index = 0; index < symbols.cts_size / symbols.cts_entsize; ++index) {
    GElf_Sym symbol;
    if (!gelf_getsym(data, (int)index, &symbol))
      return elf_file_fail(&link->target);
    if (symbol.st_name >= walk.strings.cts_size)
      return FAIL(link->target.path, "damaged ELF file: dynamic symbol %zu has no name", index);
    ctf_link_sym_t reported = {
        .st_name = (const char*)walk.strings.cts_data + symbol.st_name,
        .st_symidx = index,
        .st_shndx = symbol.st_shndx,
        .st_type = GELF_ST_TYPE(symbol.st_info),
        .st_value = symbol.st_value,
    };
    if (ctf_link_add_linker_symbol(link->output, &reported) < 0)
      return fail(link);
  }
  return ctf_link_shuffle_syms(link->output) == 0 || fail(link);
}

static bool write_result(const struct link* link) {
  const struct options* options = link->options;
  const size_t threshold = options->compress == UNSET ? LD_COMPRESSION_THRESHOLD
                           : options->compress        ? 0
                                                      : SIZE_MAX;
  if (link->shows_progress)
    show_progress("writing");
  size_t size;
  unsigned char* bytes = ctf_link_write(link->output, &size, threshold);
  if (!bytes)
    return fail(link);
  report_queued(options->output, link->output);
  const struct ctf_section section = {GNU_SECTION, bytes, size, NULL};
  const bool ok = options->into ? write_elf_copy(&link->target, &section, options->output)
                                : write_output(options->output, bytes, size, NULL);
  free(bytes);
  return ok;
}

static bool link_inputs(struct link* link) {
  const struct options* options = link->options;
  if (!list_add_expanded(&link->inputs, &options->operands))
    return false;
  if (options->into && !(elf_file_open(&link->target, options->into) &&
                         agrees_on_model(link, options->into, elf_file_model(&link->target))))
    return false;
  if (options->parent) {
    link->parent = open_parent(options->parent, options, NULL);
    if (!link->parent)
      return false;
  }
  link->shows_progress = isatty(STDERR_FILENO) && is_long(&link->inputs);
  if (!add_inputs(link) || !add_mappings(link))
    return false;
  if (link->model != UNSET)
    ctf_setmodel(link->output, link->model);

  Elf_Scn* dynamic = options->into ? elf_file_section(&link->target, SHT_DYNSYM) : NULL;
  const int flags = options->sharing | (dynamic ? 0 : CTF_LINK_NO_FILTER_REPORTED_SYMS) |
                    (options->omits_variables ? CTF_LINK_OMIT_VARIABLES_SECTION : 0);
  if (link->shows_progress)
    show_progress("deduplicating %zu input%s", link->added, link->added == 1 ? "" : "s");
  if (ctf_link(link->output, flags) < 0)
    return fail(link);
  return (!dynamic || report_symbols(link, dynamic)) && write_result(link);
}

bool run_link(const struct options* options) {
  int code;
  struct link link = {.options = options, .model = options->model, .output = ctf_create(&code)};
  const bool ok = link.output ? link_inputs(&link) : report_failure(options->output, NULL, code);
  clear_progress();
  ctf_dict_close(link.output);
  ctf_dict_close(link.parent);
  elf_file_close(&link.target);
  list_free(&link.inputs);
  return ok;
}
