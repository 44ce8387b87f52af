#include "query/symbols.h"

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

Result<TypeId> own_type_of_symbol(const Dict& dict, size_t index) {
  if (!dict.symbols().exists())
    return Error{dict.functions().is_positional() ? ECTF_NOSYMTAB : EINVAL};
  if (index >= dict.symbols().size())
    return Error{EINVAL};
  const HashedName name = dict.symbols()[index].name;
  if (!name.text.empty())
    for (const Bindings* table : {&dict.objects(), &dict.functions()})
      if (const TypeId type =
              table->is_positional() ? table->find_by_position(index) : table->find(name))
        return type;
  return Error{ECTF_NOTYPEDAT};
}

} // namespace

Result<TypeId> type_of_symbol(const Dict& dict, size_t symbol_index) {
  if (!dict.traits().symbols.shares_table_with_parent)
    return own_type_of_symbol(dict, symbol_index);
  return in_dict_or_parent(
      dict, [&](const Dict& scope) { return own_type_of_symbol(scope, symbol_index); });
}

Result<TypeId> type_of_symbol(const Dict& dict, const HashedName& name) {
  return in_dict_or_parent(dict, [&](const Dict& scope) {
    const TypeId object = scope.objects().find(name);
    return found(object ? object : scope.functions().find(name));
  });
}

Result<TypeId> type_of_variable(const Dict& dict, const HashedName& name) {
  return in_dict_or_parent(dict,
                           [&](const Dict& scope) { return found(scope.variables().find(name)); });
}

} // namespace ctf
