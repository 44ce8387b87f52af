#include "input.h"

#include "input_file.h"

#include <utility>

namespace ctftool {
namespace {

void apply_model(ctf_dict_t* dict, const Options& options) {
  if (!options.model)
    return;
  ctf_setmodel(dict, *options.model);
  if (ctf_dict_t* parent = ctf_parent_dict(dict))
    ctf_setmodel(parent, *options.model);
}

Archive open_archive(const char* path) {
  int code = 0;
  Archive archive(ctf_fdopen(InputFile(path).contents(), path, nullptr, &code));
  if (!archive)
    fail_in_library(path, nullptr, code);
  return archive;
}

/// Unlike ctf_dict_open, gives the same handle as lookups across the archive do.
Dict shared_parent(ctf_archive_t* archive, const char* path) {
  auto members = dicts_of(archive);
  for (NamedDict& member : members)
    if (std::string_view(member.name) == ".ctf")
      return std::move(member.dict);
  fail_in_library(path, nullptr, members.error() ? members.error() : ECTF_ARNNAME);
}

bool has_label(ctf_dict_t* dict, const char* name) {
  ctf_lblinfo_t info;
  return ctf_label_info(dict, name, &info) == 0;
}

std::string place_of_member(const char* path, const char* name, size_t index, size_t total) {
  if (total == 1)
    return path;
  return name ? formatted("%s(%s)", path, name)
              : formatted("%s(member %zu of %zu)", path, index + 1, total);
}

} // namespace

Parent open_parent(const char* path, const Options& options) {
  Archive archive = open_archive(path);
  Dict dict = shared_parent(archive.get(), path);
  if (const char* name = ctf_parent_name(dict.get()))
    fail(path, "this is a child of '%s', so it cannot be a parent", name);
  apply_model(dict.get(), options);
  return {std::move(archive), std::move(dict)};
}

Archive open_unless_empty(const char* path) {
  int code = 0;
  Archive archive(ctf_fdopen(InputFile(path).contents(), path, nullptr, &code));
  if (!archive && code != ECTF_NOCTFDATA)
    fail_in_library(path, nullptr, code);
  report_queued(path, nullptr);
  if (!archive)
    report_warning(path, "skipped, since it has no CTF");
  return archive;
}

void CommonModel::require(const char* path, int model) {
  if (source_ && model_ != model)
    fail(path, "its pointers differ in size from those of %s", source_);
  if (!source_)
    source_ = path;
  model_ = model;
}

void adopt(ctf_dict_t* dict, Place place, ctf_dict_t* parent) {
  if (!ctf_parent_name(dict) || ctf_parent_dict(dict))
    return;
  if (!parent)
    fail(place, "this is a child of '%s'; name that file with --parent", ctf_parent_name(dict));
  const char* label = ctf_ext_parent_label(dict);
  if (label && *label && !has_label(parent, label))
    report_warning(place, "made against the label '%s', which the parent lacks", label);
  // A raw dict does not record its data model, so it takes the other's.
  if (!ctf_ext_model_is_known(dict))
    ctf_setmodel(dict, ctf_getmodel(parent));
  else if (!ctf_ext_model_is_known(parent))
    ctf_setmodel(parent, ctf_getmodel(dict));
  if (ctf_import(dict, parent) != 0)
    fail_in_library(place, dict, ctf_errno(dict));
}

bool warn_of_unknown_order(ctf_dict_t* dict, Place place) {
  if (ctf_ext_array_order(dict) != CTF_EXT_ARRAYS_UNKNOWN)
    return false;
  for (const auto& type : types_of(dict))
    if (ctf_arinfo_t outer, inner; ctf_array_info(dict, type.id, &outer) == 0 &&
                                   ctf_array_info(dict, outer.ctr_contents, &inner) == 0 &&
                                   outer.ctr_nelems != inner.ctr_nelems) {
      report_warning(place, "array bounds may be reversed: nothing says whether GCC before 14 "
                            "wrote them");
      return true;
    }
  return false;
}

void Input::warn_of_unknown_compiler() const {
  if (dicts_.empty() || ctf_ext_arc_file_model(archive()) == 0)
    return;
  for (const InputDict& dict : dicts_)
    if (warn_of_unknown_order(dict.get(), path_))
      return;
}

bool InputDict::reached_end(const Labels& labels) const {
  if (labels.error())
    report_error(place, "labels: %s", ctf_errmsg(labels.error()));
  return !labels.error();
}

Input::Input(const char* path, const Options& options) : path_(path) {
  is_complete_ = succeeds([&] { open_files(options); }) && open_dicts(options, parent_.get());
}

Input::Input(const char* path, const Options& options, ctf_dict_t* parent) : path_(path) {
  is_complete_ = succeeds([&] { archive_ = open_unless_empty(path); }) &&
                 (!archive_ || open_dicts(options, parent));
}

Input::~Input() {
  for (const InputDict& dict : dicts_)
    report_queued(dict.place, dict.get());
  if (parent())
    report_queued(parent_.place, parent_.get());
}

void Input::open_files(const Options& options) {
  archive_ = open_archive(path_);
  report_queued(path_, nullptr);
  if (options.parent) {
    Parent parent = open_parent(options.parent, options);
    parent_archive_ = std::move(parent.archive);
    parent_ = {std::move(parent.dict), options.parent, options.parent};
  }
}

// Not dicts_of, because a member that does not open must not hide those after it.
bool Input::open_dicts(const Options& options, ctf_dict_t* parent) {
  const size_t total = ctf_archive_count(archive());
  size_t selected = 0;
  Cursor cursor;
  for (size_t index = 0; index < total; ++index) {
    const char* name = nullptr;
    int code = 0;
    Dict dict(ctf_archive_next(archive(), cursor.get(), &name, 0, &code));
    if (options.member && !(name && std::string_view(name) == options.member))
      continue;
    ++selected;
    std::string place = place_of_member(path_, name, index, total);
    if (!dict) {
      report_library_error(place, nullptr, code);
      continue;
    }
    apply_model(dict.get(), options);
    if (succeeds([&] { adopt(dict.get(), place, parent); }))
      dicts_.push_back({std::move(dict), name, std::move(place)});
  }
  if (options.member && selected == 0) {
    report_queued(path_, nullptr);
    report_error(path_, "no readable member is called '%s'", options.member);
    return false;
  }
  return dicts_.size() == selected;
}

} // namespace ctftool
