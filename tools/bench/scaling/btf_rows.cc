// Rows that open, query, write and merge BTF.
#include "btf_shapes.h"
#include "shapes.h"

#include <cstring>

namespace scaling {
namespace {

using Shape = Bytes (*)(int);

constexpr int gnu = CTF_EXT_FORMAT_GNU_V3;
constexpr int freebsd = CTF_EXT_FORMAT_FREEBSD_V3;
constexpr int btf = CTF_EXT_FORMAT_BTF;
constexpr size_t fit = CTF_EXT_KERNEL_FIT;

Archive open_btf_file(const MemoryFile& file) {
  return ctf_ext_fdopen(file.fd(), "file", CTF_EXT_FROM_BTF, nullptr);
}

Bytes written_as(ctf_dict_t* dict, int format, size_t kernel = 0, ctf_dict_t* parent = nullptr) {
  ctf_ext_write_options_t options{};
  options.format = format;
  options.kernel = kernel;
  options.parent = parent;
  return written(dict, options);
}

/// Records are decoded when they are needed, so this needs them all.
void read_all(ctf_dict_t* dict) {
  for_each_type(dict, [&](ctf_id_t type) { must(ctf_type_kind(dict, type)); });
  must(ctf_lookup_by_name(dict, "int"));
}

template <Shape make> Job open_file(int n) {
  return [file = MemoryFile(make(n))] {
    const Archive archive = open_btf_file(file);
    ctf_next_t* it = nullptr;
    int error = 0;
    while (ctf_dict_t* dict = ctf_archive_next(archive, &it, nullptr, 0, &error))
      read_all(Dict(dict));
    must(error == ECTF_NEXT_END);
  };
}

Bytes swapped(int n) {
  const Bytes bytes = btf_program(n);
  ctf_ext_write_options_t options{};
  options.format = btf;
  options.byte_order = other_byte_order;
  return written(open_dict(bytes), options);
}

Dict imported(Dict module, ctf_dict_t* base) {
  must(ctf_import(module, base));
  return module;
}

/// Only the real base has members.
void look_through(ctf_dict_t* module, int k) {
  ctf_membinfo_t member;
  must(ctf_member_info(module, must(ctf_lookup_by_name(module, Name("struct m", k))), "held",
                       &member));
  must(ctf_member_count(module, member.ctm_type) > 0);
}

template <Shape make> Job import_module(int n) {
  return [n, base = btf_program(n), file = MemoryFile(make(n))] {
    const Dict module =
        imported(ctf_dict_open(open_btf_file(file), nullptr, nullptr), open_dict(base));
    for (int k = 0; k < n; ++k)
      look_through(module, k);
  };
}

Job import_modules(int n) {
  return [n, bytes = btf_program(n), modules = btf_modules(n)] {
    const Dict base = open_dict(bytes);
    for (int k = 0; k < n; ++k)
      look_through(imported(open_dict(modules[k]), base), k);
  };
}

/// One small module goes onto a large base n times.
Job rebase_modules(int n) {
  return [n, bytes = btf_program(n), file = MemoryFile(btf_distilled_module(1))] {
    const Dict base = open_dict(bytes);
    for (int k = 0; k < n; ++k)
      look_through(imported(ctf_dict_open(open_btf_file(file), nullptr, nullptr), base), 0);
  };
}

template <Shape make, void (*ask)(ctf_dict_t*, int n)> Job query(int n) {
  return [n, bytes = make(n)] { ask(open_dict(bytes), n); };
}

int count_tags(ctf_dict_t* dict, ctf_id_t id) {
  return count_steps([&](ctf_next_t** it) {
    ctf_ext_tag_t tag;
    const char* text = ctf_ext_tag_next(dict, id, it, &tag);
    if (text)
      free(must(ctf_ext_tag_attribute(dict, text, &tag)));
    return text != nullptr;
  });
}

void walk_annotations(ctf_dict_t* dict, int n) {
  must(count_steps([&](ctf_next_t** it) {
         const ctf_id_t id = ctf_ext_type_kind_next(dict, it, 0);
         if (id == CTF_ERR)
           return false;
         ctf_ext_annotation_t info;
         must(ctf_ext_annotation_info(dict, id, &info));
         must(ctf_ext_lookup_by_file_id(dict, ctf_ext_type_file_id(dict, id)) == id);
         must(ctf_ext_lookup_by_kind(dict, info.kind, info.name) <= id);
         return true;
       }) >= n);
}

void find_functions(ctf_dict_t* dict, int n) {
  for (int k = 0; k < n; ++k) {
    const Name name("f", k);
    const ctf_id_t id = must(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_FUNC_LINKAGE, name));
    const char* parameter = nullptr;
    must(ctf_ext_type_linkage(dict, id) == CTF_EXT_LINKAGE_GLOBAL);
    must(ctf_ext_func_arg_names(dict, id, 1, &parameter));
    must(std::strcmp(parameter, Name("p", k)) == 0);
    must(must(ctf_lookup_by_symbol_name(dict, name)) == ctf_lookup_by_name(dict, name));
    must(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_VAR, name) == CTF_ERR);
    free(must(ctf_ext_annotated_declaration(dict, id, name)));
  }
}

void read_tags_of_many(ctf_dict_t* dict, int n) {
  for (int k = 0; k < n; ++k) {
    const ctf_id_t id = must(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_VAR, Name("v", k)));
    must(count_tags(dict, id) == 1);
    ctf_membinfo_t member;
    must(ctf_member_info(dict, must(ctf_lookup_variable(dict, Name("v", k))), "m", &member));
    must(count_tags(dict, member.ctm_type) == 1);
  }
}

void read_tags_of_one(ctf_dict_t* dict, int n) {
  must(count_tags(dict, must(ctf_lookup_by_name(dict, "struct wide"))) == 3 * n);
}

void declare_call(ctf_dict_t* dict, int n) {
  const ctf_id_t id = must(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_FUNC_LINKAGE, "call"));
  std::vector<const char*> names(n);
  must(ctf_ext_func_arg_names(dict, id, n, names.data()));
  free(must(ctf_ext_annotated_declaration(dict, id, "call")));
}

void walk_section(ctf_dict_t* dict, int n) {
  const ctf_id_t id = must(ctf_ext_lookup_by_kind(dict, CTF_EXT_K_DATASEC, ".data"));
  must(count_steps([&](ctf_next_t** it) {
         return ctf_ext_datasec_var_next(dict, id, it, nullptr, nullptr) != CTF_ERR;
       }) == n);
}

void read_enumerators(ctf_dict_t* dict, int n) {
  const ctf_id_t type = must(ctf_lookup_by_name(dict, "enum wide"));
  must(ctf_ext_enum_unsigned(dict, type) == 1);
  must(count_steps([&](ctf_next_t** it) {
         int64_t value = 0;
         int64_t found = 0;
         const char* name = ctf_ext_enum_next(dict, type, it, &value);
         return name && must(ctf_ext_enum_value(dict, type, name, &found) == 0 && found == value);
       }) == n);
}

template <Shape make, int format = btf, size_t kernel = 0> Job convert(int n) {
  return [bytes = make(n)] { written_as(open_dict(bytes), format, kernel); };
}

Job write_for_symbols(int n) {
  return [bytes = written(program(n)), symbols = symbols_of_program(n)] {
    written(open_dict(bytes), btf, symbols);
  };
}

template <Shape make> Job write_module(int n) {
  return [base = btf_program(n), file = MemoryFile(make(n))] {
    written_as(imported(ctf_dict_open(open_btf_file(file), nullptr, nullptr), open_dict(base)),
               btf);
  };
}

Job write_modules(int n) {
  return [bytes = btf_program(n), modules = btf_modules(n)] {
    const Dict base = open_dict(bytes);
    for (const Bytes& module : modules)
      written_as(imported(open_dict(module), base), btf);
  };
}

template <Shape make> Job write_split(int n) {
  return [whole = make(n), half = make(n / 2)] {
    written_as(open_dict(whole), btf, 0, open_dict(half));
  };
}

void merge_and_write(const std::vector<Dict>& dicts) {
  const std::vector<ctf_dict_t*> sources(dicts.begin(), dicts.end());
  written_as(Dict(ctf_ext_merge(sources.data(), sources.size(), nullptr)), btf);
}

template <Shape make> Job merge(int n) {
  return [bytes = make(n)] { merge_and_write({open_dict(bytes), open_dict(bytes)}); };
}

Job merge_modules(int n) {
  return [bytes = btf_program(n), modules = btf_modules(n)] {
    std::vector<Dict> dicts{open_dict(bytes)};
    for (const Bytes& module : modules)
      dicts.push_back(imported(open_dict(module), dicts[0]));
    merge_and_write(dicts);
  };
}

template <Shape make> Job link(int n) {
  return [bytes = make(n)] {
    const Dict output = ctf_create(nullptr);
    for (const char* name : {"first", "second"})
      must(ctf_link_add_ctf(output, open_archive(bytes), name));
    must(ctf_link(output, 0));
    size_t size = 0;
    free(must(ctf_link_write(output, &size, SIZE_MAX)));
  };
}

} // namespace

Rows btf_rows() {
  return {
      {"btf-open", "open", "types", 150, open_file<btf_object>},
      {"btf-open-swapped", "open", "types", 150, open_file<swapped>},
      {"btf-open-namesakes", "open", "types", 200, open_file<btf_namesakes>},
      {"btf-open-tags", "open", "tags", 300, open_file<btf_tags>},
      {"btf-open-typedefs", "open", "depth", 500, open_file<btf_typedefs>},
      {"btf-open-joined", "open", "inputs", 40, open_file<btf_joined>},
      {"btf-import", "dict", "types", 150, import_module<btf_module>},
      {"btf-import-modules", "dict", "children", 100, import_modules},
      {"btf-rebase", "dict", "types", 150, import_module<btf_distilled_module>},
      {"btf-rebase-modules", "dict", "children", 100, rebase_modules},
      {"btf-annotations", "annotation", "types", 150, query<btf_program, walk_annotations>},
      {"btf-namesakes", "annotation", "types", 200, query<btf_namesakes, walk_annotations>},
      {"btf-functions", "annotation", "symbols", 300, query<btf_functions, find_functions>},
      {"btf-tagged-types", "annotation", "types", 150, query<btf_program, read_tags_of_many>},
      {"btf-tags", "annotation", "tags", 300, query<btf_tags, read_tags_of_one>},
      {"btf-declaration", "annotation", "tags", 300, query<btf_tags, declare_call>},
      {"btf-section", "annotation", "symbols", 600, query<btf_section, walk_section>},
      {"btf-enum64", "annotation", "members", 600, query<btf_enum64, read_enumerators>},
      {"btf-write", "dialect", "types", 150, convert<btf_program>},
      {"btf-write-tags", "dialect", "tags", 300, convert<btf_tags>},
      {"btf-write-module", "dialect", "types", 150, write_module<btf_module>},
      {"btf-write-rebased", "dialect", "types", 150, write_module<btf_distilled_module>},
      {"btf-write-modules", "dialect", "children", 100, write_modules},
      {"btf-fit", "dialect", "types", 100, convert<btf_program, btf, fit>},
      {"btf-fit-namesakes", "dialect", "types", 150, convert<btf_namesakes, btf, fit>},
      {"btf-fit-tags", "dialect", "tags", 200, convert<btf_tags, btf, fit>},
      {"btf-fit-section", "dialect", "symbols", 500, convert<btf_section, btf, fit>},
      {"btf-fit-enum64", "dialect", "members", 600, convert<btf_enum64, btf, fit>},
      {"btf-fit-typedefs", "dialect", "depth", 400, convert<btf_typedefs, btf, fit>},
      {"btf-split", "dialect", "types", 100, write_split<btf_program>},
      {"btf-split-functions", "dialect", "symbols", 200, write_split<btf_functions>},
      {"btf-split-namesakes", "dialect", "types", 100, write_split<btf_namesakes>},
      {"btf-split-tags", "dialect", "tags", 200, write_split<btf_tags>},
      {"btf-split-ctf", "dialect", "types", 100, write_split<raw<program>>},
      {"btf-from-ctf", "dialect", "symbols", 150, write_for_symbols},
      {"btf-from-wide", "dialect", "members", 500, convert<raw<wide>>},
      {"btf-from-unnamed", "dialect", "members", 300, convert<raw<unnamed_members>>},
      {"btf-from-namesakes", "dialect", "types", 200, convert<raw<namesakes>>},
      {"btf-from-pointers", "dialect", "depth", 500, convert<raw<pointer_chain>>},
      {"btf-from-arrays", "dialect", "depth", 500, convert<raw<array_chain>>},
      {"btf-from-nest", "dialect", "depth", 300, convert<raw<struct_nest>>},
      {"btf-to-gnu", "dialect", "types", 100, convert<btf_program, gnu>},
      {"btf-to-gnu-namesakes", "dialect", "types", 150, convert<btf_namesakes, gnu>},
      {"btf-to-gnu-tags", "dialect", "tags", 300, convert<btf_tags, gnu>},
      {"btf-to-gnu-enum64", "dialect", "members", 600, convert<btf_enum64, gnu>},
      {"btf-to-freebsd", "dialect", "types", 100, convert<btf_program, freebsd>},
      {"btf-merge", "merge", "types", 100, merge<btf_program>},
      {"btf-merge-functions", "merge", "symbols", 200, merge<btf_functions>},
      {"btf-merge-namesakes", "merge", "types", 100, merge<btf_namesakes>},
      {"btf-merge-tags", "merge", "tags", 200, merge<btf_tags>},
      {"btf-merge-section", "merge", "symbols", 300, merge<btf_section>},
      {"btf-merge-enum64", "merge", "members", 600, merge<btf_enum64>},
      {"btf-merge-modules", "merge", "children", 50, merge_modules},
      {"btf-link", "link", "types", 100, link<btf_program>},
      {"btf-link-namesakes", "link", "types", 100, link<btf_namesakes>},
  };
}

} // namespace scaling
