// The dicts of one program, its functions and variables, and what a caller wants of them.
#pragma once

#include "survey/patterns.h"

namespace ctf::survey {

enum class Scope : uint8_t {
  imported = CTF_EXT_SCOPE_IMPORTED,
  local = CTF_EXT_SCOPE_LOCAL,
  global = CTF_EXT_SCOPE_GLOBAL,
  exported = CTF_EXT_SCOPE_EXPORTED,
};

/// A function or variable.
struct Declared {
  /// Without the default version of a symbol, which the entry's name has.
  const char* name;
  const char* entry_name;
  const Dict* dict;
  TypeId type;
  bool is_function;
  Scope scope;
  /// Otherwise nothing says that it is not exported.
  bool is_scope_known;
  Linkage linkage = Linkage::unknown;
  /// It is in the table of variables, and stands in for a symbol.
  bool is_variable = false;
};

class Selection {
public:
  /// Borrows all that `given` points to. Fails with EINVAL if that is not sound.
  Selection(const ctf_ext_selection_t& given, std::span<Dict* const> dicts);
  explicit Selection(const ctf_ext_selection_t& given);
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;

  /// Each is here once.
  std::span<Dict* const> dicts() const { return dicts_; }
  std::vector<Dict*> dicts_and_parents() const;
  bool has(const Dict& dict) const { return is_given_.find(dict.identity()); }

  bool takes_all() const { return names_.empty() && !given_.exported; }
  bool has_names() const { return !names_.empty(); }
  bool takes_exported() const { return given_.exported != 0; }
  /// These four note the names that have matched.
  bool names_itself(Type type) { return !names_.empty() && names_.match(type); }
  bool names(Namespace space, const char* name) { return names_.match(space, name); }
  /// An enum goes by its enumerators too.
  bool names(Type type);
  bool takes(const Declared& declared);
  /// Tells the caller which names have matched, and returns one that has not, or null.
  const char* report_matches() const;
  /// The same, but fails for such a name.
  void require_matches() const;

  std::vector<Declared> declarations(std::span<Dict* const> dicts);

  /// The caller's list of the file's symbols.
  bool has_symbols() const { return given_.symbols != nullptr; }
  std::span<const ctf_ext_symbol_t> symbols() const {
    return {given_.symbols, given_.symbol_count};
  }
  std::optional<Scope> scope_of_symbol(const HashedName& name) const { return scopes_.find(name); }

private:
  void add_claims(std::span<const Dict* const> group, std::vector<Declared>& all);

  ctf_ext_selection_t given_;
  std::vector<Dict*> dicts_;
  IntegerMap<uint32_t, bool> is_given_;
  Patterns names_;
  NameMapTo<std::optional<Scope>> scopes_;
  Arena texts_;
};

/// Whether its file calls every function static, as some producers do whatever the truth.
bool has_only_static_functions(const Dict& dict);

} // namespace ctf::survey
