#include "types.h"

struct clash {
  char large[24];
};

struct extra second_extra;
struct clash second_clash;

port_t port_of(struct extra* extra, ...) { return extra->port; }
