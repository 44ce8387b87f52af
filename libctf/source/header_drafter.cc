#include "source/header_drafter.h"

#include "source/header_frame.h"

namespace ctf::source {

void Drafter::expect(size_t lines) {
  constexpr size_t usual_line = 32;
  texts_.expect(in_huge_pages(usual_line * std::min(lines, limits::source_bytes / usual_line)));
  needs_.reserve(lines / 2);
}

const char* Drafter::need(Type type, bool is_definition) {
  PieceId id = pieces_.find(type);
  if (id == 0 || !pieces_.all[id].is_asked) {
    if (gives_up())
      return "";
    id = pieces_.of(type);
    if (is_definition || style_.expands)
      pieces_.ask_for(id);
  }
  needs_.push_back({id, is_definition});
  return pieces_.all[id].name;
}

Reference Drafter::refer_to(Type cited, Use use) {
  if (is_number(cited.kind()))
    return {need_stand_in(cited)};
  const Type type = pieces_.names.meaning_of(cited);
  if (type.kind() == Kind::typedef_) {
    if (const std::optional<Type> tagged = use.is_held ? pieces_.tagged_behind(type) : std::nullopt)
      need(*tagged, true);
    return {need(type, true)};
  }
  if (pieces_.names.of(type))
    return {need(type, use.is_held || type.kind() == Kind::enumeration), keyword_for(type)};
  return type.kind() == Kind::enumeration ? refer_to_untagged_enum(type, use)
                                          : refer_to_untagged(type, use);
}

const char* Drafter::need_stand_in(Type number) {
  if (gives_up())
    return "";
  const char* words = printer_.spelling_of(number).text.c_str();
  Type& first = stand_ins_[words];
  if (!first.owner) {
    first = number;
    const std::string name = std::string(own_prefix) + (*words == '_' ? "" : "_") + words;
    const PieceId id = pieces_.of(number);
    pieces_.all[id].name = pieces_.names.new_ordinary(identifiers_.of(identifiers_.keep(name)));
  }
  return need(first, true);
}

// A tag would change what CO-RE looks for, so a struct that needs a name gets a typedef.
Reference Drafter::refer_to_untagged(Type type, Use use) {
  const TypeId alias = pieces_.naming_typedefs.find(type.id());
  if (!use.is_in_parameters && !(alias && use.is_indirect))
    return {"", keyword_for(type), true};
  if (alias)
    return {need(or_fail(dict_.find(alias)), true)};
  if (gives_up())
    return {""};
  if (const PieceId id = pieces_.of(type); !pieces_.all[id].name)
    pieces_.all[id].name = pieces_.names.new_ordinary(pieces_.names.anonymous());
  return {need(type, true)};
}

// It is defined in passing if it has one use. Otherwise it gets a tag, and a piece of its own.
Reference Drafter::refer_to_untagged_enum(Type type, Use use) {
  if (gives_up())
    return {""};
  const PieceId id = pieces_.of(type);
  Piece& piece = pieces_.all[id];
  const bool is_first = piece.user == 0 || (piece.user == current_ && piece.draft != drafts_);
  if (!piece.name && is_first && !use.is_in_parameters) {
    piece.user = current_;
    piece.draft = drafts_;
    return {"", keyword_for(type), true};
  }
  if (!piece.name) {
    piece.name = pieces_.names.new_tag(pieces_.names.anonymous());
    if (piece.user != 0 && !std::exchange(pieces_.all[piece.user].is_stale, true))
      pieces_.stale.push_back(piece.user);
  }
  return {need(type, true), keyword_for(type)};
}

void Drafter::print_typedef(Type type, const char* name) {
  if (std::strcmp(type.name(), builtin_va_list) != 0 || !contents_of(dict_, type.id()))
    return printer_.define_typedef(type, name);
  if (gives_up())
    return;
  if (const std::optional<Type> tagged = pieces_.tagged_behind(type))
    need(*tagged, true);
  const char* recorded =
      pieces_.names.new_ordinary(identifiers_.keep(std::string(name) + "_recorded"));
  printer_.define_typedef(type, recorded);
  append_choice_of_va_list(recorded, name, texts_ << ";\n");
}

void Drafter::print(const Piece& piece) {
  const Kind kind = piece.is_symbol ? Kind::unknown : piece.type.kind();
  if (piece.is_symbol) {
    texts_ << "extern ";
    printer_.declare(piece.symbol_type, piece.name, true);
    texts_ << (style_.are_symbols_kfuncs ? kfunc_attributes : "");
  } else if (is_number(kind)) {
    append_stand_in(piece.type, printer_.spelling_of(piece.type), piece.name, texts_);
  } else if (kind == Kind::forward) {
    texts_ << keyword_for(piece.type) << piece.name;
  } else if (kind == Kind::typedef_) {
    print_typedef(piece.type, piece.name);
  } else if (has_members(kind) && !*piece.type.name()) {
    texts_ << "typedef ";
    printer_.define(piece.type, "", piece.name);
  } else {
    printer_.define(piece.type, piece.name ? piece.name : "");
  }
  texts_ << (is_number(kind) ? "\n" : piece.is_symbol ? ";\n" : ";\n\n");
}

void Drafter::draft(PieceId id) {
  current_ = id;
  ++drafts_;
  has_given_up_ = false;
  const size_t text_start = texts_.size();
  const size_t needs_start = needs_.size();
  print(Piece(pieces_.all[id])); // Printing can add pieces, and so move this one.
  if (has_given_up_) {
    texts_.truncate(text_start);
    return;
  }
  Piece& piece = pieces_.all[id];
  piece.drafter = this;
  piece.text_start = text_start;
  piece.text_end = texts_.size();
  piece.needs_start = needs_start;
  piece.needs_end = needs_.size();
}

} // namespace ctf::source
