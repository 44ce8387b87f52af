#include "program/match.h"

#include "container/file_source.h"
#include "elf/section.h"
#include "support/arena.h"
#include "support/parallel.h"
#include "support/reader.h"

#include <set>

namespace ctf::dwarf {
namespace {

using Standing = Candidate::Standing;

bool is_sanitizers(const char* name) {
  return std::strncmp(name, "__asan_", 7) == 0 || std::strncmp(name, "__hwasan_", 9) == 0;
}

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

class Matcher {
public:
  Matcher(const Symbols& symbols, Image& code, std::span<const UnitOutput> units)
      : symbols_(symbols), table_(symbols.table()), image_(symbols.image()), units_(units),
        places_(image_.machine(), units) {
    if (const uint32_t index = code.machine() == EM_PPC64 ? code.named(".opd") : 0)
      descriptors_.emplace(code, index, symbols);
    if (descriptors_)
      descriptors_address_ =
          code.is_relocatable() ? 0 : code.sections()[descriptors_->index()].sh_addr;
  }

  std::vector<SymbolMatch> run() {
    std::vector<Sighting> sightings(table_.size());
    constexpr size_t chunk = 4096;
    parallel_for((table_.size() + chunk - 1) / chunk, workers_for(table_.size(), 2 * chunk),
                 [&](unsigned, size_t at) {
                   for (size_t number = std::max<size_t>(at * chunk, 1);
                        number < std::min((at + 1) * chunk, table_.size()); ++number)
                     sightings[number] = look_for(number);
                 });
    pads_variables_ = std::ranges::any_of(sightings, &Sighting::is_sanitizers);
    const char* file = "";
    for (uint32_t number = 1; number < table_.size(); ++number) {
      if (constexpr uint32_t ahead = 8; number + ahead < table_.size())
        __builtin_prefetch(sightings[number + ahead].namesakes);
      if (const ElfSymbol symbol = table_[number]; symbol.type == STT_FILE)
        file = strnlen(symbol.name, PATH_MAX) < PATH_MAX ? symbol.name : "";
      else if (sightings[number].can_have_type)
        match_by_place(number, sightings[number], symbol.is_local() ? file : "");
    }
    if (!open_.empty())
      match_the_rest();
    if (!symbols_.is_full())
      add_unlisted();
    return std::move(matches_);
  }

private:
  /// What lies at a symbol's place.
  struct Sighting {
    const PlaceIndex::Group* all = nullptr;
    const PlaceIndex::Group* namesakes = nullptr;
    bool can_have_type = false;
    bool lacks_place = false;
    bool is_doubtful_place = false;
    bool is_sanitizers = false;
  };
  /// A symbol that no DIE of its name is at.
  struct Open {
    uint32_t symbol;
    uint32_t name;
    /// One of the DIEs that are there, if any.
    const PlaceIndex::Group* neighbour;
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
    /// Weak ones and that which has overridden them.
    std::vector<Offer> definitions;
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
  const PlaceIndex::Group* of_its_name(const PlaceIndex::Group& all, std::string_view name,
                                       bool is_function) const {
    const PlaceIndex::Group* found = places_.named(all, name);
    const size_t dot = name.find('.');
    if (found || dot == name.npos)
      return found;
    if (!is_function)
      found = places_.named(all, name.substr(dot + 1, name.find('.', dot + 1) - dot - 1));
    return found ? found : places_.named(all, name.substr(0, dot));
  }

  /// Those of one name share a place if they were folded or have no size. And the DIE of a weak or
  /// tentative variable has the address of whichever the linker has kept.
  /// Returns whether any suits the symbol.
  bool match_namesakes(uint32_t number, const ElfSymbol& symbol, const char* file,
                       const PlaceIndex::Group& namesakes) {
    const size_t before = matches_.size();
    const Candidate& first = *namesakes.first.candidate;
    // LTO renames a static that it makes global.
    const bool may_be_static = symbol.is_local() || std::strchr(symbol.name, '.');
    if (!first.is_external && may_be_static &&
        (!namesakes.has_several() || (symbol.size == 0 && !first.is_function))) {
      matches_.push_back({namesakes.first, number, false});
      return true;
    }
    const PlaceIndex::Group* statics =
        symbol.is_local() && namesakes.has_several() ? places_.in_file(namesakes, file) : nullptr;
    for (const bool is_exact : {true, false})
      if (matches_.size() == before)
        places_.for_each(statics ? *statics : namesakes, [&](Offer offer) {
          if (namesakes.has_several())
            image_.budget().spend(sizeof(ctf_ext_declaration_t));
          if ((may_be_static || offer.candidate->is_external) && fits_symbol(offer, symbol) &&
              (!is_exact || offer.candidate->size == symbol.size))
            matches_.push_back({offer, number, false});
        });
    return matches_.size() != before;
  }

  /// Any thread may call this.
  Sighting look_for(uint32_t number) const {
    const ElfSymbol symbol = table_[number];
    Sighting found{.is_sanitizers = is_sanitizers(symbol.name)};
    const bool is_function = symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC;
    const bool is_defined = symbol.section != SHN_UNDEF;
    const std::string_view name = unversioned(symbol.name);
    found.can_have_type =
        !name.empty() &&
        (is_function ? is_only_renamed(name)
                     : symbol.type == STT_OBJECT || symbol.type == STT_TLS ||
                           symbol.type == STT_COMMON || (!is_defined && symbol.type == STT_NOTYPE));
    // An indirect function's address is that of its resolver.
    if (!found.can_have_type || !is_defined || symbol.type == STT_GNU_IFUNC)
      return found;
    const std::optional<Place> place = place_of(number, symbol);
    found.lacks_place = !place || symbol.type == STT_TLS;
    if (!place)
      return found;
    found.is_doubtful_place = may_be_removed(*place);
    found.all = places_.at(*place, is_function);
    found.namesakes = found.all ? of_its_name(*found.all, name, is_function) : nullptr;
    // In split DWARF, GCC gives a thread-local variable its address in the file.
    if (!found.namesakes && place->space == Place::thread_storage)
      if (const PlaceIndex::Group* other =
              places_.at({place->space, place->offset + symbols_.thread_storage_address()}, false))
        found.namesakes = of_its_name(*other, name, false);
    return found;
  }

  void match_by_place(uint32_t number, const Sighting& found, const char* file) {
    const ElfSymbol symbol = table_[number];
    if (found.namesakes && symbol.type == STT_FUNC) {
      // A function without code has the address of the next.
      if (symbol.size == 0)
        without_aliases_.insert(found.all);
      else
        is_folded_ |= found.all->has_other_names && !found.is_doubtful_place;
      if (symbol.size == 0 && found.namesakes->first.candidate->may_lack_parameters)
        return;
    }
    if (found.namesakes && match_namesakes(number, symbol, file, *found.namesakes))
      return;

    uint32_t& known = name_numbers_[texts_.keep(unversioned(symbol.name))];
    if (known == 0) {
      names_.emplace_back();
      known = names_.size();
    }
    const PlaceIndex::Group* first =
        found.namesakes || found.is_doubtful_place ? nullptr : found.all;
    Name& entry = names_[known - 1];
    ++entry.open_count;
    entry.file = file;
    entry.lacks_place = found.lacks_place;
    entry.has_neighbour = first != nullptr;
    open_.push_back({number, known - 1, first});
  }

  static void note_declaration(Name& name, Offer offer) {
    if (const Candidate* held = name.declaration.candidate;
        !held || held->is_complete < offer.candidate->is_complete)
      name.declaration = offer;
  }

  void note(Offer offer) {
    const Candidate& candidate = *offer.candidate;
    // Inside glibc, the declaration of each public function names its private alias.
    if (candidate.standing == Standing::declared && std::strncmp(candidate.name, "__GI_", 5) == 0 &&
        std::strcmp(candidate.name + 5, candidate.source_name) == 0)
      if (const uint32_t number = name_numbers_.find(candidate.source_name))
        note_declaration(names_[number - 1], offer);
    const uint32_t number = name_numbers_.find(candidate.name);
    if (number == 0 || candidate.is_in_function)
      return;
    Name& name = names_[number - 1];
    // A weak definition that has been overridden keeps its address, and describes no symbol.
    if (candidate.standing == Standing::placed && !name.lacks_place &&
        !(name.has_neighbour && may_be_removed(candidate.place)))
      return;
    if (candidate.standing == Standing::placed && is_matched(candidate))
      return;
    is_folded_ |=
        candidate.is_function && candidate.standing == Standing::placed && !name.lacks_place;
    if (candidate.standing == Standing::declared) {
      note_declaration(name, offer);
    } else if (candidate.is_external) {
      name.definitions.push_back(offer);
    } else if (*name.file && candidate.file == last_part(name.file)) {
      name.own_static = offer;
      ++name.static_count;
    }
  }

  bool fits_symbol(Offer offer, const ElfSymbol& symbol) const {
    const Candidate* candidate = offer.candidate;
    if (!candidate || symbol.type == STT_NOTYPE)
      return candidate != nullptr;
    const bool is_function = symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC;
    if (candidate->is_function || is_function)
      return candidate->is_function == is_function;
    return symbol.size == 0 || candidate->size == 0 || candidate->size == symbol.size ||
           (candidate->size < symbol.size && (candidate->may_be_longer || pads_variables_));
  }

  void match_the_rest() {
    for (uint32_t number = 1; number < table_.size(); ++number)
      if (const ElfSymbol symbol = table_[number]; symbol.type != STT_FILE)
        if (const uint32_t name = name_numbers_.find(unversioned(symbol.name)))
          ++names_[name - 1].count;
    for_each_offer([&](Offer offer) { note(offer); });
    // Where a definition has been folded into another, an alias could be that of either.
    for (const Open& each : open_)
      if (const Name& name = names_[each.name];
          table_[each.symbol].type == STT_FUNC &&
          (!name.definitions.empty() || name.static_count != 0))
        without_aliases_.insert(each.neighbour);

    for (const auto [number, name_number, neighbour] : open_) {
      const ElfSymbol symbol = table_[number];
      const Name& name = names_[name_number];
      // A linker makes a hidden global local. One version of a symbol can be unlike another.
      const bool may_be_external =
          symbol.is_local()
              ? name.count == 1 && (!*name.file || symbols_.is_hidden(number))
              : name.count == 1 || plain_name(symbol).find('@') == std::string_view::npos;
      const bool is_own_static =
          symbol.is_local() && name.open_count == 1 && name.static_count == 1;
      Offer alias = neighbour && !neighbour->has_other_names ? neighbour->first : Offer();
      if (alias.candidate && (without_aliases_.contains(neighbour) ||
                              (alias.candidate->is_function
                                   ? is_folded_
                                   : symbol.size == 0 || alias.candidate->size != symbol.size)))
        alias = {};
      const size_t before = matches_.size();
      const auto try_offers = [&, number = number](std::span<const Offer> offers, bool is_alias) {
        if (matches_.size() != before)
          return;
        image_.budget().spend(offers.size() * sizeof(ctf_ext_declaration_t));
        for (const Offer offer : offers)
          if (fits_symbol(offer, symbol))
            matches_.push_back({offer, number, is_alias});
      };
      if (is_own_static)
        try_offers({&name.own_static, 1}, false);
      if (may_be_external || (name.count == 1 && name.definitions.size() == 1 &&
                              name.definitions[0].candidate->file == last_part(name.file)))
        try_offers(name.definitions, false);
      try_offers({&alias, 1}, true);
      if (may_be_external)
        try_offers({&name.declaration, 1}, false);
    }
  }

  /// It is asked seldom, so the matches are entered only then.
  bool is_matched(const Candidate& candidate) {
    for (; entered_ < matches_.size(); ++entered_)
      is_matched_[reinterpret_cast<uintptr_t>(matches_[entered_].candidate)] = true;
    return is_matched_.find(reinterpret_cast<uintptr_t>(&candidate));
  }

  /// Without .symtab, the DWARF is all that tells of what is not exported.
  void add_unlisted() {
    for_each_offer([&](Offer offer) {
      const Candidate& candidate = *offer.candidate;
      if (candidate.standing == Standing::placed && !candidate.is_in_function &&
          !may_be_removed(candidate.place) && *candidate.name && !is_matched(candidate))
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
  bool pads_variables_ = false;
  /// The linker has folded equal functions, so one without a DIE need be no alias of its neighbour.
  bool is_folded_ = false;
  std::vector<SymbolMatch> matches_;
  IntegerMap<uint64_t, bool> is_matched_;
  size_t entered_ = 0;
  std::set<const PlaceIndex::Group*> without_aliases_;
  std::vector<Open> open_;
  std::vector<Name> names_;
  /// One more than positions in names_.
  NameMap name_numbers_;
  Arena texts_;
};

} // namespace

std::vector<SymbolMatch> match_symbols(const Symbols& symbols, Image& code,
                                       std::span<const UnitOutput> units) {
  symbols.table().check_long_names();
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
