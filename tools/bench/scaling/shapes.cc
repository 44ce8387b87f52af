#include "shapes.h"

namespace scaling {
namespace {

ctf_id_t add_enum(ctf_dict_t* dict, int number) {
  const ctf_id_t type = must(ctf_add_enum(dict, root, Name("e", number)));
  must(ctf_add_enumerator(dict, type, Name("E", number), number));
  return type;
}

template <class Add> ctf_id_t add_chain(ctf_id_t type, int n, Add add) {
  for (int k = 0; k < n; ++k)
    type = must(add(type, k));
  return type;
}

ctf_id_t add_typedefs(ctf_dict_t* dict, ctf_id_t base, int n) {
  return add_chain(base, n, [&](ctf_id_t last, int k) {
    return ctf_add_typedef(dict, root, Name("link", k), last);
  });
}

} // namespace

Dict new_dict() {
  Dict dict = ctf_create(nullptr);
  must(ctf_add_integer(dict, root, "int", &int_encoding) == int_id);
  return dict;
}

Dict new_child(ctf_dict_t* parent) {
  Dict child = ctf_create(nullptr);
  must(ctf_import(child, parent));
  must(ctf_parent_name_set(child, ".ctf"));
  return child;
}

ctf_id_t add_pointer(ctf_dict_t* dict, ctf_id_t target) {
  return must(ctf_add_pointer(dict, root, target));
}

ctf_id_t add_array(ctf_dict_t* dict, ctf_id_t element, int count) {
  const ctf_arinfo_t array{element, int_id, static_cast<uint32_t>(count)};
  return must(ctf_add_array(dict, root, &array));
}

ctf_id_t add_function(ctf_dict_t* dict, const std::vector<ctf_id_t>& arguments) {
  const ctf_funcinfo_t info{int_id, static_cast<uint32_t>(arguments.size()), 0};
  return must(ctf_add_function(dict, root, &info, arguments.data()));
}

ctf_id_t add_struct(ctf_dict_t* dict, const char* name, ctf_id_t member) {
  const ctf_id_t type = must(ctf_add_struct(dict, root, name));
  must(ctf_add_member(dict, type, "m", member));
  return type;
}

ctf_id_t add_wide_struct(ctf_dict_t* dict, const char* name, int n) {
  const ctf_id_t type = must(ctf_add_struct(dict, root, name));
  for (int k = 0; k < n; ++k)
    must(ctf_add_member(dict, type, Name("m", k), int_id));
  return type;
}

Dict program(int n) {
  Dict dict = new_dict();
  ctf_id_t previous = int_id;
  for (int k = 0; k < n; ++k) {
    // Padded as a compiler would, or the struct would look packed once it is written.
    const size_t step = k == 0 ? 4 : 8;
    const size_t size = (20 + 4 * size_t(k) + step - 1) / step * step;
    const ctf_id_t type = must(ctf_add_struct_sized(dict, root, Name("s", k), size));
    must(ctf_add_member(dict, type, "m", previous));
    must(ctf_add_member(dict, type, "state", add_enum(dict, k)));
    must(ctf_add_member(dict, type, "slots", add_array(dict, int_id, k + 1)));
    must(ctf_add_member_encoded(dict, type, "flag", int_id, 128 + 32 * k, {0, 0, 1U + k % 31}));
    previous = add_pointer(dict, type);
    must(ctf_add_typedef(dict, root, Name("t", k), type));
    must(ctf_add_variable(dict, Name("v", k), must(ctf_add_const(dict, root, type))));
    must(ctf_add_objt_sym(dict, Name("o", k), type));
    must(ctf_add_func_sym(dict, Name("f", k), add_function(dict, {int_id, previous})));
  }
  return dict;
}

Dict wide(int n) {
  Dict dict = new_dict();
  add_wide_struct(dict, "wide", n);
  const ctf_id_t type = must(ctf_add_enum(dict, root, "wide"));
  for (int k = 0; k < n; ++k)
    must(ctf_add_enumerator(dict, type, Name("W", k), 3 * k));
  must(ctf_add_typedef(dict, root, "call", add_function(dict, std::vector(n, int_id))));
  return dict;
}

Dict unnamed_members(int n) {
  Dict dict = new_dict();
  const ctf_id_t outer = must(ctf_add_struct(dict, root, "outer"));
  for (int k = 0; k < n; ++k) {
    const ctf_id_t inner = must(ctf_add_union(dict, root, nullptr));
    must(ctf_add_member(dict, inner, Name("m", k), int_id));
    must(ctf_add_member(dict, outer, nullptr, inner));
  }
  return dict;
}

Dict pointer_chain(int n) {
  Dict dict = new_dict();
  add_chain(int_id, n, [&](ctf_id_t last, int) { return add_pointer(dict, last); });
  return dict;
}

Dict typedef_chain(int n) {
  Dict dict = new_dict();
  add_typedefs(dict, int_id, n);
  return dict;
}

Dict array_chain(int n) {
  Dict dict = new_dict();
  add_chain(int_id, n, [&](ctf_id_t last, int) { return add_array(dict, last, 1); });
  return dict;
}

Dict struct_nest(int n) {
  Dict dict = new_dict();
  add_chain(int_id, n, [&](ctf_id_t last, int k) { return add_struct(dict, Name("s", k), last); });
  return dict;
}

Dict namesakes(int n) {
  Dict dict = new_dict();
  for (int k = 0; k < n; ++k) {
    const ctf_id_t type = must(ctf_add_struct(dict, k == 0 ? root : CTF_ADD_NONROOT, "priv"));
    must(ctf_add_member(dict, type, Name("m", k), int_id));
    add_pointer(dict, add_function(dict, {int_id}));
  }
  return dict;
}

Dict unit(int number) {
  Dict dict = new_dict();
  must(ctf_cuname_set(dict, Name("unit", number, ".c")));
  const ctf_id_t priv = add_struct(dict, "priv", add_array(dict, int_id, number + 1));
  const ctf_id_t device = add_struct(dict, "device", add_pointer(dict, priv));
  const ctf_id_t bus = add_struct(dict, "bus", add_pointer(dict, device));
  must(ctf_add_typedef(dict, root, "priv_t", priv));
  must(ctf_add_typedef(dict, root, "bus_t", bus));
  must(ctf_add_variable(dict, "count", priv));
  must(ctf_add_objt_sym(dict, "count", priv));
  must(ctf_add_variable(dict, Name("v", number), add_enum(dict, number)));
  must(ctf_add_objt_sym(dict, Name("o", number), bus));
  return dict;
}

std::vector<Dict> parent_and_children(int n) {
  const Dict parent = new_dict();
  const ctf_id_t shared = add_typedefs(parent, add_wide_struct(parent, nullptr, n), n);
  std::vector<Dict> dicts{parent};
  for (int k = 0; k < n; ++k) {
    const Dict child = dicts.emplace_back(new_child(parent));
    must(ctf_cuname_set(child, Name("unit", k, ".c")));
    must(ctf_add_objt_sym(child, Name("c", k), add_struct(child, Name("c", k), shared)));
    add_struct(child, "priv", add_array(child, add_enum(child, k), 1));
  }
  return dicts;
}

} // namespace scaling
