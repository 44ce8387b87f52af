// A file of CTF with its dicts open and their parents imported.
#pragma once

#include "options.h"
#include "report.h"
#include "walks.h"

namespace ctftool {

struct InputDict {
  Dict handle;
  /// The name of the archive member, or the path of a --parent.
  const char* name = nullptr;
  /// For messages: the file, and the member if there are several.
  std::string place;

  ctf_dict_t* get() const { return handle.get(); }

  /// Whether a walk over this dict saw everything. Reports the error otherwise.
  template <class Item, class Step> bool reached_end(const Walk<Item, Step>& walk) const {
    if (walk.error())
      report_library_error(place, get(), walk.error());
    return !walk.error();
  }
  bool reached_end(const Labels& labels) const;
};

class Input {
public:
  /// Reports every failure, and keeps the dicts that did open.
  Input(const char* path, const Options& options);
  /// One of many, which share `parent` in place of --parent. Without CTF it warns and has no dicts.
  Input(const char* path, const Options& options, ctf_dict_t* parent);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  /// Reports the messages that are still queued.
  ~Input();

  bool is_complete() const { return is_complete_; }
  const char* path() const { return path_; }
  ctf_archive_t* archive() const { return archive_.get(); }
  bool has_several_members() const { return ctf_archive_count(archive()) > 1; }
  /// Those that --member selects, or all.
  const std::vector<InputDict>& dicts() const { return dicts_; }

  /// An ELF file is expected to name its compiler, which a raw one cannot.
  void warn_of_unknown_compiler() const;

  /// Both are null without --parent.
  const InputDict* parent() const { return parent_.handle ? &parent_ : nullptr; }
  ctf_archive_t* parent_archive() const { return parent_archive_.get(); }

private:
  void open_files(const Options& options);
  bool open_dicts(const Options& options, ctf_dict_t* parent);

  const char* path_;
  Archive archive_;
  Archive parent_archive_;
  InputDict parent_;
  std::vector<InputDict> dicts_;
  bool is_complete_ = false;
};

struct Parent {
  Archive archive;
  Dict dict;
};

/// Opens the dict that children of the file at path refer to.
Parent open_parent(const char* path, const Options& options);

/// Null, after a warning, if the file has no CTF.
Archive open_unless_empty(const char* path);

/// The data model that all the files which know theirs must have.
class CommonModel {
public:
  void require(const char* path, int model);
  std::optional<int> get() const { return source_ ? std::optional(model_) : std::nullopt; }

private:
  const char* source_ = nullptr;
  int model_ = 0;
};

/// Returns whether it has warned that the dict's array bounds may be reversed.
bool warn_of_unknown_order(ctf_dict_t* dict, Place place);

/// Gives dict the parent, if it is a child that lacks one. Fails then if parent is null.
void adopt(ctf_dict_t* dict, Place place, ctf_dict_t* parent);

} // namespace ctftool
