// Rows that lay out, print, search and compare whole dicts.
#include "files.h"
#include "shapes.h"

namespace scaling {
namespace {

ctf_ext_selection_t all_of(ctf_dict_t* const* dict) {
  ctf_ext_selection_t selection{};
  selection.size = sizeof selection;
  selection.dicts = dict;
  selection.dict_count = 1;
  return selection;
}

void list_fields(ctf_dict_t* dict, int n) {
  std::vector<ctf_ext_field_t> fields(n);
  must(ctf_ext_type_fields(dict, ctf_lookup_by_name(dict, "struct wide"), fields.data(), n,
                           nullptr) == n);
}

void format_last_type(ctf_dict_t* dict, int n) {
  ctf_id_t last = 0;
  for_each_type(dict, [&](ctf_id_t type) { last = type; });
  ctf_ext_place_t place;
  must(ctf_ext_path_place(dict, last, nullptr, &place));
  const std::vector<char> data(place.bits / 8 + n);
  free(must(ctf_ext_format_value(dict, &place, data.data(), data.size(), nullptr)));
}

void read_each_member(ctf_dict_t* dict, int n) {
  const ctf_id_t type = must(ctf_lookup_by_name(dict, "struct wide"));
  const std::vector<int> data(n);
  for (int k = 0; k < n; ++k) {
    ctf_ext_place_t place;
    must(ctf_ext_path_place(dict, type, Name("m", k), &place));
    must(ctf_ext_read_scalar(dict, &place, data.data(), n * sizeof(int), 0, nullptr));
  }
}

void define_each(ctf_dict_t* dict, int) {
  for_each_type(dict, [&](ctf_id_t type) {
    free(must(ctf_ext_type_definition(dict, type, nullptr, nullptr)));
  });
}

void search_all(ctf_dict_t* dict, int) {
  const ctf_ext_selection_t selection = all_of(&dict);
  must(ctf_ext_search(
      &selection, nullptr, [](const ctf_ext_item_t*, void*) { return 0; }, nullptr, nullptr));
}

/// Function fK takes struct sK. In a ring, each of those points to the next, so all reach all.
Dict functions_of_structs(int n, const char* member, bool is_ring) {
  Dict dict = new_dict();
  std::vector<ctf_id_t> structs(n);
  for (int k = 0; k < n; ++k)
    structs[k] = add_struct(dict, Name("s", k));
  for (int k = 0; k < n; ++k) {
    const ctf_id_t pointer = add_pointer(dict, structs[k]);
    must(ctf_add_member(dict, structs[(k + is_ring) % n], k < 100 || !is_ring ? member : "next",
                        pointer));
    must(ctf_add_func_sym(dict, Name("f", k), add_function(dict, {pointer})));
  }
  return dict;
}

template <bool is_ring> Job compare_versions(int n) {
  return [n, before = written(functions_of_structs(n, "old", is_ring)),
          after = written(functions_of_structs(n, "new", is_ring))] {
    const Dict first = open_dict(before);
    const Dict second = open_dict(after);
    ctf_dict_t* const dicts[] = {first, second};
    const ctf_ext_selection_t sides[] = {all_of(&dicts[0]), all_of(&dicts[1])};
    const ctf_ext_diff_options_t options{sizeof options, 0, 10};
    int causes = 0;
    must(ctf_ext_diff(
        &sides[0], &sides[1], &options,
        [](const ctf_ext_cause_t*, void* count) { return ++*static_cast<int*>(count), 0; }, &causes,
        nullptr));
    must(causes == (is_ring ? std::min(n, 100) : n));
  };
}

} // namespace

Rows survey_rows() {
  return {
      {"fields", "fields", "members", 2000, on_opened<wide, list_fields>},
      {"value-unnamed", "value", "members", 500, on_opened<unnamed_members, format_last_type>},
      {"value-nest", "value", "depth", 500, on_opened<struct_nest, format_last_type>},
      {"value-paths", "value", "members", 500, on_opened<wide, read_each_member>},
      {"definitions", "source", "types", 200, on_opened<program, define_each>},
      {"search", "select", "types", 200, on_opened<program, search_all>},
      {"diff-all-changed", "diff", "types", 500, compare_versions<false>},
      {"diff-ring", "diff", "types", 500, compare_versions<true>},
  };
}

} // namespace scaling
