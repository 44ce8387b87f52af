#include "program/match.h"

#include "elf/section.h"
#include "support/arena.h"
#include "support/flat_table.h"
#include "support/reader.h"

namespace ctf::dwarf {
namespace {

using Standing = Candidate::Standing;

std::string_view unversioned(std::string_view name) { return name.substr(0, name.find('@')); }

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// Other suffixes mark a part of a function, or a copy that may take other arguments.
bool is_only_renamed(std::string_view name) {
  for (size_t dot = name.find('.'); dot != name.npos;) {
    const size_t next = name.find('.', dot + 1);
    const std::string_view part = name.substr(dot + 1, next - dot - 1);
    if (part.find_first_not_of("0123456789") != part.npos && part != "lto_priv" && part != "llvm" &&
        part != "localalias" && part != "__uniq")
      return false;
    dot = next;
  }
  return true;
}

/// The DIEs that have addresses, by their places and by those with their names.
class PlaceIndex {
public:
  struct Slot {
    Offer offer;
    uint32_t hash;
    bool has_rivals;
    bool used() const { return offer.candidate != nullptr; }
  };

  explicit PlaceIndex(uint64_t code_mask) : code_mask_(code_mask) {}

  void reserve(size_t count) { by_place_.reserve(count); }
  void add(Offer offer) {
    const Candidate& candidate = *offer.candidate;
    const Key key = key_of(candidate);
    Slot& first = by_place_.claim(hash_of(key), Same{*this, key, {}});
    if (!first.used()) {
      first.offer = offer;
      return;
    }
    // A function's ranges and its copies in other units are no rivals.
    if (std::strcmp(first.offer.candidate->name, candidate.name) == 0)
      return;
    first.has_rivals = true;
    Slot& named = rivals_.claim(hash_of(key, candidate.name), Same{*this, key, candidate.name});
    if (!named.used())
      named.offer = offer;
  }

  const Slot* at(Place place, bool is_function) const {
    const Key key = key_of(place, is_function);
    return by_place_.find(hash_of(key), Same{*this, key, {}});
  }
  /// Among those at the place of `first`.
  Offer named(const Slot& first, std::string_view name) const {
    if (first.offer.candidate->name == name)
      return first.offer;
    const Key key = key_of(*first.offer.candidate);
    const Slot* found =
        first.has_rivals ? rivals_.find(hash_of(key, name), Same{*this, key, name}) : nullptr;
    return found ? found->offer : Offer();
  }

private:
  using Key = std::pair<uint64_t, uint64_t>;
  struct Same {
    const PlaceIndex& index;
    Key key;
    std::optional<std::string_view> name;
    bool operator()(const Slot& slot) const {
      return index.key_of(*slot.offer.candidate) == key &&
             (!name || slot.offer.candidate->name == *name);
    }
  };

  Key key_of(Place place, bool is_function) const {
    return {uint64_t{place.space} << 1 | is_function,
            place.offset & (is_function ? code_mask_ : UINT64_MAX)};
  }
  Key key_of(const Candidate& candidate) const {
    return key_of(candidate.place, candidate.is_function);
  }
  static uint64_t hash_of(Key key) { return hash_integer(hash_integer(key.first) + key.second); }
  static uint64_t hash_of(Key key, std::string_view name) {
    return hash_bytes(name.data(), name.size(), hash_of(key));
  }

  uint64_t code_mask_;
  FlatTable<Slot> by_place_;
  FlatTable<Slot> rivals_;
};

class Matcher {
public:
  Matcher(const Symbols& symbols, Image& code, std::span<const UnitOutput> units)
      : symbols_(symbols), table_(symbols.table()), image_(symbols.image()), units_(units),
        // These machines mark code in their short instructions by an odd address.
        places_(image_.machine() == EM_ARM || image_.machine() == EM_MIPS ? ~uint64_t{1}
                                                                          : UINT64_MAX) {
    if (const uint32_t index = code.machine() == EM_PPC64 ? code.named(".opd") : 0)
      descriptors_.emplace(code, index, symbols);
    if (descriptors_)
      descriptors_address_ =
          code.is_relocatable() ? 0 : code.sections()[descriptors_->index()].sh_addr;
  }

  std::vector<SymbolMatch> run() {
    table_.check_long_names();
    size_t placed = 0;
    for_each_offer([&](Offer offer) { placed += offer.candidate->standing == Standing::placed; });
    places_.reserve(placed);
    matches_.reserve(placed);
    for_each_offer([&](Offer offer) {
      if (offer.candidate->standing == Standing::placed)
        places_.add(offer);
    });
    const char* file = "";
    for (uint32_t number = 1; number < table_.size(); ++number)
      if (const ElfSymbol symbol = table_[number]; symbol.type == STT_FILE)
        file = symbol.name;
      else if (*symbol.name)
        match_by_place(number, symbol, symbol.is_local() ? file : "");
    const size_t by_place = matches_.size();
    if (!open_.empty())
      match_the_rest();
    std::ranges::inplace_merge(matches_, matches_.begin() + static_cast<ptrdiff_t>(by_place), {},
                               &SymbolMatch::symbol);
    if (!symbols_.is_full())
      add_unlisted();
    return std::move(matches_);
  }

private:
  /// A symbol that no DIE of its name is at.
  struct Open {
    uint32_t symbol;
    uint32_t name;
    /// One of the DIEs that are there, if any.
    const PlaceIndex::Slot* neighbour;
  };
  /// What is known of a name that an open symbol has.
  struct Name {
    /// Of the symbols of that name.
    uint32_t count = 0;
    uint32_t open_count = 0;
    /// Those of the last open one.
    const char* file = "";
    bool lacks_place = false;
    bool has_neighbour = false;
    Offer definition;
    Offer declaration;
    Offer own_static;
    uint32_t static_count = 0;
  };

  template <class Visit> void for_each_offer(Visit visit) const {
    for (uint32_t unit = 0; unit < units_.size(); ++unit)
      for (const Candidate& candidate : units_[unit].candidates)
        visit(Offer{&candidate, unit});
  }

  /// Linkers give these addresses to what they have removed. A per-CPU variable can be at 0 too.
  bool may_be_removed(Place place) const {
    const uint64_t highest = image_.is_64_bit() ? UINT64_MAX : UINT32_MAX;
    return place.space == Place::memory && (place.offset == 0 || place.offset >= highest - 1);
  }

  /// On PowerPC64's first ABI, a function's symbol is that of a descriptor.
  std::optional<Place> place_of(uint32_t number, const ElfSymbol& symbol) const {
    const Place place = symbols_.place_of(number, symbol);
    if (symbol.type != STT_FUNC || image_.machine() != EM_PPC64 ||
        std::strcmp(image_.sections()[symbols_.section_of(number, symbol)].name, ".opd") != 0)
      return place;
    const uint64_t offset = place.offset - descriptors_address_;
    if (!descriptors_ || !fits(offset, 8, descriptors_->bytes().size()))
      return std::nullopt;
    return Cursor(*descriptors_, offset).place(8);
  }

  /// GCC calls a function's static "name.0", and clang "function.name".
  Offer of_its_name(const PlaceIndex::Slot& first, std::string_view name, bool is_function) const {
    Offer found = places_.named(first, name);
    const size_t dot = name.find('.');
    if (found.candidate || dot == name.npos || (is_function && !is_only_renamed(name)))
      return found;
    found = is_function
                ? Offer()
                : places_.named(first, name.substr(dot + 1, name.find('.', dot + 1) - dot - 1));
    return found.candidate ? found : places_.named(first, name.substr(0, dot));
  }

  void match_by_place(uint32_t number, const ElfSymbol& symbol, const char* file) {
    const bool is_function = symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC;
    const bool is_defined = symbol.section != SHN_UNDEF;
    if (!is_function && symbol.type != STT_OBJECT && symbol.type != STT_TLS &&
        symbol.type != STT_COMMON && (is_defined || symbol.type != STT_NOTYPE))
      return;
    const std::string_view name = unversioned(symbol.name);
    // An indirect function's address is that of its resolver.
    const bool is_there = is_defined && symbol.type != STT_GNU_IFUNC;
    const std::optional<Place> place = is_there ? place_of(number, symbol) : std::nullopt;
    const PlaceIndex::Slot* first = place ? places_.at(*place, is_function) : nullptr;
    if (const Offer own = first ? of_its_name(*first, name, is_function) : Offer(); own.candidate)
      return matches_.push_back({own, number, false});
    if (name.empty() || (is_function && !is_only_renamed(name)))
      return;

    uint32_t& known = name_numbers_[texts_.keep(name)];
    if (known == 0) {
      names_.emplace_back();
      known = names_.size();
    }
    first = first && !may_be_removed(*place) ? first : nullptr;
    Name& entry = names_[known - 1];
    ++entry.open_count;
    entry.file = file;
    entry.lacks_place = is_there && (!place || symbol.type == STT_TLS);
    entry.has_neighbour = first != nullptr;
    open_.push_back({number, known - 1, first});
  }

  void note(Offer offer) {
    const Candidate& candidate = *offer.candidate;
    const uint32_t number = name_numbers_.find(candidate.name);
    if (number == 0 || candidate.is_in_function)
      return;
    Name& name = names_[number - 1];
    // A weak definition that has been overridden keeps its address, and describes no symbol.
    if (candidate.standing == Standing::placed && !name.lacks_place &&
        !(name.has_neighbour && may_be_removed(candidate.place)))
      return;
    if (candidate.is_external) {
      Offer& held = candidate.standing == Standing::declared ? name.declaration : name.definition;
      if (!held.candidate || (held.candidate->size == 0 && candidate.size != 0))
        held = offer;
    } else if (*name.file && file_name(units_[offer.unit].name) == file_name(name.file)) {
      name.own_static = offer;
      ++name.static_count;
    }
  }

  static bool fits_symbol(Offer offer, const ElfSymbol& symbol) {
    const Candidate* candidate = offer.candidate;
    if (!candidate || symbol.type == STT_NOTYPE)
      return candidate != nullptr;
    const bool is_function = symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC;
    // A struct that ends in an array can be longer than its type.
    return candidate->is_function == is_function &&
           (is_function || symbol.size == 0 || candidate->size == 0 ||
            (candidate->standing == Standing::declared ? candidate->size == symbol.size
                                                       : candidate->size <= symbol.size));
  }

  void match_the_rest() {
    for (uint32_t number = 1; number < table_.size(); ++number)
      if (const ElfSymbol symbol = table_[number]; symbol.type != STT_FILE)
        if (const uint32_t name = name_numbers_.find(unversioned(symbol.name)))
          ++names_[name - 1].count;
    for_each_offer([&](Offer offer) { note(offer); });

    for (const auto [number, name_number, neighbour] : open_) {
      const ElfSymbol symbol = table_[number];
      const Name& name = names_[name_number];
      // A linker makes a hidden global local. An old version of a symbol is another thing.
      const bool may_be_external = symbol.is_local()
                                       ? name.count == 1
                                       : plain_name(symbol).find('@') == std::string_view::npos;
      const bool is_own_static =
          symbol.is_local() && name.open_count == 1 && name.static_count == 1;
      Offer alias = neighbour && !neighbour->has_rivals ? neighbour->offer : Offer();
      if (alias.candidate && !alias.candidate->is_function &&
          (symbol.size == 0 || alias.candidate->size != symbol.size))
        alias = {};
      for (const Offer& offer :
           {is_own_static ? name.own_static : Offer(), may_be_external ? name.definition : Offer(),
            alias, may_be_external ? name.declaration : Offer()})
        if (fits_symbol(offer, symbol)) {
          matches_.push_back({offer, number, offer.candidate == alias.candidate});
          break;
        }
    }
  }

  /// Without .symtab, the DWARF is all that tells of what is not exported.
  void add_unlisted() {
    IntegerMap<uint64_t, bool> is_matched;
    for (const SymbolMatch& match : matches_)
      is_matched[reinterpret_cast<uintptr_t>(match.candidate)] = true;
    for_each_offer([&](Offer offer) {
      const Candidate& candidate = *offer.candidate;
      if (candidate.standing == Standing::placed && !candidate.is_in_function &&
          !may_be_removed(candidate.place) && *candidate.name &&
          !is_matched.find(reinterpret_cast<uintptr_t>(&candidate)))
        matches_.push_back({offer, 0, false});
    });
  }

  const Symbols& symbols_;
  const SymbolTable& table_;
  const Image& image_;
  std::span<const UnitOutput> units_;
  PlaceIndex places_;
  std::optional<Section> descriptors_;
  uint64_t descriptors_address_ = 0;
  std::vector<SymbolMatch> matches_;
  std::vector<Open> open_;
  std::vector<Name> names_;
  /// One more than positions in names_.
  NameMap name_numbers_;
  Arena texts_;
};

} // namespace

std::vector<SymbolMatch> match_symbols(const Symbols& symbols, Image& code,
                                       std::span<const UnitOutput> units) {
  return Matcher(symbols, code, units).run();
}

std::string_view plain_name(const ElfSymbol& symbol) {
  const std::string_view name = symbol.name;
  const size_t mark = name.find('@');
  const bool has_usual_version =
      mark != name.npos && (symbol.section == SHN_UNDEF || name.substr(mark).starts_with("@@"));
  return has_usual_version && mark != 0 ? name.substr(0, mark) : name;
}

} // namespace ctf::dwarf
