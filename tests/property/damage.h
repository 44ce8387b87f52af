/* Faults to plant in the graph of a merged dict, each of which one check must notice. */

#ifndef TESTS_PROPERTY_DAMAGE_H
#define TESTS_PROPERTY_DAMAGE_H

#include "type_graph.h"

/* It leaves alone a graph that has nothing of the kind to spoil. */
typedef void damage_t(graph_t* graph);

/* Returns NULL if there is none of that name. */
damage_t* find_damage(const char* name);

#endif
