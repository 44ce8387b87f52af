#include "dwarf_calls.h"

#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

static conversion ended(ctf_archive_t* archive, int error) {
  if (archive != NULL)
    return (conversion){keep_archive(archive), 0, list_diagnostics(NULL)};
  return (conversion){NULL, error, list_diagnostics(NULL)};
}

conversion convert_path(const char* path, size_t form) {
  const ctf_dwarf_options_t options = {.size = sizeof options, .form = form};
  int error = 0;
  ctf_archive_t* archive = ctf_dwarf_open(path, &options, &error);
  return ended(archive, error);
}

conversion convert_bytes(byte_span file, size_t form) {
  const int fd = memfd_create("dwarf", 0);
  ck_assert_int_eq(pwrite(fd, file.data, file.size, 0), (ssize_t)file.size);
  const ctf_dwarf_options_t options = {.size = sizeof options, .form = form};
  int error = 0;
  ctf_archive_t* archive = ctf_dwarf_fdopen(fd, NULL, &options, &error);
  close(fd);
  return ended(archive, error);
}

conversion convert_dwarf(raw_dwarf* dwarf, size_t form) {
  return convert_bytes(raw_dwarf_finish(dwarf), form);
}

ctf_dict_t* dict_of(conversion result) {
  ck_assert_msg(result.archive != NULL, "%s\n%.1000s", ctf_errmsg(result.error), result.messages);
  return open_member(result.archive, NULL);
}

raw_dwarf* dwarf_with_int(void) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit(dwarf, "a.c");
  raw_int_die(dwarf, INT);
  return dwarf;
}

static void put_struct(raw_dwarf* dwarf, unsigned label, const char* name, unsigned size,
                       unsigned member_type) {
  PARENT_DIE(dwarf, label, structure_type, TEXT_AT(name, strp, name), SIZED(size));
  DIE(dwarf, 0, member, NAMED("a"), TYPED(member_type));
  raw_children_end(dwarf);
}

raw_dwarf* dwarf_program(unsigned units, unsigned structs) {
  raw_dwarf* dwarf = raw_dwarf_new();
  for (unsigned unit = 0; unit < units; unit++) {
    const unsigned integer = 3 * unit + 1, shared = integer + 1, pointer = integer + 2;
    raw_unit(dwarf, scratch_format("%u.c", unit));
    raw_int_die(dwarf, integer);
    put_struct(dwarf, shared, "shared", unit > 0 && unit == units - 1 ? 8 : 4, integer);
    for (unsigned i = 0; i < structs; i++)
      put_struct(dwarf, 0, scratch_format("s%u_%u", unit, i), 4, integer);
    if (unit == 0) {
      DIE(dwarf, pointer, pointer_type, TYPED(shared));
      DIE(dwarf, 0, variable, NAMED("state"), TYPED(integer), EXTERNAL,
          raw_variable_at(dwarf, "state"));
      PARENT_DIE(dwarf, 0, subprogram, NAMED("run"), TYPED(integer), EXTERNAL,
                 AT(prototyped, flag, 1), raw_function_at(dwarf, "run"));
      DIE(dwarf, 0, formal_parameter, NAMED("with"), TYPED(pointer));
      raw_children_end(dwarf);
    }
    raw_unit_end(dwarf);
  }
  return dwarf;
}

static raw_dwarf* with_cited_struct(raw_dwarf* dwarf) {
  raw_int_die(dwarf, INT);
  PARENT_DIE(dwarf, 0, structure_type, NAMED("cited"), SIZED(4));
  DIE(dwarf, 0, member, NAMED("a"), TYPED(INT));
  raw_children_end(dwarf);
  raw_unit_end(dwarf);
  return dwarf;
}

raw_dwarf* dwarf_skeleton(const char* directory, const char* name, uint64_t id) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit_header(dwarf, DW_UT_skeleton, id, 0);
  DIE(dwarf, 0, skeleton_unit, TEXT_AT(comp_dir, string, directory),
      TEXT_AT(dwo_name, string, name));
  raw_unit_seal(dwarf);
  return dwarf;
}

raw_dwarf* dwarf_split_unit(uint64_t id) {
  raw_dwarf* dwarf = raw_dwarf_new();
  dwarf->suffix = ".dwo";
  raw_unit_header(dwarf, DW_UT_split_compile, id, 0);
  PARENT_DIE(dwarf, 0, compile_unit, NAMED("a.c"), AT(language, data1, DW_LANG_C99));
  return with_cited_struct(dwarf);
}

raw_dwarf* dwarf_importer(const char* path, const char* build_id) {
  enum { UNIT_HEADER_BYTES = 12 };
  raw_dwarf* dwarf = dwarf_with_int();
  DIE(dwarf, 0, imported_unit, AT(import, GNU_ref_alt, UNIT_HEADER_BYTES));
  raw_unit_end(dwarf);
  raw_buffer link = {0};
  raw_put_string(&link, path);
  raw_put_bytes(&link, build_id, strlen(build_id));
  raw_dwarf_add_bytes(dwarf, ".gnu_debugaltlink", raw_span(&link));
  return dwarf;
}

raw_dwarf* dwarf_second_file(const char* build_id) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_build_id(dwarf, build_id);
  raw_unit_header(dwarf, DW_UT_partial, 0, 0);
  PARENT_DIE(dwarf, 0, partial_unit);
  return with_cited_struct(dwarf);
}

raw_dwarf* dwarf_stripped(const char* name, byte_span debug_file) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_buffer link = {.big_endian = HOST_IS_BIG_ENDIAN};
  raw_put_string(&link, name);
  raw_pad(&link, 4);
  raw_put(&link, 4, crc32(0, debug_file.data, debug_file.size));
  raw_dwarf_add_bytes(dwarf, ".gnu_debuglink", raw_span(&link));
  return dwarf;
}

raw_dwarf* dwarf_debug_file(void) {
  raw_dwarf* dwarf = raw_dwarf_new();
  raw_unit(dwarf, "a.c");
  return with_cited_struct(dwarf);
}
