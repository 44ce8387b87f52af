#include "type_graph.h"

#include <ctf-ext.h>
#include <stdlib.h>

enum { DESCRIPTION_SIZE = 400 };

typedef struct reader {
  graph_t* graph;
  unit_t* unit;
  uint64_t label;
} reader_t;

node_id_t node_of(const unit_t* unit, ctf_id_t type) {
  if (type == 0) {
    return 0;
  }
  return type & CHILD_BIT ? unit->first + (type - CHILD_BIT - 1) : unit->parent_first + (type - 1);
}

ctf_id_t type_of(const unit_t* unit, node_id_t node) {
  return (unit->is_child ? CHILD_BIT : 0) + 1 + (node - unit->first);
}

static void add(reader_t* reader, uint64_t value) { reader->label = mix(reader->label, value); }

static node_id_t existing_node(const unit_t* unit, ctf_id_t type) {
  if (type != 0 && ctf_ext_type_kind_unsliced(unit->dict, type) < 0) {
    fail("type %lx is cited, but: %s", type, ctf_errmsg(ctf_errno(unit->dict)));
  }
  return node_of(unit, type);
}

static void cite(reader_t* reader, ctf_id_t type) {
  APPEND(reader->graph->edges, reader->graph->edge_count, existing_node(reader->unit, type));
}

static int read_member(const char* name, ctf_id_t type, unsigned long offset, void* reader) {
  add(reader, mix_text(offset, name));
  cite(reader, type);
  return 0;
}

static int read_enumerator(const char* name, int value, void* reader) {
  add(reader, mix_text((uint64_t)value, name));
  return 0;
}

static int read_function(reader_t* reader, ctf_dict_t* dict, ctf_id_t type) {
  ctf_funcinfo_t info;
  if (ctf_func_type_info(dict, type, &info) != 0) {
    return -1;
  }
  ctf_id_t* arguments = allocate(info.ctc_argc, sizeof *arguments);
  const int status = ctf_func_type_args(dict, type, info.ctc_argc, arguments);
  add(reader, info.ctc_flags);
  cite(reader, info.ctc_return);
  for (uint32_t i = 0; i < info.ctc_argc; ++i) {
    cite(reader, arguments[i]);
  }
  free(arguments);
  return status;
}

static int read_scalar(reader_t* reader, ctf_dict_t* dict, ctf_id_t type) {
  ctf_encoding_t encoding = {0, 0, 0};
  const int status = ctf_type_encoding(dict, type, &encoding);
  add(reader, mix(mix(encoding.cte_format, encoding.cte_offset), encoding.cte_bits));
  add(reader, ctf_type_size(dict, type));
  return status;
}

static int read_fields(reader_t* reader, ctf_id_t type, int kind) {
  ctf_dict_t* dict = reader->unit->dict;
  switch (kind) {
  case CTF_K_SLICE:
    cite(reader, ctf_type_reference(dict, type));
    return read_scalar(reader, dict, type);
  case CTF_K_INTEGER:
  case CTF_K_FLOAT:
    return read_scalar(reader, dict, type);
  case CTF_K_STRUCT:
  case CTF_K_UNION:
    add(reader, ctf_type_size(dict, type));
    return ctf_member_iter(dict, type, read_member, reader);
  case CTF_K_ENUM:
    add(reader, ctf_type_size(dict, type));
    return ctf_enum_iter(dict, type, read_enumerator, reader);
  case CTF_K_ARRAY: {
    /* By its true bounds, which a merge may store the other way round. */
    ctf_arinfo_t bounds[16] = {{0, 0, 0}};
    const int count = ctf_ext_array_bounds(dict, type, bounds, 16);
    for (int i = 0; i < count && i < 16; ++i) {
      add(reader, bounds[i].ctr_nelems);
    }
    cite(reader, bounds[0].ctr_contents);
    cite(reader, bounds[0].ctr_index);
    return count < 0 || count > 16 ? -1 : 0;
  }
  case CTF_K_FUNCTION:
    return read_function(reader, dict, type);
  case CTF_K_FORWARD:
  case CTF_K_UNKNOWN:
    return 0;
  default:
    cite(reader, ctf_type_reference(dict, type));
    return 0;
  }
}

static int read_type(ctf_id_t type, int is_root, void* argument) {
  reader_t* reader = argument;
  graph_t* graph = reader->graph;
  ctf_dict_t* dict = reader->unit->dict;
  const int kind = ctf_ext_type_kind_unsliced(dict, type);
  node_t node = {.first_edge = graph->edge_count, .kind = kind, .is_root = is_root != 0};
  const char* name = ctf_type_name_raw(dict, type);
  if (name != NULL && *name != '\0' && kind != CTF_K_FUNCTION) {
    const int meant = kind == CTF_K_FORWARD ? ctf_type_kind_forwarded(dict, type) : kind;
    node.has_tag = meant == CTF_K_STRUCT || meant == CTF_K_UNION || meant == CTF_K_ENUM;
    node.name = mix_text(node.has_tag ? meant : 0, name);
  }
  reader->label = mix(kind, node.name);
  if (node_of(reader->unit, type) != graph->node_count || read_fields(reader, type, kind) != 0) {
    return -1;
  }
  node.edge_count = graph->edge_count - node.first_edge;
  node.label = mix(reader->label, node.edge_count);
  APPEND(graph->nodes, graph->node_count, node);
  return 0;
}

static void read_bindings(unit_t* unit, table_t table) {
  ctf_next_t* next = NULL;
  for (;;) {
    const char* name = NULL;
    const ctf_id_t type = table == VARIABLES
                              ? ctf_variable_next(unit->dict, &next, &name)
                              : ctf_symbol_next(unit->dict, &next, &name, table == FUNCTIONS);
    if (type == CTF_ERR) {
      break;
    }
    APPEND(unit->bindings, unit->binding_count,
           (binding_t){table, name, existing_node(unit, type)});
  }
  if (ctf_errno(unit->dict) != ECTF_NEXT_END) {
    fail("cannot list variables or symbols: %s", ctf_errmsg(ctf_errno(unit->dict)));
  }
}

/* parent_first is 0 unless the dict is a child. */
static void add_unit(graph_t* graph, ctf_dict_t* dict, node_id_t parent_first) {
  if (graph->node_count == 0) {
    APPEND(graph->nodes, graph->node_count, (node_t){0});
  }
  unit_t unit = {.dict = dict, .file = graph->file_count, .is_child = parent_first != 0};
  unit.first = graph->node_count;
  unit.parent_first = unit.is_child ? parent_first : unit.first;
  if (ctf_type_iter_all(dict, read_type, &(reader_t){graph, &unit, 0}) != 0) {
    fail("cannot read type %lx: %s", type_of(&unit, graph->node_count),
         ctf_errmsg(ctf_errno(dict)));
  }
  unit.end = graph->node_count;
  for (table_t table = 0; table < TABLES; ++table) {
    read_bindings(&unit, table);
  }
  APPEND(graph->units, graph->unit_count, unit);
}

void add_dict(graph_t* graph, ctf_dict_t* dict) { add_unit(graph, dict, 0); }

void add_archive(graph_t* graph, ctf_archive_t* archive) {
  int error = 0;
  ctf_dict_t* dict = ctf_dict_open(archive, NULL, &error);
  if (dict == NULL) {
    fail("cannot open a parent: %s", ctf_errmsg(error));
  }
  add_dict(graph, dict);
  const unit_t parent = graph->units[graph->unit_count - 1];
  ctf_next_t* next = NULL;
  while ((dict = ctf_archive_next(archive, &next, NULL, true, &error)) != NULL) {
    if (ctf_import(dict, parent.dict) != 0) {
      fail("cannot import a parent: %s", ctf_errmsg(ctf_errno(dict)));
    }
    add_unit(graph, dict, parent.first);
  }
  if (error != ECTF_NEXT_END) {
    fail("cannot open a child: %s", ctf_errmsg(error));
  }
  APPEND(graph->files, graph->file_count, archive);
}

void free_graph(graph_t* graph) {
  while (graph->unit_count > 0) {
    const unit_t* unit = &graph->units[--graph->unit_count];
    ctf_dict_close(unit->dict);
    free(unit->bindings);
  }
  for (size_t i = 0; i < graph->file_count; ++i) {
    ctf_close(graph->files[i]);
  }
  free(graph->nodes);
  free(graph->edges);
  free(graph->units);
  free(graph->files);
}

const node_t* resolved(const graph_t* graph, node_id_t node) {
  for (;; node = cited(graph, node, 0)) {
    const int kind = graph->nodes[node].kind;
    if (kind != CTF_K_TYPEDEF && kind != CTF_K_CONST && kind != CTF_K_VOLATILE &&
        kind != CTF_K_RESTRICT) {
      return &graph->nodes[node];
    }
  }
}

const char* describe(const graph_t* graph, node_id_t node) {
  for (const unit_t* unit = graph->units; unit < graph->units + graph->unit_count; ++unit) {
    if (unit->first <= node && node < unit->end) {
      const ctf_id_t type = type_of(unit, node);
      const char* name = ctf_type_aname(unit->dict, type);
      const char* owner = ctf_cuname(unit->dict);
      char* text = allocate(DESCRIPTION_SIZE, 1);
      snprintf(text, DESCRIPTION_SIZE, "%s%s (%lx in %s)",
               graph->nodes[node].kind == CTF_K_FORWARD ? "forward " : "",
               name != NULL ? name : "?", type, owner != NULL ? owner : "the parent");
      return text;
    }
  }
  return "no type";
}
