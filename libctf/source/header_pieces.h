// The definitions and declarations that a header is made of.
#pragma once

#include "query/types.h"
#include "source/header_names.h"

namespace ctf::source {

/// The position of a piece. The first is unused.
using PieceId = uint32_t;

struct Need {
  PieceId piece;
  /// Otherwise its tag need only be declared.
  bool is_definition;
};

class Drafter;

struct Piece {
  Type type;
  /// Null while it has none.
  const char* name;
  /// For a symbol, `type` is not set.
  TypeId symbol_type{};
  bool is_symbol = false;
  bool is_asked = false;
  bool is_stale = false;
  /// For an enum without a tag: the piece that defines it in passing, and in which draft.
  PieceId user = 0;
  uint32_t draft = 0;
  /// Who has its text and needs, and where. Null until it is drafted.
  const Drafter* drafter = nullptr;
  uint32_t text_start = 0;
  uint32_t text_end = 0;
  uint32_t needs_start = 0;
  uint32_t needs_end = 0;
};

struct Pieces {
  Pieces(const survey::Program& program, Identifiers& identifiers)
      : program(program), names(program, identifiers), ids_(program.size()) {}

  /// 0 if it has none yet.
  PieceId find(Type type) const { return ids_[program.number_of(type)]; }
  PieceId of(Type type) {
    PieceId& id = ids_[program.number_of(type)];
    if (id == 0) {
      id = all.size();
      all.push_back({type, names.of(type)});
    }
    return id;
  }
  void ask_for(PieceId id) {
    if (!std::exchange(all[id].is_asked, true))
      asked.push_back(id);
  }

  /// What must be defined for a typedef to be complete.
  std::optional<Type> tagged_behind(Type alias) const {
    const Result<Type> resolved = resolve_in(program.dict(), *alias.owner, alias.id());
    if (!resolved)
      return std::nullopt;
    const Type meant = names.meaning_of(*resolved);
    return names.of(meant) ? std::optional(meant) : std::nullopt;
  }

  const survey::Program& program;
  HeaderNames names;
  Table<Piece> all{Piece{}};
  /// Those that the header has.
  std::vector<PieceId> asked;
  /// They define an enum that has since got a piece of its own.
  std::vector<PieceId> stale;
  /// For a struct or union without a tag, the first typedef of it.
  IntegerMap<TypeId, TypeId> naming_typedefs;

private:
  Table<PieceId> ids_;
};

} // namespace ctf::source
