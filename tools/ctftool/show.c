// ctftool show: everything that has a given name.
#include "commands.h"
#include "layout.h"
#include "render.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>

struct match {
  ctf_dict_t* dict;
  ctf_id_t type;
};

struct search {
  const struct input* input;
  const char* name;
  size_t shown;
  /// The types shown for this name, since several dicts can lead to one.
  struct match* types;
  size_t type_count;
  bool ok;
};

static void begin_match(struct search* search, const struct member* member) {
  if (search->shown++ > 0)
    putchar('\n');
  if (ctf_archive_count(search->input->archive) > 1 || search->input->parent.dict)
    print_line("/* in %s */", member->name);
}

/// The selected member that can see a type which the library found in dict.
static const struct member* viewer_of(const struct input* input, ctf_dict_t* dict) {
  if (dict == input->parent.dict)
    return &input->parent;
  const struct member* child = NULL;
  for (size_t at = 0; at < input->count; ++at) {
    if (input->members[at].dict == dict)
      return &input->members[at];
    if (ctf_parent_dict(input->members[at].dict) == dict)
      child = &input->members[at];
  }
  return child;
}

static void show_type(struct search* search, ctf_dict_t* dict, ctf_id_t type) {
  if (ctf_parent_dict(dict) && ctf_type_isparent(dict, type))
    dict = ctf_parent_dict(dict);
  const struct member* member = viewer_of(search->input, dict);
  // GCC names a function's type after it, which would repeat the symbol.
  if (!member || (ctf_type_kind(dict, type) == CTF_K_FUNCTION && search->shown > 0))
    return;
  for (size_t at = 0; at < search->type_count; ++at)
    if (search->types[at].dict == dict && search->types[at].type == type)
      return;
  search->types =
      allocated(realloc(search->types, (search->type_count + 1) * sizeof *search->types));
  search->types[search->type_count++] = (struct match){dict, type};
  begin_match(search, member);
  search->ok &= render_type(member, type);
}

static void show_types(struct search* search, ctf_archive_t* archive, bool by_enumerator) {
  ctf_next_t* it = NULL;
  int code = 0;
  for (;;) {
    ctf_dict_t* dict = NULL;
    const ctf_id_t type =
        by_enumerator
            ? ctf_arc_lookup_enumerator_next(archive, search->name, &it, NULL, &dict, &code)
            : ctf_ext_arc_lookup_next(archive, search->name, &it, &dict, &code);
    if (type == CTF_ERR)
      break;
    show_type(search, dict, type);
    ctf_dict_close(dict);
  }
  ctf_next_destroy(it);
  if (code != ECTF_NEXT_END && code != ECTF_SYNTAX && code != ECTF_NOTYPE)
    search->ok = report_failure(search->input->path, NULL, code);
}

static ctf_id_t object_type(ctf_dict_t* dict, const char* name) {
  const ctf_id_t type = ctf_lookup_by_symbol_name(dict, name);
  return type != CTF_ERR ? type : ctf_lookup_variable(dict, name);
}

static void show_object(struct search* search, const struct member* member) {
  const ctf_id_t type = object_type(member->dict, search->name);
  if (type == CTF_ERR)
    return;
  // A child answers for its parent too, which may have its own turn.
  ctf_dict_t* parent = ctf_parent_dict(member->dict);
  if (parent && object_type(parent, search->name) == type &&
      viewer_of(search->input, parent) != member)
    return;
  begin_match(search, member);
  search->ok &= render_object(member, search->name, type);
}

static bool show_name(const struct input* input, const char* name, bool* has_output) {
  struct search search = {.input = input, .name = name, .ok = true};
  if (*has_output)
    putchar('\n');
  ctf_dict_t* parent = input->parent.dict;
  if (parent)
    show_object(&search, &input->parent);
  for (size_t at = 0; at < input->count; ++at)
    show_object(&search, &input->members[at]);
  if (input->parent_archive) {
    show_types(&search, input->parent_archive, false);
    show_types(&search, input->parent_archive, true);
  }
  show_types(&search, input->archive, false);
  show_types(&search, input->archive, true);
  free(search.types);
  *has_output = search.shown > 0;
  if (search.shown == 0)
    return FAIL(input->path, "no type, variable, function or enumerator is called '%s'", name);
  return search.ok;
}

bool run_show(const struct options* options) {
  struct input input;
  bool ok = input_open(&input, options->operands.items[0], options);
  bool has_output = false;
  for (size_t at = 1; input.count > 0 && at < options->operands.count; ++at)
    ok &= show_name(&input, options->operands.items[at], &has_output);
  input_close(&input);
  return ok;
}
