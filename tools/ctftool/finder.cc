#include "finder.h"

#include "option_table.h"
#include "selection.h"

namespace tools {
namespace {

ctf_id_t object_type(ctf_dict_t* dict, const char* name) {
  const ctf_id_t type = ctf_lookup_by_symbol_name(dict, name);
  return type != CTF_ERR ? type : ctf_lookup_variable(dict, name);
}

} // namespace

Finder::Finder(const Input& input, std::span<const std::string> names)
    : input_(input), names_(names) {
  for (const InputDict& dict : input.dicts())
    if (ctf_dict_t* parent = ctf_parent_dict(dict.get()))
      owners_[parent] = {&dict, ctf_ext_parent_is_outline(dict.get()) == 1
                                    ? format_of(dict.get()).outline_section
                                    : ctf_parent_name(dict.get())};
  if (input.parent())
    scopes_.push_back({input.parent()});
  for (const InputDict& dict : input.dicts())
    scopes_.push_back({&dict});
  for (Scope& scope : scopes_) {
    owners_[scope.dict->get()] = {scope.dict, scope.dict->name};
    if (is_btf(scope.dict->get()))
      index_btf(scope);
  }
  searched_ = input.handles();
  if (!searched_.empty() && ctf_parent_dict(searched_.front()))
    searched_.push_back(ctf_parent_dict(searched_.front()));
  missing_.emplace(input.path(), searched_);
}

void Finder::index_btf(Scope& scope) {
  ctf_dict_t* dict = scope.dict->get();
  for (const std::string& name : names_)
    scope.by_name[name];
  const auto matches_if_wanted = [&](const char* name) {
    const auto found = *name ? scope.by_name.find(name) : scope.by_name.end();
    return found != scope.by_name.end() ? &found->second : nullptr;
  };
  for (const Annotation& annotation : scope.annotations.emplace(dict))
    if (annotation.is_declaration() || annotation.kind == CTF_EXT_K_DATASEC)
      if (BtfMatches* matches = matches_if_wanted(annotation.name))
        matches->annotations.push_back(annotation);
  ok_ &= scope.dict->reached_end(*scope.annotations);
  for (const ListedType& type : types_of(dict))
    if (ctf_ext_type_kind_unsliced(dict, type.id) == CTF_K_ENUM)
      for (const Enumerator& enumerator : enumerators_of(dict, type.id))
        if (BtfMatches* matches = matches_if_wanted(enumerator.name))
          matches->enums.push_back(type.id);
}

std::optional<Match> Finder::match_of_type(ctf_dict_t* dict, ctf_id_t type) const {
  if (ctf_parent_dict(dict) && ctf_type_isparent(dict, type))
    dict = ctf_parent_dict(dict);
  const auto found = owners_.find(dict);
  if (found == owners_.end())
    return std::nullopt;
  return Match{found->second.viewer, found->second.name, type, true};
}

void Finder::add_type(ctf_dict_t* dict, ctf_id_t type) {
  if (const std::optional<Match> match = match_of_type(dict, type);
      match && seen_.emplace(match->owner, type).second)
    matches_.push_back(*match);
}

void Finder::add_annotation(const Scope& scope, const Annotation& annotation) {
  matches_.push_back({scope.dict, scope.dict->name, annotation.type, false, annotation,
                      scope.annotations->section_of(annotation.id)});
}

void Finder::add_object(const InputDict& dict, const char* name) {
  const ctf_id_t type = object_type(dict.get(), name);
  if (type == CTF_ERR)
    return;
  // A child answers for its parent too, which may have its own turn.
  ctf_dict_t* parent = ctf_parent_dict(dict.get());
  const Owner& owner =
      owners_.at(parent && object_type(parent, name) == type ? parent : dict.get());
  if (owner.viewer == &dict)
    matches_.push_back({&dict, owner.name, type, false});
}

void Finder::add_types(ctf_archive_t* archive, const char* name, Lookup lookup) {
  auto found = types_called(archive, name, lookup);
  for (const auto& [dict, type] : found)
    // GCC names a function's type after it, which would repeat the symbol.
    if (ctf_type_kind(dict.get(), type) != CTF_K_FUNCTION || matches_.empty())
      add_type(dict.get(), type);
  if (const int code = found.error();
      code && code != ECTF_SYNTAX && code != ECTF_NOTYPE && code != ECTF_NOPARENT) {
    report_library_error(input_.path(), nullptr, code);
    ok_ = false;
  }
}

void Finder::add_by_name(const char* name) {
  for (const Scope& scope : scopes_)
    if (!scope.annotations)
      add_object(*scope.dict, name);
    else
      for (const Annotation& annotation : scope.by_name.at(name).annotations)
        add_annotation(scope, annotation);
  for (ctf_archive_t* archive : {input_.parent_archive(), input_.archive()})
    if (archive) {
      add_types(archive, name, Lookup::by_name);
      add_types(archive, name, Lookup::by_enumerator);
    }
  for (const Scope& scope : scopes_)
    if (scope.annotations)
      for (const ctf_id_t type : scope.by_name.at(name).enums)
        add_type(scope.dict->get(), type);
}

void Finder::add_aliases(const char* name) {
  if (!symbols_) {
    auto collect = [&](const ctf_ext_item_t& item) {
      symbols_->emplace(item.name, std::pair(item.dict, item.type));
    };
    symbols_.emplace();
    Selection wanted({names_.begin(), names_.end()}, false);
    wanted.set_dicts(input_.handles());
    ctf_ext_query_t query{};
    query.size = sizeof query;
    query.kinds = CTF_EXT_ITEM_FUNCTION | CTF_EXT_ITEM_VARIABLE;
    if (ctf_ext_search(wanted.get(), &query, call_visit<decltype(collect)>, &collect, nullptr) < 0)
      discard_queued(nullptr);
  }
  for (auto [next, end] = symbols_->equal_range(name); next != end; ++next) {
    const auto [dict, type] = next->second;
    matches_.push_back({owners_.at(dict).viewer, owners_.at(dict).name, type, false});
  }
}

void Finder::add_by_id(ctf_id_t given, bool may_be_file_id) {
  for (const Scope& scope : scopes_) {
    ctf_dict_t* dict = scope.dict->get();
    ctf_id_t id =
        may_be_file_id && scope.annotations ? ctf_ext_lookup_by_file_id(dict, given) : CTF_ERR;
    id = id != CTF_ERR ? id : given;
    const bool is_own = ctf_type_ischild(dict, id) == (ctf_parent_name(dict) != nullptr);
    // The library takes a child's ID, in a dict that is no child, for one of that dict's own.
    if (!is_own && !ctf_parent_name(dict))
      continue;
    if (const std::optional<Annotation> annotation = annotation_at(dict, id); annotation && is_own)
      add_annotation(scope, *annotation);
    else if (!annotation && ctf_ext_type_kind_unsliced(dict, id) >= 0)
      add_type(dict, id);
  }
}

std::vector<Match> Finder::find(const char* name) {
  seen_.clear();
  const std::optional<uint64_t> id = number_in(name);
  if (id && *id <= UINT32_MAX)
    add_by_id(*id, name[0] != '0');
  else
    add_by_name(name);
  if (matches_.empty() && !id)
    add_aliases(name);
  if (matches_.empty() && id)
    report_error(input_.path(), "no type has the ID %s", name);
  else if (matches_.empty())
    missing_->report(name);
  ok_ &= !matches_.empty();
  return std::exchange(matches_, {});
}

} // namespace tools
