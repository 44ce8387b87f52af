// Choosing the pieces of a header, and putting them in an order in which every need comes first.
#include "source/header.h"

#include "query/declaration.h"
#include "source/header_drafter.h"
#include "source/header_frame.h"
#include "support/parallel.h"

#include <deque>

namespace ctf::source {
namespace {

using survey::Declared;

/// Appends pieces, each after those that it needs.
class Arranger {
public:
  Arranger(const Pieces& pieces, Text& out)
      : pieces_(pieces), out_(out), states_(pieces.all.size()) {}

  void put(PieceId first) {
    for (enter(first); !open_.empty();) {
      auto& [id, needs] = open_.back();
      if (!needs.empty()) {
        if (const Need need = std::exchange(needs, needs.subspan(1)).front(); need.is_definition)
          enter(need.piece);
        continue;
      }
      const Piece& piece = pieces_.all[id];
      const bool is_repeat = states_[id].is_declared && piece.type.kind() == Kind::forward;
      states_[id].is_declared = states_[id].is_put = true;
      declare_tags(piece);
      out_ << (is_repeat ? "" : piece.drafter->text_of(piece));
      open_.pop_back();
    }
  }

private:
  struct State {
    bool is_entered = false;
    bool is_declared = false;
    bool is_put = false;
  };

  void enter(PieceId id) {
    const Piece& piece = pieces_.all[id];
    if (!std::exchange(states_[id].is_entered, true))
      open_.emplace_back(id, piece.drafter->needs_of(piece));
    else if (!states_[id].is_put)
      fail(cycle_at(pieces_.program.dict(), piece.type.id()).code);
  }

  void declare_tags(const Piece& piece) {
    const size_t before = out_.size();
    for (const Need& need : piece.drafter->needs_of(piece))
      if (!std::exchange(states_[need.piece].is_declared, true))
        out_ << keyword_for(pieces_.all[need.piece].type) << pieces_.all[need.piece].name << ";\n";
    out_ << (out_.size() > before ? "\n" : "");
  }

  const Pieces& pieces_;
  Text& out_;
  std::vector<State> states_;
  /// Each piece that waits, with the needs that are left.
  std::vector<std::pair<PieceId, std::span<const Need>>> open_;
};

class Header {
public:
  Header(survey::Selection& selection, const HeaderRequest& request)
      : request_(request), selection_(selection), program_(selection),
        identifiers_(request.keeps_utf8),
        pieces_(program_, identifiers_), style_{request.expands, selection.takes_all()} {
    drafters_.emplace_back(pieces_, identifiers_, style_, Drafter::Rank::chief);
  }

  Buffer make() {
    const Census census = take_census();
    const std::vector<PieceId> symbols = choose_symbols();
    pieces_.names.name_types(census);
    const std::vector<Type> constants = choose_types(census);
    selection_.require_matches();
    if (selection_.takes_all())
      draft_with_helpers(census.members + census.ordinary);
    for (const PieceId symbol : symbols)
      pieces_.ask_for(symbol);
    draft_the_rest();
    // Those that nothing has defined in passing.
    for (const Type type : constants)
      if (const PieceId id = pieces_.of(type); pieces_.all[id].user == 0)
        pieces_.ask_for(id);
    draft_the_rest();
    return arrange(symbols);
  }

private:
  /// Enums need the details, which a reader may not have decoded yet.
  Census take_census() {
    constexpr size_t types_worth_a_thread = 30000;
    std::optional<Census> census;
    side_by_side(
        workers_for(program_.size(), types_worth_a_thread),
        [&] {
          for (const Dict* layer : program_.layers())
            layer->types().facts().details();
        },
        [&] { find_naming_typedefs(census.emplace(program_)); });
    return std::move(*census);
  }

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

  std::vector<PieceId> choose_symbols() {
    std::vector<Declared> all;
    if (!selection_.takes_all()) {
      all = program_.declarations(selection_.dicts_and_parents());
      std::erase_if(all, [&](const Declared& declared) { return !selection_.takes(declared); });
    } else if (request_.is_for_bpf) {
      all = kfuncs();
    }
    std::ranges::stable_sort(all, std::greater(), &Declared::scope);
    std::vector<PieceId> ids;
    NameMapTo<bool> is_taken;
    for (const Declared& declared : all)
      if (*declared.name && !std::exchange(is_taken[declared.name], true)) {
        const char* name = pieces_.names.new_ordinary(identifiers_.of_ordinary(declared.name));
        ids.push_back(pieces_.all.size());
        pieces_.all.push_back({{}, name, declared.type, true});
      }
    return ids;
  }

  /// Returns the enums without tags, which are left for last.
  std::vector<Type> choose_types(const Census& census) {
    const bool takes_all = selection_.takes_all();
    pieces_.all.reserve(takes_all ? census.types.size() : 0);
    // A number can be asked for, and needs nothing.
    for (const Dict* layer : takes_all ? std::span<const Dict* const>() : program_.layers())
      for (const Type type : layer->own_types())
        if (is_number(type.kind()))
          selection_.names(type);
    std::vector<Type> constants;
    for (const Type type : census.types) {
      if (takes_all ? !program_.is_selected(*type.owner) : !selection_.names(type))
        continue;
      if (pieces_.names.of(type))
        pieces_.ask_for(pieces_.of(type));
      else if (is_untagged(type) && type.kind() == Kind::enumeration)
        constants.push_back(type);
      if (const std::optional<Type> tagged = takes_all ? std::nullopt : pieces_.tagged_behind(type))
        pieces_.ask_for(pieces_.of(*tagged));
    }
    return constants;
  }

  void find_naming_typedefs(const Census& census) {
    for (const Type type : census.types)
      if (type.kind() == Kind::typedef_ && *type.name())
        if (const Result<Type> target = type.follow(type.record().reference());
            target && has_members(target->kind()) && !*target->name())
          if (TypeId& first = pieces_.naming_typedefs[target->id()]; !first)
            first = type.id();
  }

  void draft_with_helpers(size_t lines) {
    constexpr size_t lines_worth_a_thread = 16000;
    constexpr size_t pieces_in_a_task = 256;
    const unsigned workers = std::min(workers_for(lines, lines_worth_a_thread), 4U);
    if (workers == 1)
      return drafters_.front().expect(lines);
    for (unsigned worker = 0; worker < workers; ++worker)
      drafters_.emplace_back(pieces_, helpers_identifiers_.emplace_back(request_.keeps_utf8),
                             style_, Drafter::Rank::helper);
    const std::span<const PieceId> all = pieces_.asked;
    parallel_for(all.size() / pieces_in_a_task, workers, [&](unsigned worker, size_t task) {
      Drafter& helper = drafters_[worker + 1];
      helper.expect(lines / workers);
      for (const PieceId id : all.subspan(task * pieces_in_a_task, pieces_in_a_task))
        helper.draft(id);
    });
    for (const Identifiers& others : helpers_identifiers_)
      identifiers_.shield_those_of(others);
  }

  void draft_the_rest() {
    while (drafted_ < pieces_.asked.size() || !pieces_.stale.empty())
      if (drafted_ == pieces_.asked.size()) {
        const PieceId id = pieces_.stale.back();
        pieces_.stale.pop_back();
        pieces_.all[id].is_stale = false;
        drafters_.front().draft(id);
      } else if (const PieceId id = pieces_.asked[drafted_++]; !pieces_.all[id].drafter) {
        drafters_.front().draft(id);
      }
  }

  Buffer arrange(std::span<const PieceId> symbols) const {
    size_t bytes = 0;
    for (const Drafter& drafter : drafters_)
      bytes += drafter.bytes();
    if (bytes > limits::source_bytes)
      fail(source_too_long(program_.dict()).code);
    Frame frame(identifiers_, request_.is_for_bpf, bytes);
    if (std::ranges::any_of(drafters_, &Drafter::has_undescribed))
      frame.body() << undescribed_type << ";\n\n";
    Arranger arranger(pieces_, frame.body());
    for (const PieceId id : pieces_.asked)
      if (!pieces_.all[id].is_symbol)
        arranger.put(id);
    if (!symbols.empty())
      frame.put_symbols(style_.are_symbols_kfuncs, [&] {
        for (const PieceId id : symbols)
          arranger.put(id);
      });
    return frame.finish();
  }

  const HeaderRequest& request_;
  survey::Selection& selection_;
  survey::Program program_;
  Identifiers identifiers_;
  std::deque<Identifiers> helpers_identifiers_;
  Pieces pieces_;
  DraftStyle style_;
  /// The chief comes first.
  std::deque<Drafter> drafters_;
  /// How many of the pieces that are asked for have been seen to.
  size_t drafted_ = 0;
};

} // namespace

Buffer make_header(survey::Selection& selection, const HeaderRequest& request) {
  return Header(selection, request).make();
}

} // namespace ctf::source
