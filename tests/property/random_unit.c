#include "random_unit.h"

enum { DECLARATIONS = 40, MOST_MEMBERS = 4 };

typedef struct unit {
  ctf_dict_t* dict;
  uint64_t state;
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

static ctf_id_t add_record(unit_t* unit, const char* name, bool is_union) {
  ctf_id_t types[MOST_MEMBERS];
  unsigned long offsets[MOST_MEMBERS];
  unsigned long end = 0;
  const unsigned count = 1 + draw(&unit->state, MOST_MEMBERS);
  for (unsigned i = 0; i < count; ++i) {
    types[i] = pick(unit, unit->sized);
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

static ctf_id_t declare(unit_t* unit, unsigned shape, const char* name, bool is_opaque) {
  ctf_dict_t* dict = unit->dict;
  const ctf_id_t any = pick(unit, unit->any);
  const ctf_id_t sized = pick(unit, unit->sized);
  const unsigned number = draw(&unit->state, 4);
  switch (shape) {
  case 0:
    return ctf_add_integer(dict, CTF_ADD_ROOT, name, &(ctf_encoding_t){0, 0, 8U << number});
  case 1:
    return ctf_add_pointer(dict, CTF_ADD_ROOT, any);
  case 2:
    return ctf_add_const(dict, CTF_ADD_ROOT, sized);
  case 3:
    return ctf_add_typedef(dict, CTF_ADD_ROOT, name, sized);
  case 4:
    return ctf_add_array(dict, CTF_ADD_ROOT, &(ctf_arinfo_t){sized, 1, number + 1});
  case 5:
    return ctf_add_function(dict, CTF_ADD_ROOT, &(ctf_funcinfo_t){any, 1, number % 2}, &sized);
  case 6:
    return ctf_add_slice(dict, CTF_ADD_NONROOT, 1, &(ctf_encoding_t){0, 0, 1 + 7 * number});
  case 7: {
    if (is_opaque) {
      return ctf_add_forward(dict, CTF_ADD_ROOT, name, CTF_K_ENUM);
    }
    const ctf_id_t type = ctf_add_enum(dict, CTF_ADD_ROOT, name);
    check(unit, ctf_add_enumerator(dict, type, name, (int)number) == 0);
    return type;
  }
  case 8:
    return add_record(unit, NULL, number == 0);
  case 9:
    return add_record(unit, name, true);
  default:
    return is_opaque ? ctf_add_forward(dict, CTF_ADD_ROOT, name, CTF_K_STRUCT)
                     : add_record(unit, name, false);
  }
}

ctf_dict_t* random_unit(uint64_t program, unsigned number) {
  unit_t unit = {.dict = create_dict(NULL), .count = 1};
  ctf_dict_t* dict = unit.dict;
  uint64_t own = program * 1000 + number + 1;
  char name[32];
  snprintf(name, sizeof name, "unit%u.c", number);
  check(&unit, ctf_cuname_set(dict, name) == 0);
  unit.any[0] = unit.sized[0] =
      ctf_add_integer(dict, CTF_ADD_ROOT, "int", &(ctf_encoding_t){CTF_INT_SIGNED, 0, 32});
  for (; unit.count < DECLARATIONS; ++unit.count) {
    unit.state = (program * DECLARATIONS + unit.count) << 8;
    const unsigned shape = draw(&unit.state, 13);
    unit.state += draw(&own, 8) == 0;
    /* Some names are known only to a few neighbouring units. */
    snprintf(name, sizeof name, "n%u_%u", unit.count, unit.count % 4 == 0 ? number / 3 : 0);
    const ctf_id_t type = declare(&unit, shape, name, draw(&own, 8) == 0);
    check(&unit, type != CTF_ERR);
    const int kind = ctf_type_kind(dict, type);
    unit.any[unit.count] = type;
    unit.sized[unit.count] = kind == CTF_K_FORWARD || kind == CTF_K_FUNCTION ? 1 : type;
    if (kind == CTF_K_FUNCTION) {
      check(&unit, ctf_add_func_sym(dict, name, type) == 0);
    } else if (kind != CTF_K_FORWARD && draw(&own, 2) == 0) {
      check(&unit, (unit.count % 2 ? ctf_add_variable : ctf_add_objt_sym)(dict, name, type) == 0);
    }
  }
  return dict;
}
