/* Checks that writing, rolling back and refused calls keep every answer.

   Usage: invariants reopen|rollback|refusal FIRST_SEED LAST_SEED
   With one seed, its calls are printed. */

#include "answers.h"
#include "sequence.h"

#include <stdlib.h>
#include <string.h>

static unsigned comparisons;

static void expect(const char* expected, char* got) {
  require_same(expected, got);
  free(got);
  comparisons++;
}

/* Mixes copies from another dict in with the other calls. Returns false if refused. */
static bool change(sequence_t* s, sequence_t* source) {
  if (draw(&s->random, 12) != 0) {
    return sequence_step(s);
  }
  const ctf_id_t type = sequence_pick(source);
  const ctf_id_t copy = ctf_add_type(s->dict, source->dict, type);
  if (s->log != NULL) {
    fprintf(s->log, "copy %#lx = %#lx\n", type, copy);
  }
  return copy != CTF_ERR;
}

static void change_often(sequence_t* s, sequence_t* source, unsigned limit) {
  for (unsigned left = 1 + draw(&s->random, limit); left > 0; left--) {
    change(s, source);
  }
}

/* A file does not say that ctf_add_member left out the tail padding, so alignments can be lost. */
static char* lasting_answers_of(ctf_dict_t* dict) {
  char* text = unordered_answers_of(dict);
  char* kept = text;
  for (const char* line = text; *line != '\0';) {
    const size_t length = strcspn(line + 1, "\n") + 1;
    if (strncmp(line, "\ntype_align ", strlen("\ntype_align ")) != 0) {
      kept = (char*)memmove(kept, line, length) + length;
    }
    line += length;
  }
  *kept = '\0';
  return text;
}

static void check_reopen(sequence_t* s, sequence_t* source) {
  (void)source;
  for (int round = 0; round < 2; round++) {
    sequence_run(s, 50);
    char* expected = lasting_answers_of(s->dict);
    for (int form = 0; form < 4; form++) {
      set_foreign_order((form & 1) != 0);
      const size_t threshold = (form & 2) != 0 ? 0 : NEVER_COMPRESS;
      ctf_dict_t* parent = s->parent == NULL ? NULL : reopen(s->parent, NULL, threshold);
      ctf_dict_t* opened = reopen(s->dict, parent, threshold);
      expect(expected, lasting_answers_of(opened));
      close_dict(opened);
      close_dict(parent);
    }
    expect(expected, lasting_answers_of(s->dict));
    free(expected);
  }
}

static void expect_restored(sequence_t* s, int result, const char* expected) {
  if (result != 0) {
    fail("cannot undo: %s", ctf_errmsg(ctf_errno(s->dict)));
  }
  expect(expected, answers_of(s->dict));
}

static void check_rollback(sequence_t* s, sequence_t* source) {
  /* A snapshot covers one dict only. */
  s->parent_is_fixed = true;
  change_often(s, source, 60);
  char* outer_answers = answers_of(s->dict);
  const ctf_snapshot_id_t outer = ctf_snapshot(s->dict);
  change_often(s, source, 30);

  char* inner_answers = answers_of(s->dict);
  const ctf_snapshot_id_t inner = ctf_snapshot(s->dict);
  for (int round = 0; round < 2; round++) {
    change_often(s, source, 40);
    /* Lookups and writes build state that the rollback must undo too. */
    if (draw(&s->random, 2) == 0) {
      free(answers_of(s->dict));
      close_dict(reopen(s->dict, s->parent, NEVER_COMPRESS));
    }
    expect_restored(s, ctf_rollback(s->dict, inner), inner_answers);
  }
  expect_restored(s, ctf_rollback(s->dict, outer), outer_answers);
  free(inner_answers);
  free(outer_answers);

  change_often(s, source, 20);
  char* updated_answers = answers_of(s->dict);
  ctf_update(s->dict);
  change_often(s, source, 30);
  expect_restored(s, ctf_discard(s->dict), updated_answers);
  free(updated_answers);
}

static void check_refusal(sequence_t* s, sequence_t* source) {
  change_often(s, source, 60);
  char* expected = answers_of(s->dict);
  for (int i = 0; i < 30; i++) {
    if (change(s, source)) {
      free(expected);
      expected = answers_of(s->dict);
    } else {
      expect(expected, answers_of(s->dict));
    }
  }
  free(expected);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*check)(sequence_t*, sequence_t*);
    unsigned options;
  } properties[] = {
      {"reopen", check_reopen, 0},
      {"rollback", check_rollback, SHARED_SCALAR_NAMES},
      {"refusal", check_refusal, SHARED_SCALAR_NAMES},
  };
  if (argc != 4) {
    fail("usage: invariants reopen|rollback|refusal FIRST_SEED LAST_SEED");
  }
  const unsigned first = strtoul(argv[2], NULL, 10);
  const unsigned last = strtoul(argv[3], NULL, 10);
  for (size_t i = 0; i < sizeof properties / sizeof properties[0]; i++) {
    for (unsigned seed = first; seed <= last && strcmp(argv[1], properties[i].name) == 0; seed++) {
      set_context("%s, seed %u", properties[i].name, seed);
      sequence_t source = sequence_start(~seed, properties[i].options, NULL);
      sequence_run(&source, 60);
      sequence_t s = sequence_start(seed, properties[i].options, first == last ? stdout : NULL);
      properties[i].check(&s, &source);
      sequence_end(&s);
      sequence_end(&source);
    }
  }
  printf("%u transcripts compared\n", comparisons);
  return comparisons == 0;
}
