// ctftool dump: a file's contents as C.
#include "commands.h"
#include "dump_json.h"
#include "layout.h"
#include "render.h"
#include "report.h"

#include <stdio.h>

static int print_label(const char* name, const ctf_lblinfo_t* info, void* unused) {
  (void)unused;
  print_line("Label: %s, up to type 0x%lx", name, info->ctb_type);
  return 0;
}

static void print_property(const char* title, const char* value) {
  if (value && *value)
    print_line("%s: %s", title, value);
}

static bool print_header(const struct member* member) {
  ctf_dict_t* dict = member->dict;
  print_property("Dict", member->name);
  print_line("Format: %s, version byte %d, %s-endian, %d-byte pointers",
             ctf_ext_dialect(dict) == CTF_EXT_DIALECT_SUN ? "Sun" : "GNU", ctf_ext_version(dict),
             ctf_ext_byte_order(dict) == CTF_EXT_ORDER_BIG ? "big" : "little",
             ctf_getmodel(dict) == CTF_MODEL_LP64 ? 8 : 4);
  print_property("Compilation unit", ctf_cuname(dict));
  print_property("Parent", ctf_parent_name(dict));
  print_property("Parent label", ctf_ext_parent_label(dict));
  return visit_labels(member, print_label, NULL);
}

static bool print_types(const struct member* member) {
  ctf_next_t* it = NULL;
  int is_root;
  bool ok = true;
  puts("\nTypes:");
  for (ctf_id_t type; (type = ctf_type_next(member->dict, &it, &is_root, 1)) != CTF_ERR;) {
    print("/* 0x%lx%s */ ", type, is_root ? "" : ", hidden");
    ok &= render_type(member, type);
  }
  return reached_end(member, it) && ok;
}

static bool print_table(const struct member* member, enum table table) {
  static const char* const titles[] = {"Variables", "Data objects", "Functions"};
  ctf_next_t* it = NULL;
  const char* name;
  bool ok = true;
  bool is_first = true;
  for (ctf_id_t type; (type = next_in_table(member->dict, table, &it, &name)) != CTF_ERR;) {
    if (is_first)
      printf("\n%s:\n", titles[table]);
    is_first = false;
    print("/* 0x%lx */ ", type);
    ok &= render_object(member, name, type);
  }
  return reached_end(member, it) && ok;
}

static bool dump_text(const struct input* input) {
  bool ok = true;
  for (size_t at = 0; at < input->count && !ferror(stdout); ++at) {
    const struct member* member = &input->members[at];
    if (at > 0)
      putchar('\n');
    ok &= print_header(member);
    ok &= print_types(member);
    for (enum table table = 0; table < TABLE_COUNT; ++table)
      ok &= print_table(member, table);
  }
  return ok;
}

bool run_dump(const struct options* options) {
  struct input input;
  bool ok = input_open(&input, options->operands.items[0], options);
  if (ok || input.count > 0)
    ok &= options->json ? dump_json(&input) : dump_text(&input);
  input_close(&input);
  return ok;
}
