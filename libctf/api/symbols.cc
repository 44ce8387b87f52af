// Symbols and variables.
#include "query/symbols.h"

#include "api/iterator.h"

using namespace ctf;
using namespace ctf::api;

namespace {

/// The symbol's type, if that is a function. A pointer to one will not do.
ctf_id_t function_of_symbol(ctf_dict_t* handle, unsigned long symbol_index) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) -> Result<ctf_id_t> {
    const TypeId id = CTF_TRY(type_of_symbol(dict, symbol_index));
    const Result<Type> type = dict.find(id);
    if (!type || type->kind() != Kind::function)
      return Error{ECTF_NOTFUNC};
    return id.value;
  });
}

Result<ctf_id_t> next_binding(const Bindings& bindings, ctf_next& state, const char** name) {
  if (state.position >= bindings.size())
    return Error{ECTF_NEXT_END};
  const Binding binding = bindings[state.position++];
  give(name, binding.name);
  return binding.type.value;
}

} // namespace

CTF_API ctf_id_t ctf_lookup_by_symbol(ctf_dict_t* handle, unsigned long symbol_index) {
  return on_dict<ctf_id_t>(
      handle, [&](const Dict& dict) { return widened(type_of_symbol(dict, symbol_index)); });
}

CTF_API ctf_id_t ctf_lookup_by_symbol_name(ctf_dict_t* handle, const char* name) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) {
    return name ? widened(type_of_symbol(dict, name)) : Error{EINVAL};
  });
}

CTF_API ctf_id_t ctf_lookup_variable(ctf_dict_t* handle, const char* name) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) {
    return name ? widened(type_of_variable(dict, name)) : Error{EINVAL};
  });
}

CTF_API int ctf_func_info(ctf_dict_t* handle, unsigned long symbol_index, ctf_funcinfo_t* info) {
  const ctf_id_t type = function_of_symbol(handle, symbol_index);
  return type == CTF_ERR ? -1 : ctf_func_type_info(handle, type, info);
}

CTF_API int ctf_func_args(ctf_dict_t* handle, unsigned long symbol_index, uint32_t room,
                          ctf_id_t* arguments) {
  const ctf_id_t type = function_of_symbol(handle, symbol_index);
  return type == CTF_ERR ? -1 : ctf_func_type_args(handle, type, room, arguments);
}

CTF_API ctf_id_t ctf_symbol_next(ctf_dict_t* handle, ctf_next_t** iterator, const char** name,
                                 int functions) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) {
    return iterate(iterator, Iteration::symbols, handle, [&](ctf_next& state) {
      return next_binding(functions ? dict.functions() : dict.objects(), state, name);
    });
  });
}

CTF_API ctf_id_t ctf_variable_next(ctf_dict_t* handle, ctf_next_t** iterator, const char** name) {
  return on_dict<ctf_id_t>(handle, [&](const Dict& dict) -> Result<ctf_id_t> {
    if (dict.lacks_parent())
      return Error{ECTF_NOPARENT};
    return iterate(iterator, Iteration::variables, handle,
                   [&](ctf_next& state) { return next_binding(dict.variables(), state, name); });
  });
}

CTF_API int ctf_variable_iter(ctf_dict_t* handle, ctf_variable_f* visit, void* argument) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    if (dict.lacks_parent())
      return Error{ECTF_NOPARENT};
    return until_stopped([&] { return dict.variables().size(); },
                         [&](size_t index) {
                           const Binding variable = dict.variables()[index];
                           return call_back(visit, variable.name, variable.type.value, argument);
                         });
  });
}
