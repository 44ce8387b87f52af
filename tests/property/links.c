/* Checks that after a default link every input still sees its own types, all the way down.

   Usage: links random COUNT
          links files ['struct TAG']... FILE...

   Each program is linked in both sharing modes, with and without many-to-one CU mappings. The named
   structs must be complete in the parent and in no child. */

#include "matcher.h"
#include "programs.h"

#include <ctf-ext.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP_SIZE = 3 };

/* The names in one output dict, by digest. */
typedef struct scope {
  map_t bindings, outlines;
} scope_t;

/* What the inputs have that excuses the link. */
typedef struct excuses {
  map_t held_forwards;  /* By tag. */
  map_t clashing_enums; /* By class. */
} excuses_t;

typedef struct link {
  const program_t* program;
  const excuses_t* excuses;
  graph_t output;
  partition_t partition;
  matcher_t matcher;
  scope_t parent;
} link_t;

/* The inputs that share a child, which holds each name once. So one of their uses of a name must
   come out right. */
typedef struct group {
  const unit_t *first, *end;
  const unit_t* view; /* The child, or the parent if there is none. */
  scope_t child;
  map_t satisfied;
} group_t;

static unsigned long names_checked, bindings_checked, children_seen, sole_tags_seen;

/* Data and function symbols share their names. */
static uint64_t binding_key(const binding_t* binding) {
  return mix_text(binding->table == VARIABLES ? 100 : 101, binding->name);
}

static scope_t index_scope(const link_t* link, const unit_t* unit) {
  scope_t scope = {0};
  for (size_t i = 0; i < unit->binding_count; ++i) {
    *map_at(&scope.bindings, binding_key(&unit->bindings[i])) = unit->bindings[i].type;
  }
  for (node_id_t id = unit->first; id < unit->end; ++id) {
    *map_at(&scope.outlines, link->partition.outlines[id]) = id;
  }
  return scope;
}

static void free_scope(scope_t* scope) {
  map_clear(&scope->bindings);
  map_clear(&scope->outlines);
}

/* Such a symbol's entry is dropped if another definition wins. ../chains/ checks which does. */
static bool is_weak(const unit_t* input, const binding_t* binding) {
  const ctf_sect_t table = ctf_getsymsect(input->dict);
  const char* names = ctf_getstrsect(input->dict).cts_data;
  const Elf64_Sym* symbols = table.cts_entsize == sizeof *symbols ? table.cts_data : NULL;
  for (size_t i = 0; symbols != NULL && i < table.cts_size / sizeof *symbols; ++i) {
    if (strcmp(names + symbols[i].st_name, binding->name) == 0) {
      return ELF64_ST_BIND(symbols[i].st_info) == STB_WEAK;
    }
  }
  return false;
}

static void check_binding(link_t* link, group_t* group, const unit_t* input,
                          const binding_t* binding, bool is_final) {
  const graph_t* inputs = &link->program->graph;
  const uint64_t key = binding_key(binding);
  const bool is_dropped =
      binding->table == VARIABLES && resolved(inputs, binding->type)->kind == CTF_K_UNKNOWN;
  if (is_dropped || map_find(&group->satisfied, key)) {
    return;
  }
  const node_id_t in_child = map_find(&group->child.bindings, key);
  const node_id_t found = in_child != 0 ? in_child : map_find(&link->parent.bindings, key);
  if (matches(&link->matcher, binding->type, found, EXACTLY)) {
    *map_at(&group->satisfied, key) = true;
    ++bindings_checked;
  } else if (is_final && !is_weak(input, binding)) {
    print_mismatch(&link->matcher);
    fail("%s %s has another type", binding->table == VARIABLES ? "variable" : "symbol",
         binding->name);
  }
}

static node_id_t look_up(const unit_t* view, const unit_t* input, node_id_t id) {
  char* name = ctf_type_aname(input->dict, type_of(input, id));
  const ctf_id_t found = name != NULL ? ctf_lookup_by_name(view->dict, name) : CTF_ERR;
  free(name);
  return found == CTF_ERR ? 0 : node_of(view, found);
}

static bool is_clashing_enum(const link_t* link, node_id_t id) {
  const partition_t* partition = &link->program->partition;
  const node_t* node = &link->program->graph.nodes[id];
  const node_id_t meant = node->kind == CTF_K_FORWARD ? sole_definition(partition, node->name) : id;
  return map_find(&link->excuses->clashing_enums, partition->classes[meant]);
}

static void check_name(link_t* link, group_t* group, const unit_t* input, node_id_t id,
                       bool is_final) {
  const node_t* node = &link->program->graph.nodes[id];
  const bool is_forward = node->kind == CTF_K_FORWARD;
  /* A forward matches too much to speak for a definition. */
  const uint64_t key = mix(node->name, is_forward);
  if (!node->is_root || node->name == 0 || node->kind == CTF_K_UNKNOWN ||
      map_find(&group->satisfied, key)) {
    return;
  }
  const node_id_t found = look_up(group->view, input, id);
  const bool may_be_hidden = group->end - group->first > 1 && is_clashing_enum(link, id);
  if (may_be_hidden && !defines_tag(&link->output.nodes[found])) {
    return;
  }
  if (matches(&link->matcher, id, found, is_forward ? OR_FORWARDED : BY_VALUE)) {
    *map_at(&group->satisfied, key) = true;
    ++names_checked;
  } else if (is_final) {
    print_mismatch(&link->matcher);
    fail("looking up %s finds another type", describe(&link->program->graph, id));
  }
}

/* This covers the types that no name or symbol leads to. */
static void check_kept(const link_t* link, const group_t* group, node_id_t id) {
  const uint64_t outline = link->program->partition.outlines[id];
  if (link->program->graph.nodes[id].kind != CTF_K_FORWARD &&
      !map_find(&link->parent.outlines, outline) && !map_find(&group->child.outlines, outline)) {
    fail("%s is lost", describe(&link->program->graph, id));
  }
}

static void check_group(link_t* link, group_t group) {
  if (group.view->is_child) {
    group.child = index_scope(link, group.view);
  }
  for (int is_final = false; is_final <= true; ++is_final) {
    for (const unit_t* input = group.first; input < group.end; ++input) {
      for (size_t i = 0; i < input->binding_count; ++i) {
        check_binding(link, &group, input, &input->bindings[i], is_final);
      }
      for (node_id_t id = input->first; id < input->end; ++id) {
        check_name(link, &group, input, id, is_final);
        if (is_final) {
          check_kept(link, &group, id);
        }
      }
    }
  }
  map_clear(&group.satisfied);
  free_scope(&group.child);
}

static uint64_t cu_key(const char* name) { return mix_text(0, name != NULL ? name : "unnamed-CU"); }

static void check_inputs(link_t* link, size_t group_size) {
  map_t children = {0};
  for (size_t i = 1; i < link->output.unit_count; ++i, ++children_seen) {
    *map_at(&children, cu_key(ctf_cuname(link->output.units[i].dict))) = i;
  }
  const graph_t* inputs = &link->program->graph;
  const unit_t* const end = inputs->units + inputs->unit_count;
  for (const unit_t *first = inputs->units, *next; first < end; first = next) {
    next = first + 1;
    while (group_size != 0 && next < end && next->file / group_size == first->file / group_size) {
      ++next;
    }
    const char* name =
        group_size != 0 ? group_name(first->file, group_size) : ctf_cuname(first->dict);
    const unit_t* view = &link->output.units[map_find(&children, cu_key(name))];
    check_group(link, (group_t){.first = first, .end = next, .view = view});
  }
  map_clear(&children);
}

/* Maps each tag to a struct, union or array that holds a forward to it by value. */
static map_t forwards_held(const graph_t* graph) {
  map_t holders = {0};
  for (node_id_t id = 0; id < graph->node_count; ++id) {
    const node_t* node = &graph->nodes[id];
    if (node->kind == CTF_K_STRUCT || node->kind == CTF_K_UNION || node->kind == CTF_K_ARRAY) {
      for (uint32_t edge = 0; edge < node->edge_count; ++edge) {
        const node_t* held = resolved(graph, cited(graph, id, edge));
        if (held->kind == CTF_K_FORWARD) {
          *map_at(&holders, held->name) = id;
        }
      }
    }
  }
  return holders;
}

static void check_no_forward_is_held(const link_t* link) {
  map_t held = forwards_held(&link->output);
  for (size_t i = 0; i < held.capacity; ++i) {
    if (held.slots[i].is_used && !map_find(&link->excuses->held_forwards, held.slots[i].key)) {
      fail("%s holds a forward by value", describe(&link->output, held.slots[i].value));
    }
  }
  map_clear(&held);
}

/* tags maps each tag to a type of that tag in the graph. */
static void require_only_in_parent(const link_t* link, const map_t* tags, const graph_t* graph) {
  map_t in_parent = {0};
  for (node_id_t id = 0; id < link->output.node_count; ++id) {
    const node_t* node = &link->output.nodes[id];
    if (defines_tag(node) && map_find(tags, node->name)) {
      if (id >= link->output.units[0].end) {
        fail("%s is not shared", describe(&link->output, id));
      }
      *map_at(&in_parent, node->name) |= node->is_root;
    }
  }
  for (size_t i = 0; i < tags->capacity; ++i) {
    if (tags->slots[i].is_used && !map_find(&in_parent, tags->slots[i].key)) {
      fail("%s is not defined and root in the parent", describe(graph, tags->slots[i].value));
    }
  }
  map_clear(&in_parent);
}

/* Two enums with an enumerator of one name cannot both be root in a dict. Returns their classes. */
static map_t enums_that_clash(const program_t* program) {
  const graph_t* inputs = &program->graph;
  const uint64_t* classes = program->partition.classes;
  map_t seen = {0};
  map_t bearers = {0};
  map_t clashing = {0};
  for (const unit_t* input = inputs->units; input < inputs->units + inputs->unit_count; ++input) {
    for (node_id_t id = input->first; id < input->end; ++id) {
      if (inputs->nodes[id].kind != CTF_K_ENUM || (*map_at(&seen, classes[id]))++ > 0) {
        continue;
      }
      ctf_next_t* next = NULL;
      for (const char* name;
           (name = ctf_enum_next(input->dict, type_of(input, id), &next, NULL)) != NULL;) {
        uint32_t* bearer = map_at(&bearers, mix_text(0, name));
        if (*bearer != 0) {
          *map_at(&clashing, classes[*bearer]) = true;
          *map_at(&clashing, classes[id]) = true;
        }
        *bearer = id;
      }
    }
  }
  map_clear(&seen);
  map_clear(&bearers);
  return clashing;
}

static void check_sharing(const link_t* link) {
  const program_t* program = link->program;
  map_t tags = {0};
  for (node_id_t id = 0; id < program->graph.node_count; ++id) {
    const node_t* node = &program->graph.nodes[id];
    if (defines_tag(node) && node->is_root && sole_definition(&program->partition, node->name) &&
        !is_clashing_enum(link, id)) {
      *map_at(&tags, node->name) = id;
    }
  }
  sole_tags_seen += tags.count;
  require_only_in_parent(link, &tags, &program->graph);
  map_clear(&tags);

  const unit_t* parent = link->output.units;
  for (size_t i = 0; i < program->shared_tag_count; ++i) {
    const ctf_id_t type = ctf_lookup_by_name(parent->dict, program->shared_tags[i]);
    if (type == CTF_ERR) {
      fail("the parent has no %s", program->shared_tags[i]);
    }
    *map_at(&tags, link->output.nodes[node_of(parent, type)].name) = node_of(parent, type);
  }
  require_only_in_parent(link, &tags, &link->output);
  map_clear(&tags);
}

static void check_link(const program_t* program, const excuses_t* excuses, int flags,
                       size_t group_size) {
  set_context("%s, flags %d, groups of %zu", program->title, flags, group_size);
  const file_t result = link_files(program->files, program->file_count, flags, group_size);
  link_t link = {.program = program, .excuses = excuses};
  add_archive(&link.output, open_archive(&result));
  link.partition = partition_types(&link.output, FORWARDS_DIFFER);
  link.matcher = (matcher_t){
      .inputs = &program->graph, .input_partition = &program->partition, .output = &link.output};
  link.parent = index_scope(&link, link.output.units);

  check_inputs(&link, group_size);
  check_no_forward_is_held(&link);
  for (size_t i = 1; i < link.output.unit_count; ++i) {
    require_distinct_types(&link.output, &link.partition, &link.output.units[i]);
  }
  if (flags == CTF_LINK_SHARE_UNCONFLICTED) {
    check_sharing(&link);
  }

  free_scope(&link.parent);
  free_matcher(&link.matcher);
  free_partition(&link.partition);
  free_graph(&link.output);
  free((void*)result.bytes.cts_data);
}

static void check_all_modes(const program_t* program) {
  excuses_t excuses = {forwards_held(&program->graph), enums_that_clash(program)};
  /* A group of one file still has many dicts if that file is an archive. */
  const size_t group_size = program->file_count > GROUP_SIZE ? GROUP_SIZE : 1;
  for (int mode = 0; mode < 4; ++mode) {
    check_link(program, &excuses,
               mode % 2 ? CTF_LINK_SHARE_DUPLICATED : CTF_LINK_SHARE_UNCONFLICTED,
               mode / 2 ? group_size : 0);
  }
  map_clear(&excuses.held_forwards);
  map_clear(&excuses.clashing_enums);
}

int main(int argc, char** argv) {
  for_each_program(argc - 1, argv + 1, check_all_modes);
  printf("%lu names, %lu variables and symbols and %lu shared tags are right, with %lu children\n",
         names_checked, bindings_checked, sole_tags_seen, children_seen);
  return names_checked > 0 && bindings_checked > 0 && children_seen > 0 ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}
