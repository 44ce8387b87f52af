/* Many threads on one fresh handle, so that they race to build its lazy indexes.
   Workers count wrong answers, because assertions and scratch memory belong to the main thread. */
#include <pthread.h>
#include <stdio.h>

#include "btf_calls.h"

enum { THREADS = 8, GROUPS = 200, ROUNDS = 10, TYPES_PER_GROUP = 3 };

typedef struct {
  ctf_dict_t* dict;
  ctf_archive_t* archive;
  pthread_barrier_t* barrier;
  unsigned number;
  int wrong;
} worker;

static void run_workers(void* (*work)(void*), ctf_dict_t* dict, ctf_archive_t* archive) {
  pthread_t threads[THREADS];
  worker workers[THREADS];
  pthread_barrier_t barrier;
  ck_assert_int_eq(pthread_barrier_init(&barrier, NULL, THREADS), 0);
  for (unsigned i = 0; i < THREADS; i++) {
    workers[i] = (worker){dict, archive, &barrier, i, 0};
    ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
  }
  for (int i = 0; i < THREADS; i++)
    ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
  pthread_barrier_destroy(&barrier);
  for (int i = 0; i < THREADS; i++)
    ck_assert_int_eq(workers[i].wrong, 0);
}

static ctf_id_t struct_of(unsigned group) { return 2 + ((ctf_id_t)group * TYPES_PER_GROUP); }

static byte_span parent_bytes(void) {
  raw_dict* raw = raw_new();
  raw->format.compressed = true;
  raw_int(raw, "int", 4);
  for (int i = 0; i < GROUPS; i++) {
    const char* name = scratch_format("n%03d", i);
    ctf_id_t record = raw_struct(raw, name, 8, MEMBERS({"a", 1, 0}, {"b", 1, 32}));
    raw_pointer(raw, record);
    raw_enum(raw, name, 4, ENUMERATORS({name, i}));
    raw_variable(raw, name, record);
    raw_object_symbol(raw, NULL, record);
  }
  return raw_finish(raw);
}

static raw_symtab* sample_symtab(void) {
  raw_symtab* symtab = raw_symtab_new();
  for (int i = 0; i < GROUPS; i++)
    raw_symbol(symtab, scratch_format("n%03d", i), STT_OBJECT);
  return symtab;
}

static int count_wrong_spellings(ctf_dict_t* dict, unsigned group) {
  char spelling[32];
  (void)snprintf(spelling, sizeof spelling, "struct n%03u (*)", group);
  int wrong = ctf_lookup_by_name(dict, spelling) != struct_of(group) + 1;
  wrong += ctf_lookup_by_name(dict, "signed") != 1;
  wrong += ctf_lookup_by_name(dict, "int [3]") != CTF_ERR || ctf_errno(dict) != ECTF_NOTYPE;
  (void)snprintf(spelling, sizeof spelling, "struct n%03u *p", group);
  char* declaration = ctf_ext_type_declaration(dict, struct_of(group) + 1, "p");
  wrong += declaration == NULL || strcmp(declaration, spelling) != 0;
  free(declaration);
  return wrong;
}

static int count_wrong(ctf_dict_t* dict, unsigned group) {
  ctf_id_t record = struct_of(group);
  char name[16];
  char spelling[32];
  char printed[32] = "";
  (void)snprintf(name, sizeof name, "n%03u", group);
  (void)snprintf(spelling, sizeof spelling, "struct %s *", name);
  ctf_membinfo_t member;
  int64_t value = -1;
  int wrong = ctf_lookup_by_name(dict, spelling) != record + 1;
  wrong += ctf_type_pointer(dict, record) != record + 1;
  wrong += ctf_type_align(dict, record) != 4;
  wrong += ctf_member_info(dict, record, "b", &member) != 0 || member.ctm_offset != 32;
  wrong += ctf_lookup_enumerator(dict, name, &value) != record + 2 || value != group;
  wrong += ctf_lookup_variable(dict, name) != record;
  wrong += ctf_lookup_by_symbol(dict, group + 1) != record;
  wrong += ctf_lookup_by_symbol_name(dict, name) != record;
  wrong += ctf_type_name(dict, record + 1, printed, sizeof printed) == NULL ||
           strcmp(printed, spelling) != 0;
  return wrong + count_wrong_spellings(dict, group);
}

static int count_dumped_types(ctf_dict_t* dict) {
  ctf_dump_state_t* state = NULL;
  int count = 0;
  for (char* item; (item = ctf_dump(dict, &state, CTF_SECT_TYPE, NULL, NULL)) != NULL; count++)
    free(item);
  return count;
}

static void* query_dict(void* argument) {
  worker* self = argument;
  pthread_barrier_wait(self->barrier);
  for (unsigned i = 0; i < GROUPS; i++)
    self->wrong += count_wrong(self->dict, (i + (self->number * 25)) % GROUPS);
  self->wrong += count_dumped_types(self->dict) != 1 + (GROUPS * TYPES_PER_GROUP);
  return NULL;
}

TEST(threads_query_one_dict) {
  byte_span bytes = parent_bytes();
  raw_symtab* symtab = sample_symtab();
  for (int round = 0; round < ROUNDS; round++)
    run_workers(query_dict, open_bytes(bytes, symtab), NULL);
}

static ctf_dict_t* open_by_some_route(ctf_archive_t* archive, unsigned route) {
  ctf_next_t* next = NULL;
  if (route % 3 == 0)
    return ctf_dict_open(archive, "child", NULL);
  if (route % 3 == 1)
    return ctf_arc_lookup_symbol_name(archive, "n007", NULL, NULL);
  ctf_dict_t* dict = ctf_archive_next(archive, &next, NULL, 1, NULL);
  ctf_next_destroy(next);
  return dict;
}

/* The name is a struct's and then an enum's. */
static int count_wrong_matches(ctf_archive_t* archive, unsigned group) {
  char name[16];
  (void)snprintf(name, sizeof name, "n%03u", group);
  ctf_next_t* next = NULL;
  ctf_dict_t* owner = NULL;
  ctf_id_t expected = struct_of(group);
  int error = 0;
  int wrong = 0;
  for (ctf_id_t id; (id = ctf_ext_arc_lookup_next(archive, name, &next, &owner, &error)) != CTF_ERR;
       expected += 2) {
    wrong += id != expected;
    ctf_dict_close(owner);
  }
  return wrong + (error != ECTF_NEXT_END) + (expected != struct_of(group) + 4);
}

static void* query_archive(void* argument) {
  worker* self = argument;
  pthread_barrier_wait(self->barrier);
  for (unsigned i = 0; i < GROUPS; i += 5) {
    ctf_dict_t* dict = open_by_some_route(self->archive, self->number + i);
    self->wrong += dict == NULL ? 1 : count_wrong(dict, i);
    ctf_dict_close(dict);
    self->wrong += count_wrong_matches(self->archive, i);
  }
  return NULL;
}

TEST(threads_open_and_close_members_of_one_archive) {
  byte_span bytes =
      raw_archive(CTF_MODEL_LP64, ARCHIVE_MEMBERS({".ctf", parent_bytes()},
                                                  {"child", raw_finish(raw_new_child())}));
  raw_symtab* symtab = sample_symtab();
  for (int round = 0; round < ROUNDS; round++)
    run_workers(query_archive, NULL, open_archive(bytes, symtab));
}

static void* query_own_child(void* argument) {
  worker* self = argument;
  char name[16];
  (void)snprintf(name, sizeof name, "child%u", self->number);
  ctf_dict_t* child = ctf_dict_open(self->archive, name, NULL);
  pthread_barrier_wait(self->barrier);
  for (unsigned i = 0; i < GROUPS; i += 5)
    self->wrong += child == NULL ? 1 : count_wrong(child, i);
  ctf_dict_close(child);
  return NULL;
}

TEST(threads_query_children_of_one_parent) {
  byte_span child = raw_finish(raw_new_child());
  byte_span bytes =
      raw_archive(CTF_MODEL_LP64,
                  ARCHIVE_MEMBERS({".ctf", parent_bytes()}, {"child0", child}, {"child1", child},
                                  {"child2", child}, {"child3", child}, {"child4", child},
                                  {"child5", child}, {"child6", child}, {"child7", child}));
  raw_symtab* symtab = sample_symtab();
  for (int round = 0; round < ROUNDS; round++)
    run_workers(query_own_child, NULL, open_archive(bytes, symtab));
}

/* Each group has a tag, a pointer, a prototype, a function, a tag on that, and an enum. */
enum { RECORDS_PER_GROUP = 6 };

static raw_btf* add_btf_groups(raw_btf* btf) {
  for (int i = 0; i < GROUPS; i++) {
    const char* name = scratch_format("n%03d", i);
    const uint32_t pointer = btf_pointer(btf, btf_type_tag(btf, name, K_USER_TAG));
    const uint32_t prototype = btf_prototype(btf, 0, ITEMS({name, pointer, 0}));
    btf_decl_tag(btf, name, btf_function(btf, name, prototype, BTF_GLOBAL), -1);
    btf_enum64(btf, name, ITEMS({name, 0, (int64_t)(i + 1) << 32}));
  }
  return btf;
}

static bool is_wrong_text(const char* text, const char* expected) {
  return text == NULL || strcmp(text, expected) != 0;
}

static bool is_wrong_detail(ctf_dict_t* dict, unsigned group, unsigned question) {
  char name[16];
  (void)snprintf(name, sizeof name, "n%03u", group);
  const ctf_id_t tag =
      ctf_ext_lookup_by_file_id(dict, KERNEL_RECORDS + 1 + ((ctf_id_t)group * RECORDS_PER_GROUP));
  const char* text = NULL;
  ctf_next_t* next = NULL;
  int64_t value = 0;
  switch (question) {
  case 0:
    return ctf_lookup_by_symbol_name(dict, name) != tag + 2;
  case 1:
    return ctf_ext_lookup_by_kind(dict, CTF_EXT_K_FUNC_LINKAGE, name) != tag + 3;
  case 2:
    return ctf_ext_func_arg_names(dict, tag + 3, 1, &text) != 0 || is_wrong_text(text, name);
  case 3:
    return ctf_ext_enum_value(dict, tag + 5, name, &value) != 0 || value >> 32 != group + 1;
  case 4:
    return ctf_lookup_by_name(dict, name) != tag + 2;
  case 5:
    return ctf_lookup_variable(dict, "head") != K_NODE_POINTER;
  default:
    text = ctf_ext_tag_next(dict, question == 6 ? tag + 1 : tag + 3, &next, NULL);
    ctf_next_destroy(next);
    return is_wrong_text(text, name);
  }
}

/* Each thread starts with another question, any of which has the details decoded. */
static void* query_details(void* argument) {
  worker* self = argument;
  pthread_barrier_wait(self->barrier);
  for (unsigned i = 0; i < GROUPS; i++)
    self->wrong += is_wrong_detail(self->dict, i, (i + self->number) % THREADS);
  return NULL;
}

TEST_EACH(threads_race_to_decode_the_details_of_btf, 2) {
  const raw_btf* kernel = row == 0 ? add_btf_groups(btf_kernel()) : btf_kernel();
  const raw_btf* module = add_btf_groups(btf_new_split(kernel));
  for (int round = 0; round < ROUNDS; round++) {
    ctf_dict_t* base = open_btf(kernel);
    run_workers(query_details, row == 0 ? base : open_split(module, base), NULL);
  }
}

/* An import reads the base's type tags. */
static void* import_shared_base(void* argument) {
  worker* self = argument;
  char name[16];
  (void)snprintf(name, sizeof name, "module%u", self->number);
  ctf_dict_t* module = ctf_dict_open(self->archive, name, NULL);
  pthread_barrier_wait(self->barrier);
  self->wrong += ctf_import(module, self->dict) != 0;
  for (unsigned i = 0; i < THREADS; i++)
    self->wrong += is_wrong_detail(module, i, i);
  ctf_dict_close(module);
  return NULL;
}

TEST(threads_give_their_modules_one_base) {
  raw_archive_member members[THREADS];
  const byte_span module = btf_finish(add_btf_groups(btf_new_split(btf_kernel())));
  for (int i = 0; i < THREADS; i++)
    members[i] = (raw_archive_member){scratch_format("module%d", i), module};
  const byte_span bytes = raw_archive(CTF_MODEL_LP64, members, THREADS);
  for (int round = 0; round < ROUNDS; round++)
    run_workers(import_shared_base, open_btf(btf_kernel()), open_archive(bytes, NULL));
}

static void* fail_in_own_way(void* argument) {
  worker* self = argument;
  bool by_name = self->number % 2 == 0;
  if (by_name)
    ctf_lookup_by_name(self->dict, "absent");
  else
    ctf_type_kind(self->dict, 99);
  /* Every other thread has failed by the time this one asks. */
  pthread_barrier_wait(self->barrier);
  self->wrong += ctf_errno(self->dict) != (by_name ? ECTF_NOTYPE : ECTF_BADID);
  return NULL;
}

TEST(each_thread_sees_its_own_error) {
  ctf_dict_t* dict = open_raw(raw_new());
  ctf_lookup_by_name(dict, "");
  run_workers(fail_in_own_way, dict, NULL);
  assert_error(ctf_errno(dict), ECTF_SYNTAX);
}

static void* expect_syntax_error(void* argument) {
  worker* self = argument;
  self->wrong += ctf_errno(self->dict) != ECTF_SYNTAX;
  return NULL;
}

TEST(a_thread_without_an_error_sees_the_dicts_last) {
  ctf_dict_t* dict = open_raw(raw_new());
  ctf_lookup_by_name(dict, "");
  run_workers(expect_syntax_error, dict, NULL);
}

static void* resolve_loop(void* argument) {
  worker* self = argument;
  pthread_barrier_wait(self->barrier);
  self->wrong += ctf_type_resolve(self->dict, self->number + 1) != CTF_ERR;
  return NULL;
}

TEST(no_threads_diagnostic_is_lost) {
  raw_dict* raw = raw_new();
  for (ctf_id_t id = 1; id <= THREADS; id++)
    raw_typedef(raw, "t", id);
  ctf_dict_t* dict = open_raw(raw);
  run_workers(resolve_loop, dict, NULL);
  const char* messages = list_diagnostics(dict);
  for (int id = 1; id <= THREADS; id++)
    assert_contains(messages, scratch_format("type %d cycle detected", id));
}
