#include "render.h"

#include "layout.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>

// A damaged struct can contain itself, or nest untagged ones without practical end.
enum { MAX_DEPTH = 64, MAX_NESTED_MEMBERS = 1000000 };

struct renderer {
  const struct member* member;
  ctf_dict_t* dict;
  ctf_id_t subject;
  size_t nested_members;
};

static bool fail(const struct renderer* renderer, int code) {
  putchar('\n');
  report_queued(renderer->member->place, renderer->dict);
  return FAIL(renderer->member->place, "type 0x%lx: %s", renderer->subject, ctf_errmsg(code));
}

static bool print_declaration(const struct renderer* renderer, ctf_id_t type, const char* name) {
  char* text = ctf_ext_type_declaration(renderer->dict, type, name);
  if (!text && ctf_errno(renderer->dict) != ECTF_NONREPRESENTABLE)
    return fail(renderer, ctf_errno(renderer->dict));
  if (text)
    print("%s", text);
  else
    print("/* a type that CTF cannot describe */ %s", name);
  free(text);
  return true;
}

static bool has_body(int kind) {
  return kind == CTF_K_STRUCT || kind == CTF_K_UNION || kind == CTF_K_ENUM;
}

static bool is_untagged(ctf_dict_t* dict, ctf_id_t type) {
  const char* tag = ctf_type_name_raw(dict, type);
  return tag && !*tag && has_body(own_kind(dict, type));
}

static void print_gap(const char* what, uint64_t from, uint64_t to, int depth) {
  if (to <= from)
    return;
  const bool in_bytes = (to - from) % 8 == 0;
  const uint64_t amount = in_bytes ? (to - from) / 8 : to - from;
  print_line("%*s/* %s: %" PRIu64 " %s%s */", depth * 2, "", what, amount,
             in_bytes ? "byte" : "bit", amount == 1 ? "" : "s");
}

static void print_position(uint64_t start, struct extent extent) {
  print("; /* offset %" PRIu64, start / 8);
  if (extent.is_bit_field)
    print(", bit %" PRIu64 ", width %" PRIu64, start % 8, extent.bits);
  else if (start % 8 != 0)
    print(", bit %" PRIu64, start % 8);
  else if (extent.is_known)
    print(", size %" PRIu64, extent.bits / 8);
  print_line(" */");
}

static bool print_named(struct renderer* renderer, ctf_id_t type, const char* name, uint64_t base,
                        int depth);

static bool print_members(struct renderer* renderer, ctf_id_t type, uint64_t base, int depth) {
  ctf_dict_t* dict = renderer->dict;
  ctf_next_t* it = NULL;
  const char* name;
  ctf_id_t member_type;
  uint64_t end = base;
  bool is_end_known = true;
  for (ssize_t offset; (offset = ctf_member_next(dict, type, &it, &name, &member_type, 0)) >= 0;) {
    const struct extent extent = extent_of(dict, member_type);
    const uint64_t start = base + offset + extent.first;
    if (is_end_known)
      print_gap("hole", end, start, depth);
    print("%*s", depth * 2, "");
    renderer->nested_members += depth > 1;
    if (!print_named(renderer, member_type, name, start, depth)) {
      ctf_next_destroy(it);
      return false;
    }
    print_position(start, extent);
    is_end_known = extent.is_known && (is_end_known || start > base);
    if (start + extent.bits > end)
      end = start + extent.bits;
  }
  ctf_next_destroy(it);
  if (ctf_errno(dict) != ECTF_NEXT_END)
    return fail(renderer, ctf_errno(dict));
  if (is_end_known)
    print_gap("padding", end, base + extent_of(dict, type).bits, depth);
  return true;
}

static bool print_enumerators(const struct renderer* renderer, ctf_id_t type, int depth) {
  ctf_next_t* it = NULL;
  int value;
  for (const char* name; (name = ctf_enum_next(renderer->dict, type, &it, &value));)
    print_line("%*s%s = %d,", depth * 2, "", name, value);
  ctf_next_destroy(it);
  const int code = ctf_errno(renderer->dict);
  return code == ECTF_NEXT_END || fail(renderer, code);
}

static bool print_body(struct renderer* renderer, ctf_id_t type, uint64_t base, int depth) {
  if (depth > MAX_DEPTH || renderer->nested_members > MAX_NESTED_MEMBERS)
    return fail(renderer, ECTF_CORRUPT);
  const int kind = ctf_type_kind(renderer->dict, type);
  const char* tag = ctf_type_name_raw(renderer->dict, type);
  if (!tag)
    return fail(renderer, ctf_errno(renderer->dict));
  print_line("%s %s%s{", kind_name(kind), tag, *tag ? " " : "");
  if (kind == CTF_K_ENUM ? !print_enumerators(renderer, type, depth + 1)
                         : !print_members(renderer, type, base, depth + 1))
    return false;
  print("%*s}", depth * 2, "");
  return true;
}

/// An untagged type is laid out in place, since it cannot be asked for by name.
static bool print_named(struct renderer* renderer, ctf_id_t type, const char* name, uint64_t base,
                        int depth) {
  if (!is_untagged(renderer->dict, type))
    return print_declaration(renderer, type, name);
  if (!print_body(renderer, type, base, depth))
    return false;
  print("%s%s", *name ? " " : "", name);
  return true;
}

static void end_with_size(ctf_dict_t* dict, ctf_id_t type) {
  const ssize_t size = ctf_type_size(dict, type);
  const ssize_t alignment = ctf_type_align(dict, type);
  const bool is_function = ctf_type_kind(dict, ctf_type_resolve(dict, type)) == CTF_K_FUNCTION;
  if (size >= 0 && alignment > 0 && !is_function)
    print_line("; /* size %zd, align %zd */", size, alignment);
  else
    print_line(";");
}

bool render_type(const struct member* member, ctf_id_t type) {
  ctf_dict_t* dict = member->dict;
  struct renderer renderer = {member, dict, type, 0};
  const int kind = own_kind(dict, type);
  const char* name = ctf_type_name_raw(dict, type);
  bool ok;
  if (kind < 0 || !name) {
    ok = fail(&renderer, ctf_errno(dict));
  } else if (has_body(kind)) {
    ok = print_body(&renderer, type, 0, 0);
  } else if (kind == CTF_K_TYPEDEF) {
    print("typedef ");
    ok = print_named(&renderer, ctf_type_reference(dict, type), name, 0, 0);
  } else {
    ok = print_declaration(&renderer, type, kind == CTF_K_FUNCTION ? name : "");
  }
  if (ok)
    end_with_size(dict, type);
  return ok;
}

bool render_object(const struct member* member, const char* name, ctf_id_t type) {
  struct renderer renderer = {member, member->dict, type, 0};
  if (!print_named(&renderer, type, name, 0, 0))
    return false;
  end_with_size(member->dict, type);
  return true;
}
