#include "dict_transcript.h"

#include "optional_function.h"
#include "report.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 64, MAX_NAME = 1024, SHORT_BUFFER = 8, UNUSED_TYPE = 0x7fff0000 };
enum { STRAY_TYPES = 1000 };

/* Callbacks of the _iter functions; each adds one item to the answer. */

static int add_type(ctf_id_t type, void* report) {
  report_add(report, "%#lx ", type);
  return 0;
}

static int add_flagged_type(ctf_id_t type, int flag, void* report) {
  report_add(report, "%#lx:%d ", type, flag);
  return 0;
}

static int add_member(const char* name, ctf_id_t type, unsigned long offset, void* report) {
  report_add(report, "%s:%#lx@%lu ", name, type, offset);
  return 0;
}

static int add_visited(const char* name, ctf_id_t type, unsigned long offset, int depth,
                       void* report) {
  report_add(report, "%d/%s:%#lx@%lu ", depth, name, type, offset);
  return 0;
}

static int add_enumerator(const char* name, int value, void* report) {
  report_add(report, "%s=%d ", name, value);
  return 0;
}

static int add_variable(const char* name, ctf_id_t type, void* report) {
  report_add(report, "%s:%#lx ", name, type);
  return 0;
}

static int add_label(const char* name, const ctf_lblinfo_t* info, void* report) {
  return add_variable(name, info->ctb_type, report);
}

/* Types. */

static bool crosses_to_parent(ctf_dict_t* dict, ctf_id_t type, ctf_id_t base) {
  return base != CTF_ERR && ctf_type_ischild(dict, type) && ctf_type_isparent(dict, base);
}

static void ask_names(const report_t* r, ctf_id_t type) {
  report_ask(r, "type_aname %#lx", type);
  char* name = ctf_type_aname(r->dict, type);
  report_text(r, name);
  free(name);

  report_ask(r, "type_aname_raw %#lx", type);
  name = ctf_type_aname_raw(r->dict, type);
  report_text(r, name);
  free(name);

  report_ask(r, "type_name_raw %#lx", type);
  report_text(r, ctf_type_name_raw(r->dict, type));

  char buffer[SHORT_BUFFER] = "";
  report_ask(r, "type_lname %#lx", type);
  const ssize_t length = ctf_type_lname(r->dict, type, buffer, sizeof buffer);
  report_add(r, "\"%s\" ", buffer);
  report_number(r, length);

  report_ask(r, "type_name %#lx", type);
  report_text(r, ctf_type_name(r->dict, type, buffer, sizeof buffer));
}

static void ask_shape(const report_t* r, ctf_id_t type) {
  report_ask(r, "type_kind %#lx", type);
  report_number(r, ctf_type_kind(r->dict, type));
  report_ask(r, "type_kind_forwarded %#lx", type);
  report_number(r, ctf_type_kind_forwarded(r->dict, type));
  report_ask(r, "type_size %#lx", type);
  report_number(r, ctf_type_size(r->dict, type));
  report_ask(r, "type_align %#lx", type);
  report_number(r, ctf_type_align(r->dict, type));
  report_ask(r, "type_resolve %#lx", type);
  report_id(r, ctf_type_resolve(r->dict, type));
  report_ask(r, "type_reference %#lx", type);
  report_id(r, ctf_type_reference(r->dict, type));
  report_ask(r, "type_pointer %#lx", type);
  report_found(r, ctf_type_pointer(r->dict, type));
  report_ask(r, "type_isparent,ischild %#lx", type);
  report_add(r, "%d %d\n", ctf_type_isparent(r->dict, type), ctf_type_ischild(r->dict, type));

  ctf_encoding_t encoding;
  report_ask(r, "type_encoding %#lx", type);
  if (ctf_type_encoding(r->dict, type, &encoding) == 0) {
    report_add(r, "%#x %u:%u\n", encoding.cte_format, encoding.cte_offset, encoding.cte_bits);
  } else {
    report_error(r);
  }

  ctf_arinfo_t array;
  report_ask(r, "array_info %#lx", type);
  if (ctf_array_info(r->dict, type, &array) == 0) {
    report_add(r, "%#lx[%u] by %#lx\n", array.ctr_contents, array.ctr_nelems, array.ctr_index);
  } else {
    report_error(r);
  }
}

static void add_signature(const report_t* r, const ctf_funcinfo_t* info, const ctf_id_t* types) {
  report_add(r, "%#lx, flags %#x, %u:", info->ctc_return, info->ctc_flags, info->ctc_argc);
  for (uint32_t i = 0; i < info->ctc_argc && i < MAX_ARGUMENTS; i++) {
    report_add(r, " %#lx", types[i]);
  }
  report_end(r);
}

static void ask_function(const report_t* r, ctf_id_t type) {
  ctf_funcinfo_t info;
  ctf_id_t arguments[MAX_ARGUMENTS];
  report_ask(r, "func_type_info,args %#lx", type);
  if (ctf_func_type_info(r->dict, type, &info) == 0 &&
      ctf_func_type_args(r->dict, type, MAX_ARGUMENTS, arguments) == 0) {
    add_signature(r, &info, arguments);
  } else {
    report_error(r);
  }
}

static void ask_member_info(const report_t* r, const char* query, ctf_id_t type, const char* name) {
  ctf_membinfo_t info;
  report_ask(r, "%s %#lx \"%s\"", query, type, name);
  if (ctf_member_info(r->dict, type, name, &info) == 0) {
    report_add(r, "%#lx@%lu\n", info.ctm_type, info.ctm_offset);
  } else {
    report_error(r);
  }
}

/* Asks for each member by name, and for those of unnamed members through the outer type. */
static void ask_each_member(const report_t* r, ctf_id_t outer, ctf_id_t inner) {
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t type = 0;
  while (ctf_member_next(r->dict, inner, &next, &name, &type, 0) >= 0) {
    ask_member_info(r, inner == outer ? "member_info" : "member_info_nested", outer, name);
    if (name[0] == '\0') {
      ask_each_member(r, outer, ctf_type_resolve(r->dict, type));
    }
  }
}

static void ask_member_lists(const report_t* r, ctf_id_t type, ctf_id_t resolved) {
  report_ask(r, "member_iter %#lx as %#lx", type, resolved);
  report_number(r, ctf_member_iter(r->dict, type, add_member, (void*)r));

  for (int flags = 0; flags <= CTF_MN_RECURSE; flags++) {
    ctf_next_t* next = NULL;
    const char* name = NULL;
    ctf_id_t member = 0;
    ssize_t offset = 0;
    report_ask(r, "member_next%s %#lx as %#lx", flags != 0 ? "_recurse" : "", type, resolved);
    while ((offset = ctf_member_next(r->dict, type, &next, &name, &member, flags)) >= 0) {
      add_member(name, member, (unsigned long)offset, (void*)r);
    }
    report_error(r);
    ctf_next_destroy(next);
  }
}

static void ask_members(const report_t* r, ctf_id_t type) {
  const ctf_id_t resolved = ctf_type_resolve(r->dict, type);
  ask_member_lists(r, type, resolved);
  /* GNU misreads names across dicts; the direct question shows the right ones. */
  if (crosses_to_parent(r->dict, type, resolved)) {
    ask_member_lists(r, resolved, resolved);
  }
  report_ask(r, "member_count %#lx", type);
  report_number(r, ctf_member_count(r->dict, type));
  report_ask(r, "type_visit %#lx", type);
  report_number(r, ctf_type_visit(r->dict, type, add_visited, (void*)r));
  ask_member_info(r, "member_info", type, "no such member");
  if (type == resolved) {
    ask_each_member(r, type, type);
  }
}

static void ask_enumerator_lookup(const report_t* r, const char* name) {
  const __auto_type lookup = OPTIONAL_FUNCTION(ctf_lookup_enumerator);
  if (lookup == NULL) {
    return;
  }
  int64_t value = 0;
  report_ask(r, "lookup_enumerator %s", name);
  const ctf_id_t type = lookup(r->dict, name, &value);
  if (type != CTF_ERR) {
    report_add(r, "%lld in ", (long long)value);
  }
  report_id(r, type);
}

static int is_empty_enum(ctf_id_t type, int flag, void* dict) {
  (void)flag;
  return ctf_type_kind(dict, type) == CTF_K_ENUM && ctf_member_count(dict, type) == 0;
}

bool has_empty_enum(ctf_dict_t* dict) { return ctf_type_iter_all(dict, is_empty_enum, dict) != 0; }

/* Each question scans the whole dict, so only an enum's first constant is asked for. */
static int ask_enumerator_scan(ctf_id_t type, void* report) {
  const report_t* r = report;
  const __auto_type lookup_next = OPTIONAL_FUNCTION(ctf_lookup_enumerator_next);
  if (lookup_next == NULL || ctf_type_kind(r->dict, type) != CTF_K_ENUM) {
    return 0;
  }
  ctf_next_t* next = NULL;
  int unused = 0;
  const char* name = ctf_enum_next(r->dict, type, &next, &unused);
  ctf_next_destroy(next);

  next = NULL;
  int64_t value = 0;
  report_ask(r, "lookup_enumerator_next %s", name);
  while ((type = lookup_next(r->dict, name, &next, &value)) != CTF_ERR) {
    report_add(r, "%lld in %#lx ", (long long)value, type);
  }
  report_error(r);
  ctf_next_destroy(next);
  return 0;
}

static void ask_each_enumerator(const report_t* r, ctf_id_t type) {
  ctf_next_t* next = NULL;
  const char* name = NULL;
  int value = 0;
  while ((name = ctf_enum_next(r->dict, type, &next, &value)) != NULL) {
    report_ask(r, "enum_name %#lx %d", type, value);
    report_text(r, ctf_enum_name(r->dict, type, value));
    report_ask(r, "enum_value %#lx %s", type, name);
    if (ctf_enum_value(r->dict, type, name, &value) == 0) {
      report_add(r, "%d\n", value);
    } else {
      report_error(r);
    }
    report_ask(r, "lookup_by_name_of_enumerator %s", name);
    report_id(r, ctf_lookup_by_name(r->dict, name));
    ask_enumerator_lookup(r, name);
  }
}

/* What is left of a type without its typedefs, qualifiers and slices. */
static ctf_id_t underlying(ctf_dict_t* dict, ctf_id_t type) {
  for (;;) {
    const ctf_id_t base = ctf_type_reference(dict, type);
    if (base == CTF_ERR || ctf_type_kind(dict, type) == CTF_K_POINTER) {
      return type;
    }
    type = base;
  }
}

static void ask_enumerator_lists(const report_t* r, ctf_id_t type, ctf_id_t base) {
  report_ask(r, "enum_iter %#lx as %#lx", type, base);
  report_number(r, ctf_enum_iter(r->dict, type, add_enumerator, (void*)r));

  ctf_next_t* next = NULL;
  const char* name = NULL;
  int value = 0;
  report_ask(r, "enum_next %#lx as %#lx", type, base);
  while ((name = ctf_enum_next(r->dict, type, &next, &value)) != NULL) {
    add_enumerator(name, value, (void*)r);
  }
  report_error(r);
  ctf_next_destroy(next);

  report_ask(r, "enum_value_missing %#lx as %#lx", type, base);
  report_number(r, ctf_enum_value(r->dict, type, "no such constant", &value));
}

static void ask_enum(const report_t* r, ctf_id_t type) {
  const ctf_id_t base = underlying(r->dict, type);
  ask_enumerator_lists(r, type, base);
  if (crosses_to_parent(r->dict, type, base)) {
    ask_enumerator_lists(r, base, base);
  }
  if (type == base) {
    ask_each_enumerator(r, type);
  }
}

static void ask_lookup(const report_t* r, const char* name) {
  const char* star = strchr(name, '*');
  if (star == NULL) {
    report_ask(r, "lookup_by_name \"%s\"", name);
    report_found(r, ctf_lookup_by_name(r->dict, name));
    return;
  }
  char base_name[MAX_NAME];
  snprintf(base_name, sizeof base_name, "%.*s", (int)(star - name), name);
  /* GNU finds no array by name, and both libraries must be asked the same question. */
  const ctf_id_t base =
      strchr(base_name, '[') != NULL ? CTF_ERR : ctf_lookup_by_name(r->dict, base_name);
  const ctf_id_t resolved = ctf_type_resolve(r->dict, base);

  /* In a child, GNU crashes on text after a star and on a typedef of a parent's type. */
  if (ctf_parent_dict(r->dict) != NULL &&
      (star[1] != '\0' || crosses_to_parent(r->dict, base, resolved))) {
    return;
  }
  report_ask(r, "lookup_by_pointer_name \"%s\" on %#lx as %#lx", name, base, resolved);
  report_found(r, ctf_lookup_by_name(r->dict, name));
}

static void ask_lookups(const report_t* r, ctf_id_t type) {
  char name[MAX_NAME];
  if (ctf_type_name(r->dict, type, name, sizeof name - sizeof " *") == NULL) {
    return;
  }
  /* A tag keyword with no tag after it corrupts GNU's heap. */
  const size_t length = strlen(name);
  if (length == 0 || name[length - 1] == ' ' || strstr(name, "  ") != NULL) {
    return;
  }
  ask_lookup(r, name);
  if (strchr(name, '*') == NULL) {
    snprintf(name + length, sizeof name - length, " *");
    ask_lookup(r, name);
  }
}

/* Whether two types are, or point to, the same function under any typedefs. */
static bool is_one_function(ctf_dict_t* dict, ctf_id_t left, ctf_id_t right) {
  for (;;) {
    left = ctf_type_resolve(dict, left);
    right = ctf_type_resolve(dict, right);
    if (ctf_type_kind(dict, left) != CTF_K_POINTER || ctf_type_kind(dict, right) != CTF_K_POINTER) {
      return left == right && ctf_type_kind(dict, left) == CTF_K_FUNCTION;
    }
    left = ctf_type_reference(dict, left);
    right = ctf_type_reference(dict, right);
  }
}

static void ask_comparison(const report_t* r, ctf_id_t left, ctf_id_t right) {
  const bool one_function = is_one_function(r->dict, left, right);
  report_ask(r, "type_compat%s %#lx %#lx", one_function ? "_of_one_function" : "", left, right);
  report_add(r, "%d\n", ctf_type_compat(r->dict, left, r->dict, right));
  report_ask(r, "type_cmp %#lx %#lx", left, right);
  report_add(r, "%d\n", ctf_type_cmp(r->dict, left, r->dict, right));
}

static void ask_type(const report_t* r, ctf_id_t type) {
  ask_names(r, type);
  ask_shape(r, type);
  ask_function(r, type);
  ask_members(r, type);
  ask_enum(r, type);
  ask_lookups(r, type);
}

/* libabigail asks a parent about its children's IDs. */
static void ask_as_child_id(const report_t* r, ctf_id_t type) {
  const ctf_id_t stray = type | 0x80000000;
  ask_names(r, stray);
  ask_shape(r, stray);
  ask_function(r, stray);
  ask_members(r, stray);
  ask_enum(r, stray);
  /* GNU finds some other kinds incompatible with themselves under another ID. */
  const int kind = ctf_type_kind(r->dict, type);
  if (kind == CTF_K_INTEGER || kind == CTF_K_STRUCT) {
    ask_comparison(r, stray, type);
    ask_comparison(r, type, stray);
  }
}

static void ask_types(const report_t* r) {
  report_ask(r, "type_iter");
  report_number(r, ctf_type_iter(r->dict, add_type, (void*)r));
  report_ask(r, "type_iter_all");
  report_number(r, ctf_type_iter_all(r->dict, add_flagged_type, (void*)r));

  ctf_id_t previous_of_kind[CTF_K_MAX + 1] = {0};
  ctf_id_t previous = 0;
  ctf_id_t type = 0;
  ctf_next_t* next = NULL;
  int root = 0;
  while ((type = ctf_type_next(r->dict, &next, &root, 1)) != CTF_ERR) {
    report_ask(r, "type_next %#lx", type);
    report_add(r, "%s\n", root != 0 ? "root" : "hidden");
    ask_type(r, type);

    const int kind = ctf_type_kind(r->dict, type);
    const ctf_id_t referenced = ctf_type_reference(r->dict, type);
    if (referenced != CTF_ERR && referenced != 0) {
      ask_comparison(r, type, referenced);
    }
    if (previous != 0 && previous != referenced) {
      ask_comparison(r, previous, type);
    }
    if (kind >= 0) {
      if (previous_of_kind[kind] != 0 && previous_of_kind[kind] != previous) {
        ask_comparison(r, previous_of_kind[kind], type);
      }
      previous_of_kind[kind] = type;
    }
    if (ctf_parent_name(r->dict) == NULL && type <= STRAY_TYPES) {
      ask_as_child_id(r, type);
    }
    previous = type;
  }
  ctf_next_destroy(next);

  ask_type(r, 0);
  ask_type(r, UNUSED_TYPE);
  if (previous != 0) {
    ask_type(r, previous + 1);
  }
}

/* Everything that is not a type. */

static void ask_fixed_names(const report_t* r) {
  static const char* const names[] = {
      "",
      " ",
      "const",
      "*",
      "struct",
      " int ",
      "int*",
      "static int",
      "int const",
      "const volatile int",
      "int[3]",
      "unsigned  int",
      "no_such_type",
      "struct int",
      "enum int",
      "struct no_such",
      "union no_such *",
  };
  for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
    report_ask(r, "lookup_by_odd_name \"%s\"", names[i]);
    report_found(r, ctf_lookup_by_name(r->dict, names[i]));
  }
  ask_lookup(r, "int*const*");
  ask_lookup(r, "int * char");
  ask_enumerator_lookup(r, "NO_SUCH_CONSTANT");
}

static void ask_variables(const report_t* r) {
  report_ask(r, "variable_iter");
  report_number(r, ctf_variable_iter(r->dict, add_variable, (void*)r));

  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t type = 0;
  while ((type = ctf_variable_next(r->dict, &next, &name)) != CTF_ERR) {
    report_ask(r, "lookup_variable %s listed as %#lx", name, type);
    report_id(r, ctf_lookup_variable(r->dict, name));
  }
  ctf_next_destroy(next);
  report_ask(r, "lookup_variable_missing");
  report_id(r, ctf_lookup_variable(r->dict, "no such variable"));
}

static void ask_symbols_by_name(const report_t* r, int functions) {
  ctf_next_t* next = NULL;
  const char* name = NULL;
  ctf_id_t type = 0;
  report_ask(r, "symbol_next %d", functions);
  while ((type = ctf_symbol_next(r->dict, &next, &name, functions)) != CTF_ERR) {
    add_variable(name, type, (void*)r);
  }
  report_error(r);
  ctf_next_destroy(next);

  next = NULL;
  while ((type = ctf_symbol_next(r->dict, &next, &name, functions)) != CTF_ERR) {
    report_ask(r, "lookup_by_symbol_name %s listed as %#lx", name, type);
    report_id(r, ctf_lookup_by_symbol_name(r->dict, name));
  }
  ctf_next_destroy(next);
}

static void ask_symbols(const report_t* r) {
  ask_symbols_by_name(r, 0);
  ask_symbols_by_name(r, 1);
  report_ask(r, "lookup_by_symbol_name_missing");
  report_id(r, ctf_lookup_by_symbol_name(r->dict, "no such symbol"));

  const ctf_sect_t symbols = ctf_getsymsect(r->dict);
  const size_t count = symbols.cts_data == NULL ? 0 : symbols.cts_size / symbols.cts_entsize;
  report_ask(r, "getsymsect,getstrsect");
  report_add(r, "%zu symbols, %zu bytes\n", count, ctf_getstrsect(r->dict).cts_size);

  /* One index past the end is asked on purpose. */
  for (size_t index = 0; index <= count + 1; index++) {
    report_ask(r, "lookup_by_symbol %zu of %zu", index, count);
    report_id(r, ctf_lookup_by_symbol(r->dict, index));

    ctf_funcinfo_t info;
    ctf_id_t arguments[MAX_ARGUMENTS];
    report_ask(r, "func_info,args %zu of %zu", index, count);
    if (ctf_func_info(r->dict, index, &info) == 0 &&
        ctf_func_args(r->dict, index, MAX_ARGUMENTS, arguments) == 0) {
      add_signature(r, &info, arguments);
    } else {
      report_error(r);
    }
  }
}

static void ask_labels(const report_t* r) {
  report_ask(r, "label_iter");
  if (ctf_label_iter(r->dict, add_label, (void*)r) == 0) {
    report_end(r);
  } else {
    report_code(r, ctf_errno(r->dict));
  }

  report_ask(r, "label_topmost,info");
  ctf_lblinfo_t info;
  const char* name = ctf_label_topmost(r->dict);
  if (name != NULL && ctf_label_info(r->dict, name, &info) == 0) {
    add_label(name, &info, (void*)r);
    report_end(r);
  } else {
    report_code(r, ctf_errno(r->dict));
  }
}

void transcribe_queries(ctf_dict_t* dict, FILE* out) {
  const report_t report = {dict, out};
  report_ask(&report, "cuname");
  report_text(&report, ctf_cuname(dict));
  report_ask(&report, "parent_name");
  report_text(&report, ctf_parent_name(dict));
  report_ask(&report, "parent_dict");
  report_number(&report, ctf_parent_dict(dict) != NULL);
  report_ask(&report, "getmodel");
  report_number(&report, ctf_getmodel(dict));

  ask_types(&report);
  if (!has_empty_enum(dict)) {
    ctf_type_iter(dict, ask_enumerator_scan, (void*)&report);
  }
  ask_fixed_names(&report);
  ask_variables(&report);
  ask_symbols(&report);
  ask_labels(&report);
}

/* Items span lines and answers do not, so a newline is shown as "\n". */
static void add_escaped(const report_t* r, const char* text) {
  const char* end = NULL;
  while ((end = strchr(text, '\n')) != NULL) {
    report_add(r, "%.*s\\n", (int)(end - text), text);
    text = end + 1;
  }
  report_add(r, "%s\n", text);
}

static void ask_diagnostics(const report_t* r) {
  ctf_next_t* next = NULL;
  char* text = NULL;
  int is_warning = 0;
  int error = 0;
  report_ask(r, "errwarning_next");
  while ((text = ctf_errwarning_next(r->dict, &next, &is_warning, &error)) != NULL) {
    report_add(r, "%s: %s; ", is_warning != 0 ? "warning" : "error", text);
    free(text);
  }
  report_code(r, error);
}

void transcribe_dump(ctf_dict_t* dict, FILE* out) {
  const report_t report = {dict, out};
  for (int section = CTF_SECT_HEADER; section <= CTF_SECT_STR; section++) {
    ctf_dump_state_t* state = NULL;
    for (size_t i = 0;; i++) {
      report_ask(&report, "dump %d item %zu", section, i);
      char* item = ctf_dump(dict, &state, (ctf_sect_names_t)section, NULL, NULL);
      if (item == NULL) {
        report_error(&report);
        break;
      }
      add_escaped(&report, item);
      free(item);
    }
  }
  ask_diagnostics(&report);
}
