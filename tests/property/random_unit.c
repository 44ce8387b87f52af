#include "random_unit.h"

enum { DECLARATIONS = 40, MOST_MEMBERS = 4, NAME_SIZE = 32 };
/* Structs take all the shapes that are left. */
enum {
  INTEGER,
  POINTER,
  CONST,
  TYPEDEF,
  ARRAY,
  FUNCTION,
  SLICE,
  NAMELESS,
  ENUM,
  UNION,
  SHAPES = 15
};

typedef struct unit {
  ctf_dict_t* dict;
  uint64_t program, state;
  unsigned number;
  /* By declaration. Where it has no size, the first stands in for it. */
  ctf_id_t any[DECLARATIONS], sized[DECLARATIONS];
  unsigned count;
} unit_t;

static void check(const unit_t* unit, bool passed) {
  if (!passed) {
    fail("cannot build a unit: %s", ctf_errmsg(ctf_errno(unit->dict)));
  }
}

static ctf_id_t pick(unit_t* unit, const ctf_id_t* types) {
  return types[draw(&unit->state, unit->count)];
}

/* What all units agree on about a declaration. */
typedef struct outline {
  unsigned shape;
  int tag_kind; /* 0 if it has no tag. */
  bool may_be_opaque;
  char name[NAME_SIZE];
  uint64_t state;
} outline_t;

static outline_t outline_of(const unit_t* unit, unsigned declaration) {
  outline_t outline = {.state = (unit->program * DECLARATIONS + declaration) << 8};
  outline.shape = draw(&outline.state, SHAPES);
  outline.tag_kind = outline.shape < ENUM     ? 0
                     : outline.shape == ENUM  ? CTF_K_ENUM
                     : outline.shape == UNION ? CTF_K_UNION
                                              : CTF_K_STRUCT;
  outline.may_be_opaque = outline.tag_kind != 0 && draw(&outline.state, 2) == 0;
  /* Some names are known only to a few neighbouring units. */
  snprintf(outline.name, sizeof outline.name, "n%u_%u", declaration,
           declaration % 8 == 0 ? unit->number / 3 : 0);
  return outline;
}

/* A later definition takes over the forward. */
static ctf_id_t point_to_tag(unit_t* unit) {
  const bool is_near = draw(&unit->state, 2) == 0;
  const unsigned near = unit->count + draw(&unit->state, 3);
  for (unsigned at = is_near ? near : 1 + draw(&unit->state, DECLARATIONS);; ++at) {
    const outline_t target = outline_of(unit, at);
    if (target.tag_kind != 0) {
      const ctf_id_t tag = ctf_add_forward(unit->dict, CTF_ADD_ROOT, target.name, target.tag_kind);
      return ctf_add_pointer(unit->dict, CTF_ADD_ROOT, tag);
    }
  }
}

static ctf_id_t add_record(unit_t* unit, const char* name, bool is_union) {
  ctf_id_t types[MOST_MEMBERS];
  unsigned long offsets[MOST_MEMBERS];
  unsigned long end = 0;
  const unsigned count = 1 + draw(&unit->state, MOST_MEMBERS);
  for (unsigned i = 0; i < count; ++i) {
    types[i] = draw(&unit->state, 3) == 0 ? point_to_tag(unit) : pick(unit, unit->sized);
    offsets[i] = is_union ? 0 : end + draw(&unit->state, 3);
    const unsigned long member_end = offsets[i] + ctf_type_size(unit->dict, types[i]);
    end = member_end > end ? member_end : end;
  }
  const ctf_id_t type =
      (is_union ? ctf_add_union_sized : ctf_add_struct_sized)(unit->dict, CTF_ADD_ROOT, name, end);
  for (unsigned i = 0; i < count; ++i) {
    const char member[] = {(char)('a' + i), '\0'};
    check(unit, ctf_add_member_offset(unit->dict, type, member, types[i], 8 * offsets[i]) == 0);
  }
  return type;
}

static ctf_id_t declare(unit_t* unit, unsigned shape, const char* name) {
  ctf_dict_t* dict = unit->dict;
  const ctf_id_t any = pick(unit, unit->any);
  const ctf_id_t sized = pick(unit, unit->sized);
  const unsigned number = draw(&unit->state, 4);
  switch (shape) {
  case INTEGER:
    return ctf_add_integer(dict, CTF_ADD_ROOT, name, &(ctf_encoding_t){0, 0, 8U << number});
  case POINTER:
    return ctf_add_pointer(dict, CTF_ADD_ROOT, any);
  case CONST:
    return ctf_add_const(dict, CTF_ADD_ROOT, sized);
  case TYPEDEF:
    return ctf_add_typedef(dict, CTF_ADD_ROOT, name, number == 0 ? any : sized);
  case ARRAY:
    return ctf_add_array(dict, CTF_ADD_ROOT, &(ctf_arinfo_t){sized, 1, number + 1});
  case FUNCTION:
    return ctf_add_function(dict, CTF_ADD_ROOT, &(ctf_funcinfo_t){any, 1, number % 2}, &sized);
  case SLICE:
    return ctf_add_slice(dict, CTF_ADD_NONROOT, 1, &(ctf_encoding_t){0, 0, 1 + 7 * number});
  case ENUM: {
    const ctf_id_t type = ctf_add_enum(dict, CTF_ADD_ROOT, name);
    check(unit, ctf_add_enumerator(dict, type, name, (int)number) == 0);
    return type;
  }
  case NAMELESS:
    return add_record(unit, NULL, number == 0);
  case UNION:
    return add_record(unit, name, true);
  default:
    return add_record(unit, name, false);
  }
}

static void add_declaration(unit_t* unit, uint64_t* own) {
  /* Where rivals are rare, long cycles are equal but for what is opaque. */
  static const unsigned rarities[] = {8, 25, 80, 400};
  const unsigned rarity = rarities[unit->program % 4];
  ctf_dict_t* dict = unit->dict;
  const outline_t outline = outline_of(unit, unit->count);
  const char* name = outline.name;
  unit->state = outline.state;
  /* A rival is one unit's own, or is in a header that every other unit includes. */
  const bool has_rival_header = draw(&unit->state, rarity) == 0;
  unit->state += (draw(own, rarity) == 0) + (has_rival_header && unit->number % 2 == 1);
  const ctf_id_t type = outline.may_be_opaque && draw(own, 3) == 0
                            ? ctf_add_forward(dict, CTF_ADD_ROOT, name, outline.tag_kind)
                            : declare(unit, outline.shape, name);
  check(unit, type != CTF_ERR);

  const int kind = ctf_type_kind(dict, ctf_type_resolve(dict, type));
  const bool has_size = kind != CTF_K_FORWARD && kind != CTF_K_FUNCTION;
  unit->any[unit->count] = type;
  unit->sized[unit->count] = has_size && !outline.may_be_opaque ? type : 1;
  if (outline.shape == FUNCTION) {
    check(unit, ctf_add_func_sym(dict, name, type) == 0);
  } else if (has_size && draw(own, 2) == 0) {
    check(unit, (unit->count % 2 ? ctf_add_variable : ctf_add_objt_sym)(dict, name, type) == 0);
  }
}

ctf_dict_t* random_unit(uint64_t program, unsigned number) {
  unit_t unit = {.dict = create_dict(NULL), .program = program, .number = number, .count = 1};
  uint64_t own = program * 1000 + number + 1;
  char name[NAME_SIZE];
  snprintf(name, sizeof name, "unit%u.c", number);
  check(&unit, ctf_cuname_set(unit.dict, name) == 0);
  unit.any[0] = unit.sized[0] =
      ctf_add_integer(unit.dict, CTF_ADD_ROOT, "int", &(ctf_encoding_t){CTF_INT_SIGNED, 0, 32});
  for (; unit.count < DECLARATIONS; ++unit.count) {
    add_declaration(&unit, &own);
  }
  return unit.dict;
}
