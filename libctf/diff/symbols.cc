#include "diff/symbols.h"

#include "query/declaration.h"

namespace ctf::diff {
namespace {

using survey::Declared;
using survey::Scope;

/// What one side says of one name.
struct Standing {
  /// The first of the widest scope, or null.
  const Declared* declared = nullptr;
  /// Another of that scope has another type.
  bool is_ambiguous = false;
  /// So has another of any scope.
  bool has_namesake = false;
  /// By the list of the file's symbols.
  std::optional<Scope> listed{};
};

struct Name {
  const char* text;
  std::array<Standing, 2> sides{};
};

class Symbols {
public:
  explicit Symbols(const Side& side)
      : side(side), all(side.program().declarations(side.selection().dicts())),
        has_list(side.selection().has_symbols()),
        is_list_complete(std::ranges::any_of(
            side.selection().symbols(),
            [](ctf_ext_symbol_t symbol) { return symbol.scope == CTF_EXT_SCOPE_LOCAL; })),
        is_nameless_(side.has_nameless_symbols()),
        is_selective_(survey::has_only_static_functions(side.source())) {
    for (const Declared& declared : all)
      has_kind_[declared.is_function] = true;
  }

  /// Without a list: whether it would have had such a symbol of the other side.
  bool would_have(const Declared& declared, const Symbols& other) const {
    if (is_nameless_ || declared.scope != Scope::exported)
      return false;
    // A symbol of assembler code can have a type, but gets no annotation.
    if (const Role role = declared.is_function ? Role::function : Role::variable;
        side.source().is_annotated() && declared.dict->is_annotated() &&
        !declared.dict->indexes().details().find_annotation(role, declared.name))
      return false;
    if (side.is_stored_like(other.side) && is_selective_ == other.is_selective_)
      return has_kind_[declared.is_function] || !other.has_list;
    return declared.is_scope_known && has_kind_[declared.is_function] && !is_selective_;
  }

  /// Such a producer leaves out most variables, and all but one function of a name.
  bool is_selective() const { return is_selective_; }

  const Side& side;
  const std::vector<Declared> all;
  const bool has_list;
  /// It has not been stripped of all but its dynamic symbols.
  const bool is_list_complete;

private:
  bool is_nameless_;
  bool is_selective_;
  std::array<bool, 2> has_kind_{};
};

class SymbolComparison {
public:
  SymbolComparison(Subjects& subjects, ChangeFinder& finder, std::vector<SubjectId>& selected)
      : subjects_(subjects), finder_(finder),
        selected_(selected), symbols_{Symbols(subjects.before()), Symbols(subjects.after())} {}

  bool run() {
    ordinals_.reserve(std::max(symbols_[0].all.size(), symbols_[1].all.size()));
    for (const size_t side : {0, 1})
      gather(side);
    is_record_of_exports_ = {is_record_of_exports(0), is_record_of_exports(1)};
    for (const Name& name : names_)
      compare(name);
    return !symbols_[0].all.empty() || !symbols_[1].all.empty();
  }

private:
  Standing& standing_of(const char* text, size_t side) {
    uint32_t& ordinal = ordinals_[text];
    if (ordinal == 0) {
      names_.push_back({text});
      ordinal = names_.size();
    }
    return names_[ordinal - 1].sides[side];
  }

  void gather(size_t side) {
    for (const Declared& declared : symbols_[side].all) {
      Standing& standing = standing_of(declared.name, side);
      standing.has_namesake |= standing.declared && declared.type != standing.declared->type;
      if (!standing.declared || declared.scope > standing.declared->scope)
        standing = {&declared, false, standing.has_namesake};
      else if (declared.scope == standing.declared->scope)
        standing.is_ambiguous |= declared.type != standing.declared->type;
    }
    const survey::Selection& selection = symbols_[side].side.selection();
    for (const ctf_ext_symbol_t& symbol : selection.symbols())
      standing_of(symbol.name, side).listed = selection.scope_of_symbol(symbol.name);
  }

  Scope scope_of(const Name& name, size_t side) const {
    const Standing& standing = name.sides[side];
    if (symbols_[side].has_list)
      return standing.listed.value_or(Scope::imported);
    return standing.declared ? standing.declared->scope : Scope::imported;
  }

  /// A raw file may have globals that its program never exported. It is taken at its word if the
  /// caller asks for exports, or if it has nothing else and the other side exports some of them.
  bool is_record_of_exports(size_t side) const {
    const auto is_surely_exported = [](const Declared& declared) {
      return declared.scope == Scope::exported && declared.is_scope_known;
    };
    const auto is_exported_by_both = [&](const Name& name) {
      return name.sides[side].declared && name.sides[1 - side].listed == Scope::exported;
    };
    return symbols_[side].side.selection().takes_exported() ||
           (std::ranges::all_of(symbols_[side].all, is_surely_exported) &&
            std::ranges::any_of(names_, is_exported_by_both));
  }

  /// Whether that side has the symbol, and the other has surely not, or does not export it.
  bool has_alone(const Name& name, size_t side) const {
    const Symbols& own = symbols_[side];
    const Symbols& other = symbols_[1 - side];
    const Declared* declared = name.sides[side].declared;
    const Scope scope = scope_of(name, side);
    const Scope others = scope_of(name, 1 - side);
    if (scope < Scope::global || others >= scope)
      return false;
    if (scope == Scope::exported && own.has_list && other.has_list)
      return true;
    if (!declared)
      return false;
    if (!other.has_list)
      return scope == Scope::exported && other.would_have(*declared, own);
    const std::optional<Scope> listed = name.sides[1 - side].listed;
    if (!own.has_list && is_record_of_exports_[side])
      return declared->is_scope_known || listed != Scope::imported;
    return !listed && other.is_list_complete &&
           (declared->is_scope_known || own.side.is_stored_like(other.side));
  }

  void note_presence(SubjectId id, const Name& name, size_t side) {
    const Declared* declared = name.sides[side].declared;
    const std::string declaration =
        declared ? brief_declaration(symbols_[side].side.dict(), declared->type, name.text)
                 : name.text;
    const bool is_still_there = scope_of(name, 1 - side) > Scope::imported;
    if (side == 1)
      subjects_.add_change(id, {What::added, Effect::addition, "", "", declaration,
                                (is_still_there ? "now exported: " : "added: ") + declaration});
    else
      subjects_.add_change(
          id,
          {What::removed, subjects_[id].is_exported ? Effect::break_ : Effect::source, "",
           declaration, "", (is_still_there ? "no longer exported: " : "removed: ") + declaration});
  }

  void compare(const Name& name) {
    const auto& [before, after] = name.sides;
    const auto has_type = [](const Standing& standing) {
      return standing.declared && !standing.is_ambiguous &&
             standing.declared->scope != Scope::imported;
    };
    bool is_named = false;
    for (const Symbols& symbols : symbols_)
      is_named |= symbols.side.selection().names(Namespace::ordinary, name.text);
    const bool is_removed = has_alone(name, 0);
    const bool is_added = has_alone(name, 1);
    const bool may_be_others = (before.has_namesake && symbols_[1].is_selective()) ||
                               (after.has_namesake && symbols_[0].is_selective());
    if (!is_removed && !is_added && (!has_type(before) || !has_type(after) || may_be_others))
      return;

    using enum Subject::Sort;
    const Declared* declared = before.declared ? before.declared : after.declared;
    const SubjectId id = subjects_.add({!declared               ? symbol
                                        : declared->is_function ? function
                                                                : variable,
                                        name.text});
    const bool is_exported = subjects_[id].is_exported =
        scope_of(name, is_added) == Scope::exported;
    if (is_named || (is_exported && (subjects_.before().selection().takes_exported() ||
                                     subjects_.after().selection().takes_exported())))
      selected_.push_back(id);
    if (is_removed || is_added)
      note_presence(id, name, is_added);
    else
      finder_.compare_symbol(id, before.declared->type, after.declared->type);
  }

  Subjects& subjects_;
  ChangeFinder& finder_;
  std::vector<SubjectId>& selected_;
  std::array<Symbols, 2> symbols_;
  std::array<bool, 2> is_record_of_exports_{};
  NameMap ordinals_;
  Table<Name> names_;
};

} // namespace

bool compare_symbols(Subjects& subjects, ChangeFinder& finder, std::vector<SubjectId>& selected) {
  return SymbolComparison(subjects, finder, selected).run();
}

} // namespace ctf::diff
