// ctftool convert: one dict in another dialect or byte order, or as a child.
#include "commands.h"
#include "elf_copy.h"
#include "input.h"
#include "output.h"
#include "report.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FREEBSD_VERSION = 3 };

struct conversion {
  const struct options* options;
  struct input input;
  struct elf_file target;
  ctf_dict_t* dict;
  const char* place;
  ctf_dict_t* new_parent;
  ctf_ext_label_t* labels;
  struct list label_names;
  Elf_Scn* table;
  ctf_sect_t symbols;
  ctf_sect_t strings;
  ctf_ext_write_options_t writing;
};

static int format_of(ctf_dict_t* dict) {
  if (ctf_ext_dialect(dict) == CTF_EXT_DIALECT_GNU)
    return CTF_EXT_FORMAT_GNU_V3;
  return ctf_ext_version(dict) == FREEBSD_VERSION ? CTF_EXT_FORMAT_FREEBSD_V3
                                                  : CTF_EXT_FORMAT_SUN_V2;
}

/// All dialects begin with the same preamble.
static bool is_compressed(const ctf_dict_t* dict) {
  const ctf_sect_t data = ctf_getdatasect(dict);
  const unsigned char* bytes = data.cts_data;
  return data.cts_size >= sizeof(ctf_preamble_t) &&
         bytes[offsetof(ctf_preamble_t, ctp_flags)] & CTF_F_COMPRESS;
}

static bool choose_dict(struct conversion* conversion) {
  const struct options* options = conversion->options;
  struct input* input = &conversion->input;
  if (!input_open(input, options->operands.items[0], options))
    return false;
  if (input->count != 1)
    return FAIL(input->path,
                "this is an archive of %zu dicts; choose one with --member (.ctf is the parent, "
                "and dump lists the others)",
                input->count);
  if (options->into && ctf_archive_count(input->archive) > 1)
    report_warning(input->path, "only the member '%s' goes into %s", input->members->name,
                   options->output);
  conversion->dict = input->members->dict;
  conversion->place = input->members->place;
  ctf_ref(conversion->dict);
  return true;
}

/// The symbol types of a raw Sun dict have no names until it is paired with its table.
static bool pair_with_symbols(struct conversion* conversion) {
  const ctf_sect_t data = ctf_getdatasect(conversion->dict);
  int code;
  ctf_dict_t* paired = ctf_bufopen(&data, &conversion->symbols, &conversion->strings, &code);
  if (!paired)
    return report_failure(conversion->place, NULL, code);
  ctf_symsect_endianness(paired, elf_file_order(&conversion->target) == CTF_EXT_ORDER_LITTLE);
  ctf_dict_t* parent = ctf_parent_dict(conversion->dict);
  // The input still holds the first dict, whose bytes are borrowed.
  ctf_dict_close(conversion->dict);
  conversion->dict = paired;
  return adopt(paired, conversion->place, parent);
}

static bool use_target(struct conversion* conversion) {
  struct elf_file* target = &conversion->target;
  if (!elf_file_open(target, conversion->options->into))
    return false;
  if (has_symbols(conversion->dict) && ctf_getmodel(conversion->dict) != elf_file_model(target))
    return FAIL(conversion->place, "its pointers differ in size from those of %s", target->path);
  conversion->writing.byte_order = elf_file_order(target);
  Elf_Scn* table = elf_file_section(target, SHT_SYMTAB);
  if (!table)
    table = elf_file_section(target, SHT_DYNSYM);
  if (!table)
    return true;
  if (!elf_file_symbols(target, table, &conversion->symbols, &conversion->strings))
    return false;
  // GNU's format names its symbols, which keeps them all and survives stripping.
  if (conversion->writing.format != CTF_EXT_FORMAT_GNU_V3) {
    conversion->table = table;
    conversion->writing.symbols = &conversion->symbols;
    conversion->writing.strings = &conversion->strings;
    conversion->writing.symbol_order = elf_file_order(target);
  }
  return has_symbols(conversion->dict) ||
         ctf_ext_dialect(conversion->dict) != CTF_EXT_DIALECT_SUN || pair_with_symbols(conversion);
}

static bool set_labels(struct conversion* conversion) {
  const struct list* given = &conversion->options->labels;
  if (given->count == 0 && !conversion->options->drops_labels)
    return true;
  conversion->labels = allocated(calloc(given->count + 1, sizeof *conversion->labels));
  conversion->writing.labels = conversion->labels;
  conversion->writing.label_count = given->count;
  for (size_t at = 0; at < given->count; ++at) {
    list_add(&conversion->label_names, given->items[at]);
    char* name = conversion->label_names.items[at];
    char* equals = strrchr(name, '=');
    char* end = "";
    errno = 0;
    if (equals) {
      *equals = '\0';
      conversion->labels[at].last_type = strtoul(equals + 1, &end, 0);
    }
    if (!*name || *end || errno || (equals && !isdigit((unsigned char)equals[1])))
      return FAIL(NULL, "--label '%s': expected NAME or NAME=ID", given->items[at]);
    conversion->labels[at].name = name;
  }
  return true;
}

static bool set_parent(struct conversion* conversion) {
  const struct options* options = conversion->options;
  ctf_ext_write_options_t* writing = &conversion->writing;
  writing->parent_name = options->parent_name;
  writing->parent_label = options->parent_label;
  if (!options->uniquify)
    return ctf_parent_name(conversion->dict) || !(options->parent_name || options->parent_label) ||
           FAIL(conversion->place, "this is no child, so it records no parent; see --uniquify");
  conversion->new_parent = open_parent(options->uniquify, options, NULL);
  writing->parent = conversion->new_parent;
  if (!writing->parent_name)
    writing->parent_name = basename(options->uniquify);
  return conversion->new_parent != NULL;
}

static bool convert(struct conversion* conversion) {
  const struct options* options = conversion->options;
  if (!choose_dict(conversion))
    return false;
  ctf_ext_write_options_t* writing = &conversion->writing;
  *writing = (ctf_ext_write_options_t){
      .size = sizeof *writing,
      .format = options->format == UNSET ? format_of(conversion->dict) : options->format,
      .byte_order = ctf_ext_byte_order(conversion->dict),
      .compress = options->compress == UNSET ? is_compressed(conversion->dict) : options->compress,
  };
  if ((options->into && !use_target(conversion)) || !set_labels(conversion) ||
      !set_parent(conversion))
    return false;
  if (options->byte_order != UNSET)
    writing->byte_order = options->byte_order;

  size_t size;
  unsigned char* bytes = ctf_ext_write(conversion->dict, writing, &size);
  if (!bytes)
    return report_failure(conversion->place, conversion->dict, ctf_errno(conversion->dict));
  report_queued(conversion->place, conversion->dict);
  const struct ctf_section section = {writing->format == CTF_EXT_FORMAT_GNU_V3 ? GNU_SECTION
                                                                               : SUN_SECTION,
                                      bytes, size, conversion->table};
  const bool ok = options->into ? write_elf_copy(&conversion->target, &section, options->output)
                                : write_output(options->output, bytes, size, NULL);
  free(bytes);
  return ok;
}

bool run_convert(const struct options* options) {
  struct conversion conversion = {.options = options};
  const bool ok = convert(&conversion);
  ctf_dict_close(conversion.dict);
  ctf_dict_close(conversion.new_parent);
  input_close(&conversion.input);
  elf_file_close(&conversion.target);
  list_free(&conversion.label_names);
  free(conversion.labels);
  return ok;
}
