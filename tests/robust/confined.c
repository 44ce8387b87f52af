#include "confined.h"

#include <ctf-ext.h>
#include <pthread.h>
#include <sys/resource.h>

#if defined SANITIZED || !defined __OPTIMIZE__
enum { STACK_BYTES = 8 << 20 };
#else
enum { STACK_BYTES = 256 << 10 };
#endif

typedef struct {
  void (*body)(int);
  int row;
} task;

static void* run_task(void* argument) {
  const task* given = argument;
  given->body(given->row);
  return NULL;
}

void run_confined(void (*body)(int), int row) {
#ifndef SANITIZED /* Shadow memory takes terabytes of address space. */
  struct rlimit limit;
  ck_assert_int_eq(getrlimit(RLIMIT_AS, &limit), 0);
  limit.rlim_cur = 1 << 30;
  ck_assert_int_eq(setrlimit(RLIMIT_AS, &limit), 0);
#endif
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  ck_assert_int_eq(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
  task given = {body, row};
  ck_assert_int_eq(pthread_create(&thread, &attributes, run_task, &given), 0);
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}

static long length_of(char* text) { return text != NULL ? (long)strlen(scratch_string(text)) : -1; }

long name_length(ctf_dict_t* dict, ctf_id_t type) { return length_of(ctf_type_aname(dict, type)); }

long declaration_length(ctf_dict_t* dict, ctf_id_t type) {
  return length_of(ctf_ext_type_declaration(dict, type, NULL));
}

static int count_one(const char* name, ctf_id_t type, unsigned long offset, int depth,
                     void* count) {
  (void)name, (void)type, (void)offset, (void)depth;
  ++*(long*)count;
  return 0;
}

long count_visited(ctf_dict_t* dict, ctf_id_t type) {
  long count = 0;
  return ctf_type_visit(dict, type, count_one, &count) == 0 ? count : -1;
}

long count_nested_members(ctf_dict_t* dict, ctf_id_t type) {
  long count = 0;
  ctf_next_t* next = NULL;
  while (ctf_member_next(dict, type, &next, NULL, NULL, CTF_MN_RECURSE) != -1)
    count++;
  ctf_next_destroy(next);
  return ctf_errno(dict) == ECTF_NEXT_END ? count : -1;
}

long count_dumped(ctf_dict_t* dict, ctf_sect_names_t section) {
  long count = 0;
  ctf_dump_state_t* state = NULL;
  for (char* item; (item = ctf_dump(dict, &state, section, NULL, NULL)) != NULL; free(item))
    count++;
  return ctf_errno(dict) == 0 ? count : -1;
}

long count_types(ctf_dict_t* dict) {
  long count = 0;
  ctf_next_t* next = NULL;
  while (ctf_type_next(dict, &next, NULL, 1) != CTF_ERR)
    count++;
  return count;
}

long count_linked(ctf_dict_t* output, byte_span bytes) {
  add_input(output, bytes, "input.o");
  return ctf_link(output, 0) == 0 ? count_types(link_member(output, NULL)) : -1;
}

long count_copied(ctf_dict_t* output, ctf_dict_t* source, ctf_id_t type) {
  return ctf_add_type(output, source, type) != CTF_ERR ? count_types(output) : -1;
}
