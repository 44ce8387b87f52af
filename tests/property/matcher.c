#include "matcher.h"

#include <stdlib.h>

typedef struct pair {
  node_id_t input, output;
  rule_t rule;
  size_t cited_by;
} pair_t;

/* Equal types of different inputs share their verdict, which makes a kernel affordable. */
static uint32_t* verdict(matcher_t* matcher, pair_t pair) {
  const uint64_t input_class = matcher->input_partition->classes[pair.input];
  return map_at(&matcher->matched, mix(mix(input_class, pair.output), pair.rule));
}

/* A pair counts as matched from now on, so that cycles end. */
static void assume(matcher_t* matcher, pair_t pair) {
  const node_t* input = &matcher->inputs->nodes[pair.input];
  if (input->kind == CTF_K_FORWARD) {
    const node_id_t definition = sole_definition(matcher->input_partition, input->name);
    pair.input = definition != 0 ? definition : pair.input;
  }
  uint32_t* is_matched = verdict(matcher, pair);
  if (!*is_matched) {
    *is_matched = true;
    APPEND(matcher->pairs, matcher->pair_count, pair);
  }
}

static bool compare(matcher_t* matcher, size_t at) {
  const pair_t pair = matcher->pairs[at];
  const node_t* input = &matcher->inputs->nodes[pair.input];
  const node_t* output = &matcher->output->nodes[pair.output];
  if (input->kind == CTF_K_FORWARD ||
      (output->kind == CTF_K_FORWARD && pair.rule == OR_FORWARDED)) {
    return input->name == output->name;
  }
  if (input->label != output->label) {
    return false;
  }
  const bool holds_nothing = input->kind == CTF_K_POINTER || input->kind == CTF_K_FUNCTION;
  const rule_t rule = pair.rule == BY_VALUE && holds_nothing ? OR_FORWARDED : pair.rule;
  for (uint32_t edge = 0; edge < input->edge_count; ++edge) {
    assume(matcher, (pair_t){cited(matcher->inputs, pair.input, edge),
                             cited(matcher->output, pair.output, edge), rule, at});
  }
  return true;
}

bool matches(matcher_t* matcher, node_id_t input, node_id_t output, rule_t rule) {
  matcher->pair_count = 0;
  assume(matcher, (pair_t){input, output, rule, 0});
  for (size_t at = 0; at < matcher->pair_count; ++at) {
    if (!compare(matcher, at)) {
      matcher->mismatch = at;
      for (size_t assumed = 0; assumed < matcher->pair_count; ++assumed) {
        *verdict(matcher, matcher->pairs[assumed]) = false;
      }
      return false;
    }
  }
  return true;
}

void print_mismatch(const matcher_t* matcher) {
  for (size_t at = matcher->mismatch;; at = matcher->pairs[at].cited_by) {
    printf("%s %s became %s\n", at == matcher->mismatch ? "the input's" : "  cited where",
           describe(matcher->inputs, matcher->pairs[at].input),
           describe(matcher->output, matcher->pairs[at].output));
    if (at == 0) {
      return;
    }
  }
}

void free_matcher(matcher_t* matcher) {
  map_clear(&matcher->matched);
  free(matcher->pairs);
}
