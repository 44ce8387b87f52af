/* Leaving each kind of callback by an exception or by longjmp. */
#include <setjmp.h>

#include "samples.h"
#include "throwing.h"

/* longjmp skips destructors, so it may leak. */
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

enum { JUMP = THROW_KIND_COUNT, WAY_COUNT, STAY = -1, CALLBACK_COUNT = 13 };

static int way, which, calls;
static jmp_buf target;
static ctf_archive_t* archive;
static ctf_dict_t *dict, *output;
static ctf_dump_state_t* dump_state;

static int leave(void) {
  calls++;
  if (way == JUMP)
    longjmp(target, 1);
  if (way != STAY)
    throw_kind(way);
  return 0;
}

#define U __attribute__((unused))
static int on_type(U ctf_id_t type, U void* arg) { return leave(); }
static int on_any_type(U ctf_id_t type, U int root, U void* arg) { return leave(); }
static int on_variable(U const char* name, U ctf_id_t type, U void* arg) { return leave(); }
static int on_enumerator(U const char* name, U int value, U void* arg) { return leave(); }
static int on_label(U const char* name, U const ctf_lblinfo_t* info, U void* arg) {
  return leave();
}
static int on_dict(U ctf_dict_t* member, U const char* name, U void* arg) { return leave(); }
static int on_bytes(U const char* name, U const void* data, U size_t size, U void* arg) {
  return leave();
}
static int on_member(U const char* name, U ctf_id_t type, U unsigned long at, U void* arg) {
  return leave();
}
static int on_visit(U const char* name, U ctf_id_t type, U unsigned long at, int depth,
                    U void* arg) {
  return depth == 2 ? leave() : 0;
}
static int on_filter(U ctf_dict_t* input, U const char* name, U ctf_id_t type, U void* arg) {
  return leave();
}
static char* on_line(U ctf_sect_names_t section, char* line, U void* arg) { return line + leave(); }
static const char* on_string(U uint32_t* offset, U void* arg) { return leave() ? "" : NULL; }
static char* on_rename(U ctf_dict_t* member, U const char* name, U void* arg) {
  leave();
  return NULL;
}

static int dump(void) {
  for (char* item; (item = ctf_dump(dict, &dump_state, CTF_SECT_TYPE, on_line, NULL)) != NULL;)
    free(item);
  return ctf_errno(dict);
}

static int call(void) {
  size_t size = 0;
  switch (which) {
  case 0:
    return ctf_type_iter(dict, on_type, NULL);
  case 1:
    return ctf_type_iter_all(dict, on_any_type, NULL);
  case 2:
    return ctf_variable_iter(dict, on_variable, NULL);
  case 3:
    return ctf_enum_iter(dict, SAMPLE_ENUM, on_enumerator, NULL);
  case 4:
    return ctf_label_iter(dict, on_label, NULL);
  case 5:
    return ctf_archive_iter(archive, on_dict, NULL);
  case 6:
    return ctf_archive_raw_iter(archive, on_bytes, NULL);
  case 7:
    return ctf_member_iter(dict, SAMPLE_STRUCT, on_member, NULL);
  case 8:
    return ctf_type_visit(dict, SAMPLE_STRUCT, on_visit, NULL);
  case 9:
    return dump();
  case 10:
    return ctf_link_add_strtab(output, on_string, NULL);
  case 11:
    ctf_link_set_memb_name_changer(output, on_rename, NULL);
    return scratch_defer(free, ctf_link_write(output, &size, 0)) == NULL;
  default:
    ctf_link_set_variable_filter(output, on_filter, NULL);
    return ctf_link(output, 0);
  }
}

static void call_and_leave(void) { call(); }

static bool jumped(void) {
  if (setjmp(target) != 0)
    return true;
  call();
  return false;
}

TEST_EACH(the_caller_gets_control_and_the_handle_still_works, CALLBACK_COUNT* WAY_COUNT) {
  way = row % WAY_COUNT;
  which = row / WAY_COUNT;
  const bool may_leak = way == JUMP && __lsan_disable != NULL;
  if (may_leak)
    __lsan_disable();
  const unit_ref units[] = {sample_unit("a.c", 16), sample_unit("b.c", 24)};
  archive = open_archive(sample_archive(), NULL);
  dict = open_member(archive, NULL);
  output = which == CALLBACK_COUNT - 1 ? output_for(units, 2) : linked(0, units, 2);
  const char* before = list_dump(dict, CTF_SECT_TYPE);

  if (way == JUMP)
    ck_assert(jumped());
  else
    ck_assert_int_eq(kind_thrown_by(call_and_leave), way);
  if (may_leak)
    __lsan_enable();

  way = STAY;
  calls = 0;
  ck_assert_int_eq(call(), 0);
  ck_assert_int_gt(calls, 0);
  assert_text(list_dump(dict, CTF_SECT_TYPE), before);
  assert_text(list_archive(archive, false), ".ctf a.c");
  assert_text(describe_link(output), describe_link(linked(0, units, 2)));
}
