#include "damage.h"

#include <string.h>

/* Another definition of the same tag, or 0. */
static node_id_t rival_of(const graph_t* graph, node_id_t id) {
  for (node_id_t other = 1; defines_tag(&graph->nodes[id]) && other < graph->node_count; ++other) {
    if (other != id && defines_tag(&graph->nodes[other]) &&
        graph->nodes[other].name == graph->nodes[id].name) {
      return other;
    }
  }
  return 0;
}

static void append_hidden(graph_t* graph, node_t node) {
  node.is_root = false;
  APPEND(graph->nodes, graph->node_count, node);
  graph->units[0].end = graph->node_count;
}

/* Only to a rival that looks the same, so that the difference lies further down. */
static void point_at_rival(graph_t* graph) {
  for (node_id_t id = 1; id < graph->node_count; ++id) {
    if (graph->nodes[id].kind == CTF_K_POINTER) {
      node_id_t* target = &graph->edges[graph->nodes[id].first_edge];
      const node_id_t rival = rival_of(graph, *target);
      if (rival != 0 && graph->nodes[rival].label == graph->nodes[*target].label) {
        *target = rival;
        return;
      }
    }
  }
}

/* Unrolls a struct that points to itself, so that the twins cite different types. */
static void add_twin(graph_t* graph) {
  for (node_id_t id = 1; id < graph->node_count; ++id) {
    const node_t node = graph->nodes[id];
    for (uint32_t self = 0; node.kind == CTF_K_STRUCT && self < node.edge_count; ++self) {
      const node_id_t member = cited(graph, id, self);
      if (graph->nodes[member].kind != CTF_K_POINTER || cited(graph, member, 0) != id) {
        continue;
      }
      const node_id_t twin = graph->node_count;
      append_hidden(graph, node);
      graph->nodes[twin].first_edge = graph->edge_count;
      for (uint32_t edge = 0; edge < node.edge_count; ++edge) {
        APPEND(graph->edges, graph->edge_count, edge == self ? twin + 1 : cited(graph, id, edge));
      }
      append_hidden(graph, graph->nodes[member]);
      graph->nodes[twin + 1].first_edge = graph->edge_count;
      APPEND(graph->edges, graph->edge_count, twin);
      return;
    }
  }
}

static void move_root(graph_t* graph) {
  for (node_id_t id = 1; id < graph->node_count; ++id) {
    const node_id_t rival = rival_of(graph, id);
    if (rival != 0 && graph->nodes[id].is_root) {
      graph->nodes[id].is_root = false;
      graph->nodes[rival].is_root = true;
      return;
    }
  }
}

static void add_forward(graph_t* graph) {
  for (node_id_t id = 1; id < graph->node_count; ++id) {
    if (defines_tag(&graph->nodes[id]) && rival_of(graph, id) == 0) {
      const uint64_t tag = graph->nodes[id].name;
      append_hidden(graph,
                    (node_t){.label = tag, .name = tag, .kind = CTF_K_FORWARD, .has_tag = true});
      return;
    }
  }
}

static void drop_symbol(graph_t* graph) {
  graph->units[0].binding_count -= graph->units[0].binding_count > 0;
}

damage_t* find_damage(const char* name) {
  static const struct {
    const char* name;
    damage_t* damage;
  } all[] = {{"rival", point_at_rival},
             {"twin", add_twin},
             {"root", move_root},
             {"forward", add_forward},
             {"symbol", drop_symbol}};
  for (size_t i = 0; i < sizeof all / sizeof *all; ++i) {
    if (strcmp(name, all[i].name) == 0) {
      return all[i].damage;
    }
  }
  return NULL;
}
