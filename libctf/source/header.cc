// Each definition is printed by itself, as a piece, which shows what it needs. The pieces are then
// put in an order in which every need comes first.
#include "source/header.h"

#include "query/declaration.h"
#include "query/scalars.h"
#include "source/definition.h"
#include "source/header_frame.h"
#include "source/header_names.h"

namespace ctf::source {
namespace {

using survey::Declared;

class Header final : Naming {
public:
  Header(survey::Selection& selection, const HeaderRequest& request)
      : request_(request), selection_(selection), program_(selection), dict_(program_.dict()),
        identifiers_(request.keeps_utf8), names_(program_, identifiers_),
        printer_(dict_, texts_, {.writes_all = true}, identifiers_, *this),
        piece_numbers_(program_.size()) {}

  Buffer make() {
    const std::vector<uint32_t> symbols = choose_symbols();
    names_.name_types();
    find_naming_typedefs();
    const std::vector<Type> constants = choose_types();
    selection_.require_matches();
    for (const uint32_t symbol : symbols)
      ask_for(symbol);
    print_all();
    // Those that nothing has defined in passing.
    for (const Type type : constants)
      if (const uint32_t number = piece_of(type); pieces_[number].user == 0)
        ask_for(number);
    print_all();

    Frame frame(identifiers_, request_.is_for_bpf, texts_.size());
    if (has_undescribed_)
      frame.body() << undescribed_type << ";\n\n";
    for (const uint32_t number : asked_)
      if (!pieces_[number].is_symbol)
        emit(number, frame.body());
    if (!symbols.empty())
      frame.put_symbols(selection_.takes_all(), [&] {
        for (const uint32_t number : symbols)
          emit(number, frame.body());
      });
    return frame.finish();
  }

private:
  enum class State : uint8_t { unseen, open, emitted };

  struct Piece {
    Type type;
    /// Null while it has none.
    const char* name;
    /// For a symbol, `type` is not set.
    TypeId symbol_type{};
    bool is_symbol = false;
    bool is_asked = false;
    bool is_stale = false;
    bool is_declared = false;
    State state = State::unseen;
    /// For an enum without a tag: the piece that defines it in passing, and in which printing.
    uint32_t user = 0;
    uint32_t printing = 0;
    uint32_t text_start = 0;
    uint32_t text_end = 0;
    uint32_t needs_start = 0;
    uint32_t needs_end = 0;
  };
  struct Need {
    uint32_t piece;
    /// Otherwise its tag need only be declared.
    bool is_definition;
  };

  uint32_t piece_of(Type type) {
    uint32_t& number = piece_numbers_[program_.number_of(type)];
    if (number == 0) {
      number = pieces_.size();
      pieces_.push_back({type, names_.of(type)});
    }
    return number;
  }

  void ask_for(uint32_t number) {
    if (!std::exchange(pieces_[number].is_asked, true))
      asked_.push_back(number);
  }

  // Choosing.

  std::vector<Declared> kfuncs() const {
    std::vector<Declared> found;
    for (const Dict* layer : program_.layers())
      for (const Detail& tag : layer->types().facts().details().all())
        if (tag.role == Role::declaration_tag && layer->strings()[tag.name] == kfunc_tag)
          if (const Result<Type> target = layer->find(tag.type);
              target && target->is_annotation() && target->annotation().role == Role::function)
            found.push_back({target->owner->strings()[target->annotation().name],
                             "",
                             layer,
                             target->annotation().type,
                             true,
                             {},
                             false});
    return found;
  }

  std::vector<uint32_t> choose_symbols() {
    std::vector<Declared> all;
    if (!selection_.takes_all()) {
      all = program_.declarations(selection_.dicts_and_parents());
      std::erase_if(all, [&](const Declared& declared) { return !selection_.takes(declared); });
    } else if (request_.is_for_bpf) {
      all = kfuncs();
    }
    std::ranges::stable_sort(all, std::greater(), &Declared::scope);
    std::vector<uint32_t> numbers;
    NameMapTo<bool> is_taken;
    for (const Declared& declared : all)
      if (*declared.name && !std::exchange(is_taken[declared.name], true)) {
        numbers.push_back(pieces_.size());
        pieces_.push_back({{},
                           names_.new_ordinary(identifiers_.of_ordinary(declared.name)),
                           declared.type,
                           true});
      }
    return numbers;
  }

  /// Returns the enums without tags, which are left for last.
  std::vector<Type> choose_types() {
    std::vector<Type> constants;
    const std::span<const Dict* const> layers = program_.layers();
    for (size_t at = layers.size(); at-- > 0;)
      for (const Type type : layers[at]->own_types()) {
        const bool has_name = names_.of(type) != nullptr;
        if (selection_.takes_all() ? !program_.is_selected(*layers[at]) : !selection_.names(type))
          continue;
        if (has_name)
          ask_for(piece_of(type));
        else if (type.kind() == Kind::enumeration && !*type.name())
          constants.push_back(type);
        if (has_name && !selection_.takes_all())
          if (const std::optional<Type> tagged = tagged_behind(type))
            ask_for(piece_of(*tagged));
      }
    return constants;
  }

  void find_naming_typedefs() {
    for (const Dict* layer : program_.layers())
      for (const Type type : layer->own_types())
        if (type.kind() == Kind::typedef_ && *type.name())
          if (const Result<Type> target = type.follow(type.record().reference());
              target && has_members(target->kind()) && !*target->name())
            if (TypeId& first = naming_typedefs_[target->id()]; !first)
              first = type.id();
  }

  /// What must be defined for a typedef to be complete.
  std::optional<Type> tagged_behind(Type alias) const {
    const Result<Type> resolved = resolve_in(dict_, *alias.owner, alias.id());
    if (!resolved || resolved->kind() == Kind::typedef_)
      return std::nullopt;
    const Type meant = names_.meaning_of(*resolved);
    return names_.of(meant) ? std::optional(meant) : std::nullopt;
  }

  // Printing the pieces.

  const char* need(uint32_t number, bool is_definition) {
    needs_.push_back({number, is_definition});
    if (is_definition || request_.expands)
      ask_for(number);
    return pieces_[number].name;
  }

  Reference refer_to(Type cited, Use use) override {
    if (is_number(cited.kind()))
      return {need(stand_in_for(cited), true)};
    const Type type = names_.meaning_of(cited);
    if (type.kind() == Kind::typedef_) {
      if (const std::optional<Type> tagged = use.is_held ? tagged_behind(type) : std::nullopt)
        need(piece_of(*tagged), true);
      return {need(piece_of(type), true)};
    }
    if (names_.of(type))
      return {need(piece_of(type), use.is_held || type.kind() == Kind::enumeration),
              keyword_for(type)};
    return type.kind() == Kind::enumeration ? refer_to_untagged_enum(type, use)
                                            : refer_to_untagged(type, use);
  }

  uint32_t stand_in_for(Type number) {
    const char* words = printer_.spelling_of(number).text.c_str();
    if (const uint32_t known = stand_ins_.find(words))
      return known;
    const uint32_t piece = stand_ins_[words] = piece_of(number);
    const std::string name = std::string(own_prefix) + (*words == '_' ? "" : "_") + words;
    pieces_[piece].name = names_.new_ordinary(identifiers_.of(identifiers_.keep(name)));
    return piece;
  }

  /// A tag would change what CO-RE looks for, so a struct that needs a name gets a typedef.
  Reference refer_to_untagged(Type type, Use use) {
    const TypeId alias = naming_typedefs_.find(type.id());
    if (!use.is_in_parameters && !(alias && use.is_indirect))
      return {"", keyword_for(type), true};
    const uint32_t number = piece_of(alias ? or_fail(dict_.find(alias)) : type);
    if (!pieces_[number].name)
      pieces_[number].name = names_.new_ordinary(names_.anonymous());
    return {need(number, true)};
  }

  /// It is defined in passing if it has one use. Otherwise it gets a tag, and a piece of its own.
  Reference refer_to_untagged_enum(Type type, Use use) {
    const uint32_t number = piece_of(type);
    Piece& piece = pieces_[number];
    const bool is_first =
        piece.user == 0 || (piece.user == current_ && piece.printing != printings_);
    if (!piece.name && is_first && !use.is_in_parameters) {
      piece.user = current_;
      piece.printing = printings_;
      return {"", keyword_for(type), true};
    }
    if (!piece.name) {
      piece.name = names_.new_tag(names_.anonymous());
      if (piece.user != 0 && !std::exchange(pieces_[piece.user].is_stale, true))
        stale_.push_back(piece.user);
    }
    return {need(number, true), keyword_for(type)};
  }

  const char* name_of_enumerator(Type type, uint32_t at, const char*) override {
    return names_.of_enumerator(type, at);
  }
  void note_undescribed() override { has_undescribed_ = true; }

  void print_typedef(Type type, const char* name) {
    if (std::strcmp(type.name(), builtin_va_list) != 0 || !contents_of(dict_, type.id()))
      return printer_.define_typedef(type, name);
    const char* recorded = names_.new_ordinary(identifiers_.keep(std::string(name) + "_recorded"));
    refer_to(type, {true, false, false});
    needs_.pop_back(); // That of the typedef itself.
    printer_.define_typedef(type, recorded);
    append_choice_of_va_list(recorded, name, texts_ << ";\n");
  }

  void print(uint32_t number) {
    current_ = number;
    ++printings_;
    const Piece piece = pieces_[number];
    const auto text_start = static_cast<uint32_t>(texts_.size());
    const auto needs_start = static_cast<uint32_t>(needs_.size());
    const Kind kind = piece.is_symbol ? Kind::unknown : piece.type.kind();
    if (piece.is_symbol) {
      texts_ << "extern ";
      printer_.declare(piece.symbol_type, piece.name, true);
      texts_ << (selection_.takes_all() ? kfunc_attributes : "");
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
    Piece& printed = pieces_[number];
    printed.text_start = text_start;
    printed.text_end = texts_.size();
    printed.needs_start = needs_start;
    printed.needs_end = needs_.size();
  }

  void print_all() {
    while (printed_ < asked_.size() || !stale_.empty())
      if (printed_ < asked_.size()) {
        print(asked_[printed_++]);
      } else {
        const uint32_t number = stale_.back();
        stale_.pop_back();
        pieces_[number].is_stale = false;
        print(number);
      }
  }

  // Ordering them.

  void declare_tags(const Piece& piece, Text& out) {
    bool has_declared = false;
    for (uint32_t at = piece.needs_start; at < piece.needs_end; ++at)
      if (Piece& needed = pieces_[needs_[at].piece]; &needed != &piece &&
                                                     needed.state != State::emitted &&
                                                     !std::exchange(needed.is_declared, true)) {
        out << keyword_for(needed.type) << needed.name << ";\n";
        has_declared = true;
      }
    out << (has_declared ? "\n" : "");
  }

  void emit(uint32_t first, Text& out) {
    const auto enter = [&](uint32_t number) {
      Piece& piece = pieces_[number];
      if (piece.state == State::open)
        fail(cycle_at(dict_, piece.type.id()).code);
      if (piece.state == State::unseen) {
        piece.state = State::open;
        open_.emplace_back(number, piece.needs_start);
      }
    };
    for (enter(first); !open_.empty();) {
      auto& [number, next] = open_.back();
      Piece& piece = pieces_[number];
      if (next < piece.needs_end) {
        if (const Need need = needs_[next++]; need.is_definition)
          enter(need.piece);
        continue;
      }
      declare_tags(piece, out);
      if (!piece.is_declared || piece.type.kind() != Kind::forward)
        out << texts_.view().substr(piece.text_start, piece.text_end - piece.text_start);
      piece.state = State::emitted;
      open_.pop_back();
    }
  }

  const HeaderRequest& request_;
  survey::Selection& selection_;
  survey::Program program_;
  const Dict& dict_;
  Identifiers identifiers_;
  HeaderNames names_;
  Text texts_;
  Printer printer_;

  /// The first is unused.
  Table<Piece> pieces_{Piece{}};
  Table<uint32_t> piece_numbers_;
  Table<Need> needs_;
  IntegerMap<TypeId, TypeId> naming_typedefs_;
  NameMap stand_ins_;
  bool has_undescribed_ = false;

  /// The pieces that the header has, of which the first `printed_` have their texts.
  std::vector<uint32_t> asked_;
  size_t printed_ = 0;
  /// They define an enum that has since got a piece of its own.
  std::vector<uint32_t> stale_;
  uint32_t current_ = 0;
  uint32_t printings_ = 0;
  /// Each piece that waits, with its next need.
  std::vector<std::pair<uint32_t, uint32_t>> open_;
};

} // namespace

Buffer make_header(survey::Selection& selection, const HeaderRequest& request) {
  return Header(selection, request).make();
}

} // namespace ctf::source
