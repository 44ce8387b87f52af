#include "partition.h"

#include <stdlib.h>
#include <string.h>

/* Puts each type after the tagless types that it cites. Every cycle of C passes through a tag. */
static node_id_t* order_nodes(const graph_t* graph) {
  enum { NEW, OPEN, DONE };
  node_id_t* order = allocate(graph->node_count, sizeof *order);
  uint8_t* states = allocate(graph->node_count, 1);
  struct frame {
    node_id_t node;
    uint32_t edge;
  }* stack = allocate(graph->node_count, sizeof *stack);
  size_t count = 0;
  for (node_id_t start = 0; start < graph->node_count; ++start) {
    stack[0] = (struct frame){start, 0};
    for (size_t depth = states[start] == NEW; depth > 0;) {
      struct frame* top = &stack[depth - 1];
      states[top->node] = OPEN;
      if (top->edge == graph->nodes[top->node].edge_count) {
        states[order[count++] = top->node] = DONE;
        --depth;
        continue;
      }
      const node_id_t next = cited(graph, top->node, top->edge++);
      if (graph->nodes[next].has_tag || states[next] == DONE) {
        continue;
      }
      if (states[next] == OPEN) {
        fail("%s is in a cycle without a tag", describe(graph, next));
      }
      stack[depth++] = (struct frame){next, 0};
    }
  }
  free(stack);
  free(states);
  return order;
}

/* as_cited holds what a citation of each node counts as. This renews it for tagless nodes. */
static void refine(const graph_t* graph, const node_id_t* order, uint64_t* classes,
                   uint64_t* as_cited) {
  for (size_t i = 0; i < graph->node_count; ++i) {
    const node_t* node = &graph->nodes[order[i]];
    uint64_t digest = node->label;
    for (uint32_t edge = 0; edge < node->edge_count; ++edge) {
      digest = mix(digest, as_cited[graph->edges[node->first_edge + edge]]);
    }
    classes[order[i]] = digest;
    if (!node->has_tag) {
      as_cited[order[i]] = digest;
    }
  }
}

/* Notes the tags whose definitions now differ, and returns how many classes have a tag. */
static size_t find_disputes(const graph_t* graph, partition_t* partition) {
  map_t seen = {0};
  for (node_id_t id = 0; id < graph->node_count; ++id) {
    const node_t* node = &graph->nodes[id];
    if (node->has_tag && (*map_at(&seen, partition->classes[id]))++ == 0 && defines_tag(node)) {
      uint32_t* first = map_at(&partition->first_definitions, node->name);
      if (*first == 0) {
        *first = id;
      } else if (*first != id) {
        *map_at(&partition->disputed_tags, node->name) = true;
      }
    }
  }
  const size_t count = seen.count;
  map_clear(&seen);
  return count;
}

partition_t partition_types(const graph_t* graph, forwards_t forwards) {
  const size_t count = graph->node_count;
  partition_t partition = {.classes = allocate(count, sizeof(uint64_t)),
                           .outlines = allocate(count, sizeof(uint64_t))};
  node_id_t* order = order_nodes(graph);
  uint64_t* as_cited = allocate(count, sizeof *as_cited);
  for (node_id_t id = 0; id < count; ++id) {
    as_cited[id] = graph->nodes[id].name;
  }
  refine(graph, order, partition.outlines, as_cited);
  memcpy(partition.classes, partition.outlines, count * sizeof(uint64_t));
  for (size_t before = 0, now; (now = find_disputes(graph, &partition)) > before; before = now) {
    for (node_id_t id = 0; id < count; ++id) {
      const node_t* node = &graph->nodes[id];
      if (node->has_tag &&
          (forwards == FORWARDS_DIFFER || map_find(&partition.disputed_tags, node->name))) {
        as_cited[id] = partition.classes[id];
      }
    }
    refine(graph, order, partition.classes, as_cited);
  }
  free(as_cited);
  free(order);
  return partition;
}

void free_partition(partition_t* partition) {
  free(partition->classes);
  free(partition->outlines);
  map_clear(&partition->first_definitions);
  map_clear(&partition->disputed_tags);
}

node_id_t sole_definition(const partition_t* partition, uint64_t tag) {
  return map_find(&partition->disputed_tags, tag) ? 0
                                                  : map_find(&partition->first_definitions, tag);
}

void require_distinct_types(const graph_t* graph, const partition_t* partition,
                            const unit_t* unit) {
  map_t seen = {0};
  for (node_id_t id = unit->first; id < unit->end; ++id) {
    uint32_t* earlier = map_at(&seen, partition->classes[id]);
    if (*earlier != 0) {
      fail("two equal types: %s and %s", describe(graph, *earlier), describe(graph, id));
    }
    *earlier = id;
  }
  map_clear(&seen);
}
