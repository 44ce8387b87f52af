#include "survey/selection.h"

#include "query/claims.h"
#include "query/details.h"

namespace ctf::survey {
namespace {

std::vector<Dict*> dicts_in(const ctf_ext_selection_t& given) {
  if (!given.dicts || given.dict_count == 0)
    fail(EINVAL);
  std::vector<Dict*> dicts;
  for (ctf_dict_t* handle : std::span(given.dicts, given.dict_count))
    dicts.push_back(reinterpret_cast<Dict*>(handle));
  return dicts;
}

void add_annotations(const Dict& dict, std::vector<Declared>& all) {
  const bool hides_linkage = has_only_static_functions(dict);
  for (const Detail& detail : dict.types().facts().details().all())
    if (detail.declares() && detail.name) {
      const char* name = dict.strings()[detail.name];
      const bool is_function = detail.role == Role::function;
      const bool is_known = !(is_function && hides_linkage);
      const Scope scope = detail.value == CTF_EXT_LINKAGE_EXTERN               ? Scope::imported
                          : detail.value == CTF_EXT_LINKAGE_STATIC && is_known ? Scope::local
                                                                               : Scope::exported;
      all.push_back({name, name, &dict, detail.type, is_function, scope, is_known});
    }
}

Scope scope_of(Linkage linkage) {
  if (linkage == Linkage::declared || linkage == Linkage::superseded)
    return Scope::imported;
  return linkage >= Linkage::local ? Scope::local : Scope::exported;
}

} // namespace

Selection::Selection(const ctf_ext_selection_t& given) : Selection(given, dicts_in(given)) {}

Selection::Selection(const ctf_ext_selection_t& given, std::span<Dict* const> dicts)
    : given_(given) {
  if ((!given.names && given.name_count != 0) || (!given.symbols && given.symbol_count != 0))
    fail(EINVAL);
  for (Dict* dict : dicts) {
    if (!dict)
      fail(EINVAL);
    dict->check_readable();
    if (dict->parent() && dict->parent()->is_child())
      fail(EINVAL, "the parent of a dict is itself a child");
    if (!std::exchange(is_given_[dict->identity()], true))
      dicts_.push_back(dict);
  }
  for (const char* name : std::span(given.names, given.name_count)) {
    if (!name)
      fail(EINVAL);
    names_.add(name);
  }
  scopes_.reserve(given.symbol_count);
  for (const auto& [name, scope] : symbols()) {
    if (!name || static_cast<unsigned>(scope) > CTF_EXT_SCOPE_EXPORTED)
      fail(EINVAL);
    std::optional<Scope>& highest = scopes_[name];
    highest = std::max(highest.value_or(Scope::imported), static_cast<Scope>(scope));
  }
}

std::vector<Dict*> Selection::dicts_and_parents() const {
  std::vector<Dict*> all = dicts_;
  IntegerMap<uint32_t, bool> is_added;
  for (Dict* dict : dicts_)
    if (Dict* parent = dict->parent();
        parent && !has(*parent) && !std::exchange(is_added[parent->identity()], true))
      all.push_back(parent);
  return all;
}

bool Selection::names(Type type) {
  if (names_.empty())
    return false;
  bool is_named = names_.match(type);
  if (type.kind() == Kind::enumeration) {
    const WholeEnumerators enumerators(type);
    for (uint32_t at = 0; at < enumerators.size(); ++at)
      is_named |= names_.match(Namespace::ordinary, enumerators[at].name);
  }
  return is_named;
}

bool Selection::takes(const Declared& declared) {
  return names_.match(Namespace::ordinary, declared.name) ||
         (takes_exported() && declared.scope == Scope::exported && has(*declared.dict));
}

const char* Selection::report_matches() const {
  const char* missing = nullptr;
  for (size_t at = given_.name_count; at-- > 0;)
    if (!names_.has_matched(at))
      missing = given_.names[at];
    else if (given_.is_found)
      given_.is_found[at] = 1;
  return missing;
}

void Selection::require_matches() const {
  if (const char* missing = report_matches())
    fail(ECTF_NOTYPE, "no type, variable, function or enumerator is called '%s'", missing);
}

void Selection::add_claims(std::span<const Dict* const> group, std::vector<Declared>& all) {
  for (const Claim& claim : claims_of(group, true)) {
    const char* version = std::strstr(claim.name, "@@");
    const bool is_known = claim.linkage != Linkage::unknown && claim.linkage != Linkage::doubtful;
    if (*claim.name)
      all.push_back({version ? texts_.keep({claim.name, version}) : claim.name, claim.name,
                     claim.dict, claim.type, claim.kind == BindingKind::function,
                     scope_of(claim.linkage), is_known, claim.linkage, claim.is_variable});
  }
}

std::vector<Declared> Selection::declarations(std::span<Dict* const> dicts) {
  std::vector<Declared> all;
  for (size_t at = 0; at < dicts.size();) {
    std::vector<const Dict*> group{dicts[at++]};
    if (group[0]->objects().stored().are_annotations) {
      add_annotations(*group[0], all);
      continue;
    }
    for (; at < dicts.size() && share_symbol_table(*group[0], *dicts[at]); ++at)
      group.push_back(dicts[at]);
    add_claims(group, all);
  }
  if (has_symbols())
    for (Declared& declared : all)
      if (declared.scope == Scope::exported) {
        declared.scope = scope_of_symbol(declared.name).value_or(Scope::local);
        declared.is_scope_known = true;
      }
  return all;
}

bool has_only_static_functions(const Dict& dict) {
  if (dict.traits().annotated != Annotated::all)
    return false;
  bool has_function = false;
  for (const Detail& detail : dict.types().facts().details().all())
    if (detail.role == Role::function) {
      if (detail.value == CTF_EXT_LINKAGE_GLOBAL)
        return false;
      has_function = true;
    }
  return has_function;
}

} // namespace ctf::survey
