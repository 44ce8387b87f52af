// Rows that link and merge.
#include "files.h"
#include "shapes.h"

#include <elf.h>

namespace scaling {
namespace {

using Inputs = std::vector<Bytes>;

template <Dict (*make)(int)> Inputs two_of(int n) { return {written(make(n)), written(make(n))}; }

Inputs units(int n) {
  Inputs inputs;
  for (int k = 0; k < n; ++k)
    inputs.push_back(written(unit(k)));
  return inputs;
}

Inputs children(int n) { return {archive_of(parent_and_children(n))}; }

/// Two chains of structs that differ only at their far ends.
Inputs disputed_chains(int n) {
  Inputs inputs;
  for (const int length : {1, 2}) {
    const Dict dict = new_dict();
    ctf_id_t last = add_array(dict, int_id, length);
    for (int k = 0; k < n; ++k)
      last = add_pointer(dict, add_struct(dict, Name("s", k), last));
    inputs.push_back(written(dict));
  }
  return inputs;
}

/// Two dicts that define each of n names differently.
Inputs disputed_names(int n) {
  Inputs inputs;
  for (const int length : {1, 2}) {
    const Dict dict = new_dict();
    const ctf_id_t array = add_array(dict, int_id, length);
    for (int k = 0; k < n; ++k)
      must(ctf_add_variable(dict, Name("v", k),
                            add_pointer(dict, add_struct(dict, Name("s", k), array))));
    inputs.push_back(written(dict));
  }
  return inputs;
}

/// All come from source files of one name.
Inputs units_of_one_name(int n) {
  Inputs inputs;
  for (int k = 0; k < n; ++k) {
    const Dict dict = unit(k);
    must(ctf_cuname_set(dict, "main.c"));
    inputs.push_back(written(dict));
  }
  return inputs;
}

Dict start_link(const Inputs& inputs) {
  Dict output = ctf_create(nullptr);
  for (int k = 0; const Bytes& input : inputs)
    must(ctf_link_add_ctf(output, open_archive(input), Name("input", k++)));
  return output;
}

void write_link(ctf_dict_t* output) {
  size_t size = 0;
  free(must(ctf_link_write(output, &size, SIZE_MAX)));
}

template <Inputs (*make)(int), int flags = 0> Job link(int n) {
  return [inputs = make(n)] {
    const Dict output = start_link(inputs);
    must(ctf_link(output, flags));
    write_link(output);
  };
}

/// `per_child` inputs go to each child, or all to one if that is 0.
template <int per_child> Job link_mapped(int n) {
  return [n, inputs = units(n)] {
    const Dict output = start_link(inputs);
    for (int k = 0; k < n; ++k)
      must(ctf_link_add_cu_mapping(output, Name("input", k),
                                   Name("child", k / (per_child ? per_child : n))));
    must(ctf_link(output, CTF_LINK_EMPTY_CU_MAPPINGS));
    write_link(output);
  };
}

/// As ld does: the strings and the symbols oK are reported after the link.
template <Inputs (*make)(int)> Job link_with_symbols(int n) {
  struct Strings {
    std::vector<Name> names;
    size_t next = 0;
  } all;
  for (int k = 0; k < n; ++k)
    all.names.emplace_back("o", k);
  const auto next_string = [](uint32_t* offset, void* argument) -> const char* {
    auto& [names, next] = *static_cast<Strings*>(argument);
    *offset = 1 + 16 * next;
    return next < names.size() ? static_cast<const char*>(names[next++]) : nullptr;
  };
  return [=, inputs = make(n)]() mutable {
    const Dict output = start_link(inputs);
    must(ctf_link(output, 0));
    all.next = 0;
    must(ctf_link_add_strtab(output, next_string, &all));
    for (uint32_t k = 0; k < all.names.size(); ++k) {
      ctf_link_sym_t symbol{nullptr, 1 + 16 * k, 1, k + 1, 1, STT_OBJECT, 8 * k + 8};
      must(ctf_link_add_linker_symbol(output, &symbol));
    }
    must(ctf_link_shuffle_syms(output));
    write_link(output);
  };
}

Job link_for_table(int n) {
  return [inputs = units(n), symbols = symbols_of_units(n)] {
    const Dict output = start_link(inputs);
    const ctf_sect_t table = symbols.table();
    const ctf_sect_t strings = symbols.strings();
    must(ctf_ext_link_set_symbols(output, &table, &strings, CTF_EXT_ORDER_HOST));
    must(ctf_link(output, CTF_LINK_NO_FILTER_REPORTED_SYMS));
    write_link(output);
  };
}

/// Merges every member of every input, and asks where each type went.
Dict merge_all(const Inputs& inputs) {
  std::vector<Dict> dicts;
  for (const Bytes& input : inputs) {
    const Archive archive = open_archive(input);
    ctf_next_t* it = nullptr;
    while (ctf_dict_t* dict = ctf_archive_next(archive, &it, nullptr, 0, nullptr))
      dicts.emplace_back(dict);
  }
  const std::vector<ctf_dict_t*> sources(dicts.begin(), dicts.end());
  Dict merged = ctf_ext_merge(sources.data(), sources.size(), nullptr);
  for (ctf_dict_t* source : sources)
    for_each_type(source, [&](ctf_id_t type) { must(ctf_ext_merged_type(merged, source, type)); });
  return merged;
}

template <Inputs (*make)(int)> Job merge(int n) {
  return [inputs = make(n)] { written(merge_all(inputs)); };
}

Job merge_statics(int n) {
  return [inputs = units(n), symbols = symbols_of_units(n)] {
    written(merge_all(inputs), CTF_EXT_FORMAT_FREEBSD_V3, symbols);
  };
}

} // namespace

Rows link_rows() {
  constexpr int duplicated = CTF_LINK_SHARE_DUPLICATED;
  return {
      {"link", "link", "types", 150, link<two_of<program>>},
      {"link-wide", "link", "members", 1000, link<two_of<wide>>},
      {"link-pointers", "link", "depth", 500, link<two_of<pointer_chain>>},
      {"link-typedefs", "link", "depth", 500, link<two_of<typedef_chain>>},
      {"link-nest", "link", "depth", 200, link<two_of<struct_nest>>},
      {"link-namesakes", "link", "types", 200, link<two_of<namesakes>>},
      {"link-disputed-chains", "link", "depth", 150, link<disputed_chains>},
      {"link-disputed-names", "link", "types", 150, link<disputed_names>},
      {"link-units", "link", "inputs", 60, link<units>},
      {"link-for-table", "symtab", "inputs", 60, link_for_table},
      {"link-units-duplicated", "link", "inputs", 60, link<units, duplicated>},
      {"link-units-of-one-name", "link", "inputs", 60, link<units_of_one_name>},
      {"link-children", "link", "children", 60, link<children>},
      {"link-children-duplicated", "link", "children", 60, link<children, duplicated>},
      {"link-renamed", "link", "mappings", 60, link_mapped<1>},
      {"link-mapped-in-pairs", "link", "mappings", 60, link_mapped<2>},
      {"link-mapped-to-one", "link", "mappings", 60, link_mapped<0>},
      {"link-symbols", "link", "symbols", 150, link_with_symbols<two_of<program>>},
      {"link-symbols-of-units", "link", "symbols", 60, link_with_symbols<units>},
      {"merge", "merge", "types", 150, merge<two_of<program>>},
      {"merge-wide", "merge", "members", 1000, merge<two_of<wide>>},
      {"merge-typedefs", "merge", "depth", 500, merge<two_of<typedef_chain>>},
      {"merge-namesakes", "merge", "types", 200, merge<two_of<namesakes>>},
      {"merge-disputed-chains", "merge", "depth", 150, merge<disputed_chains>},
      {"merge-disputed-names", "merge", "types", 150, merge<disputed_names>},
      {"merge-units", "merge", "inputs", 60, merge<units>},
      {"merge-children", "merge", "children", 60, merge<children>},
      {"merge-statics", "merge", "symbols", 60, merge_statics},
  };
}

} // namespace scaling
