/* Each draw is a statement of its own: the order of evaluation of arguments varies by compiler. */

#include "sequence.h"

#include <stdarg.h>
#include <string.h>

enum { NAME_POOL = 8, MAX_ARGUMENTS = 5, PICK_TRIES = 12, MISSING_TYPE = 0x70000 };

#define KIND(name) (1U << CTF_K_##name)
#define AUTOMATIC_OFFSET ((unsigned long)-1)

static unsigned below(sequence_t* s, unsigned limit) { return draw(&s->random, limit); }
static bool one_in(sequence_t* s, unsigned odds) { return below(s, odds) == 0; }
static bool has(const sequence_t* s, unsigned option) { return (s->options & option) != 0; }
static const char* shown(const char* name) { return name == NULL ? "(null)" : name; }

/* Logs a call. The int and ctf_id_t failures both convert to CTF_ERR. */
__attribute__((format(printf, 3, 4))) static bool made(sequence_t* s, ctf_id_t result,
                                                       const char* format, ...) {
  if (s->log != NULL) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(s->log, format, arguments);
    va_end(arguments);
    if (result == CTF_ERR) {
      fprintf(s->log, " = error %d\n", ctf_errno(s->dict));
    } else {
      fprintf(s->log, " = %#lx\n", result);
    }
  }
  return result != CTF_ERR;
}

/* Choosing arguments. */

static const char* fresh_name(sequence_t* s, const char* prefix) {
  snprintf(s->name, sizeof s->name, "%s_%u", prefix, s->serial++);
  return s->name;
}

/* GNU does not guard the loaded types of a child, and crashes when one is redefined. */
static bool is_unguarded(const sequence_t* s) {
  return has(s, AVOID_GNU_BUGS) && s->parent != NULL && s->loaded != 0;
}

static const char* any_name(sequence_t* s, const char* prefix) {
  if (has(s, UNIQUE_NAMES) || is_unguarded(s) || one_in(s, 2)) {
    return fresh_name(s, prefix);
  }
  /* One name has a byte above 127, which sorts last only if it is taken as unsigned. */
  const unsigned index = below(s, NAME_POOL);
  snprintf(s->name, sizeof s->name, index == 0 ? "%s\xc3\xa9%u" : "%s%u", prefix, index);
  return s->name;
}

static const char* name_or_none(sequence_t* s, const char* prefix, unsigned odds) {
  if (one_in(s, odds)) {
    return one_in(s, 2) ? "" : NULL;
  }
  return any_name(s, prefix);
}

static uint32_t any_flag(sequence_t* s) {
  if (one_in(s, 60)) {
    return 2;
  }
  return one_in(s, 5) ? CTF_ADD_NONROOT : CTF_ADD_ROOT;
}

static ctf_encoding_t any_encoding(sequence_t* s) {
  static const uint32_t widths[] = {0, 1, 3, 8, 8, 16, 17, 32, 32, 64, 80, 128};
  ctf_encoding_t encoding;
  encoding.cte_format = 1 + below(s, 7);
  encoding.cte_offset = one_in(s, 4) ? below(s, 8) : 0;
  encoding.cte_bits = widths[below(s, sizeof widths / sizeof widths[0])];
  return encoding;
}

ctf_id_t sequence_pick(sequence_t* s) {
  const unsigned inherited = s->parent == NULL ? 0 : count_types(s->parent);
  const unsigned index = below(s, inherited + count_types(s->dict));
  if (s->parent == NULL || index < inherited) {
    return index + 1;
  }
  return (index - inherited + 1) | CHILD_BIT;
}

/* Usually a type of one of the kinds. */
static ctf_id_t pick_kind(sequence_t* s, unsigned kinds) {
  ctf_id_t type = sequence_pick(s);
  for (int i = 0; i < PICK_TRIES; i++) {
    const int kind = ctf_type_kind(s->dict, type);
    if (kind >= 0 && ((kinds >> kind) & 1) != 0) {
      break;
    }
    type = sequence_pick(s);
  }
  return type;
}

static ctf_id_t valid_reference(sequence_t* s) {
  return !has(s, COPYABLE) && one_in(s, 30) ? 0 : sequence_pick(s);
}

static ctf_id_t any_reference(sequence_t* s) {
  return one_in(s, 30) ? MISSING_TYPE : valid_reference(s);
}

static bool in_parent(const sequence_t* s, ctf_id_t type) {
  return s->parent != NULL && (type & CHILD_BIT) == 0;
}

static unsigned loaded_beside(const sequence_t* s, ctf_id_t type) {
  return in_parent(s, type) ? s->parent_loaded : s->loaded;
}

static bool is_loaded(const sequence_t* s, ctf_id_t type) {
  return (type & ~CHILD_BIT) <= loaded_beside(s, type);
}

static bool is_held(const sequence_t* s, ctf_id_t type);

static bool may_change(const sequence_t* s, ctf_id_t type) {
  /* GNU's read-only check misses the last loaded type. */
  const bool last_loaded = (type & ~CHILD_BIT) == loaded_beside(s, type);
  return !has(s, UNDOABLE_BY_GNU) && !(has(s, AVOID_GNU_BUGS) && last_loaded) &&
         !(is_unguarded(s) && !in_parent(s, type) && is_loaded(s, type)) &&
         !(has(s, COPYABLE_BY_GNU) && is_held(s, type)) &&
         !(s->parent_is_fixed && in_parent(s, type));
}

/* Whether a value of one type holds a value of the other. No type may hold itself. */
static bool holds(ctf_dict_t* dict, ctf_id_t outer, ctf_id_t inner) {
  if (outer == inner) {
    return true;
  }
  ctf_arinfo_t array;
  ctf_next_t* next = NULL;
  ctf_id_t member = 0;
  const char* name = NULL;
  bool found = false;
  switch (ctf_type_kind(dict, outer)) {
  case CTF_K_TYPEDEF:
  case CTF_K_CONST:
  case CTF_K_VOLATILE:
  case CTF_K_RESTRICT:
    return holds(dict, ctf_type_reference(dict, outer), inner);
  case CTF_K_ARRAY:
    return ctf_array_info(dict, outer, &array) == 0 && holds(dict, array.ctr_contents, inner);
  case CTF_K_STRUCT:
  case CTF_K_UNION:
    while (!found && ctf_member_next(dict, outer, &next, &name, &member, 0) >= 0) {
      found = holds(dict, member, inner);
    }
    ctf_next_destroy(next);
    return found;
  default:
    return false;
  }
}

static bool is_held_in(ctf_dict_t* dict, ctf_id_t range, ctf_id_t type) {
  for (ctf_id_t index = count_types(dict); index > 0; index--) {
    const ctf_id_t outer = index | range;
    if (outer != type && ctf_type_kind(dict, outer) == CTF_K_STRUCT && holds(dict, outer, type)) {
      return true;
    }
  }
  return false;
}

/* Whether the size of some struct depends on the type's. */
static bool is_held(const sequence_t* s, ctf_id_t type) {
  if (s->parent == NULL) {
    return is_held_in(s->dict, 0, type);
  }
  return is_held_in(s->parent, 0, type) || is_held_in(s->dict, CHILD_BIT, type);
}

/* Whether a copy's size may come from another dict's typedef of the same name. */
static bool rests_on_typedef(ctf_dict_t* dict, ctf_id_t type) {
  const int kind = ctf_type_kind(dict, type);
  ctf_arinfo_t array;
  if (kind == CTF_K_ARRAY && ctf_array_info(dict, type, &array) == 0) {
    return rests_on_typedef(dict, array.ctr_contents);
  }
  if (kind == CTF_K_CONST || kind == CTF_K_VOLATILE || kind == CTF_K_RESTRICT) {
    return rests_on_typedef(dict, ctf_type_reference(dict, type));
  }
  return kind == CTF_K_TYPEDEF;
}

static bool is_sized(ctf_dict_t* dict, ctf_id_t type) {
  return ctf_type_size(dict, type) > 0 && ctf_type_align(dict, type) >= 0;
}

static int note_member(const char* name, ctf_id_t type, unsigned long offset, void* last) {
  (void)name;
  (void)offset;
  *(ctf_id_t*)last = type;
  return 0;
}

/* Whether a member is sure to get an automatic offset. */
static bool can_place(ctf_dict_t* dict, ctf_id_t outer, ctf_id_t type) {
  ctf_id_t last = type;
  ctf_member_iter(dict, outer, note_member, &last);
  return is_sized(dict, type) && is_sized(dict, last);
}

/* The calls. One that would break an option's promise is left out, and counts as accepted. */

static bool add_scalar(sequence_t* s) {
  const bool integer = !one_in(s, 4);
  const char* prefix = integer ? "int" : "float";
  const char* name = has(s, SHARED_SCALAR_NAMES) ? name_or_none(s, "t", 20) : fresh_name(s, prefix);
  const uint32_t flag = any_flag(s);
  const ctf_encoding_t e = any_encoding(s);
  return made(s, (integer ? ctf_add_integer : ctf_add_float)(s->dict, flag, name, &e),
              "%s %u %s %u %u:%u", prefix, flag, shown(name), e.cte_format, e.cte_offset,
              e.cte_bits);
}

static bool add_modifier(sequence_t* s) {
  static const struct {
    const char* name;
    ctf_id_t (*add)(ctf_dict_t*, uint32_t, ctf_id_t);
  } calls[] = {{"pointer", ctf_add_pointer},   {"pointer", ctf_add_pointer},
               {"pointer", ctf_add_pointer},   {"const", ctf_add_const},
               {"volatile", ctf_add_volatile}, {"restrict", ctf_add_restrict}};
  const unsigned which = below(s, sizeof calls / sizeof calls[0]);
  const uint32_t flag = any_flag(s);
  const ctf_id_t base = one_in(s, 3) ? pick_kind(s, KIND(STRUCT)) : any_reference(s);
  return made(s, calls[which].add(s->dict, flag, base), "%s %u %#lx", calls[which].name, flag,
              base);
}

static bool add_typedef(sequence_t* s) {
  const char* name = name_or_none(s, "t", 30);
  const uint32_t flag = any_flag(s);
  const ctf_id_t base = any_reference(s);
  return made(s, ctf_add_typedef(s->dict, flag, name, base), "typedef %u %s %#lx", flag,
              shown(name), base);
}

static bool add_array(sequence_t* s) {
  const uint32_t flag = any_flag(s);
  ctf_arinfo_t a;
  a.ctr_contents = any_reference(s);
  a.ctr_index = one_in(s, 5) ? any_reference(s) : pick_kind(s, KIND(INTEGER));
  a.ctr_nelems = below(s, 6);
  return made(s, ctf_add_array(s->dict, flag, &a), "array %u %#lx[%u] by %#lx", flag,
              a.ctr_contents, a.ctr_nelems, a.ctr_index);
}

static bool set_array(sequence_t* s) {
  const ctf_id_t type = pick_kind(s, KIND(ARRAY));
  ctf_arinfo_t a;
  a.ctr_contents = sequence_pick(s);
  a.ctr_index = pick_kind(s, KIND(INTEGER));
  a.ctr_nelems = below(s, 6);
  /* Referring only to older types keeps declarators finite. */
  if (!may_change(s, type) || a.ctr_contents >= type || a.ctr_index >= type ||
      ctf_type_kind(s->dict, a.ctr_index) != CTF_K_INTEGER ||
      holds(s->dict, a.ctr_contents, type)) {
    return true;
  }
  return made(s, ctf_set_array(s->dict, type, &a), "set_array %#lx %#lx[%u] by %#lx", type,
              a.ctr_contents, a.ctr_nelems, a.ctr_index);
}

static bool add_function(sequence_t* s) {
  const bool bare = has(s, COPYABLE_BY_GNU);
  const uint32_t flag = any_flag(s);
  ctf_funcinfo_t f;
  f.ctc_return = any_reference(s);
  f.ctc_argc = bare ? 0 : below(s, MAX_ARGUMENTS + 1);
  f.ctc_flags = !bare && one_in(s, 4) ? CTF_FUNC_VARARG : 0;
  ctf_id_t types[MAX_ARGUMENTS] = {0};
  for (uint32_t i = 0; i < f.ctc_argc; i++) {
    /* GNU leaves a type behind when it refuses an argument. */
    types[i] = has(s, AVOID_GNU_BUGS) ? valid_reference(s) : any_reference(s);
  }
  return made(s, ctf_add_function(s->dict, flag, &f, types),
              "function %u %#lx flags %u, %u of %#lx %#lx %#lx %#lx %#lx", flag, f.ctc_return,
              f.ctc_flags, f.ctc_argc, types[0], types[1], types[2], types[3], types[4]);
}

static bool add_slice(sequence_t* s) {
  const uint32_t flag = any_flag(s);
  const ctf_id_t base = one_in(s, 3) ? any_reference(s) : pick_kind(s, KIND(INTEGER) | KIND(ENUM));
  ctf_encoding_t e = any_encoding(s);
  e.cte_bits += one_in(s, 20) ? 256 : 0;
  return made(s, ctf_add_slice(s->dict, flag, base, &e), "slice %u %#lx %u:%u", flag, base,
              e.cte_offset, e.cte_bits);
}

static uint32_t any_tag_kind(sequence_t* s) {
  if (one_in(s, 4)) {
    return CTF_K_ENUM;
  }
  return !has(s, COPYABLE_BY_GNU) && one_in(s, 4) ? CTF_K_UNION : CTF_K_STRUCT;
}

static bool add_forward(sequence_t* s) {
  const uint32_t flag = any_flag(s);
  const uint32_t kind = one_in(s, 20) ? CTF_K_POINTER : any_tag_kind(s);
  const char* name = name_or_none(s, "tag", 20);
  return made(s, ctf_add_forward(s->dict, flag, name, kind), "forward %u %s kind %u", flag,
              shown(name), kind);
}

static bool add_unknown(sequence_t* s) {
  if (has(s, COPYABLE)) {
    return true;
  }
  const uint32_t flag = any_flag(s);
  const char* name = name_or_none(s, "t", 4);
  return made(s, ctf_add_unknown(s->dict, flag, name), "unknown %u %s", flag, shown(name));
}

static bool define_tag(sequence_t* s, uint32_t flag, uint32_t kind, const char* name) {
  const size_t size = one_in(s, 3) ? below(s, 100) : 0;
  ctf_id_t type = 0;
  if (kind == CTF_K_ENUM) {
    type = ctf_add_enum(s->dict, flag, name);
  } else if (size == 0) {
    type = (kind == CTF_K_UNION ? ctf_add_union : ctf_add_struct)(s->dict, flag, name);
  } else if (kind == CTF_K_UNION) {
    type = ctf_add_union_sized(s->dict, flag, name, size);
  } else {
    type = ctf_add_struct_sized(s->dict, flag, name, size);
  }
  return made(s, type, "define %u %s kind %u size %zu", flag, shown(name), kind, size);
}

static bool add_tagged(sequence_t* s) {
  const uint32_t flag = any_flag(s);
  const uint32_t kind = any_tag_kind(s);
  return define_tag(s, flag, kind, name_or_none(s, "tag", 4));
}

static bool define_forward(sequence_t* s) {
  const ctf_id_t type = pick_kind(s, KIND(FORWARD));
  if (ctf_type_kind(s->dict, type) != CTF_K_FORWARD || !may_change(s, type) ||
      (is_unguarded(s) && in_parent(s, type))) {
    return true;
  }
  snprintf(s->name, sizeof s->name, "%s", ctf_type_name_raw(s->dict, type));
  const uint32_t kind = ctf_type_kind_forwarded(s->dict, type);
  if (has(s, UNIQUE_NAMES)) {
    static const char* const keywords[] = {"struct", "union", "enum"};
    char declared[sizeof s->name + sizeof "struct "];
    snprintf(declared, sizeof declared, "%s %s", keywords[kind - CTF_K_STRUCT], s->name);
    if (in_parent(s, type) || ctf_lookup_by_name(s->dict, declared) != type) {
      return true;
    }
  }
  return define_tag(s, has(s, UNIQUE_NAMES) ? CTF_ADD_ROOT : any_flag(s), kind, s->name);
}

static bool add_enum_encoded(sequence_t* s) {
  const uint32_t flag = any_flag(s);
  const char* name = has(s, AVOID_GNU_BUGS) ? any_name(s, "no_forward") : any_name(s, "tag");
  const ctf_encoding_t e = any_encoding(s);
  return made(s, ctf_add_enum_encoded(s->dict, flag, name, &e), "enum_encoded %u %s %u:%u", flag,
              name, e.cte_offset, e.cte_bits);
}

static bool add_member(sequence_t* s) {
  const ctf_id_t outer = pick_kind(s, KIND(STRUCT) | KIND(UNION));
  const ctf_id_t type = one_in(s, 4) ? pick_kind(s, KIND(POINTER)) : any_reference(s);
  /* GNU's copy conflicts with itself if an unnamed member repeats the name of a direct one. */
  const bool named = has(s, COPYABLE_BY_GNU) && !has(s, UNIQUE_NAMES);
  const char* name = named ? any_name(s, "m") : name_or_none(s, "m", 8);
  /* GNU sets no error on the child when it refuses a member of a parent's struct. */
  const bool silent =
      has(s, AVOID_GNU_BUGS) && in_parent(s, outer) && !can_place(s->dict, outer, type);
  if (!may_change(s, outer) || silent || holds(s->dict, type, outer)) {
    return true;
  }
  /* A forward may grow, and GNU shrinks a struct to fit an automatic member. */
  if ((has(s, COPYABLE_BY_GNU) && ctf_type_size(s->dict, type) < 0) ||
      (named && rests_on_typedef(s->dict, type))) {
    return true;
  }
  if (!has(s, COPYABLE_BY_GNU) && one_in(s, 2)) {
    /* GNU writes the name of a member that it could not place. */
    if (has(s, AVOID_GNU_BUGS) && !can_place(s->dict, outer, type)) {
      name = NULL;
    }
    return made(s, ctf_add_member(s->dict, outer, name, type), "member %#lx %s %#lx", outer,
                shown(name), type);
  }
  const unsigned long offset = below(s, 600);
  return made(s, ctf_add_member_offset(s->dict, outer, name, type, offset),
              "member_offset %#lx %s %#lx %lu", outer, shown(name), type, offset);
}

static bool add_member_encoded(sequence_t* s) {
  const bool careful = has(s, AVOID_GNU_BUGS);
  const ctf_id_t outer = pick_kind(s, KIND(STRUCT) | KIND(UNION));
  const ctf_id_t type = pick_kind(s, KIND(INTEGER) | KIND(ENUM));
  const char* name = careful ? fresh_name(s, "m") : name_or_none(s, "m", 8);
  const unsigned long offset = !careful && one_in(s, 2) ? AUTOMATIC_OFFSET : below(s, 600);
  const ctf_encoding_t e = any_encoding(s);
  /* GNU refuses a loaded base or a child's, and keeps the slice when it refuses the member. */
  const int kind = ctf_type_kind(s->dict, outer);
  const bool risky = is_loaded(s, type) || (type & CHILD_BIT) != 0 || is_loaded(s, outer) ||
                     in_parent(s, outer) || (kind != CTF_K_STRUCT && kind != CTF_K_UNION);
  if (!may_change(s, outer) || (careful && risky)) {
    return true;
  }
  return made(s, ctf_add_member_encoded(s->dict, outer, name, type, offset, e),
              "member_encoded %#lx %s %#lx %ld %u:%u", outer, shown(name), type, (long)offset,
              e.cte_offset, e.cte_bits);
}

static bool add_enumerator(sequence_t* s) {
  const ctf_id_t type = pick_kind(s, KIND(ENUM));
  const char* name = any_name(s, !has(s, AVOID_GNU_BUGS) && one_in(s, 6) ? "t" : "E");
  const int value = (int)below(s, 20) - 5;
  /* A slice would pass the change on to its enum, wherever that is. */
  const ctf_id_t base = ctf_type_reference(s->dict, type);
  if (!may_change(s, type) || (base != CTF_ERR && (s->parent != NULL || s->loaded != 0))) {
    return true;
  }
  return made(s, ctf_add_enumerator(s->dict, type, name, value), "enumerator %#lx %s %d", type,
              name, value);
}

static bool add_variable(sequence_t* s) {
  const char* name = any_name(s, "v");
  const ctf_id_t type = any_reference(s);
  return made(s, ctf_add_variable(s->dict, name, type), "variable %s %#lx", name, type);
}

static bool add_symbol(sequence_t* s) {
  if (has(s, UNDOABLE_BY_GNU)) {
    return true;
  }
  const bool function = one_in(s, 2);
  /* GNU accepts one name as both data and function. */
  const char* name = any_name(s, function && has(s, AVOID_GNU_BUGS) ? "f" : "v");
  const ctf_id_t type = function ? pick_kind(s, KIND(FUNCTION)) : any_reference(s);
  return made(s, (function ? ctf_add_func_sym : ctf_add_objt_sym)(s->dict, name, type),
              "%s_sym %s %#lx", function ? "func" : "objt", name, type);
}

bool sequence_step(sequence_t* s) {
  static const struct {
    unsigned weight;
    bool (*call)(sequence_t*);
  } calls[] = {
      {6, add_scalar},  {12, add_modifier},      {7, add_typedef},    {4, add_array},
      {2, set_array},   {4, add_function},       {3, add_slice},      {4, add_forward},
      {1, add_unknown}, {11, add_tagged},        {2, define_forward}, {1, add_enum_encoded},
      {25, add_member}, {3, add_member_encoded}, {7, add_enumerator}, {4, add_variable},
      {4, add_symbol},
  };
  unsigned percent = below(s, 100);
  size_t i = 0;
  for (; i + 1 < sizeof calls / sizeof calls[0] && percent >= calls[i].weight; i++) {
    percent -= calls[i].weight;
  }
  return calls[i].call(s);
}

void sequence_run(sequence_t* s, unsigned steps) {
  for (unsigned i = 0; i < steps; i++) {
    sequence_step(s);
  }
}

/* Gives later calls a type to refer to, and keeps a forward from being the last loaded type. */
static void add_plain_integer(sequence_t* s) {
  const ctf_encoding_t encoding = {CTF_INT_SIGNED, 0, 32};
  const char* name = fresh_name(s, "int");
  if (!made(s, ctf_add_integer(s->dict, CTF_ADD_ROOT, name, &encoding), "int %s", name)) {
    fail("ctf_add_integer: %s", ctf_errmsg(ctf_errno(s->dict)));
  }
}

/* Replaces the dict with what it writes. */
static void reopen_dict(sequence_t* s) {
  if (has(s, AVOID_GNU_BUGS)) {
    add_plain_integer(s);
  }
  set_foreign_order(one_in(s, 2));
  ctf_dict_t* opened = reopen(s->dict, s->parent, one_in(s, 2) ? 0 : NEVER_COMPRESS);
  set_foreign_order(false);
  close_dict(s->dict);
  s->dict = opened;
  s->loaded = count_types(opened);
  made(s, s->loaded, "reopen");
}

static void start_dict(sequence_t* s, bool opened) {
  s->dict = create_dict(s->parent);
  s->loaded = 0;
  made(s, 0, "create");
  if (s->parent != NULL) {
    ctf_parent_name_set(s->dict, ".ctf");
  }
  if (one_in(s, 2)) {
    ctf_cuname_set(s->dict, fresh_name(s, "unit"));
  }
  add_plain_integer(s);
  if (opened) {
    sequence_run(s, below(s, 50));
    reopen_dict(s);
  }
}

sequence_t sequence_start(unsigned seed, unsigned options, FILE* log) {
  sequence_t s = {.random = seed, .options = options, .log = log};
  start_dict(&s, one_in(&s, 3));
  if (one_in(&s, 2)) {
    sequence_run(&s, below(&s, 50));
    s.parent = s.dict;
    s.parent_loaded = s.loaded;
    start_dict(&s, one_in(&s, 3));
  }
  return s;
}

void sequence_end(sequence_t* s) {
  close_dict(s->dict);
  close_dict(s->parent);
}
