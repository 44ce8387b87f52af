// Everything in a file that has a given name or ID.
#pragma once

#include "annotations.h"
#include "input.h"
#include "missing.h"

#include <map>
#include <set>

namespace tools {

struct Match {
  /// A selected dict that can see it.
  const InputDict* viewer;
  /// The name of the member or file that has it.
  const char* owner;
  /// Of the type, or of the type of a variable or function.
  ctf_id_t type;
  bool is_type;
  std::optional<Annotation> annotation{};
  /// That of an annotation, or null.
  const char* section = nullptr;
};

class Finder {
public:
  /// It finds only these names.
  Finder(const Input& input, std::span<const std::string> names);
  Finder(const Finder&) = delete;
  Finder& operator=(const Finder&) = delete;

  /// Variables and functions come first. Reports failure, and finding nothing.
  std::vector<Match> find(const char* name);
  /// Whether nothing has been reported.
  bool is_ok() const { return ok_; }

  /// Nothing if no selected dict can see it.
  std::optional<Match> match_of_type(ctf_dict_t* dict, ctf_id_t type) const;

private:
  /// What the library's lookups do not give of BTF: the later functions of a name, and enumerators
  /// that are too wide for an int.
  struct BtfMatches {
    std::vector<Annotation> annotations;
    std::vector<ctf_id_t> enums;
  };
  /// A dict in which to look for variables and functions.
  struct Scope {
    const InputDict* dict;
    std::optional<Annotations> annotations{};
    std::unordered_map<std::string_view, BtfMatches> by_name{};
  };
  struct Owner {
    const InputDict* viewer;
    const char* name;
  };

  void index_btf(Scope& scope);
  void add_type(ctf_dict_t* dict, ctf_id_t type);
  void add_annotation(const Scope& scope, const Annotation& annotation);
  void add_object(const InputDict& dict, const char* name);
  void add_types(ctf_archive_t* archive, const char* name, Lookup lookup);
  void add_by_name(const char* name);
  /// Symbols that only a search finds: those with versions, and aliases of assembler code.
  void add_aliases(const char* name);
  void add_by_id(ctf_id_t id, bool may_be_file_id);

  const Input& input_;
  std::span<const std::string> names_;
  std::optional<std::multimap<std::string, std::pair<ctf_dict_t*, ctf_id_t>>> symbols_;
  std::vector<Scope> scopes_;
  std::unordered_map<ctf_dict_t*, Owner> owners_;
  std::vector<ctf_dict_t*> searched_;
  std::optional<MissingNames> missing_;
  bool ok_ = true;

  std::vector<Match> matches_;
  /// Several dicts can lead to one type.
  std::set<std::pair<const char*, ctf_id_t>> seen_;
};

} // namespace tools
