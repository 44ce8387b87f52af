#include "shapes.h"

struct clash {
  char large[24];
};

struct only_second {
  point* where;
  char initial;
};

struct padded second_padded;
struct clash second_clash;
struct only_second second_only;
enum colour second_colour;

int second_sum(point* corner) { return corner->x + corner->y; }
