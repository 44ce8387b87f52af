// The files that children refer to: --parent, --uniquify, and the base beside split BTF.
#pragma once

#include "input_file.h"
#include "options.h"
#include "report.h"

#include <deque>

namespace ctftool {

struct Parent {
  std::string path;
  FileIdentity file;
  Archive archive;
  Dict dict;
  /// As it was opened. A child may give it another.
  int model;
};

/// Opens each parent once, however many children it has.
class Parents {
public:
  explicit Parents(const Options& options) : options_(options) {}
  Parents(const Parents&) = delete;
  Parents& operator=(const Parents&) = delete;
  /// Reports the messages that are still queued.
  ~Parents();

  /// The --parent, or null. Of a file with CTF and BTF, --from chooses.
  const Parent* given();
  /// The --uniquify file: what `from` names if it has that, and otherwise what it has.
  const Parent& to_uniquify_against(int from);

  /// Gives a dict of the file at path the parent that it needs, and returns that, or else null. A
  /// child takes CTF or BTF as it is itself, whatever --from says.
  const Parent* adopt(ctf_dict_t* dict, const char* path, Place place);

  /// For a BTF input that is also a base, the dict that its children have. Otherwise dict.
  ctf_dict_t* shared_with_children(ctf_dict_t* dict, const char* path) const;

  /// Undoes what children have told their parents about the data model.
  void restore_models() const;

private:
  const Parent* find(FileIdentity file, int from) const;
  const Parent& add(const char* path, Archive archive);
  const Parent& open_for_child(const char* path, int from, Place child);

  const Options& options_;
  std::deque<Parent> opened_;
  const Parent* given_ = nullptr;
};

/// The file called vmlinux in the directory that path leads to, or else in the one that it names.
std::optional<std::string> base_beside(const char* path);

/// Gives the dict and its parent the data model of --pointer-size.
void apply_model(ctf_dict_t* dict, const Options& options);

/// `name` is the parent's in messages.
void import_parent(ctf_dict_t* dict, Place place, ctf_dict_t* parent, const char* name);

} // namespace ctftool
