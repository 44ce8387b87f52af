// Rows that convert DWARF.
#include "census.h"
#include "dwarf_shapes.h"

#include <ctf-dwarf.h>

namespace scaling {
namespace {

int ignore_progress(uint64_t, uint64_t, void*) { return 0; }

Archive converted(const MemoryFile& file, size_t form) {
  const ctf_dwarf_options_t options{
      sizeof options, form, ignore_progress, nullptr, [](const char*, void*) {}, nullptr};
  return ctf_dwarf_fdopen(file.fd(), nullptr, &options, nullptr);
}

/// The result must have n of what `census` counts.
void add_conversions(Rows& rows, size_t last_form, const char* name, const char* dimension,
                     int size, Bytes (*make)(int), Census census) {
  for (const size_t form : {CTF_DWARF_ANNOTATED, CTF_DWARF_MERGED, CTF_DWARF_LINKED})
    if (form <= last_form)
      rows.push_back({std::string("dwarf-") + name + "-" + form_names[form], "dwarf", dimension,
                      size, [=](int n) -> Job {
                        const MemoryFile file(make(n));
                        must(census(converted(file, form)) >= n);
                        return [=] { converted(file, form); };
                      }});
}

} // namespace

Rows dwarf_rows() {
  Rows rows;
  const auto add = std::bind_front(add_conversions, std::ref(rows), CTF_DWARF_LINKED);
  // The linked form gives each unit a copy of all that it reaches, and asks the size of
  // each symbol's array. In these rows that grows too.
  const auto add_merged = std::bind_front(add_conversions, std::ref(rows), CTF_DWARF_MERGED);
  add("program", "types", 150, dwarf_program, symbols_in);
  add("relocations", "relocs", 150, dwarf_relocations, symbols_in);
  add("members", "members", 1500, dwarf_members, items_in);
  add("enumerators", "members", 1500, dwarf_enumerators, items_in);
  add("parameters", "members", 1500, dwarf_parameters, items_in);
  add("nest", "depth", 400, dwarf_nest, types_in);
  add("typedefs", "depth", 200, dwarf_typedefs, symbols_in);
  add_merged("arrays", "depth", 300, dwarf_arrays, symbols_in);
  add("blocks", "depth", 200, dwarf_blocks, symbols_in);
  add("functions", "symbols", 400, dwarf_functions, symbols_in);
  add("aliases", "symbols", 400, dwarf_aliases, symbols_in);
  add("folded", "symbols", 200, dwarf_folded, symbols_in);
  add("sections", "sections", 400, dwarf_sections, symbols_in);
  add("units", "units", 60, dwarf_units, symbols_in);
  add("library", "inputs", 60, dwarf_library, types_in);
  add("statics", "symbols", 60, dwarf_statics, types_in);
  add("shared-table", "units", 100, dwarf_shared_abbreviations, types_in);
  add("references", "units", 100, dwarf_references, symbols_in);
  add_merged("far-references", "units", 100, dwarf_far_references, symbols_in);
  add("imports", "units", 100, dwarf_imports, symbols_in);
  add_merged("common-import", "units", 100, dwarf_common_import, symbols_in);
  add("import-chain", "depth", 200, dwarf_import_chain, types_in);
  add("type-units", "units", 200, dwarf_type_units, symbols_in);
  add("type-chain", "units", 200, dwarf_type_unit_chain, symbols_in);
  return rows;
}

} // namespace scaling
