#include "shapes.h"

struct clash {
  int small;
};

struct padded first_padded;
struct clash first_clash;
enum colour first_colour;
point first_point;

int first_area(point* corner) { return corner->x * corner->y; }
