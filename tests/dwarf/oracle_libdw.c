/* The side of dwarf-oracle that asks libdw. It shares no code with the converter. */
#include "oracle.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <unistd.h>

enum { LANGUAGE_C17 = 0x2c, LANGUAGE_C23 = 0x3e };

static bool is_big_endian;
static void* imported_units;

static void put_type(FILE* line, Dwarf_Die* type, int qualifiers);

static bool has_number(Dwarf_Die* die, int name, Dwarf_Word* value) {
  Dwarf_Attribute attribute;
  return dwarf_attr(die, name, &attribute) && dwarf_formudata(&attribute, value) == 0;
}

static Dwarf_Word number_or_zero(Dwarf_Die* die, int name) {
  Dwarf_Word value = 0;
  return has_number(die, name, &value) ? value : 0;
}

static const char* name_of(Dwarf_Die* die) {
  const char* name = dwarf_diename(die);
  return name ? name : "";
}

/* Returns `result`, or NULL if the DIE has no such attribute. */
static Dwarf_Die* cited_by(Dwarf_Die* die, int name, Dwarf_Die* result) {
  Dwarf_Attribute attribute;
  if (!dwarf_attr(die, name, &attribute))
    return NULL;
  REQUIRE(dwarf_formref_die(&attribute, result) != NULL, "libdw cannot follow a reference");
  cited_by(result, DW_AT_signature, result);
  return result;
}

#define TYPE_OF(die) cited_by(die, DW_AT_type, &(Dwarf_Die){0})
#define FOR_EACH_CHILD(child, parent)                                                              \
  for (Dwarf_Die child, *more = dwarf_child(parent, &child) == 0 ? &child : NULL; more;            \
       more = dwarf_siblingof(&child, &child) == 0 ? &child : NULL)

static const char* keyword_of(Dwarf_Die* die) {
  const int tag = dwarf_tag(die);
  return tag == DW_TAG_structure_type     ? "struct"
         : tag == DW_TAG_union_type       ? "union"
         : tag == DW_TAG_enumeration_type ? "enum"
         : tag == DW_TAG_typedef          ? "typedef"
                                          : NULL;
}

static uint64_t bound_of(Dwarf_Die* subrange) {
  Dwarf_Word last = 0;
  return has_number(subrange, DW_AT_upper_bound, &last) ? last + 1
                                                        : number_or_zero(subrange, DW_AT_count);
}

/* libdw cannot measure an array that has no bound, or whose unit has no language. */
static uint64_t size_of(Dwarf_Die* type) {
  const int tag = dwarf_tag(type);
  if (tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
      tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type)
    return size_of(TYPE_OF(type));
  Dwarf_Word size = 0;
  if (tag != DW_TAG_array_type)
    return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
  size = size_of(TYPE_OF(type));
  FOR_EACH_CHILD(child, type) { size *= bound_of(&child); }
  return size;
}

static uint64_t byte_offset_of(Dwarf_Die* member) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = NULL;
  size_t count = 0;
  if (!dwarf_attr(member, DW_AT_data_member_location, &attribute))
    return 0;
  Dwarf_Word offset = 0;
  if (dwarf_formudata(&attribute, &offset) == 0)
    return offset;
  REQUIRE(dwarf_getlocation(&attribute, &operations, &count) == 0 && count == 1 &&
              operations[0].atom == DW_OP_plus_uconst,
          "a member has an odd location");
  return operations[0].number;
}

static uint64_t first_bit_of(Dwarf_Die* member, uint64_t width) {
  Dwarf_Word bit = 0, storage = 0;
  if (has_number(member, DW_AT_data_bit_offset, &bit))
    return bit;
  const uint64_t start = 8 * byte_offset_of(member);
  if (!has_number(member, DW_AT_bit_offset, &bit) || is_big_endian)
    return start + bit;
  if (!has_number(member, DW_AT_byte_size, &storage))
    storage = size_of(TYPE_OF(member));
  return start + 8 * storage - bit - width;
}

static void put_member(FILE* line, Dwarf_Die* member) {
  const uint64_t width = number_or_zero(member, DW_AT_bit_size);
  Dwarf_Die* type = TYPE_OF(member);
  fprintf(line, "%s@%" PRIu64 ":%" PRIu64 "=%" PRIu64 " ", name_of(member),
          first_bit_of(member, width), width, size_of(type));
  put_type(line, type, 0);
  fputc(';', line);
}

static void put_definition(FILE* line, Dwarf_Die* type) {
  fprintf(line, "%s %s ", keyword_of(type), name_of(type));
  if (dwarf_tag(type) == DW_TAG_typedef) {
    put_type(line, TYPE_OF(type), 0);
    return;
  }
  const uint64_t size = number_or_zero(type, DW_AT_byte_size);
  const uint64_t mask = size < 8 ? (UINT64_C(1) << 8 * size) - 1 : UINT64_MAX;
  fprintf(line, "%" PRIu64 " {", size);
  FOR_EACH_CHILD(child, type) {
    if (dwarf_tag(&child) == DW_TAG_member)
      put_member(line, &child);
    else if (dwarf_tag(&child) == DW_TAG_enumerator)
      fprintf(line, "%s=%" PRIx64 ";", name_of(&child),
              number_or_zero(&child, DW_AT_const_value) & mask);
  }
  fputc('}', line);
}

static char letter_of(Dwarf_Word encoding) {
  if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)
    return 'f';
  return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? 'i' : 'u';
}

static void put_function(FILE* line, Dwarf_Die* type) {
  put_type(line, TYPE_OF(type), 0);
  fputc('(', line);
  FOR_EACH_CHILD(child, type) {
    if (dwarf_tag(&child) == DW_TAG_unspecified_parameters) {
      fputs("...", line);
    } else if (dwarf_tag(&child) == DW_TAG_formal_parameter) {
      put_type(line, TYPE_OF(&child), 0);
      fputc(';', line);
    }
  }
  fputc(')', line);
}

static void put_type(FILE* line, Dwarf_Die* type, int qualifiers) {
  const int tag = type ? dwarf_tag(type) : 0;
  const int added = tag == DW_TAG_const_type      ? IS_CONST
                    : tag == DW_TAG_volatile_type ? IS_VOLATILE
                    : tag == DW_TAG_restrict_type ? IS_RESTRICT
                                                  : 0;
  if (tag == DW_TAG_array_type) {
    FOR_EACH_CHILD(child, type) { fprintf(line, "[%" PRIu64 "]", bound_of(&child)); }
  }
  if (added || tag == DW_TAG_atomic_type || tag == DW_TAG_array_type) {
    put_type(line, TYPE_OF(type), qualifiers | added);
    return;
  }
  put_qualifiers(line, qualifiers);
  if (!type) {
    fputs("void", line);
  } else if (tag == DW_TAG_base_type) {
    fprintf(line, "%c%" PRIu64, letter_of(number_or_zero(type, DW_AT_encoding)), size_of(type));
  } else if (tag == DW_TAG_pointer_type) {
    fputc('*', line);
    put_type(line, TYPE_OF(type), 0);
  } else if (tag == DW_TAG_subroutine_type) {
    put_function(line, type);
  } else if (!keyword_of(type)) {
    fputs("unknown", line);
  } else if (*name_of(type)) {
    fprintf(line, "%s %s", keyword_of(type), name_of(type));
  } else {
    put_definition(line, type);
  }
}

static int compare_addresses(const void* left, const void* right) {
  return (left > right) - (left < right);
}

static void walk(Dwarf_Die* parent, Lines* lines) {
  FOR_EACH_CHILD(child, parent) {
    Dwarf_Die unit;
    if (keyword_of(&child) && !dwarf_hasattr(&child, DW_AT_declaration) &&
        !dwarf_hasattr(&child, DW_AT_signature)) {
      put_definition(start_line(), &child);
      add_line(lines);
    } else if (dwarf_tag(&child) == DW_TAG_imported_unit && cited_by(&child, DW_AT_import, &unit) &&
               !tfind(unit.addr, &imported_units, compare_addresses)) {
      REQUIRE(tsearch(unit.addr, &imported_units, compare_addresses) != NULL, "no memory");
      walk(&unit, lines);
    }
    walk(&child, lines);
  }
}

static bool is_in_c(Dwarf_Die* unit) {
  const int language = dwarf_srclang(unit);
  return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
         language == DW_LANG_C11 || language == LANGUAGE_C17 || language == LANGUAGE_C23;
}

static void walk_units(Dwarf* dwarf, Lines* lines) {
  Dwarf_CU* unit = NULL;
  Dwarf_Die top, split;
  uint8_t type = 0;
  int status = 0;
  while ((status = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &top, &split)) == 0) {
    Dwarf_Die* root = type == DW_UT_skeleton ? &split : &top;
    REQUIRE(root->addr != NULL, "libdw cannot find a split unit");
    if (dwarf_tag(root) != DW_TAG_partial_unit && is_in_c(root))
      walk(root, lines);
  }
  REQUIRE(status == 1, "libdw cannot read a unit");
}

/* libdwfl's own search may ask servers. */
static int find_no_debug_file(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base,
                              const char* path, const char* link, GElf_Word checksum,
                              char** found) {
  (void)module, (void)data, (void)name, (void)base;
  (void)path, (void)link, (void)checksum, (void)found;
  return -1;
}

static void keep(void* address) { (void)address; }

void walk_with_libdw(const char* path, const char* second_file, Lines* lines) {
  const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file,
                                    .section_address = dwfl_offline_section_address};
  Dwfl* session = dwfl_begin(&callbacks);
  Dwfl_Module* module = session ? dwfl_report_offline(session, path, path, -1) : NULL;
  Dwarf_Addr bias = 0;
  Dwarf* dwarf = module ? dwfl_module_getdwarf(module, &bias) : NULL;
  REQUIRE(dwarf != NULL, dwfl_errmsg(-1));
  is_big_endian = elf_getident(dwarf_getelf(dwarf), NULL)[EI_DATA] == ELFDATA2MSB;

  const int descriptor = second_file ? open(second_file, O_RDONLY) : -1;
  Dwarf* second = second_file ? dwarf_begin(descriptor, DWARF_C_READ) : NULL;
  REQUIRE(second || !second_file, "libdw cannot read the second file");
  if (second)
    dwarf_setalt(dwarf, second);

  walk_units(dwarf, lines);
  tdestroy(imported_units, keep);
  dwfl_end(session);
  if (second) {
    dwarf_end(second);
    close(descriptor);
  }
}
