/* The types, variables and symbols of many dicts, read once through the public queries. */

#ifndef TESTS_PROPERTY_TYPE_GRAPH_H
#define TESTS_PROPERTY_TYPE_GRAPH_H

#include "tables.h"

/* A position among a graph's nodes. Node 0 is type 0 of every dict. */
typedef uint32_t node_id_t;

typedef struct node {
  /* A digest of all that the type says, except its root flag and which types it cites. */
  uint64_t label;
  /* A digest of its namespace and name; 0 if it has no name, or is a function type. */
  uint64_t name;
  uint32_t first_edge, edge_count;
  uint8_t kind; /* A slice is CTF_K_SLICE. */
  bool is_root;
  bool has_tag; /* It is a named struct, union or enum, or a forward. */
} node_t;

typedef enum table { VARIABLES, OBJECTS, FUNCTIONS, TABLES } table_t;

typedef struct binding {
  table_t table;
  const char* name;
  node_id_t type;
} binding_t;

/* One dict's share of a graph. */
typedef struct unit {
  ctf_dict_t* dict;
  size_t file; /* The number of the archive that it came from. */
  bool is_child;
  node_id_t first, end, parent_first;
  binding_t* bindings;
  size_t binding_count;
} unit_t;

/* It starts zeroed. */
typedef struct graph {
  node_t* nodes;
  node_id_t* edges;
  unit_t* units;
  ctf_archive_t** files;
  size_t node_count, edge_count, unit_count, file_count;
} graph_t;

/* Each takes over its argument. An archive's parent comes before its children. */
void add_dict(graph_t* graph, ctf_dict_t* dict);
void add_archive(graph_t* graph, ctf_archive_t* archive);
void free_graph(graph_t* graph);

node_id_t node_of(const unit_t* unit, ctf_id_t type);
/* The node must be the unit's own. */
ctf_id_t type_of(const unit_t* unit, node_id_t node);

static inline node_id_t cited(const graph_t* graph, node_id_t node, uint32_t edge) {
  return graph->edges[graph->nodes[node].first_edge + edge];
}
static inline bool defines_tag(const node_t* node) {
  return node->has_tag && node->kind != CTF_K_FORWARD;
}
/* Looks through typedefs and qualifiers. */
const node_t* resolved(const graph_t* graph, node_id_t node);

/* For a message just before the program ends: the text is never freed. */
const char* describe(const graph_t* graph, node_id_t node);

#endif
