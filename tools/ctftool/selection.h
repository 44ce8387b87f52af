// What the library is asked to search, print, compare or keep.
#pragma once

#include "file_symbols.h"
#include "options.h"
#include "report.h"

namespace tools {

/// It owns all that its ctf_ext_selection_t points to, except the dicts.
class Selection {
public:
  Selection(std::vector<std::string> names, bool takes_exported)
      : names_(std::move(names)), is_found_(names_.size()), takes_exported_(takes_exported) {}

  /// By --keep and --keep-exported, for a result that is made of these files.
  static Selection to_keep(const Options& options, std::span<const std::string> inputs);

  void set_dicts(std::vector<ctf_dict_t*> dicts) { dicts_ = std::move(dicts); }
  /// They say what is exported, provided that every one of them has a symbol table.
  void read_symbols(std::span<const std::string> paths);

  /// Good until this object changes or moves.
  const ctf_ext_selection_t* get();

  /// For ECTF_NOTYPE: reports each name that has matched nothing, with what the dicts have like it.
  [[noreturn]] void fail_for_missing(Place path, std::span<ctf_dict_t* const> dicts) const;

private:
  std::vector<ctf_dict_t*> dicts_;
  std::vector<std::string> names_;
  std::vector<unsigned char> is_found_;
  bool takes_exported_;
  std::vector<FileSymbol> symbols_;

  std::vector<const char*> name_list_;
  std::vector<ctf_ext_symbol_t> symbol_list_;
  ctf_ext_selection_t selection_{};
};

/// A function for the library's `visit`, whose argument is a pointer to a Visit.
template <class Visit, class Subject> int call_visit(const Subject* subject, void* visit) {
  (*static_cast<Visit*>(visit))(*subject);
  return 0;
}

/// As with_lists_expanded, but fails if words that were given leave no name.
std::vector<std::string> names_in(std::span<const std::string> words);

} // namespace tools
