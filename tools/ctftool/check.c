// ctftool check: the faults that opening a file does not look for.
#include "commands.h"
#include "input.h"
#include "layout.h"
#include "report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct checker {
  const struct member* member;
  ctf_dict_t* dict;
  /// What is being checked: a type, or else an entry of a table.
  ctf_id_t type;
  const char* noun;
  const char* name;
  size_t types;
  size_t problems;
};

PRINTF_LIKE(2) static void complain(struct checker* checker, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char* text = formatted_list(format, arguments);
  va_end(arguments);
  const char* place = checker->member->place;
  if (checker->type)
    report_error(place, "type 0x%lx (%s%s%s): %s", checker->type, checker->noun,
                 *checker->name ? " " : "", checker->name, text);
  else
    report_error(place, "%s '%s': %s", checker->noun, checker->name, text);
  free(text);
  ++checker->problems;
}

static void complain_of_error(struct checker* checker) {
  complain(checker, "%s", ctf_errmsg(ctf_errno(checker->dict)));
}

/// ID 0 is how producers mark a type that they cannot describe.
static bool exists(ctf_dict_t* dict, ctf_id_t type) {
  return type == 0 || ctf_type_name_raw(dict, type) || ctf_errno(dict) != ECTF_BADID;
}

static void check_reference(struct checker* checker, const char* role, ctf_id_t type) {
  if (!exists(checker->dict, type))
    complain(checker, "its %s is 0x%lx, which does not exist", role, type);
}

/// The library gives this stand-in for a name whose offset leads to no string.
static void check_name(struct checker* checker, const char* owner, const char* name) {
  if (strcmp(name, "(?)") == 0)
    complain(checker, "the name of %s lies outside the string table", owner);
}

static void check_members(struct checker* checker) {
  ctf_dict_t* dict = checker->dict;
  const uint64_t size = ctf_type_size(dict, checker->type);
  ctf_next_t* it = NULL;
  const char* name;
  ctf_id_t type;
  for (ssize_t offset;
       (offset = ctf_member_next(dict, checker->type, &it, &name, &type, 0)) >= 0;) {
    const struct extent extent = extent_of(dict, type);
    // FreeBSD's converter records an enum bit-field as the plain enum.
    const bool may_be_narrower = own_kind(dict, ctf_type_resolve(dict, type)) == CTF_K_ENUM;
    const uint64_t end = (offset + extent.first + (may_be_narrower ? 1 : extent.bits) + 7) / 8;
    check_name(checker, "a member", name);
    if (!exists(dict, type))
      complain(checker, "member '%s' has type 0x%lx, which does not exist", name, type);
    else if (end > size)
      complain(checker, "member '%s' ends at byte %" PRIu64 ", beyond the size of %" PRIu64, name,
               end, size);
  }
  if (ctf_errno(dict) == EOVERFLOW)
    complain(checker, "a member's offset is impossibly large");
  else if (ctf_errno(dict) != ECTF_NEXT_END)
    complain_of_error(checker);
  ctf_next_destroy(it);
}

static void check_enumerators(struct checker* checker) {
  ctf_next_t* it = NULL;
  int value;
  for (const char* name; (name = ctf_enum_next(checker->dict, checker->type, &it, &value));)
    if (!*name)
      complain(checker, "the enumerator with value %d has no name", value);
    else
      check_name(checker, "an enumerator", name);
  if (ctf_errno(checker->dict) != ECTF_NEXT_END)
    complain_of_error(checker);
  ctf_next_destroy(it);
}

static void check_signature(struct checker* checker) {
  ctf_funcinfo_t info;
  ctf_id_t* arguments = function_arguments(checker->dict, checker->type, &info);
  if (!arguments) {
    complain_of_error(checker);
    return;
  }
  check_reference(checker, "return type", info.ctc_return);
  for (uint32_t at = 0; at < info.ctc_argc; ++at)
    if (!exists(checker->dict, arguments[at]))
      complain(checker, "argument %u has type 0x%lx, which does not exist", at + 1, arguments[at]);
  free(arguments);
}

static void check_array(struct checker* checker) {
  ctf_arinfo_t array;
  if (ctf_array_info(checker->dict, checker->type, &array) < 0) {
    complain_of_error(checker);
    return;
  }
  check_reference(checker, "element type", array.ctr_contents);
  check_reference(checker, "index type", array.ctr_index);
}

static void check_width(struct checker* checker) {
  ctf_encoding_t encoding;
  const ssize_t size = ctf_type_size(checker->dict, checker->type);
  if (ctf_type_encoding(checker->dict, checker->type, &encoding) < 0)
    complain_of_error(checker);
  else if (size > 0 && encoding.cte_bits > (uint64_t)size * 8)
    complain(checker, "its %u bits do not fit its size of %zd", encoding.cte_bits, size);
}

/// Between them, these three queries follow every chain of references that must end.
static void check_loops(struct checker* checker) {
  ctf_dict_t* dict = checker->dict;
  char* spelling = ctf_type_aname(dict, checker->type);
  if ((!spelling && ctf_errno(dict) == ECTF_CORRUPT) ||
      (ctf_type_size(dict, checker->type) < 0 && ctf_errno(dict) == ECTF_CORRUPT) ||
      (ctf_type_align(dict, checker->type) < 0 && ctf_errno(dict) == ECTF_CORRUPT))
    complain(checker, "its definition loops, or is too deep or too large to be real");
  free(spelling);
}

static void check_type(struct checker* checker, ctf_id_t type) {
  ctf_dict_t* dict = checker->dict;
  const int kind = own_kind(dict, type);
  const char* name = ctf_type_name_raw(dict, type);
  checker->type = type;
  checker->noun = kind_name(kind);
  checker->name = name ? name : "";
  if (!name)
    complain_of_error(checker);
  check_name(checker, "this type", checker->name);
  const ctf_id_t target = ctf_type_reference(dict, type);
  if (target != CTF_ERR)
    check_reference(checker, "target", target);
  if (kind == CTF_K_STRUCT || kind == CTF_K_UNION)
    check_members(checker);
  else if (kind == CTF_K_ENUM)
    check_enumerators(checker);
  else if (kind == CTF_K_FUNCTION)
    check_signature(checker);
  else if (kind == CTF_K_ARRAY)
    check_array(checker);
  else if (kind == CTF_K_INTEGER || kind == CTF_K_FLOAT || kind == CTF_K_SLICE)
    check_width(checker);
  check_loops(checker);
}

static void check_table(struct checker* checker, enum table table) {
  static const char* const nouns[] = {"variable", "data symbol", "function symbol"};
  ctf_dict_t* dict = checker->dict;
  checker->noun = nouns[table];
  ctf_next_t* it = NULL;
  for (ctf_id_t type; (type = next_in_table(dict, table, &it, &checker->name)) != CTF_ERR;) {
    check_name(checker, "this entry", checker->name);
    check_reference(checker, "type", type);
    const int kind = ctf_type_kind(dict, ctf_type_resolve(dict, type));
    if (table == FUNCTIONS && kind >= 0 && kind != CTF_K_FUNCTION)
      complain(checker, "its type 0x%lx is not a function", type);
  }
  checker->problems += !reached_end(checker->member, it);
}

static int check_label(const char* name, const ctf_lblinfo_t* info, void* argument) {
  struct checker* checker = argument;
  checker->noun = "label";
  checker->name = name;
  check_name(checker, "this label", name);
  check_reference(checker, "last type", info->ctb_type);
  return 0;
}

static void check_dict(struct checker* checker, const struct member* member) {
  checker->member = member;
  checker->dict = member->dict;
  ctf_next_t* it = NULL;
  for (ctf_id_t type; (type = ctf_type_next(member->dict, &it, NULL, 1)) != CTF_ERR;) {
    check_type(checker, type);
    ++checker->types;
  }
  checker->problems += !reached_end(member, it);
  checker->type = 0;
  for (enum table table = 0; table < TABLE_COUNT; ++table)
    check_table(checker, table);
  if (!visit_labels(member, check_label, checker))
    ++checker->problems;
}

static bool check_file(const char* path, const struct options* options) {
  struct input input;
  const bool is_open = input_open(&input, path, options);
  struct checker checker = {0};
  for (size_t at = 0; at < input.count; ++at)
    check_dict(&checker, &input.members[at]);
  const bool ok = is_open && checker.problems == 0;
  if (ok)
    print_line("%s: OK, %zu types in %zu dict%s", path, checker.types, input.count,
               input.count == 1 ? "" : "s");
  input_close(&input);
  return ok;
}

bool run_check(const struct options* options) {
  bool ok = true;
  for (size_t at = 0; at < options->operands.count; ++at)
    ok &= check_file(options->operands.items[at], options);
  return ok;
}
