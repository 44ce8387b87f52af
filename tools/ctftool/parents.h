// The files that children refer to: --parent, --uniquify, and the base beside split BTF.
#pragma once

#include "open.h"
#include "options.h"
#include "report.h"

#include <deque>

namespace tools {

/// The bytes that convert would make of a file's DWARF, and the types that they came from.
struct ConvertedDwarf {
  Archive source;
  Malloced<unsigned char> bytes;
};

struct Parent {
  std::string path;
  FileIdentity file;
  /// Empty unless the parent comes from DWARF. The archive then points into it.
  ConvertedDwarf converted;
  Archive archive;
  Dict dict;
  /// As it was opened. A child may give it another.
  int model;

  bool is_from_dwarf() const { return converted.source != nullptr; }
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
  /// The --uniquify file, for a child in that CTF_EXT_FORMAT_: the child's kind of types if it has
  /// that, or else its DWARF if --from asks for that, or else what it has.
  const Parent& to_uniquify_against(int format);

  /// Gives a dict of the file at path the parent that it needs, and returns that, or else null. A
  /// child takes CTF or BTF as it is itself, whatever --from says, or DWARF if there is neither.
  const Parent* adopt(ctf_dict_t* dict, const char* path, Place place);

  /// For a BTF input that is also a base, the dict that its children have. Otherwise dict.
  ctf_dict_t* shared_with_children(ctf_dict_t* dict, const char* path) const;

  /// Undoes what children have told their parents about the data model.
  void restore_models() const;

private:
  const Parent* find(FileIdentity file, int format) const;
  /// DWARF is converted to that format.
  const Parent& add(const char* path, FileTypes types, int format);
  const Parent& open_for_child(const char* path, int format, Place child);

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

} // namespace tools
