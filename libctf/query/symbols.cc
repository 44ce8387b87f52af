#include "query/symbols.h"

#include "query/claims.h"

namespace ctf {
namespace {

template <class Find> Result<TypeId> in_dict_or_parent(const Dict& dict, Find find) {
  const Result<TypeId> own = find(dict);
  if (own || !dict.parent())
    return own;
  // A full 16-bit parent has had to give its signatures IDs that mean other types here.
  const TypeId inherited = CTF_TRY(find(*dict.parent()));
  if (!dict.ids().in_parent_range(inherited)) {
    dict.messages().error(
        "the parent's type 0x%x lies among the child's IDs: ask the parent itself",
        inherited.value);
    return Error{ECTF_NOTYPEDAT};
  }
  return inherited;
}

Result<TypeId> found(TypeId type) {
  if (!type)
    return Error{ECTF_NOTYPEDAT};
  return type;
}

struct MatchesHolder final : Attachment {
  explicit MatchesHolder(SymbolMatches matches) : matches(std::move(matches)) {}
  SymbolMatches matches;
};

const SymbolMatches& own_matches(const Dict& dict) {
  const auto& held = dict.objects().matches().get([&](std::unique_ptr<Attachment>& made) {
    const Dict* const alone[] = {&dict};
    auto holder = std::make_unique<MatchesHolder>(match_own_symbols(alone));
    // The namesakes of a child's symbols are its siblings' business.
    if (!dict.is_child())
      holder->matches.warn_of_untyped(symbol_index_of(dict), dict.messages());
    made = std::move(holder);
  });
  return static_cast<const MatchesHolder&>(*held).matches;
}

/// The file gives each symbol its type, or the caller wants GNU's answers.
bool takes_entries_as_they_are(const Dict& dict) {
  return settings().gnu_compatible || dict.traits().symbols.are_certain();
}

TypeId stored_type(const Bindings& table, size_t index, const HashedName& name) {
  if (table.is_positional() || !table.stored().symbols.empty())
    return table.find_by_position(index);
  return table.find(name);
}

/// Whether the one entry of the symbol's name can only be the symbol's.
bool is_plain_case(const Dict& dict, const Bindings& table, size_t number, const HashedName& name) {
  if (table.is_positional())
    return true;
  const SymbolIndex& index = symbol_index_of(dict);
  const char* file = index.file_of(number);
  return index.named(name).size() == 1 && !table.has_several(name) &&
         (!file || !index.has_file(dict.cu_name()) || !index.locals(name, dict.cu_name()).empty());
}

TypeId matched_type(const Dict& dict, size_t index) {
  const Claim* claim = own_matches(dict).claim_on(index);
  return claim ? claim->type : TypeId();
}

Result<TypeId> own_type_of_symbol(const Dict& dict, size_t index) {
  if (!dict.symbols().exists())
    return Error{dict.functions().is_positional() ? ECTF_NOSYMTAB : EINVAL};
  if (index >= dict.symbols().size())
    return Error{EINVAL};
  const ElfSymbol symbol = dict.symbols()[index];
  const HashedName name = symbol.name;
  if (name.text.empty())
    return Error{ECTF_NOTYPEDAT};
  for (const BindingKind kind : {BindingKind::object, BindingKind::function})
    if (const TypeId type = stored_type(dict.bindings(kind), index, name)) {
      const bool is_certain = takes_entries_as_they_are(dict) ||
                              (suits(symbol, kind) && may_have_type(symbol, dict, type) &&
                               is_plain_case(dict, dict.bindings(kind), index, name));
      return found(is_certain ? type : matched_type(dict, index));
    }
  return found(symbol.may_be_alias() && !takes_entries_as_they_are(dict) ? matched_type(dict, index)
                                                                         : TypeId());
}

TypeId type_of_alias(const Dict& dict, const HashedName& name) {
  if (!dict.symbols().exists() || takes_entries_as_they_are(dict) ||
      dict.objects().size() + dict.functions().size() == 0)
    return {};
  const SymbolIndex::Symbols globals = symbol_index_of(dict).globals(name);
  return globals.size() == 1 && dict.symbols()[globals[0]].may_be_alias()
             ? matched_type(dict, globals[0])
             : TypeId();
}

/// Whether the child's entry for a global symbol has a rival in the parent.
bool is_disputed(const Dict& child, size_t index, TypeId type) {
  const Dict* parent = child.parent();
  if (!parent || takes_entries_as_they_are(child) || !share_symbol_table(child, *parent) ||
      child.symbols()[index].is_local())
    return false;
  return own_type_of_symbol(*parent, index).value_or(type) != type;
}

Result<TypeId> settle_with_parent(const Dict& child, size_t index) {
  const Dict* const both[] = {child.parent(), &child};
  const SymbolMatches matches = match_one_name(both, index);
  if (const Claim* claim = matches.claim_on(index))
    return claim->type;
  matches.warn_of_untyped(symbol_index_of(child), child.messages());
  return Error{ECTF_NOTYPEDAT};
}

} // namespace

Result<TypeId> type_of_symbol(const Dict& dict, size_t symbol_index) {
  if (!dict.traits().symbols.shares_table_with_parent)
    return own_type_of_symbol(dict, symbol_index);
  if (const Result<TypeId> own = own_type_of_symbol(dict, symbol_index);
      own && is_disputed(dict, symbol_index, *own))
    return settle_with_parent(dict, symbol_index);
  return in_dict_or_parent(
      dict, [&](const Dict& scope) { return own_type_of_symbol(scope, symbol_index); });
}

Result<TypeId> type_of_symbol(const Dict& dict, const HashedName& name) {
  const Result<TypeId> type = in_dict_or_parent(dict, [&](const Dict& scope) {
    const TypeId object = scope.objects().find(name);
    return found(object ? object : scope.functions().find(name));
  });
  return type ? type : in_dict_or_parent(dict, [&](const Dict& scope) {
    return found(type_of_alias(scope, name));
  });
}

bool follows_table(const Dict& dict, const SymbolTable& table) {
  const SymbolTraits& traits = dict.traits().symbols;
  if (traits.checksum)
    return *traits.checksum == table.checksum();
  const Column<TypeId>& objects = dict.objects().stored().types;
  const Column<TypeId>& functions = dict.functions().stored().types;
  size_t object_count = 0;
  size_t function_count = 0;
  for (size_t index = 0; index < table.size(); ++index) {
    const ElfSymbol symbol = table[index];
    if (!symbol.is_counted(traits.counted))
      continue;
    if (symbol.type == STT_FUNC)
      ++function_count;
    else if (object_count++ < objects.size())
      if (const uint64_t size = symbol_size_for(dict, objects[object_count - 1]);
          size != 0 && size != symbol.size)
        return false;
  }
  // One entry left over may be padding.
  return object_count == objects.size() &&
         (function_count == functions.size() ||
          (function_count + 1 == functions.size() && !functions[function_count]));
}

Result<TypeId> type_of_variable(const Dict& dict, const HashedName& name) {
  return in_dict_or_parent(dict,
                           [&](const Dict& scope) { return found(scope.variables().find(name)); });
}

} // namespace ctf
