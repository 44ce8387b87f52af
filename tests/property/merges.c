/* Checks that a merge keeps every type exactly, and holds no two equal ones.

   Usage: merges [DAMAGE] random COUNT
          merges [DAMAGE] files ['struct TAG']... FILE...

   The named structs must come out once. DAMAGE is "rival", "twin", "root", "forward" or "symbol":
   it spoils what was read of each merge, to show that the checks can fail. */

#include "damage.h"
#include "matcher.h"
#include "programs.h"

#include <ctf-ext.h>
#include <stdlib.h>

typedef struct merge {
  const program_t* program;
  graph_t output;
  unit_t* unit;
  node_id_t* images;              /* By input node. */
  uint32_t* popularity;           /* By output node: how many inputs define it as a root type. */
  map_t roots, definition_counts; /* By name. */
} merge_t;

static damage_t* damage;
static unsigned long types_checked, bindings_checked, rivals_seen;

static ctf_dict_t* merge_units(const graph_t* inputs) {
  ctf_dict_t** dicts = allocate(inputs->unit_count, sizeof(ctf_dict_t*));
  for (size_t i = 0; i < inputs->unit_count; ++i) {
    dicts[i] = inputs->units[i].dict;
  }
  int error = 0;
  ctf_dict_t* merged = ctf_ext_merge(dicts, inputs->unit_count, &error);
  if (merged == NULL) {
    fail("cannot merge: %s", ctf_errmsg(error));
  }
  free(dicts);
  return merged;
}

static void check_types(merge_t* merge) {
  const graph_t* inputs = &merge->program->graph;
  matcher_t matcher = {
      .inputs = inputs, .input_partition = &merge->program->partition, .output = &merge->output};
  const unit_t** last_users = allocate(merge->output.node_count, sizeof(const unit_t*));
  for (const unit_t* input = inputs->units; input < inputs->units + inputs->unit_count; ++input) {
    /* A parent stands for its children too. */
    uint32_t votes = 1;
    for (size_t i = 0; i < inputs->unit_count; ++i) {
      votes += ctf_parent_dict(inputs->units[i].dict) == input->dict;
    }
    for (node_id_t id = input->first; id < input->end; ++id, ++types_checked) {
      const ctf_id_t type = ctf_ext_merged_type(merge->unit->dict, input->dict, type_of(input, id));
      if (type == CTF_ERR || type >= merge->output.node_count) {
        fail("%s maps to no type", describe(inputs, id));
      }
      const node_id_t image = merge->images[id] = node_of(merge->unit, type);
      if (!matches(&matcher, id, image, EXACTLY)) {
        print_mismatch(&matcher);
        fail("%s maps to another type", describe(inputs, id));
      }
      if (inputs->nodes[id].kind != CTF_K_FORWARD && inputs->nodes[id].is_root &&
          last_users[image] != input) {
        last_users[image] = input;
        merge->popularity[image] += votes;
      }
    }
  }
  free(last_users);
  free_matcher(&matcher);
}

static void index_names(merge_t* merge) {
  for (node_id_t id = 1; id < merge->output.node_count; ++id) {
    const node_t* node = &merge->output.nodes[id];
    if (node->name == 0) {
      continue;
    }
    *map_at(&merge->definition_counts, node->name) += node->kind != CTF_K_FORWARD;
    if (node->is_root) {
      if (map_find(&merge->roots, node->name)) {
        fail("%s is a second root of its name", describe(&merge->output, id));
      }
      *map_at(&merge->roots, node->name) = id;
    }
  }
}

static void check_names(const merge_t* merge) {
  const graph_t* output = &merge->output;
  for (node_id_t id = 1; id < output->node_count; ++id) {
    const node_t* node = &output->nodes[id];
    const node_id_t root = map_find(&merge->roots, node->name);
    if (root != 0 && merge->popularity[id] > merge->popularity[root]) {
      fail("%s is root, but more inputs have %s", describe(output, root), describe(output, id));
    }
    rivals_seen += root != 0 && root != id;
    if (node->kind == CTF_K_FORWARD && map_find(&merge->definition_counts, node->name) == 1) {
      fail("%s remains beside its only definition", describe(output, id));
    }
  }
  const graph_t* inputs = &merge->program->graph;
  for (node_id_t id = 1; id < inputs->node_count; ++id) {
    const node_t* node = &inputs->nodes[id];
    if (node->is_root && node->name != 0 && !map_find(&merge->roots, node->name)) {
      fail("the name of %s has no root", describe(inputs, id));
    }
  }
}

static void check_shared_tags(const merge_t* merge) {
  for (size_t i = 0; i < merge->program->shared_tag_count; ++i) {
    const char* tag = merge->program->shared_tags[i];
    const ctf_id_t type = ctf_lookup_by_name(merge->unit->dict, tag);
    const node_t* node = &merge->output.nodes[type == CTF_ERR ? 0 : node_of(merge->unit, type)];
    const uint32_t count = map_find(&merge->definition_counts, node->name);
    if (count != 1) {
      fail("%s has %u definitions", tag, count);
    }
  }
}

static uint64_t binding_key(const binding_t* binding, node_id_t type) {
  return mix(mix_text(binding->table, binding->name), type);
}

static void check_bindings(const merge_t* merge) {
  enum { LISTED = 1, WANTED };
  const binding_t* const listed = merge->unit->bindings;
  map_t states = {0};
  for (size_t i = 0; i < merge->unit->binding_count; ++i) {
    *map_at(&states, binding_key(&listed[i], listed[i].type)) = LISTED;
  }
  const graph_t* inputs = &merge->program->graph;
  for (const unit_t* input = inputs->units; input < inputs->units + inputs->unit_count; ++input) {
    for (size_t i = 0; i < input->binding_count; ++i, ++bindings_checked) {
      const binding_t* binding = &input->bindings[i];
      uint32_t* state = map_at(&states, binding_key(binding, merge->images[binding->type]));
      if (*state == 0) {
        fail("%s, of type %s, is lost", binding->name, describe(inputs, binding->type));
      }
      *state = WANTED;
    }
  }
  for (size_t i = 0; i < merge->unit->binding_count; ++i) {
    if (map_find(&states, binding_key(&listed[i], listed[i].type)) != WANTED) {
      fail("no input gives %s the type %s", listed[i].name,
           describe(&merge->output, listed[i].type));
    }
  }
  map_clear(&states);
}

static void check_merge(const program_t* program) {
  set_context("%s", program->title);
  merge_t merge = {.program = program};
  add_dict(&merge.output, merge_units(&program->graph));
  if (damage != NULL) {
    damage(&merge.output);
  }
  merge.unit = merge.output.units;
  merge.images = allocate(program->graph.node_count, sizeof *merge.images);
  merge.popularity = allocate(merge.output.node_count, sizeof *merge.popularity);

  check_types(&merge);
  partition_t partition = partition_types(&merge.output, FORWARDS_DIFFER);
  require_distinct_types(&merge.output, &partition, merge.unit);
  index_names(&merge);
  check_names(&merge);
  check_shared_tags(&merge);
  check_bindings(&merge);

  free_partition(&partition);
  map_clear(&merge.roots);
  map_clear(&merge.definition_counts);
  free(merge.popularity);
  free(merge.images);
  free_graph(&merge.output);
}

int main(int argc, char** argv) {
  damage = argc > 1 ? find_damage(argv[1]) : NULL;
  const int skipped = damage != NULL ? 2 : 1;
  for_each_program(argc - skipped, argv + skipped, check_merge);
  printf("%lu types and %lu variables and symbols are right, with %lu hidden rivals\n",
         types_checked, bindings_checked, rivals_seen);
  return types_checked > 0 && bindings_checked > 0 && rivals_seen > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
