/* Checks that ctf_add_type's copy of each type equals its source.

   Usage: copies SEEDS [OBJECT...] */

#include "sequence.h"
#include "shape.h"

#include <ctf-ext.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 120, MAX_REFERENCES = 256, MAX_PAIRS = 1 << 16 };

/* One type: its references, and the rest as text. */
typedef struct outline {
  FILE* out;
  char* text;
  size_t size;
  ctf_id_t references[MAX_REFERENCES];
  size_t count;
} outline_t;

static void put_number(void* outline, int64_t value) {
  fprintf(((outline_t*)outline)->out, " %" PRId64, value);
}

static void put_text(void* outline, const char* text) {
  fprintf(((outline_t*)outline)->out, " '%s'", text);
}

static void put_reference(void* state, ctf_id_t type) {
  outline_t* outline = state;
  if (outline->count == MAX_REFERENCES) {
    fail("a type has too many references");
  }
  put_text(outline, type == 0 ? "none" : "type");
  if (type != 0) {
    outline->references[outline->count++] = type;
  }
}

static void read_outline(ctf_dict_t* dict, ctf_id_t type, outline_t* outline) {
  outline->count = 0;
  outline->out = open_memstream(&outline->text, &outline->size);
  /* No call gives a function type a name, though gcc does. */
  if (ctf_type_kind(dict, type) != CTF_K_FUNCTION) {
    put_text(outline, raw_name(dict, type));
  }
  /* The source may nest its arrays inside out, and the copy does not. */
  ctf_arinfo_t bounds[MAX_REFERENCES];
  const int count = ctf_ext_array_bounds(dict, type, bounds, MAX_REFERENCES);
  for (int i = 0; i < count && i < MAX_REFERENCES; i++) {
    put_number(outline, bounds[i].ctr_nelems);
    put_reference(outline, bounds[i].ctr_contents);
    put_reference(outline, bounds[i].ctr_index);
  }
  if (count < 0) {
    send_shape(dict, type, &(shape_sink_t){put_number, put_text, put_reference, outline});
  }
  fclose(outline->out);
}

/* The pairs of types that must be equal; listing each once ends the walk round a cycle. */
typedef struct pairs {
  ctf_id_t items[MAX_PAIRS][2];
  size_t count;
} pairs_t;

static void add_pair(pairs_t* pairs, ctf_id_t original, ctf_id_t copy) {
  for (size_t i = 0; i < pairs->count; i++) {
    if (pairs->items[i][0] == original && pairs->items[i][1] == copy) {
      return;
    }
  }
  if (pairs->count == MAX_PAIRS) {
    fail("too many types to compare");
  }
  pairs->items[pairs->count][0] = original;
  pairs->items[pairs->count++][1] = copy;
}

static void require_equal(ctf_dict_t* source, ctf_dict_t* target, pairs_t* pairs) {
  for (size_t i = 0; i < pairs->count; i++) {
    outline_t original;
    outline_t copy;
    read_outline(source, pairs->items[i][0], &original);
    read_outline(target, pairs->items[i][1], &copy);
    if (strcmp(original.text, copy.text) != 0) {
      fail("type %#lx is%s\nbut its copy %#lx is%s", pairs->items[i][0], original.text,
           pairs->items[i][1], copy.text);
    }
    for (size_t j = 0; j < original.count && j < copy.count; j++) {
      add_pair(pairs, original.references[j], copy.references[j]);
    }
    free(original.text);
    free(copy.text);
  }
}

/* Copies all of a dict's own types, starting anywhere. Returns how many were accepted. */
static unsigned check_copies(ctf_dict_t* source, unsigned start, bool may_hold_unknown) {
  static pairs_t pairs;
  pairs.count = 0;
  ctf_dict_t* target = create_dict(NULL);
  const ctf_id_t range = ctf_parent_dict(source) == NULL ? 0 : CHILD_BIT;
  const unsigned count = count_types(source);
  unsigned copied = 0;
  for (unsigned i = 0; i < count; i++) {
    const ctf_id_t type = ((start + i) % count + 1) | range;
    const ctf_id_t copy = ctf_add_type(target, source, type);
    if (copy != CTF_ERR) {
      add_pair(&pairs, type, copy);
      copied++;
    } else if (!may_hold_unknown || ctf_errno(target) != ECTF_NONREPRESENTABLE) {
      fail("copying %#lx: %s", type, ctf_errmsg(ctf_errno(target)));
    }
  }
  require_equal(source, target, &pairs);
  ctf_dict_t* opened = reopen(target, NULL, NEVER_COMPRESS);
  require_equal(source, opened, &pairs);
  close_dict(opened);
  close_dict(target);
  if (copied == 0) {
    fail("nothing was copied");
  }
  return copied;
}

int main(int argc, char** argv) {
  if (argc < 2) {
    fail("usage: copies SEEDS [OBJECT...]");
  }
  unsigned copied = 0;
  for (unsigned seed = strtoul(argv[1], NULL, 10); seed > 0; seed--) {
    set_context("seed %u", seed);
    sequence_t s = sequence_start(seed, UNIQUE_NAMES | COPYABLE, NULL);
    sequence_run(&s, STEPS);
    copied += check_copies(s.dict, seed, false);
    sequence_end(&s);
  }
  for (int i = 2; i < argc; i++) {
    set_context("%s", argv[i]);
    ctf_dict_t* source = open_file(argv[i]);
    copied += check_copies(source, 0, true);
    copied += check_copies(source, count_types(source) / 2, true);
    close_dict(source);
  }
  printf("%u copies equal their sources\n", copied);
  return copied == 0;
}
