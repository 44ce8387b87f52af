/* Compares an input's type with an output's, all the way down. */

#ifndef TESTS_PROPERTY_MATCHER_H
#define TESTS_PROPERTY_MATCHER_H

#include "partition.h"

/* Under each rule, an input's forward stands for its tag's sole definition. If there is none, it
   matches any type of that tag. */
typedef enum rule {
  EXACTLY,
  BY_VALUE,     /* Exactly, until a pointer or function leads to OR_FORWARDED. */
  OR_FORWARDED, /* The output may have a forward in place of a definition. */
} rule_t;

/* Set the first three fields, and zero the rest. */
typedef struct matcher {
  const graph_t* inputs;
  const partition_t* input_partition; /* Made with FORWARDS_RESOLVE. */
  const graph_t* output;
  map_t matched;
  struct pair* pairs;
  size_t pair_count, mismatch;
} matcher_t;

bool matches(matcher_t* matcher, node_id_t input, node_id_t output, rule_t rule);
/* After a failed match: prints the way from the difference back to the types asked about. */
void print_mismatch(const matcher_t* matcher);
void free_matcher(matcher_t* matcher);

#endif
