/* What a dict stores about one type, read through calls that GNU 2.40 has too. */

#ifndef TESTS_PROPERTY_SHAPE_H
#define TESTS_PROPERTY_SHAPE_H

#include "common.h"

/* Receives the parts of a type in a fixed order. */
typedef struct shape_sink {
  void (*number)(void* state, int64_t value);
  void (*text)(void* state, const char* text);
  void (*reference)(void* state, ctf_id_t type);
  void* state;
} shape_sink_t;

/* Sends the kind and all that depends on it, but not the type's own name. */
void send_shape(ctf_dict_t* dict, ctf_id_t type, const shape_sink_t* sink);

/* Sends the ID, visibility, name and shape of each type. */
void send_types(ctf_dict_t* dict, const shape_sink_t* sink);

/* The type's own name, or "". */
const char* raw_name(ctf_dict_t* dict, ctf_id_t type);

#endif
