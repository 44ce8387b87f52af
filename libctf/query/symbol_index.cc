#include "query/symbol_index.h"

#include <map>
#include <numeric>

namespace ctf {

SymbolIndex::SymbolIndex(const SymbolTable& table) : table_(table), file_numbers_(table.size()) {
  table.check_long_names();
  std::vector<uint32_t> name_numbers(table.size());
  starts_.resize(table.size() + 2);
  names_.reserve(table.size());
  uint32_t file = unknown_file;
  for (size_t index = 0; index < table.size(); ++index) {
    const ElfSymbol symbol = table[index];
    if (symbol.type == STT_FILE && !*symbol.name) {
      file = unknown_file;
    } else if (symbol.type == STT_FILE) {
      uint32_t& number = files_[base_name(symbol.name)];
      if (number == 0) {
        number = file_names_.size();
        file_names_.push_back(symbol.name);
      } else {
        repeated_files_[number] = true;
      }
      file = number;
    } else if (symbol.type != STT_SECTION && *symbol.name) {
      uint32_t& number = names_[symbol.name];
      name_numbers[index] = number = number != 0 ? number : names_.size();
      ++starts_[number];
      file_numbers_[index] = symbol.is_local() ? file : global;
    }
  }

  last_file_ = file_names_[file];

  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sorted_.resize(starts_.back());
  for (size_t index = table.size(); index-- > 0;)
    if (name_numbers[index] != 0)
      sorted_[--starts_[name_numbers[index]]] = index;
  for (uint32_t name = 1; name <= names_.size(); ++name)
    if (starts_[name + 1] - starts_[name] > 1)
      std::ranges::sort(sorted_.begin() + starts_[name], sorted_.begin() + starts_[name + 1], {},
                        [&](uint32_t index) { return std::pair(file_numbers_[index], index); });
  number_places();
}

void SymbolIndex::number_places() {
  std::map<ElfSymbol::Place, uint32_t> numbers;
  for (const uint32_t index : sorted_)
    if (const ElfSymbol symbol = table_[index]; symbol.may_be_alias()) {
      const auto [place, is_new] = numbers.emplace(symbol.place(), numbers.size() + 1);
      if (is_new)
        weak_.emplace_back();
      weak_[place->second - 1].push_back(index);
    }
  if (!numbers.empty())
    for (const uint32_t index : sorted_)
      if (const auto found = numbers.find(table_[index].place()); found != numbers.end())
        places_[index + 1] = found->second;
}

SymbolIndex::Symbols SymbolIndex::named(const HashedName& name) const {
  const uint32_t number = names_.find(name);
  return number == 0
             ? Symbols()
             : Symbols(sorted_).subspan(starts_[number], starts_[number + 1] - starts_[number]);
}

SymbolIndex::Symbols SymbolIndex::in_file(const HashedName& name, uint32_t file) const {
  const Symbols all = named(name);
  const auto file_number = [&](uint32_t index) { return file_numbers_[index]; };
  return {std::ranges::lower_bound(all, file, {}, file_number),
          std::ranges::upper_bound(all, file, {}, file_number)};
}

SymbolIndex::Symbols SymbolIndex::locals(const HashedName& name, const char* path) const {
  return has_file(path) ? in_file(name, files_.find(base_name(path))) : Symbols();
}

} // namespace ctf
