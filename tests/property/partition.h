/* Sorts a graph's types into classes of equal ones, by refining digests until none splits. */

#ifndef TESTS_PROPERTY_PARTITION_H
#define TESTS_PROPERTY_PARTITION_H

#include "type_graph.h"

typedef enum forwards {
  FORWARDS_DIFFER,  /* A forward equals only forwards. */
  FORWARDS_RESOLVE, /* Citing one is citing its tag's definition, if all of those are equal. */
} forwards_t;

typedef struct partition {
  /* By node. Types are equal all the way down if their classes are. */
  uint64_t* classes;
  /* By node: a digest down to the tags that the type cites. It compares between graphs. */
  uint64_t* outlines;
  map_t first_definitions, disputed_tags;
} partition_t;

partition_t partition_types(const graph_t* graph, forwards_t forwards);
void free_partition(partition_t* partition);

/* A definition of the tag if there is one and all are equal, or else 0. */
node_id_t sole_definition(const partition_t* partition, uint64_t tag);

/* Ends the program if two of the unit's own types are equal. */
void require_distinct_types(const graph_t* graph, const partition_t* partition, const unit_t* unit);

#endif
