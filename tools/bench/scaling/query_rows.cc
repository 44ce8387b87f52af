// Rows that ask one opened dict about each of its n things.
#include "files.h"
#include "shapes.h"

namespace scaling {
namespace {

template <Dict (*make)(int), void (*ask)(ctf_dict_t*, int k)> Job for_each_k(int n) {
  return [n, bytes = written(make(n))] {
    const Dict dict = open_dict(bytes);
    for (int k = 0; k < n; ++k)
      ask(dict, k);
  };
}

template <Dict (*make)(int), void (*ask)(ctf_dict_t*, ctf_id_t)> Job for_all_types(int n) {
  return [bytes = written(make(n))] {
    const Dict dict = open_dict(bytes);
    for_each_type(dict, [&](ctf_id_t type) { ask(dict, type); });
  };
}

ctf_id_t find(ctf_dict_t* dict, const char* name) { return must(ctf_lookup_by_name(dict, name)); }

constexpr auto count_call = [](auto... arguments) {
  void* const counter = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
  ++*static_cast<int*>(counter);
  return 0;
};

void find_names(ctf_dict_t* dict, int k) {
  must(ctf_type_pointer(dict, find(dict, Name("struct s", k))) == find(dict, Name("t", k, " *")));
  must(ctf_lookup_by_name(dict, Name("absent", k)) == CTF_ERR);
  must(ctf_lookup_variable(dict, Name("v", k)));
}

void find_array(ctf_dict_t* dict, int k) { find(dict, Name("int [", k + 1, "]")); }

void find_function(ctf_dict_t* dict, int k) { find(dict, Name("int (int, struct s", k, " *)")); }

void find_repeated_type(ctf_dict_t* dict, int) { find(dict, "int (*)(int)"); }

Job find_through_child(int n) {
  return [n, bytes = written(namesakes(n))] {
    const Dict child = new_child(open_dict(bytes));
    for (int k = 0; k < n; ++k)
      find_repeated_type(child, k);
  };
}

void find_enumerator(ctf_dict_t* dict, int k) {
  const Name name("E", k);
  int64_t value = 0;
  must(ctf_lookup_enumerator(dict, name, &value));
  must(count_steps([&](ctf_next_t** it) {
         return ctf_lookup_enumerator_next(dict, name, it, &value) != CTF_ERR;
       }) == 1);
}

void measure(ctf_dict_t* dict, ctf_id_t type) {
  must(ctf_type_kind(dict, must(ctf_type_resolve(dict, type))));
  must(ctf_type_size(dict, type));
  must(ctf_type_align(dict, type));
}

void measure_extent(ctf_dict_t* dict, ctf_id_t type) {
  ctf_ext_extent_t extent;
  must(ctf_ext_type_kind_unsliced(dict, type));
  must(ctf_ext_type_extent(dict, type, &extent));
  must(!ctf_ext_name_is_missing(ctf_type_name_raw(dict, type)));
}

Job compare_dicts(int n) {
  return [bytes = written(program(n))] {
    const Dict left = open_dict(bytes);
    const Dict right = open_dict(bytes);
    for_each_type(left, [&](ctf_id_t type) {
      must(ctf_type_cmp(left, type, right, type) != 0);
      if (ctf_type_kind(left, type) != CTF_K_FUNCTION)
        must(ctf_type_compat(left, type, right, type) == 1);
    });
  };
}

/// A dict whose arrays are taken to nest inside out, with n of three bounds each.
Job turn_arrays(int n) {
  const Dict grids = new_dict();
  for (int k = 1; k <= n; ++k)
    add_array(grids, add_array(grids, add_array(grids, int_id, k), 2), 3);
  Bytes bytes = written(grids);
  bytes.replace(bytes.find("outermost"), 5, "inner");
  return [bytes] {
    const Dict dict = open_dict(bytes);
    must(ctf_ext_array_order(dict) == CTF_EXT_ARRAYS_INSIDE_OUT);
    const Dict copy = ctf_ext_renest_arrays(dict);
    for_each_type(dict, [&](ctf_id_t type) {
      if (ctf_type_kind(dict, type) == CTF_K_ARRAY)
        must(ctf_ext_array_bounds(dict, type, nullptr, 0));
    });
  };
}

void name(ctf_dict_t* dict, ctf_id_t type) { free(must(ctf_type_aname(dict, type))); }

void declare(ctf_dict_t* dict, ctf_id_t type) {
  free(must(ctf_ext_type_declaration(dict, type, "x")));
}

void spell_longest(ctf_dict_t* dict, int n) {
  char* text = must(ctf_type_aname(dict, int_id + n));
  must(find(dict, text) == int_id + n);
  free(text);
  declare(dict, int_id + n);
}

void find_member(ctf_dict_t* dict, const char* container, int k) {
  ctf_membinfo_t info;
  must(ctf_member_info(dict, find(dict, container), Name("m", k), &info));
  must(info.ctm_offset == 32UL * k);
}

void find_direct_member(ctf_dict_t* dict, int k) { find_member(dict, "struct wide", k); }

void find_inner_member(ctf_dict_t* dict, int k) { find_member(dict, "struct outer", k); }

void find_value(ctf_dict_t* dict, int k) {
  const ctf_id_t type = find(dict, "enum wide");
  int value = 0;
  must(ctf_enum_value(dict, type, must(ctf_enum_name(dict, type, 3 * k)), &value));
  must(value == 3 * k);
}

void walk_members(ctf_dict_t* dict, int n) {
  const ctf_id_t type = find(dict, "struct outer");
  int calls = 0;
  must(ctf_member_iter(dict, type, count_call, &calls));
  must(ctf_type_visit(dict, type, count_call, &calls));
  calls += count_steps([&](ctf_next_t** it) {
    return ctf_member_next(dict, type, it, nullptr, nullptr, CTF_MN_RECURSE) >= 0;
  });
  must(calls == 5 * n + 1);
}

void visit_nest(ctf_dict_t* dict, int n) {
  int calls = 0;
  must(ctf_type_visit(dict, int_id + n, count_call, &calls));
  must(calls == n + 1);
}

void read_signature(ctf_dict_t* dict, ctf_id_t type) {
  if (ctf_type_kind(dict, type) != CTF_K_FUNCTION)
    return;
  ctf_funcinfo_t info;
  must(ctf_func_type_info(dict, type, &info));
  std::vector<ctf_id_t> arguments(info.ctc_argc);
  must(ctf_func_type_args(dict, type, info.ctc_argc, arguments.data()));
  name(dict, type);
}

void iterate(ctf_dict_t* dict, int n) {
  int calls = 0;
  must(ctf_type_iter_all(dict, count_call, &calls));
  must(ctf_variable_iter(dict, count_call, &calls));
  for (const int functions : {0, 1})
    calls += count_steps([&](ctf_next_t** it) {
      const char* symbol = nullptr;
      ctf_next_destroy(*it ? must(ctf_next_copy(*it)) : nullptr);
      return ctf_symbol_next(dict, it, &symbol, functions) != CTF_ERR;
    });
  must(calls == 1 + (types_per_step + 3) * n);
}

Job find_labels(int n) {
  return [n, bytes = labelled(n)] {
    const Dict dict = open_dict(bytes);
    must(count_steps([&](ctf_next_t** it) {
           const char* label = nullptr;
           ctf_lblinfo_t info;
           return ctf_label_next(dict, it, &label) == 0 && ctf_label_info(dict, label, &info) == 0;
         }) == n);
  };
}

void dump(ctf_dict_t* dict, int) {
  for (int section = CTF_SECT_HEADER; section <= CTF_SECT_STR; ++section) {
    ctf_dump_state_t* state = nullptr;
    while (char* item = ctf_dump(dict, &state, ctf_sect_names_t(section), nullptr, nullptr))
      free(item);
    must(ctf_errno(dict) == 0);
  }
}

} // namespace

Rows query_rows() {
  return {
      {"find-names", "lookup", "types", 200, for_each_k<program, find_names>},
      {"find-arrays", "lookup", "types", 200, for_each_k<program, find_array>},
      {"find-functions", "lookup", "types", 200, for_each_k<program, find_function>},
      {"find-repeated", "lookup", "types", 200, for_each_k<namesakes, find_repeated_type>},
      {"find-repeated-in-parent", "lookup", "types", 200, find_through_child},
      {"find-enumerators", "lookup", "types", 200, for_each_k<program, find_enumerator>},
      {"sizes", "type", "types", 200, for_all_types<program, measure>},
      {"sizes-of-typedefs", "type", "depth", 500, for_all_types<typedef_chain, measure>},
      {"sizes-of-nest", "type", "depth", 500, for_all_types<struct_nest, measure>},
      {"compare", "type", "types", 200, compare_dicts},
      {"extents", "stored", "types", 200, for_all_types<program, measure_extent>},
      {"turn-arrays", "arrays", "types", 300, turn_arrays},
      {"names", "name", "types", 200, for_all_types<program, name>},
      {"name-of-pointers", "name", "depth", 500, on_opened<pointer_chain, spell_longest>},
      {"name-of-arrays", "name", "depth", 500, on_opened<array_chain, spell_longest>},
      {"declarations", "declaration", "types", 200, for_all_types<program, declare>},
      {"declaration-wide", "declaration", "members", 1000, for_all_types<wide, declare>},
      {"find-members", "member", "members", 1000, for_each_k<wide, find_direct_member>},
      {"find-inner-members", "member", "members", 200,
       for_each_k<unnamed_members, find_inner_member>},
      {"find-values", "member", "members", 1000, for_each_k<wide, find_value>},
      {"walk-members", "member", "members", 1000, on_opened<unnamed_members, walk_members>},
      {"walk-nest", "member", "depth", 500, on_opened<struct_nest, visit_nest>},
      {"signatures", "function", "types", 200, for_all_types<program, read_signature>},
      {"signature-wide", "function", "members", 1000, for_all_types<wide, read_signature>},
      {"iterate", "iterate", "types", 200, on_opened<program, iterate>},
      {"find-labels", "label", "labels", 500, find_labels},
      {"dump", "dump", "types", 150, on_opened<program, dump>},
      {"dump-wide", "dump", "members", 1000, on_opened<wide, dump>},
      {"dump-unnamed", "dump", "members", 500, on_opened<unnamed_members, dump>},
  };
}

} // namespace scaling
