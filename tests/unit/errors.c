/* Error codes, their texts, and the queue of diagnostics. */
#include <ctf-ext.h>
#include <fcntl.h>
#include <unistd.h>

#include "testing.h"

/* As GNU libctf 2.46.1 prints them, from code 1000 up. */
static const char* const texts[] = {
    "File is not in CTF or ELF format.",
    "BFD error.",
    "CTF dict version is too new for libctf.",
    "Ambiguous BFD target.",
    "Symbol table uses invalid entry size.",
    "Symbol table data buffer is not valid.",
    "String table data buffer is not valid.",
    "File data structure corruption detected.",
    "File does not contain CTF data.",
    "Buffer does not contain CTF data.",
    "Symbol table information is not available.",
    "The parent CTF dictionary is needed but unavailable.",
    "Data model mismatch.",
    "File added to link too late.",
    "Failed to allocate (de)compression buffer.",
    "Failed to decompress CTF data.",
    "External string table is not available.",
    "String name offset is corrupt.",
    "Invalid type identifier.",
    "Type is not a struct or union.",
    "Type is not an enum.",
    "Type is not a struct, union, or enum.",
    "Type is not an integer, float, or enum.",
    "Type is not an array.",
    "Type does not reference another type.",
    "Buffer is too small to hold type name.",
    "No type found corresponding to name.",
    "Syntax error in type name.",
    "Symbol table entry or type is not a function.",
    "No function information available for function.",
    "Symbol table entry does not refer to a data object.",
    "No type information available for symbol.",
    "No label found corresponding to name.",
    "File does not contain any labels.",
    "Feature not supported.",
    "Enumerator name not found.",
    "Member name not found.",
    "CTF container is read-only.",
    "CTF type is full (no more members allowed).",
    "CTF container is full.",
    "Duplicate member, enumerator, or variable name.",
    "Conflicting type is already defined.",
    "Attempt to roll back past a ctf_update.",
    "Failed to compress CTF data.",
    "Error creating CTF archive.",
    "Name not found in CTF archive.",
    "Overflow of type bitness or offset in slice.",
    "Unknown section number in dump.",
    "Section changed in middle of dump.",
    "Feature not yet implemented.",
    "Internal error: assertion failure.",
    "Type not representable in CTF.",
    "End of iteration.",
    "Wrong iteration function called.",
    "Iteration entity changed in mid-iterate.",
    "CTF header contains flags unknown to libctf.",
    "This feature needs a libctf with BFD support.",
    "Type is not a complete type.",
    "Type name must not be empty.",
    "Invalid CTF dict flag specified.",
};

TEST(every_code_has_gnus_text) {
  ck_assert_int_eq(ECTF_NERR, COUNT_OF(texts));
  for (int i = 0; i < ECTF_NERR; i++)
    assert_text(ctf_errmsg(1000 + i), texts[i]);
}

TEST(other_codes_have_the_systems_text) {
  static const int codes[] = {0, ENOENT, ECTF_BASE - 1, ECTF_BASE + ECTF_NERR, -1};
  for (size_t i = 0; i < COUNT_OF(codes); i++) {
    const char* expected = scratch_format("%s", strerror(codes[i]));
    assert_text(ctf_errmsg(codes[i]), expected);
  }
}

TEST(the_library_and_its_header_give_the_release_of_the_build) {
  assert_text(ctf_ext_library_version(), PROJECT_VERSION);
  assert_text(CTF_EXT_VERSION_STRING, PROJECT_VERSION);
  assert_text(scratch_format("%d.%d.%d", CTF_EXT_VERSION / 10000, CTF_EXT_VERSION / 100 % 100,
                             CTF_EXT_VERSION % 100),
              PROJECT_VERSION);
}

TEST(only_the_current_version_can_be_asked_for) {
  ck_assert_int_eq(ctf_version(0), 4);
  ck_assert_int_eq(ctf_version(4), 4);
  int result = ctf_version(3);
  assert_error(errno, ENOTSUP);
  ck_assert_int_eq(result, -1);
  result = ctf_version(-1);
  assert_error(errno, EINVAL);
  ck_assert_int_eq(result, -1);
}

TEST(success_does_not_clear_an_error) {
  raw_dict* raw = raw_new();
  raw_int(raw, "int", 4);
  ctf_dict_t* dict = open_raw(raw);
  assert_error(ctf_errno(dict), 0);
  assert_fails(dict, ctf_type_kind(dict, 2), ECTF_BADID);
  ck_assert_int_eq(ctf_type_kind(dict, 1), CTF_K_INTEGER);
  assert_error(ctf_errno(dict), ECTF_BADID);
}

TEST(each_dict_has_its_own_error) {
  ctf_dict_t* one = open_raw(raw_new());
  ctf_dict_t* other = open_raw(raw_new());
  assert_fails(one, ctf_type_kind(one, 1), ECTF_BADID);
  assert_error(ctf_errno(other), 0);
  assert_fails(other, ctf_lookup_by_name(other, "int"), ECTF_NOTYPE);
  assert_error(ctf_errno(one), ECTF_BADID);
}

TEST(a_new_dict_does_not_inherit_a_closed_ones_error) {
  const ctf_sect_t* section = ctf_section(raw_finish(raw_new()));
  for (int i = 0; i < 3; i++) {
    ctf_dict_t* dict = ctf_bufopen(section, NULL, NULL, NULL);
    assert_error(ctf_errno(dict), 0);
    assert_fails(dict, ctf_type_kind(dict, 1), ECTF_BADID);
    ctf_dict_close(dict);
  }
}

TEST(open_failures_queue_until_they_are_read) {
  byte_span bytes = raw_finish(raw_new());
  RAW_SET_HEADER(bytes, cth_flags, 0x20);
  assert_error(open_error(bytes, NULL), ECTF_FLAGS);
  RAW_SET_HEADER(bytes, cth_flags, 0x40);
  assert_error(open_error(bytes, NULL), ECTF_FLAGS);
  assert_text(list_diagnostics(open_raw(raw_new())), "");
  assert_text(list_diagnostics(NULL), "error: ctf_bufopen: invalid header flags: 20\nerror: "
                                      "ctf_bufopen: invalid header flags: 40\n");
  assert_text(list_diagnostics(NULL), "");
}

TEST(the_end_of_the_queue_touches_the_dict_only_without_an_error_pointer) {
  ctf_dict_t* dict = open_raw(raw_new());
  ctf_next_t* next = NULL;
  assert_text(list_diagnostics(dict), "");
  assert_error(ctf_errno(dict), 0);
  assert_null(dict, ctf_errwarning_next(dict, &next, NULL, NULL), ECTF_NEXT_END);
}

/* What a failed open prints on standard error. */
static const char* printed_with_debugging(int debug) {
  byte_span bytes = raw_finish(raw_new());
  RAW_SET_HEADER(bytes, cth_flags, 0x20);
  const char* path = scratch_file((byte_span){bytes.data, 0});
  const int saved = dup(STDERR_FILENO);
  const int file = open(path, O_WRONLY);
  ck_assert(saved >= 0 && file >= 0);
  dup2(file, STDERR_FILENO);
  ctf_setdebug(debug);
  const int reported = ctf_getdebug();
  const int error = open_error(bytes, NULL);
  ctf_setdebug(0);
  dup2(saved, STDERR_FILENO);
  close(saved);
  close(file);
  ck_assert_int_eq(reported, debug);
  assert_error(error, ECTF_FLAGS);
  assert_contains(list_diagnostics(NULL), "invalid header flags: 20");
  const byte_span printed = scratch_read_file(path);
  return scratch_format("%.*s", (int)printed.size, (const char*)printed.data);
}

TEST(debugging_prints_each_message_as_it_is_queued) {
  assert_contains(printed_with_debugging(1), "invalid header flags: 20");
  assert_text(printed_with_debugging(0), "");
}
