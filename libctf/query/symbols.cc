#include "query/symbols.h"

namespace ctf {
namespace {

template <class Find> Result<TypeId> in_dict_or_parent(const Dict& dict, Find find) {
  const Result<TypeId> own = find(dict);
  if (own || !dict.parent())
    return own;
  // A full 16-bit parent has had to give its signatures IDs that mean other types here.
  const TypeId inherited = CTF_TRY(find(*dict.parent()));
  if (!dict.is_parent_id(inherited))
    return Error{ECTF_NOTYPEDAT};
  return inherited;
}

Result<TypeId> found(TypeId type) {
  if (type == 0)
    return Error{ECTF_NOTYPEDAT};
  return type;
}

Result<TypeId> own_type_of_symbol(const Dict& dict, size_t index) {
  if (!dict.symbols.exists())
    return Error{dict.functions.is_indexed() ? EINVAL : ECTF_NOSYMTAB};
  if (index >= dict.symbols.size())
    return Error{EINVAL};
  const HashedName name = dict.symbols[index].name;
  if (!name.text.empty())
    for (const Bindings* table : {&dict.objects, &dict.functions})
      if (const TypeId type = table->is_indexed() ? table->find(name) : table->in_slot_of(index))
        return type;
  return Error{ECTF_NOTYPEDAT};
}

} // namespace

Result<TypeId> type_of_symbol(const Dict& dict, size_t symbol_index) {
  // A Sun child and its parent are separate files, so an index means another symbol there.
  if (dict.dialect->is_sun())
    return own_type_of_symbol(dict, symbol_index);
  return in_dict_or_parent(
      dict, [&](const Dict& scope) { return own_type_of_symbol(scope, symbol_index); });
}

Result<TypeId> type_of_symbol(const Dict& dict, const HashedName& name) {
  return in_dict_or_parent(dict, [&](const Dict& scope) {
    const TypeId object = scope.objects.find(name);
    return found(object != 0 ? object : scope.functions.find(name));
  });
}

Result<TypeId> type_of_variable(const Dict& dict, const HashedName& name) {
  return in_dict_or_parent(dict,
                           [&](const Dict& scope) { return found(scope.variables.find(name)); });
}

} // namespace ctf
