// The files that ctftool's rows read. Each shape has one called `in`.
#include "btf_shapes.h"
#include "dwarf_shapes.h"
#include "shapes.h"

#include <map>

namespace scaling {
namespace {

void save(const char* path, const Bytes& bytes) {
  FILE* file = must(fopen(path, "w"));
  must(fwrite(bytes.data(), bytes.size(), 1, file) == 1);
  must(fclose(file));
}

/// Also a parent that has half of it.
Bytes program_object(int n) {
  save("half", written(program(n / 2)));
  return elf_object(written(program(n)), symbols_of_program(n));
}

/// Also each in a file of its own.
Bytes unit_files(int n) {
  for (int k = 0; k < n; ++k)
    save(Name("unit", k), written(unit(k)));
  return joined_units(n);
}

Bytes child_files(int n) {
  const std::vector<Dict> dicts = parent_and_children(n);
  save("parent", written(dicts[0]));
  for (int k = 0; k < n; ++k)
    save(Name("child", k), written(dicts[k + 1]));
  return archive_of(dicts);
}

Bytes sections(int n) { return elf_object(written(program(1)), symbols_of_program(1), n); }

/// Also a base that has half of it.
Bytes btf_program_object(int n) {
  save("half", btf_program(n / 2));
  return btf_object(n);
}

/// A module, which finds its base by name, and the same with a distilled base.
Bytes kernel_files(int n) {
  save("vmlinux", btf_program(n));
  save("distilled", btf_distilled_module(n));
  return btf_module(n);
}

/// Also n small modules.
Bytes module_files(int n) {
  for (int k = 0; const Bytes& module : btf_modules(n))
    save(Name("module", k++), module);
  return kernel_files(n);
}

#ifdef HAS_DWARF
/// Also a kernel that has half of it.
Bytes dwarf_module_files(int n) {
  save("half", dwarf_program(n / 2));
  return dwarf_relocations(n);
}

/// Also each in a file of its own.
Bytes dwarf_object_files(int n) {
  const std::vector<Bytes> objects = dwarf_objects(n);
  for (int k = 0; const Bytes& object : objects)
    save(Name("unit", k++), object);
  return static_library_of(objects);
}
#endif

} // namespace

void write_inputs(const std::string& shape, int n) {
  const std::map<std::string, Bytes (*)(int)> shapes{
      {"program", program_object},
      {"wide", raw<wide>},
      {"unnamed", raw<unnamed_members>},
      {"pointers", raw<pointer_chain>},
      {"typedefs", raw<typedef_chain>},
      {"arrays", raw<array_chain>},
      {"nest", raw<struct_nest>},
      {"namesakes", raw<namesakes>},
      {"labels", labelled},
      {"units", unit_files},
      {"children", child_files},
      {"library", static_library_of_units},
      {"sections", sections},
      {"btf-program", btf_program_object},
      {"btf-functions", btf_functions},
      {"btf-namesakes", btf_namesakes},
      {"btf-tags", btf_tags},
      {"btf-section", btf_section},
      {"btf-enum64", btf_enum64},
      {"btf-typedefs", btf_typedefs},
      {"btf-joined", btf_joined},
      {"btf-kernel", kernel_files},
      {"btf-modules", module_files},
#ifdef HAS_DWARF
      {"dwarf-program", dwarf_program},
      {"dwarf-units", dwarf_units},
      {"dwarf-members", dwarf_members},
      {"dwarf-enumerators", dwarf_enumerators},
      {"dwarf-nest", dwarf_nest},
      {"dwarf-statics", dwarf_statics},
      {"dwarf-aliases", dwarf_aliases},
      {"dwarf-references", dwarf_references},
      {"dwarf-imports", dwarf_imports},
      {"dwarf-type-units", dwarf_type_units},
      {"dwarf-library", dwarf_library},
      {"dwarf-module", dwarf_module_files},
      {"dwarf-objects", dwarf_object_files},
#endif
  };
  must(shapes.contains(shape));
  save("in", shapes.at(shape)(n));
}

} // namespace scaling
