#include "selection.h"

#include "missing.h"
#include "word_list.h"

#include <algorithm>
#include <array>

namespace tools {

std::vector<std::string> names_in(std::span<const std::string> words) {
  std::vector<std::string> names = with_lists_expanded(words);
  if (names.empty() && !words.empty())
    fail(std::string_view(words.front()).substr(1), "the list has no names");
  return names;
}

Selection Selection::to_keep(const Options& options, std::span<const std::string> inputs) {
  Selection kept(names_in(options.kept_names), options.keeps_exported);
  if (options.keeps_exported && options.into)
    kept.read_symbols(std::array{std::string(options.into)});
  else if (options.keeps_exported)
    kept.read_symbols(inputs);
  return kept;
}

void Selection::read_symbols(std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    std::optional<FileSymbols> symbols = symbols_of_file(path.c_str());
    if (!symbols || symbols->all.empty())
      return symbols_.clear();
    std::ranges::move(symbols->all, std::back_inserter(symbols_));
  }
}

const ctf_ext_selection_t* Selection::get() {
  name_list_.clear();
  for (const std::string& name : names_)
    name_list_.push_back(name.c_str());
  symbol_list_.clear();
  for (const FileSymbol& symbol : symbols_)
    symbol_list_.push_back({symbol.name.c_str(), symbol.scope});
  selection_ = {sizeof selection_,  dicts_.data(),
                dicts_.size(),      name_list_.data(),
                name_list_.size(),  is_found_.data(),
                takes_exported_,    symbols_.empty() ? nullptr : symbol_list_.data(),
                symbol_list_.size()};
  return &selection_;
}

void Selection::fail_for_missing(Place path, std::span<ctf_dict_t* const> dicts) const {
  discard_queued(nullptr);
  MissingNames reporter(path, dicts);
  for (size_t at = 0; at < names_.size(); ++at)
    if (!is_found_[at])
      reporter.report(names_[at].c_str());
  throw Reported();
}

} // namespace tools
