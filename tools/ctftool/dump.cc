// ctftool dump: a file's contents as C.
#include "commands.h"
#include "dump_json.h"
#include "formats.h"
#include "render.h"

#include <utility>

namespace tools {
namespace {

void print_property(const char* title, const char* value) {
  if (value && *value)
    print_line("%s: %s", title, value);
}

bool print_header(const InputDict& input) {
  ctf_dict_t* dict = input.get();
  print_property("Dict", input.name);
  const std::string format =
      input.is_from_dwarf
          ? "DWARF"
          : formatted("%s, version byte %d", format_of(dict).dialect_title, ctf_ext_version(dict));
  print_line("Format: %s, %s-endian, %d-byte pointers", format.c_str(), byte_order_name(dict),
             pointer_size(dict));
  print_property("Compilation unit", ctf_cuname(dict));
  print_property("Parent", ctf_parent_name(dict));
  print_property("Parent label", ctf_ext_parent_label(dict));
  const Labels labels(dict);
  for (const auto& [name, last_type] : labels)
    print_line("Label: %s, up to type 0x%lx", name, last_type);
  return input.reached_end(labels);
}

void print_id(const InputDict& dict, ctf_id_t id, bool is_hidden = false) {
  print("/* 0x%lx", id);
  if (const ctf_id_t file_id = dict.file_id_of(id))
    print(", file ID %lu", file_id);
  print("%s */ ", is_hidden ? ", hidden" : "");
}

bool print_types(const InputDict& dict, const Renderer& renderer) {
  bool ok = true;
  puts("\nTypes:");
  auto types = types_of(dict.get());
  for (const auto& [type, is_root] : types) {
    print_id(dict, type, !is_root);
    ok &= print_source(renderer.type(dict, type));
  }
  return dict.reached_end(types) && ok;
}

bool print_table(const InputDict& dict, const Table& table, const Renderer& renderer) {
  bool ok = true;
  bool is_first = true;
  auto bindings = bindings_of(dict.get(), table);
  for (const auto& [name, type] : bindings) {
    if (std::exchange(is_first, false))
      printf("\n%s:\n", table.title);
    print("/* 0x%lx */ ", type);
    ok &= print_source(renderer.object(dict, name, type));
  }
  return dict.reached_end(bindings) && ok;
}

bool print_annotations(const InputDict& dict, const Renderer& renderer) {
  bool ok = true;
  bool is_first = true;
  const Annotations all(dict.get());
  for (const Annotation& annotation : all) {
    if (std::exchange(is_first, false))
      puts("\nFunctions, variables, sections and tags:");
    print_id(dict, annotation.id);
    ok &= print_source(renderer.annotation(dict, annotation, all.section_of(annotation.id)));
  }
  return dict.reached_end(all) && ok;
}

bool print_dict(const InputDict& dict, const Renderer& renderer) {
  bool ok = print_header(dict);
  ok &= print_types(dict, renderer);
  // In BTF the tables only repeat the annotations.
  if (is_btf(dict.get()))
    return print_annotations(dict, renderer) && ok;
  for (const Table& table : binding_tables)
    ok &= print_table(dict, table, renderer);
  return ok;
}

bool dump_text(const Input& input, const Options& options) {
  const Renderer renderer(source_options(options));
  bool ok = true;
  for (const InputDict& dict : input.dicts()) {
    if (ferror(stdout))
      break;
    if (&dict != &input.dicts().front())
      putchar('\n');
    if (const std::optional<InputDict> outline = dict.outline()) {
      ok &= print_dict(*outline, renderer);
      putchar('\n');
    }
    ok &= print_dict(dict, renderer);
  }
  return ok;
}

} // namespace

bool run_dump(const Options& options) {
  Parents parents(options);
  const Input input(options.operands.front().c_str(), options, parents);
  input.warn_of_unknown_compiler();
  if (!input.is_complete() && input.dicts().empty())
    return false;
  return (options.json ? dump_json(input) : dump_text(input, options)) && input.is_complete();
}

} // namespace tools
