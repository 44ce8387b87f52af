// Rows that open and write files, and that search symbol tables and archives.
#include "files.h"
#include "shapes.h"

namespace scaling {
namespace {

constexpr int gnu = CTF_EXT_FORMAT_GNU_V3;
constexpr int sun = CTF_EXT_FORMAT_SUN_V2;
constexpr int freebsd = CTF_EXT_FORMAT_FREEBSD_V3;

template <Bytes (*make)(int)> Job open_file(int n) {
  return [file = MemoryFile(make(n))] {
    const Archive archive = ctf_fdopen(file.fd(), "file", nullptr, nullptr);
    const Dict dict = ctf_dict_open(archive, nullptr, nullptr);
    must(ctf_lookup_by_name(dict, "int"));
  };
}

Bytes object(int n) { return elf_object(written(program(n)), symbols_of_program(n)); }

Bytes object_of_sections(int n) { return elf_object(written(new_dict()), {}, n); }

template <int format> Bytes swapped_and_compressed(int n) {
  ctf_ext_write_options_t options{};
  options.format = format;
  options.byte_order = other_byte_order;
  options.compress = 1;
  return written(program(n), options);
}

template <int format, bool is_positional = true> Job find_symbols(int n) {
  const Symbols symbols = symbols_of_program(n);
  const Bytes bytes = is_positional ? written(program(n), format, symbols) : written(program(n));
  return [=] {
    const Dict dict = open_dict(bytes, &symbols);
    for (int k = 0; k < n; ++k) {
      ctf_funcinfo_t info;
      must(must(ctf_lookup_by_symbol(dict, 2 * k + 1)) ==
           ctf_lookup_by_symbol_name(dict, Name("o", k)));
      must(ctf_func_info(dict, 2 * k + 2, &info));
    }
  };
}

/// Statics of one name may rightly have no type, so only the globals must.
Job find_statics(int n) {
  return [n, file = MemoryFile(joined_units(n))] {
    const Archive archive = ctf_fdopen(file.fd(), "file", nullptr, nullptr);
    for (int index = 1; index <= 3 * n; ++index) {
      ctf_id_t type = 0;
      ctf_dict_t* dict = ctf_arc_lookup_symbol(archive, index, &type, nullptr);
      must(dict || index <= 2 * n);
      ctf_dict_close(dict);
    }
  };
}

template <void (*ask)(ctf_archive_t*, int k)> Job for_each_child(int n) {
  return [n, bytes = archive_of(parent_and_children(n)), symbols = symbols_of_children(n)] {
    const Archive archive = open_archive(bytes, &symbols);
    for (int k = 0; k < n; ++k)
      ask(archive, k);
  };
}

void open_child(ctf_archive_t* archive, int k) {
  const Dict child = ctf_dict_open(archive, Name("member", k + 1), nullptr);
  must(ctf_lookup_by_name(child, "link0"));
  must(ctf_type_align(child, must(ctf_lookup_by_name(child, Name("struct c", k)))));
  must(ctf_lookup_by_symbol(child, k + 1));
}

void open_by_old_name(ctf_archive_t* archive, int k) {
  ctf_file_t* child = must(ctf_arc_open_by_name(archive, Name("member", k + 1), nullptr));
  must(ctf_parent_file(child));
  ctf_file_close(child);
}

void find_symbol_by_name(ctf_archive_t* archive, int k) {
  ctf_id_t type = 0;
  ctf_dict_close(must(ctf_arc_lookup_symbol_name(archive, Name("c", k), &type, nullptr)));
  must(!ctf_arc_lookup_symbol_name(archive, Name("absent", k), &type, nullptr));
}

void find_symbol_by_index(ctf_archive_t* archive, int k) {
  ctf_id_t type = 0;
  ctf_dict_close(must(ctf_arc_lookup_symbol(archive, k + 1, &type, nullptr)));
}

void find_enumerator(ctf_archive_t* archive, int k) {
  const Name name("E", k);
  must(count_steps([&](ctf_next_t** it) {
         return ctf_arc_lookup_enumerator_next(archive, name, it, nullptr, nullptr, nullptr) !=
                CTF_ERR;
       }) == 1);
}

int count_types_called(ctf_archive_t* archive, const char* name) {
  return count_steps([&](ctf_next_t** it) {
    return ctf_ext_arc_lookup_next(archive, name, it, nullptr, nullptr) != CTF_ERR;
  });
}

void find_type(ctf_archive_t* archive, int k) {
  must(count_types_called(archive, Name("c", k)) == 1);
  must(count_types_called(archive, Name("struct c", k)) == 1);
}

Job find_namesakes(int n) {
  return [n, in_one = written(namesakes(n)), in_many = archive_of(parent_and_children(n))] {
    for (const Bytes* bytes : {&in_one, &in_many})
      must(count_types_called(Archive(open_archive(*bytes)), "priv") == n);
  };
}

Job walk_archive(int n) {
  return [n, bytes = archive_of(parent_and_children(n))] {
    const Archive archive = open_archive(bytes);
    must(count_steps([&](ctf_next_t** it) {
           ctf_dict_t* dict = ctf_archive_next(archive, it, nullptr, 1, nullptr);
           ctf_dict_close(dict);
           return dict != nullptr;
         }) == n);
    ctf_arc_flush_caches(archive);
  };
}

Job import(int n) {
  return [n, bytes = written(program(n))] {
    const Dict parent = open_dict(bytes);
    for (int k = 0; k < n; ++k) {
      const Dict child = new_child(parent);
      must(ctf_setmodel(child, ctf_getmodel(parent)));
      must(ctf_cuname_set(child, Name("unit", k)));
      must(ctf_lookup_by_name(child, Name("struct s", k, " *")));
      must(ctf_lookup_by_name(child, Name("int [", k + 1, "]")));
    }
  };
}

template <Dict (*make)(int), size_t threshold = SIZE_MAX> Job write(int n) {
  return [dict = make(n)] {
    size_t size = 0;
    free(must(ctf_write_mem(dict, &size, threshold)));
  };
}

Job write_archive(int n) {
  return [dicts = parent_and_children(n)] { archive_of(dicts); };
}

template <Dict (*make)(int), int format> Job convert(int n) {
  return [bytes = written(make(n)), symbols = symbols_of_program(n)] {
    written(open_dict(bytes), format, symbols);
  };
}

Job convert_from_sun(int n) {
  const Symbols symbols = symbols_of_program(n);
  return
      [symbols, bytes = written(program(n), sun, symbols)] { written(open_dict(bytes, &symbols)); };
}

Job write_labels(int n) {
  return [n] { labelled(n); };
}

template <Dict (*make)(int), int format> Job uniquify(int n) {
  ctf_ext_write_options_t options{};
  options.format = format;
  return [options, whole = written(make(n)), half = written(make(n / 2), options)]() mutable {
    const Dict parent = open_dict(half);
    options.parent = parent;
    options.parent_name = "parent";
    written(open_dict(whole), options);
  };
}

} // namespace

Rows file_rows() {
  return {
      {"open-object", "open", "types", 200, open_file<object>},
      {"open-sections", "open", "sections", 500, open_file<object_of_sections>},
      {"open-swapped", "open", "types", 200, open_file<swapped_and_compressed<gnu>>},
      {"open-sun", "open", "types", 150, open_file<swapped_and_compressed<sun>>},
      {"open-library", "open", "inputs", 60, open_file<static_library_of_units>},
      {"open-joined", "open", "inputs", 40, open_file<joined_units>},
      {"symbols-named", "lookup", "symbols", 200, find_symbols<gnu, false>},
      {"symbols-gnu", "lookup", "symbols", 200, find_symbols<gnu>},
      {"symbols-sun", "lookup", "symbols", 150, find_symbols<sun>},
      {"symbols-freebsd", "lookup", "symbols", 200, find_symbols<freebsd>},
      {"symbols-static", "archive", "symbols", 60, find_statics},
      {"archive-walk", "archive", "children", 100, walk_archive},
      {"archive-open", "archive", "children", 100, for_each_child<open_child>},
      {"archive-symbol-names", "archive", "children", 60, for_each_child<find_symbol_by_name>},
      {"archive-symbols", "archive", "children", 60, for_each_child<find_symbol_by_index>},
      {"archive-enumerators", "archive", "children", 60, for_each_child<find_enumerator>},
      {"archive-types", "declaration", "children", 60, for_each_child<find_type>},
      {"archive-namesakes", "declaration", "children", 60, find_namesakes},
      {"old-names", "deprecated", "children", 100, for_each_child<open_by_old_name>},
      {"import", "dict", "children", 150, import},
      {"write", "write", "types", 200, write<program>},
      {"write-compressed", "write", "types", 200, write<program, 0>},
      {"write-wide", "write", "members", 1000, write<wide>},
      {"write-archive", "write", "children", 100, write_archive},
      {"write-labels", "dialect", "labels", 500, write_labels},
      {"convert-gnu", "dialect", "symbols", 200, convert<program, gnu>},
      {"convert-sun", "dialect", "types", 150, convert<program, sun>},
      {"convert-wide", "dialect", "members", 500, convert<wide, freebsd>},
      {"convert-namesakes", "dialect", "types", 200, convert<namesakes, freebsd>},
      {"convert-typedefs", "dialect", "depth", 500, convert<typedef_chain, freebsd>},
      {"convert-from-sun", "dialect", "types", 150, convert_from_sun},
      {"uniquify", "dialect", "types", 150, uniquify<program, gnu>},
      {"uniquify-sun", "dialect", "types", 150, uniquify<program, sun>},
      {"uniquify-namesakes", "dialect", "types", 150, uniquify<namesakes, freebsd>},
      {"uniquify-pointers", "dialect", "depth", 500, uniquify<pointer_chain, freebsd>},
  };
}

} // namespace scaling
