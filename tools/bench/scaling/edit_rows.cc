// Rows that change a dict n times, most of them with questions in between.
#include "files.h"
#include "shapes.h"

namespace scaling {
namespace {

template <Dict (*make)(int)> Job build(int n) {
  return [n] { make(n); };
}

using Step = void(ctf_dict_t* dict, int k);

template <Step* step> Job steps(int n) {
  return [n] {
    const Dict dict = new_dict();
    for (int k = 0; k < n; ++k)
      step(dict, k);
  };
}

template <Step* step> Job steps_in_child(int n) {
  return [n] {
    const Dict child = new_child(new_dict());
    for (int k = 0; k < n; ++k)
      step(child, k);
  };
}

template <class Change> void try_and_undo(ctf_dict_t* dict, Change change) {
  const ctf_snapshot_id_t mark = ctf_snapshot(dict);
  change();
  must(ctf_rollback(dict, mark));
}

template <Step* step> void twice(ctf_dict_t* dict, int k) {
  try_and_undo(dict, [&] { step(dict, k); });
  step(dict, k);
}

/// The name must find nothing, and then what `add` returns.
template <class Add> ctf_id_t add_missing(ctf_dict_t* dict, const char* name, Add add) {
  must(ctf_lookup_by_name(dict, name) == CTF_ERR);
  const ctf_id_t type = must(add());
  must(ctf_lookup_by_name(dict, name) == type);
  return type;
}

template <class Add> ctf_id_t find_or_add(ctf_dict_t* dict, const char* name, Add add) {
  const ctf_id_t found = ctf_lookup_by_name(dict, name);
  return found != CTF_ERR ? found : must(add());
}

void array(ctf_dict_t* dict, int k) {
  add_missing(dict, Name("int [", k + 1, "]"), [&] { return add_array(dict, int_id, k + 1); });
}

/// Each has a pointer type of its own.
void array_of_pointers(ctf_dict_t* dict, int k) {
  add_missing(dict, Name("int *[", k + 1, "]"),
              [&] { return add_array(dict, add_pointer(dict, int_id), k + 1); });
}

void array_set_later(ctf_dict_t* dict, int k) {
  const ctf_id_t type = add_array(dict, int_id, 0);
  add_missing(dict, Name("int [", k + 1, "]"), [&] {
    const ctf_arinfo_t info{int_id, int_id, k + 1U};
    must(ctf_set_array(dict, type, &info));
    return type;
  });
}

void pointer(ctf_dict_t* dict, int k) {
  const ctf_id_t type =
      add_missing(dict, Name("struct s", k), [&] { return add_struct(dict, Name("s", k)); });
  add_missing(dict, Name("struct s", k, " *"), [&] { return add_pointer(dict, type); });
}

void qualified(ctf_dict_t* dict, int k) {
  const ctf_id_t element = must(ctf_add_const(dict, root, int_id));
  add_missing(dict, Name("const int (*volatile)[", k + 1, "]"), [&] {
    return ctf_add_volatile(dict, root, add_pointer(dict, add_array(dict, element, k + 1)));
  });
}

void function(ctf_dict_t* dict, int k) {
  const ctf_id_t argument = add_pointer(dict, add_struct(dict, Name("s", k)));
  add_missing(dict, Name("int (*)(int, struct s", k, " *)"), [&] {
    return add_pointer(dict, add_function(dict, {int_id, argument}));
  });
}

void forward(ctf_dict_t* dict, int k) {
  const ctf_id_t type = must(ctf_add_forward(dict, root, Name("s", k), CTF_K_STRUCT));
  const ctf_id_t pointer = add_pointer(dict, type);
  add_missing(dict, Name("struct s", k, " *[2]"), [&] { return add_array(dict, pointer, 2); });
  must(add_struct(dict, Name("s", k), pointer) == type);
}

void add_enumerator(ctf_dict_t* dict, ctf_id_t type, int k) {
  const Name name("E", k);
  int64_t value = 0;
  must(ctf_dict_set_flag(dict, CTF_STRICT_NO_DUP_ENUMERATORS, 1));
  must(ctf_lookup_enumerator(dict, name, &value) == CTF_ERR);
  must(ctf_add_enumerator(dict, type, name, k));
  must(ctf_enum_name(dict, type, k));
  must(count_steps([&](ctf_next_t** it) {
         return ctf_lookup_enumerator_next(dict, name, it, &value) != CTF_ERR;
       }) == 1);
}

void enumeration(ctf_dict_t* dict, int k) {
  add_enumerator(dict, must(ctf_add_enum(dict, root, Name("e", k))), k);
}

void enumerator(ctf_dict_t* dict, int k) {
  add_enumerator(dict, find_or_add(dict, "enum e", [&] { return ctf_add_enum(dict, root, "e"); }),
                 k);
}

ctf_id_t growing_struct(ctf_dict_t* dict) {
  return find_or_add(dict, "struct wide", [&] { return ctf_add_struct(dict, root, "wide"); });
}

void member(ctf_dict_t* dict, int k) {
  const ctf_id_t type = growing_struct(dict);
  ctf_membinfo_t info;
  must(ctf_member_info(dict, type, Name("m", k), &info) != 0);
  must(ctf_add_member(dict, type, Name("m", k), add_array(dict, int_id, 1)));
  must(ctf_member_info(dict, type, Name("m", k), &info));
  must(ctf_type_size(dict, type));
}

Job undo_members(int n) {
  return [n] {
    const Dict dict = new_dict();
    add_wide_struct(dict, "wide", n);
    for (int k = 0; k < n; ++k)
      try_and_undo(dict, [&] { member(dict, n); });
  };
}

void binding(ctf_dict_t* dict, int k) {
  must(ctf_lookup_variable(dict, Name("v", k)) == CTF_ERR);
  must(ctf_add_variable(dict, Name("v", k), int_id));
  must(ctf_lookup_by_symbol_name(dict, Name("o", k)) == CTF_ERR);
  must(ctf_add_objt_sym(dict, Name("o", k), int_id));
}

void typedef_link(ctf_dict_t* dict, int k) {
  const ctf_id_t type = must(ctf_add_typedef(dict, root, Name("link", k), int_id + k));
  must(ctf_type_resolve(dict, type) == int_id);
}

void update(ctf_dict_t* dict, int k) {
  array(dict, k);
  must(ctf_discard(dict));
  if (k == 0)
    must(ctf_add_integer(dict, root, "int", &int_encoding));
  array(dict, k);
  must(ctf_update(dict));
}

Job nested_snapshots(int n) {
  return [n] {
    const Dict dict = new_dict();
    std::vector<ctf_snapshot_id_t> marks;
    for (int k = 0; k < n; ++k) {
      marks.push_back(ctf_snapshot(dict));
      array(dict, k);
    }
    for (; !marks.empty(); marks.pop_back()) {
      must(ctf_lookup_by_name(dict, Name("int [", std::ssize(marks), "]")));
      must(ctf_rollback(dict, marks.back()));
    }
  };
}

/// The second time, every type is there already.
template <Dict (*make)(int)> Job copy_all(int n) {
  return [bytes = written(make(n))] {
    const Dict target = ctf_create(nullptr);
    for (const Dict& source : {open_dict(bytes), open_dict(bytes)})
      for_each_type(source, [&](ctf_id_t type) { must(ctf_add_type(target, source, type)); });
  };
}

Job copy_from_many(int n) {
  return [n, bytes = written(program(2))] {
    const Dict target = ctf_create(nullptr);
    for (int k = 0; k < n; ++k) {
      const Dict source = open_dict(bytes);
      for_each_type(source, [&](ctf_id_t type) { must(ctf_add_type(target, source, type)); });
    }
  };
}

Job queue_messages(int n) {
  return [n] {
    const Dict dict = new_dict();
    const ctf_id_t type = add_struct(dict, "s");
    const ctf_id_t incomplete = must(ctf_add_forward(dict, root, "f", CTF_K_STRUCT));
    for (int k = 0; k < n; ++k)
      must(ctf_add_member(dict, type, "x", incomplete) != 0 && ctf_errmsg(ctf_errno(dict)));
    must(drain_messages(dict) == n);
  };
}

} // namespace

Rows edit_rows() {
  return {
      {"build", "add", "types", 200, build<program>},
      {"build-wide", "populate", "members", 500, build<wide>},
      {"build-unnamed", "populate", "members", 500, build<unnamed_members>},
      {"build-nest", "populate", "depth", 500, build<struct_nest>},
      {"build-namesakes", "add", "types", 500, build<namesakes>},
      {"add-arrays", "add", "types", 500, steps<array>},
      {"add-arrays-in-child", "add", "types", 500, steps_in_child<array>},
      {"add-arrays-of-pointers", "add", "types", 200, steps<array_of_pointers>},
      {"set-arrays", "add", "types", 200, steps<array_set_later>},
      {"add-pointers", "add", "types", 500, steps<pointer>},
      {"add-qualified", "add", "types", 200, steps<qualified>},
      {"add-functions", "add", "types", 200, steps<function>},
      {"add-forwards", "add", "types", 200, steps<forward>},
      {"add-enums", "populate", "types", 500, steps<enumeration>},
      {"add-enumerators", "populate", "members", 500, steps<enumerator>},
      {"add-members", "populate", "members", 500, steps<member>},
      {"add-bindings", "populate", "symbols", 500, steps<binding>},
      {"add-typedefs", "add", "depth", 500, steps<typedef_link>},
      {"undo-arrays", "populate", "types", 200, steps<twice<array>>},
      {"undo-set-arrays", "populate", "types", 200, steps<twice<array_set_later>>},
      {"undo-functions", "populate", "types", 150, steps<twice<function>>},
      {"undo-enums", "populate", "types", 200, steps<twice<enumeration>>},
      {"undo-enumerators", "populate", "members", 200, steps<twice<enumerator>>},
      {"undo-members", "populate", "members", 200, steps<twice<member>>},
      {"undo-one-member", "populate", "members", 200, undo_members},
      {"undo-bindings", "populate", "symbols", 500, steps<twice<binding>>},
      {"undo-typedefs", "populate", "depth", 200, steps<twice<typedef_link>>},
      {"undo-nested", "populate", "types", 200, nested_snapshots},
      {"update-and-discard", "populate", "types", 200, steps<update>},
      {"copy", "add", "types", 80, copy_all<program>},
      {"copy-wide", "add", "members", 1000, copy_all<wide>},
      {"copy-unnamed", "add", "members", 500, copy_all<unnamed_members>},
      {"copy-typedefs", "add", "depth", 500, copy_all<typedef_chain>},
      {"copy-pointers", "add", "depth", 500, copy_all<pointer_chain>},
      {"copy-namesakes", "add", "types", 200, copy_all<namesakes>},
      {"copy-from-many", "add", "inputs", 100, copy_from_many},
      {"messages", "errors", "messages", 500, queue_messages},
  };
}

} // namespace scaling
