#include "types.h"

struct clash {
  int small;
};

struct record first_record;
struct node first_node;
struct clash first_clash;

int count_nodes(struct node* list, port_t port) { return list != 0 && port != 0; }
