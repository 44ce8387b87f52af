// The claims on one name are settled in three rounds: local symbols by their files, then global
// ones by the binding that each claim's symbol had, then whatever is left. Where a round has
// several symbols or several types, addresses and sizes may still tell them apart. Variables come
// next. Last, a weak symbol without a type takes that of the symbol at its address.
#include "query/symbol_match.h"

#include "query/layout.h"
#include "query/types.h"
#include "support/lists.h"

#include <map>
#include <set>

namespace ctf {
namespace {

using Numbers = std::vector<uint32_t>;
using Span = std::span<const uint32_t>;

bool ends_in_open_array(const Dict& dict, Type type) {
  if (type.kind() != Kind::structure || type.record().vlen() == 0)
    return false;
  const Result<Type> last =
      resolve_in(dict, *type.owner, type.record().member(type.record().vlen() - 1).type);
  return last && last->kind() == Kind::array && size_of(dict, *last).value_or(0) == 0;
}

/// GNU's linker grows structs and makes every enum 4 bytes, and a raw dict may be read with
/// another machine's pointers and long double.
bool may_be_misrecorded(const Dict& dict, TypeId id, uint64_t size, uint64_t true_size) {
  Result<Type> type = resolve(dict, id);
  // Having a size, the arrays end.
  while (type && type->kind() == Kind::array)
    type = resolve_in(dict, *type->owner, type->record().array().element);
  if (!type || type->kind() == Kind::enumeration)
    return true;
  if (has_members(type->kind()))
    return size > true_size && size / 4 <= true_size;
  return !dict.stored_form().knows_data_model && type->kind() != Kind::integer;
}

constexpr bool is_global(Linkage linkage) {
  return linkage == Linkage::strong || linkage == Linkage::weak || linkage == Linkage::declared;
}

/// An object's "open@OLD" is plain "open" in .dynsym, and after some linkers in .symtab too.
const char* name_after_link(const SymbolIndex& index, const char* name) {
  const char* mark = std::strchr(name, '@');
  if (!mark || !index.named(name).empty())
    return name;
  const Span plain = index.named(std::string_view(name, mark - name));
  return plain.empty() ? name : index.table()[plain[0]].name;
}

/// Whether the two have one type, of their own dicts or a common parent.
bool agree(const Claim& one, const Claim& other) {
  return one.type == other.type &&
         (one.dict == other.dict || one.dict->find(one.type).value_or({one.dict, {}}) ==
                                        other.dict->find(other.type).value_or({other.dict, {}}));
}

template <class Test> Numbers those(Span numbers, Test test) {
  Numbers kept;
  std::ranges::copy_if(numbers, std::back_inserter(kept), test);
  return kept;
}

} // namespace

uint64_t symbol_size_for(const Dict& dict, TypeId id) {
  const Result<Type> type = resolve(dict, id);
  return type && !ends_in_open_array(dict, *type) ? size_of(dict, *type).value_or(0) : 0;
}

bool may_have_type(const ElfSymbol& symbol, const Dict& dict, TypeId id) {
  if (symbol.size == 0 || (symbol.type != STT_OBJECT && symbol.type != STT_TLS))
    return true;
  const uint64_t size = symbol_size_for(dict, id);
  return size == symbol.size || size == 0 || may_be_misrecorded(dict, id, size, symbol.size);
}

/// Settles the claims on one name.
class NameMatcher {
public:
  NameMatcher(SymbolMatches& out, const SymbolIndex& index, Span claims)
      : out_(out), index_(index), name_(out.claims_[claims[0]].name), all_(index.named(name_)),
        globals_(index.globals(name_)), open_(claims.begin(), claims.end()) {}

  void run() {
    const auto is_variable = [&](uint32_t at) { return claim(at).is_variable; };
    Numbers variables = those(open_, is_variable);
    std::erase_if(open_, is_variable);
    const bool has_entries =
        !open_.empty() || std::ranges::any_of(all_, [&](auto at) { return out_.claim_on(at); });
    is_contested_ = !globals_.empty() || std::ranges::any_of(open_, [&](uint32_t at) {
      return !index_.has_file(claim(at).file);
    });
    settle_by_file();
    if (!open_.empty() && !globals_.empty())
      settle_globals();
    if (!open_.empty())
      settle_the_rest();
    if (!variables.empty())
      settle_variables(std::move(variables), has_entries);
  }

private:
  struct Group {
    Numbers claims;
    Numbers symbols;
  };

  const Claim& claim(uint32_t number) const { return out_.claims_[number]; }
  ElfSymbol symbol(uint32_t number) const { return index_.table()[number]; }
  /// An entry may describe a global or no symbol, while another file of its file's name has one.
  bool is_unfiled(uint32_t number) const {
    const Claim& entry = claim(number);
    return !index_.has_file(entry.file) ||
           (is_contested_ && entry.linkage == Linkage::unknown && index_.repeats_file(entry.file));
  }

  void settle_by_file() {
    std::map<const uint32_t*, Numbers> by_file;
    std::erase_if(open_, [&](uint32_t number) {
      const Claim& entry = claim(number);
      const Span locals = is_unfiled(number) ? Span() : index_.locals(name_, entry.file);
      // Some linkers leave a global that they have made local under its file.
      if (locals.empty() || entry.linkage == Linkage::declared ||
          (is_global(entry.linkage) && !globals_.empty()))
        return entry.linkage == Linkage::local && !is_unfiled(number);
      by_file[locals.data()].push_back(number);
      return true;
    });
    for (const auto& [first, claims] : by_file) {
      const Span locals = index_.locals(name_, claim(claims[0]).file);
      settle(claims, locals, true);
      const bool is_one_file = !index_.repeats_file(claim(claims[0]).file);
      for (const uint32_t number : locals)
        if (is_one_file || out_.claim_on(number))
          settled_.insert(number);
    }
  }

  /// Claims that cannot be a local symbol's. The definition outranks the others.
  void settle_globals() {
    const bool has_other_locals = settled_.size() + globals_.size() < all_.size();
    const bool has_strays = !index_.strays(name_).empty();
    const auto is_on_global = [&](uint32_t number) {
      const Linkage linkage = claim(number).linkage;
      return is_global(linkage) ||
             (linkage != Linkage::local && !(is_unfiled(number) ? has_other_locals : has_strays));
    };
    const Numbers claims = those(open_, is_on_global);
    std::erase_if(open_, is_on_global);
    const bool is_weak = symbol(globals_[0]).binding == STB_WEAK;
    Numbers best = best_ranked(claims, is_weak);
    if (best.empty())
      return;
    // A declaration gives way to what may be the definition.
    if (claim(best[0]).linkage == Linkage::declared && has_unknown_claims()) {
      fallback_ = std::move(best);
      return;
    }
    settled_.insert(globals_.begin(), globals_.end());
    settle(best, globals_, all_.size() == globals_.size() || is_global(claim(best[0]).linkage));
  }

  bool has_unknown_claims() const {
    return std::ranges::any_of(open_,
                               [&](uint32_t at) { return claim(at).linkage != Linkage::local; });
  }

  /// A weak definition that has been overridden describes no symbol.
  Numbers best_ranked(Span claims, bool may_be_weak) const {
    const auto of = [&](Linkage linkage) {
      return those(claims, [&](uint32_t at) { return claim(at).linkage == linkage; });
    };
    Numbers best = of(Linkage::strong);
    if (best.empty())
      best = those(claims, [&](uint32_t at) { return !is_global(claim(at).linkage); });
    if (best.empty() && may_be_weak)
      best = of(Linkage::weak);
    return best.empty() ? of(Linkage::declared) : best;
  }

  void settle_the_rest() {
    const auto has = [&](auto test) { return std::ranges::any_of(open_, test); };
    const bool is_anyones = has([&](uint32_t at) {
      return !is_global(claim(at).linkage) && claim(at).linkage != Linkage::local;
    });
    // A file that the table does not name rules out those that it does.
    const bool reaches_files = has([&](uint32_t at) {
      const Claim& entry = claim(at);
      return !is_global(entry.linkage) && is_unfiled(at) &&
             !(entry.linkage == Linkage::local && entry.file);
    });
    const Numbers symbols = those(reaches_files ? all_ : all_.first(unfiled_count()), [&](auto at) {
      return !settled_.contains(at) && (is_anyones || symbol(at).is_local());
    });

    Numbers claims = those(open_, [&](uint32_t at) { return !is_global(claim(at).linkage); });
    const Numbers demoted =
        best_ranked(those(open_, [&](uint32_t at) { return is_global(claim(at).linkage); }), true);
    // However many files declare or define it, a global is one symbol.
    for (const uint32_t number : demoted)
      if (number == demoted[0] || !agree(claim(number), claim(demoted[0])))
        claims.push_back(number);
    settle(claims, symbols.empty() && !demoted.empty() ? under_last_file() : symbols,
           all_.size() == 1);
    if (!fallback_.empty() && !out_.claim_on(globals_[0]))
      settle(fallback_, globals_, true);
  }

  /// That is where gold leaves the globals that it has made local.
  Numbers under_last_file() const {
    return those(index_.locals(name_, globals_.empty() ? index_.last_file() : nullptr),
                 [&](uint32_t at) { return !settled_.contains(at); });
  }

  /// A variable may be left from a symbol that is gone, so it counts only in its own file, or where
  /// nothing else is said of the name and one symbol remains.
  void settle_variables(Numbers variables, bool has_entries) {
    std::erase_if(variables, [&](uint32_t number) {
      const Span locals = index_.locals(name_, claim(number).file);
      if (locals.size() != 1 || index_.repeats_file(claim(number).file))
        return false;
      settle({&number, 1}, locals, true);
      return true;
    });
    const Numbers left = those(all_, [&](uint32_t at) { return !out_.claim_on(at); });
    if (has_entries || variables.empty() || count_places(left) != 1)
      return;
    const char* file = index_.file_of(left[0]);
    std::erase_if(variables, [&](uint32_t at) {
      return file && index_.has_file(claim(at).file) &&
             index_.locals(name_, claim(at).file).empty();
    });
    settle(variables, left, all_.size() == 1);
  }

  size_t unfiled_count() const { return globals_.size() + index_.strays(name_).size(); }

  /// `is_sure` if the claims can be on no other symbols.
  void settle(Span claims, Span symbols, bool is_sure) {
    for (const BindingKind kind : {BindingKind::object, BindingKind::function}) {
      const Numbers own = those(claims, [&](uint32_t at) { return claim(at).kind == kind; });
      const Numbers fitting = own.empty() ? Numbers() : those(symbols, [&](uint32_t at) {
        return suits(symbol(at), kind) && !out_.claim_on(at);
      });
      if (fitting.empty() || (is_sure && count_places(fitting) == 1 && give_best(own, fitting)))
        continue;
      if (!settle_by_address(own, fitting) &&
          (kind == BindingKind::object || !settle_by_code_size(own, fitting)))
        settle_by_size(own, fitting, kind);
    }
  }

  /// The versions of a symbol may share its address, and then count as one.
  size_t count_places(Span symbols) const {
    std::set<ElfSymbol::Place> places;
    size_t locals = 0;
    for (const uint32_t number : symbols)
      if (symbol(number).is_local())
        ++locals;
      else
        places.insert(symbol(number).place());
    return locals + places.size();
  }

  /// If the claims are from a table with just these symbols, at these addresses.
  bool settle_by_address(Span claims, Span symbols) {
    std::map<uint64_t, uint32_t> by_address;
    for (const uint32_t number : claims)
      if (!claim(number).address || !by_address.emplace(*claim(number).address, number).second)
        return false;
    if (symbols.size() < 2 || claims.size() != symbols.size())
      return false;
    std::vector<SymbolMatches::Match> matches;
    for (const uint32_t number : symbols) {
      const auto found = by_address.extract(symbol(number).value);
      if (!found)
        return false;
      matches.push_back({number, found.mapped()});
    }
    for (const SymbolMatches::Match match : matches)
      out_.add(match);
    return true;
  }

  /// If the functions have kept their sizes. A linker that shortens code changes them.
  bool settle_by_code_size(Span claims, Span symbols) {
    std::map<uint64_t, Group> groups;
    for (const uint32_t number : claims)
      groups[claim(number).size].claims.push_back(number);
    for (const uint32_t number : symbols)
      groups[symbol(number).size].symbols.push_back(number);
    const auto is_even = [](const auto& pair) {
      return pair.second.claims.size() == pair.second.symbols.size();
    };
    if (groups.contains(0) || !std::ranges::all_of(groups, is_even))
      return false;
    for (const auto& [size, group] : groups)
      give(group.claims, group.symbols);
    return true;
  }

  /// Each symbol needs a claim of its own, since one may be from a file that has no types.
  void settle_by_size(Span claims, Span symbols, BindingKind kind) {
    std::map<uint64_t, Group> groups;
    const bool has_sizes = kind == BindingKind::object &&
                           std::ranges::all_of(symbols, [&](auto at) { return symbol(at).size; });
    for (const uint32_t number : claims)
      groups[has_sizes ? symbol_size_for(*claim(number).dict, claim(number).type) : 0]
          .claims.push_back(number);
    for (const uint32_t number : symbols) {
      const auto exact = groups.find(symbol(number).size);
      (exact != groups.end() ? exact->second : groups[0]).symbols.push_back(number);
    }
    // Sanitizers pad objects, so with both left over, sizes that agree may do so by chance.
    const auto is_unused = [](const auto& pair) { return pair.second.symbols.empty(); };
    if (groups.contains(0) && groups[0].claims.empty() && std::ranges::any_of(groups, is_unused))
      return;
    for (const auto& [size, group] : groups)
      if (!group.symbols.empty() && group.claims.size() >= count_places(group.symbols))
        give(group.claims, group.symbols);
  }

  /// Of rival definitions, the linker has kept one, which keeps its size.
  bool give_best(Span claims, Span symbols) {
    const uint64_t size = symbol(symbols[0]).size;
    const Numbers alike = those(claims, [&](uint32_t at) { return claim(at).size == size; });
    const auto has_size = [&](uint32_t at) { return claim(at).size != 0; };
    return give(claims, symbols) ||
           (!alike.empty() && std::ranges::all_of(claims, has_size) && give(alike, symbols));
  }

  /// Unless the claims disagree, or one that is local would go to a global.
  bool give(Span claims, Span symbols) {
    const Claim& first = claim(claims[0]);
    if (!std::ranges::all_of(claims, [&](uint32_t at) { return agree(claim(at), first); }))
      return false;
    const auto is_local = [&](uint32_t at) { return claim(at).linkage == Linkage::local; };
    const bool are_local = std::ranges::all_of(claims, is_local);
    for (size_t at = 0; at < std::max(claims.size(), symbols.size()); ++at)
      if (const uint32_t number = symbols[std::min(at, symbols.size() - 1)];
          !are_local || symbol(number).is_local())
        out_.add_if_possible(index_, {number, claims[std::min(at, claims.size() - 1)]});
    return true;
  }

  SymbolMatches& out_;
  const SymbolIndex& index_;
  HashedName name_;
  /// Globals come first, then locals of no known file.
  Span all_;
  Span globals_;
  Numbers open_;
  Numbers fallback_;
  std::set<uint32_t> settled_;
  /// The name has a global symbol, or a claim from no known file.
  bool is_contested_ = false;
};

SymbolMatches::SymbolMatches(const SymbolIndex& index, std::vector<Claim> claims,
                             std::span<const Match> known)
    : claims_(std::move(claims)) {
  std::vector<bool> is_placed(claims_.size());
  by_symbol_.reserve(claims_.size());
  for (const Match match : known) {
    if (claims_[match.claim].dict->traits().symbols.are_certain())
      add(match);
    else
      add_if_possible(index, match);
    is_placed[match.claim] = true;
  }
  NameMap names;
  Numbers name_numbers(claims_.size());
  // A doubt is not settled by a table that hides the local symbols.
  const auto may_match = [&](const Claim& claim) {
    return claim.linkage == Linkage::doubtful
               ? index.named(claim.name).size() > index.globals(claim.name).size()
               : claim.linkage != Linkage::absent;
  };
  for (size_t at = 0; at < claims_.size(); ++at)
    if (!is_placed[at] && may_match(claims_[at])) {
      claims_[at].name = name_after_link(index, claims_[at].name);
      uint32_t& number = names[claims_[at].name];
      name_numbers[at] = number = number != 0 ? number : names.size();
    }
  const Lists<uint32_t> by_name(names.size() + 1, [&](auto put) {
    for (uint32_t at = 0; at < claims_.size(); ++at)
      put(name_numbers[at], at);
  });

  for (uint32_t name = 1; name <= names.size(); ++name) {
    const Span rivals = by_name[name];
    const Claim& first = claims_[rivals[0]];
    const Span symbols = index.named(first.name);
    if (symbols.empty())
      continue;
    // Nearly every name has one claim and one global symbol.
    if (const ElfSymbol symbol = index.table()[symbols[0]];
        rivals.size() == 1 && symbols.size() == 1 && !symbol.is_local() &&
        first.linkage != Linkage::local && first.linkage != Linkage::weak &&
        suits(symbol, first.kind))
      add_if_possible(index, {symbols[0], rivals[0]});
    else
      NameMatcher(*this, index, rivals).run();
  }
  add_aliases(index);
}

void SymbolMatches::add(Match match) {
  matches_.push_back(match);
  if (uint32_t& claim = by_symbol_[uint64_t{match.symbol} + 1]; claim == 0)
    claim = match.claim + 1;
}

void SymbolMatches::add_if_possible(const SymbolIndex& index, Match match) {
  const Claim& claim = claims_[match.claim];
  if (may_have_type(index.table()[match.symbol], *claim.dict, claim.type))
    add(match);
}

void SymbolMatches::add_aliases(const SymbolIndex& index) {
  // Where the symbols at a place differ in type, it has none.
  std::map<uint32_t, std::optional<uint32_t>> places;
  for (const auto [symbol, claim] : matches_)
    if (const uint32_t place = index.place_of(symbol)) {
      std::optional<uint32_t>& held = places.emplace(place, claim).first->second;
      if (held && !agree(claims_[*held], claims_[claim]))
        held.reset();
    }
  for (const auto& [place, claim] : places)
    if (claim)
      for (const uint32_t symbol : index.weak_at(place))
        if (!claim_on(symbol))
          add({symbol, *claim});
}

const Claim* SymbolMatches::claim_on(size_t symbol) const {
  const uint32_t claim = by_symbol_.find(uint64_t{symbol} + 1);
  return claim != 0 ? &claims_[claim - 1] : nullptr;
}

void SymbolMatches::warn_of_untyped(const SymbolIndex& index, MessageQueue& messages) const {
  NameMapTo<bool> seen;
  size_t count = 0;
  const char* example = nullptr;
  for (const Claim& claim : claims_)
    if (!std::exchange(seen[claim.name], true))
      for (const uint32_t symbol : index.named(claim.name))
        if (!claim_on(symbol) && index.table()[symbol].is_counted() && count++ == 0)
          example = claim.name;
  if (count > 0)
    messages.warn("%zu symbols, such as %s, get no type: the entries of their names are, or may "
                  "be, other symbols'",
                  count, example);
}

} // namespace ctf
