#include "input.h"

#include "report.h"

#include <stdlib.h>
#include <string.h>

bool has_symbols(const ctf_dict_t* dict) { return ctf_getsymsect(dict).cts_data != NULL; }

static void apply_model(ctf_dict_t* dict, const struct options* options) {
  if (options->model == UNSET)
    return;
  ctf_setmodel(dict, options->model);
  if (ctf_parent_dict(dict))
    ctf_setmodel(ctf_parent_dict(dict), options->model);
}

/// Unlike ctf_dict_open, gives the same handle as lookups across the archive do.
static ctf_dict_t* shared_parent(ctf_archive_t* archive, int* code) {
  ctf_next_t* it = NULL;
  const char* name;
  ctf_dict_t* dict;
  while ((dict = ctf_archive_next(archive, &it, &name, 0, code)) && strcmp(name, ".ctf") != 0)
    ctf_dict_close(dict);
  ctf_next_destroy(it);
  if (!dict && *code == ECTF_NEXT_END)
    *code = ECTF_ARNNAME;
  return dict;
}

ctf_dict_t* open_parent(const char* path, const struct options* options, ctf_archive_t** kept) {
  int code;
  ctf_archive_t* archive = ctf_open(path, NULL, &code);
  ctf_dict_t* dict = archive ? shared_parent(archive, &code) : NULL;
  if (kept)
    *kept = archive;
  else
    ctf_close(archive);
  if (!dict) {
    report_failure(path, NULL, code);
    return NULL;
  }
  if (ctf_parent_name(dict)) {
    report_error(path, "this is a child of '%s', so it cannot be a parent", ctf_parent_name(dict));
    ctf_dict_close(dict);
    return NULL;
  }
  apply_model(dict, options);
  return dict;
}

static bool has_label(ctf_dict_t* dict, const char* name) {
  ctf_lblinfo_t info;
  return ctf_label_info(dict, name, &info) == 0;
}

bool adopt(ctf_dict_t* dict, const char* place, ctf_dict_t* parent) {
  if (!ctf_parent_name(dict) || ctf_parent_dict(dict))
    return true;
  if (!parent)
    return FAIL(place, "this is a child of '%s'; name that file with --parent",
                ctf_parent_name(dict));
  const char* label = ctf_ext_parent_label(dict);
  if (label && *label && !has_label(parent, label))
    report_warning(place, "made against the label '%s', which the parent lacks", label);
  // A raw dict does not record its data model, so it takes the other's.
  if (!has_symbols(dict))
    ctf_setmodel(dict, ctf_getmodel(parent));
  else if (!has_symbols(parent))
    ctf_setmodel(parent, ctf_getmodel(dict));
  return ctf_import(dict, parent) == 0 || report_failure(place, dict, ctf_errno(dict));
}

static bool add_member(struct input* input, struct member member, int code,
                       const struct options* options) {
  if (member.dict)
    apply_model(member.dict, options);
  if (member.dict ? adopt(member.dict, member.place, input->parent.dict)
                  : report_failure(member.place, NULL, code)) {
    input->members[input->count++] = member;
    return true;
  }
  ctf_dict_close(member.dict);
  free(member.place);
  return false;
}

static bool open_members(struct input* input, const struct options* options) {
  const size_t total = ctf_archive_count(input->archive);
  input->members = allocated(calloc(total + 1, sizeof *input->members));
  bool ok = true;
  bool is_found = false;
  ctf_next_t* it = NULL;
  for (size_t at = 0; at < total; ++at) {
    struct member member = {0};
    int code = 0;
    member.dict = ctf_archive_next(input->archive, &it, &member.name, 0, &code);
    if (options->member && !(member.name && strcmp(member.name, options->member) == 0)) {
      ctf_dict_close(member.dict);
      continue;
    }
    is_found = true;
    member.place = total == 1    ? formatted("%s", input->path)
                   : member.name ? formatted("%s(%s)", input->path, member.name)
                                 : formatted("%s(member %zu of %zu)", input->path, at + 1, total);
    ok &= add_member(input, member, code, options);
  }
  ctf_next_destroy(it);
  if (options->member && !is_found) {
    report_queued(input->path, NULL);
    return FAIL(input->path, "no readable member is called '%s'", options->member);
  }
  return ok;
}

bool input_open(struct input* input, const char* path, const struct options* options) {
  *input = (struct input){.path = path};
  int code;
  input->archive = ctf_open(path, NULL, &code);
  if (!input->archive)
    return report_failure(path, NULL, code);
  report_queued(path, NULL);
  if (options->parent) {
    input->parent = (struct member){open_parent(options->parent, options, &input->parent_archive),
                                    options->parent, formatted("%s", options->parent)};
    if (!input->parent.dict)
      return false;
  }
  return open_members(input, options);
}

static void close_member(struct member* member) {
  if (member->dict)
    report_queued(member->place, member->dict);
  ctf_dict_close(member->dict);
  free(member->place);
}

void input_close(struct input* input) {
  for (size_t at = 0; at < input->count; ++at)
    close_member(&input->members[at]);
  close_member(&input->parent);
  free(input->members);
  ctf_close(input->archive);
  ctf_close(input->parent_archive);
}

bool reached_end(const struct member* member, ctf_next_t* it) {
  const int code = ctf_errno(member->dict);
  ctf_next_destroy(it);
  return code == ECTF_NEXT_END || report_failure(member->place, member->dict, code);
}

bool visit_labels(const struct member* member, ctf_label_f* visit, void* argument) {
  ctf_dict_t* dict = member->dict;
  return ctf_label_iter(dict, visit, argument) == 0 || ctf_errno(dict) == ECTF_NOLABELDATA ||
         FAIL(member->place, "labels: %s", ctf_errmsg(ctf_errno(dict)));
}
