#include "missing.h"

#include "formats.h"
#include "selection.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace tools {
namespace {

constexpr const char* unused_types =
    "compilers leave out a type that nothing uses, unless given -fno-eliminate-unused-debug-types";

/// Whether ld has written it, which keeps only what concerns the dynamic symbols.
bool is_from_linker(ctf_dict_t* dict) {
  const ctf_sect_t table = ctf_getsymsect(dict);
  return ctf_ext_dialect(dict) == CTF_EXT_DIALECT_GNU && ctf_getdatasect(dict).cts_size != 0 &&
         !(table.cts_data && std::string_view(table.cts_name) == ".symtab");
}

const char* why_linker_drops(const FileSymbol& symbol) {
  if (symbol.scope == CTF_EXT_SCOPE_GLOBAL)
    return symbol.is_function
               ? "ld keeps the types of dynamic symbols only: link with -rdynamic"
               : "ld keeps the types of dynamic symbols only: link with -rdynamic or "
                 "-Wl,--ctf-variables";
  return symbol.is_function
             ? "ld keeps no type for a static or hidden function: read the object file, or DWARF"
             : "ld keeps the type of a static or hidden variable only with -Wl,--ctf-variables";
}

} // namespace

std::string MissingNames::near_names(const char* name) const {
  constexpr size_t most = 5;
  std::set<std::pair<unsigned, std::string>> near;
  auto collect = [&](const ctf_ext_item_t& item) {
    const bool is_tag = item.kind <= CTF_EXT_ITEM_ENUM;
    near.emplace(item.distance, is_tag ? item.declaration : item.name);
  };
  Selection all({}, false);
  all.set_dicts({dicts_.begin(), dicts_.end()});
  ctf_ext_query_t query{};
  query.size = sizeof query;
  query.near = name;
  // A damaged type only ends the list early.
  if (ctf_ext_search(all.get(), &query, call_visit<decltype(collect)>, &collect, nullptr) < 0)
    discard_queued(nullptr);
  std::string text;
  for (size_t count = 0; const auto& [distance, other] : near)
    if (other != name && count++ < most)
      text += (text.empty() ? "; did you mean '" : " or '") + other + "'";
  return text.empty() ? text : text + "?";
}

std::string MissingNames::reason_for(const char* name, bool has_near_names) {
  if (count_ == 1 && path_ && !dicts_.empty())
    symbols_ = symbols_of_file(std::string(*path_).c_str());
  if (!dicts_.empty() && ctf_ext_parent_is_outline(dicts_.front()) == 1)
    return "for those of its base, give --parent";
  if (!symbols_ || strpbrk(name, "*[("))
    return "";
  const FileSymbol* found = nullptr;
  for (const FileSymbol& symbol : symbols_->all)
    if (symbol.name == name && (!found || symbol.scope > found->scope))
      found = &symbol;
  const bool is_linked = symbols_->is_linked && is_from_linker(dicts_.front());
  if (found && found->scope == CTF_EXT_SCOPE_IMPORTED)
    return "the file only imports that symbol";
  if (symbols_->is_stripped && !has_near_names && format_of(dicts_.front()).needs_symbol_table)
    return formatted("strip has removed the symbol table, by which this format knows functions and "
                     "variables; and %s",
                     unused_types);
  if (found && is_linked && found->scope != CTF_EXT_SCOPE_EXPORTED)
    return why_linker_drops(*found);
  if (found)
    return "it is a symbol, but the file has no type for it: its source may have been compiled "
           "without -g or -gctf";
  if (has_near_names)
    return "";
  if (!symbols_->is_stripped || std::string_view(name).find(' ') != std::string_view::npos)
    return unused_types;
  if (is_linked)
    return formatted("the file is stripped, and ld keeps the types of other than dynamic symbols "
                     "only with -rdynamic or -Wl,--ctf-variables; and %s",
                     unused_types);
  return unused_types;
}

void MissingNames::report(const char* name) {
  // Each search passes over all names.
  constexpr size_t most_explained = 20;
  const bool explains = ++count_ <= most_explained;
  const std::string near = explains && !dicts_.empty() ? near_names(name) : "";
  const std::string reason = explains ? reason_for(name, !near.empty()) : "";
  report_error(path_, "no type, variable, function or enumerator is called '%s'%s%s%s", name,
               reason.empty() ? "" : "; ", reason.c_str(), near.c_str());
}

} // namespace tools
