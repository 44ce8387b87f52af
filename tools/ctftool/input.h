// A file of types with its dicts open and their parents imported.
#pragma once

#include "parents.h"
#include "walks.h"

namespace tools {

struct InputDict {
  Dict handle;
  /// The name of the archive member, or the path of a parent.
  const char* name = nullptr;
  /// For messages: the file, and the member if there are several.
  std::string place;
  /// Then its format is only what holds the types, and it has no version and no file IDs.
  bool is_from_dwarf = false;

  ctf_dict_t* get() const { return handle.get(); }

  /// 0 unless the file is BTF, and for a type that it only implies.
  ctf_id_t file_id_of(ctf_id_t id) const;

  /// The distilled base that this dict's own file carries, while that is its parent.
  std::optional<InputDict> outline() const;

  /// Whether a walk over this dict saw everything. Reports the error otherwise.
  template <class Items> bool reached_end(const Items& walk) const {
    if (walk.error() == ECTF_NOPARENT && !is_btf(get())) {
      report_warning(place, "its variables cannot be listed without the parent");
      return true;
    }
    if (walk.error())
      report_library_error(place, get(), walk.error());
    return !walk.error();
  }
  bool reached_end(const Labels& labels) const;
};

class Input {
public:
  /// One of many warns if it has no types, and then has no dicts.
  enum class Role : bool { alone, one_of_many };

  /// Reports every failure, and keeps the dicts that did open.
  Input(const char* path, const Options& options, Parents& parents, Role role = Role::alone,
        DwarfForm form = DwarfForm::annotated);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  /// Reports the messages that are still queued.
  ~Input();

  bool is_complete() const { return is_complete_; }
  const char* path() const { return path_; }
  ctf_archive_t* archive() const { return types_.archive.get(); }
  bool has_several_members() const { return ctf_archive_count(archive()) > 1; }
  /// Those that --member selects, or all.
  const std::vector<InputDict>& dicts() const { return dicts_; }

  std::vector<ctf_dict_t*> handles() const;
  /// Fails unless it is complete and has a dict.
  void require_complete() const;

  /// An ELF file is expected to name its compiler, which a raw one cannot.
  void warn_of_unknown_compiler() const;

  /// The file of --parent, or the base that was found. Both are null if there is neither.
  const InputDict* parent() const { return parent_ ? &parent_dict_ : nullptr; }
  ctf_archive_t* parent_archive() const { return parent_ ? parent_->archive.get() : nullptr; }

private:
  bool open_dicts(const Options& options, Parents& parents);
  void note_parent(const Parent* parent);

  const char* path_;
  FileTypes types_;
  const Parent* parent_ = nullptr;
  InputDict parent_dict_;
  std::vector<InputDict> dicts_;
  bool is_complete_ = false;
};

/// The data model that all the files which know theirs must have.
class CommonModel {
public:
  void require(const char* path, int model);

private:
  const char* source_ = nullptr;
  int model_ = 0;
};

/// Returns whether it has warned that the dict's array bounds may be reversed.
bool warn_of_unknown_order(ctf_dict_t* dict, Place place);

} // namespace tools
