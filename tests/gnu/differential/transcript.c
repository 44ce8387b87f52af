/* Prints the answer of every reading query on every member of a CTF file.

   Usage: transcript FILE

   A line that starts with "== " opens each member's part, and the archive's. */

#include "dict_transcript.h"
#include "optional_function.h"
#include "report.h"

#include <stdlib.h>

static int add_member_name(ctf_dict_t* dict, const char* name, void* report) {
  report_add(report, "%s:%d ", name, ctf_parent_dict(dict) != NULL);
  return 0;
}

/* Ends a line with the dict and type that an archive-wide lookup gave. */
static void report_owner(const report_t* r, ctf_dict_t* owner, ctf_id_t type, int error) {
  if (owner == NULL) {
    report_code(r, error);
    return;
  }
  const char* name = ctf_cuname(owner);
  report_add(r, "%#lx in %s\n", type, name != NULL ? name : "the parent");
  ctf_dict_close(owner);
}

static void ask_archive_symbol_name(const report_t* r, ctf_archive_t* archive, const char* name) {
  ctf_id_t type = 0;
  int error = 0;
  ctf_dict_t* owner = ctf_arc_lookup_symbol_name(archive, name, &type, &error);
  report_owner(r, owner, type, error);
}

static void ask_archive_symbol_names(const report_t* r, ctf_archive_t* archive) {
  for (int functions = 0; functions <= 1; functions++) {
    ctf_next_t* next = NULL;
    const char* name = NULL;
    ctf_id_t type = 0;
    while ((type = ctf_symbol_next(r->dict, &next, &name, functions)) != CTF_ERR) {
      report_ask(r, "arc_lookup_symbol_name %s listed as %#lx", name, type);
      ask_archive_symbol_name(r, archive, name);
    }
    ctf_next_destroy(next);
  }
}

static void ask_archive_symbols(const report_t* r, ctf_archive_t* archive) {
  const ctf_sect_t symbols = ctf_getsymsect(r->dict);
  const size_t count = symbols.cts_data == NULL ? 0 : symbols.cts_size / symbols.cts_entsize;
  for (size_t index = 0; index < count; index++) {
    ctf_id_t type = 0;
    int error = 0;
    report_ask(r, "arc_lookup_symbol %zu of %zu", index, count);
    ctf_dict_t* owner = ctf_arc_lookup_symbol(archive, index, &type, &error);
    report_owner(r, owner, type, error);
  }
  report_ask(r, "arc_lookup_symbol_name_missing");
  ask_archive_symbol_name(r, archive, "no such symbol");
}

static int member_has_empty_enum(ctf_dict_t* dict, const char* name, void* unused) {
  (void)name;
  (void)unused;
  return has_empty_enum(dict);
}

static void ask_archive_enumerator(const report_t* r, ctf_archive_t* archive, const char* name) {
  const __auto_type lookup_next = OPTIONAL_FUNCTION(ctf_arc_lookup_enumerator_next);
  if (lookup_next == NULL || ctf_archive_iter(archive, member_has_empty_enum, NULL) != 0) {
    return;
  }
  ctf_next_t* next = NULL;
  ctf_dict_t* owner = NULL;
  ctf_id_t type = 0;
  int64_t value = 0;
  int error = 0;
  report_ask(r, "arc_lookup_enumerator_next %s", name);
  while ((type = lookup_next(archive, name, &next, &value, &owner, &error)) != CTF_ERR) {
    report_add(r, "%lld in %#lx ", (long long)value, type);
    ctf_dict_close(owner);
  }
  report_code(r, error);
}

static int transcribe_archive(ctf_archive_t* archive) {
  int error = 0;
  const report_t report = {ctf_dict_open(archive, NULL, &error), stdout};
  if (report.dict == NULL) {
    return error;
  }
  printf("== the archive\n");
  report_ask(&report, "archive_count");
  report_number(&report, (long)ctf_archive_count(archive));
  report_ask(&report, "archive_iter");
  report_number(&report, ctf_archive_iter(archive, add_member_name, (void*)&report));

  report_ask(&report, "dict_open_missing");
  ctf_dict_t* missing = ctf_dict_open(archive, "no such member", &error);
  report_owner(&report, missing, 0, error);

  ask_archive_enumerator(&report, archive, "MODE_FAST");
  ctf_dict_close(report.dict);
  return 0;
}

static int transcribe_members(ctf_archive_t* archive) {
  ctf_next_t* next = NULL;
  ctf_dict_t* dict = NULL;
  const char* name = NULL;
  int error = 0;
  while ((dict = ctf_archive_next(archive, &next, &name, 0, &error)) != NULL) {
    printf("== %s\n", name);
    transcribe_dump(dict, stdout);
    transcribe_queries(dict, stdout);
    const report_t report = {dict, stdout};
    ask_archive_symbol_names(&report, archive);
    if (ctf_parent_name(dict) == NULL) {
      ask_archive_symbols(&report, archive);
    }
    ctf_dict_close(dict);
  }
  ctf_next_destroy(next);
  return error == ECTF_NEXT_END ? 0 : error;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s FILE\n", argv[0]);
    return EXIT_FAILURE;
  }
  int error = 0;
  ctf_archive_t* archive = ctf_open(argv[1], NULL, &error);
  if (archive != NULL) {
    error = transcribe_members(archive);
    if (error == 0) {
      error = transcribe_archive(archive);
    }
    ctf_close(archive);
  }
  if (error != 0) {
    fprintf(stderr, "%s: %s\n", argv[1], ctf_errmsg(error));
    return EXIT_FAILURE;
  }
  return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
