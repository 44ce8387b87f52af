// Printing each piece of a header by itself, which shows what it needs.
#pragma once

#include "source/header_pieces.h"
#include "source/printer.h"

namespace ctf::source {

struct DraftStyle {
  /// What is only pointed to is asked for too.
  bool expands;
  bool are_symbols_kfuncs;
};

class Drafter final : Naming {
public:
  /// Helpers work at the same time, and leave undrafted any piece that would change another.
  enum class Rank : bool { chief, helper };

  Drafter(Pieces& pieces, Identifiers& identifiers, DraftStyle style, Rank rank)
      : pieces_(pieces), dict_(pieces.program.dict()), identifiers_(identifiers), style_(style),
        is_helper_(rank == Rank::helper),
        printer_(dict_, texts_, {.writes_all = true}, identifiers, *this) {}

  void expect(size_t lines);
  void draft(PieceId id);

  std::string_view text_of(const Piece& piece) const {
    return texts_.view().substr(piece.text_start, piece.text_end - piece.text_start);
  }
  std::span<const Need> needs_of(const Piece& piece) const {
    return {needs_.data() + piece.needs_start, needs_.data() + piece.needs_end};
  }
  size_t bytes() const { return texts_.size(); }
  bool has_undescribed() const { return has_undescribed_; }

private:
  Reference refer_to(Type cited, Use use) override;
  const char* name_of_enumerator(Type type, uint32_t at, const char*) override {
    return pieces_.names.of_enumerator(type, at);
  }
  void note_undescribed() override { has_undescribed_ = true; }
  bool wants_warning() override { return !gives_up(); }

  /// Asked before any change to the pieces. True for a helper.
  bool gives_up() { return has_given_up_ = is_helper_; }
  const char* need(Type type, bool is_definition);
  const char* need_stand_in(Type number);
  Reference refer_to_untagged(Type type, Use use);
  Reference refer_to_untagged_enum(Type type, Use use);
  void print_typedef(Type type, const char* name);
  void print(const Piece& piece);

  Pieces& pieces_;
  const Dict& dict_;
  Identifiers& identifiers_;
  DraftStyle style_;
  bool is_helper_;
  Text texts_;
  Printer printer_;
  Table<Need> needs_;
  /// The first number of each spelling.
  NameMapTo<Type> stand_ins_;
  PieceId current_ = 0;
  uint32_t drafts_ = 0;
  bool has_given_up_ = false;
  bool has_undescribed_ = false;
};

} // namespace ctf::source
