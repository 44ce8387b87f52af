#include "shapes.h"

#include <stddef.h>

int printf(const char* format, ...);
int first_area(point* corner);
int second_sum(point* corner);

struct padded main_padded;

int main(void) {
  point corner = {6, 7};
  printf("%d %d %zu %zu %zu %zu\n", first_area(&corner), second_sum(&corner), sizeof main_padded,
         offsetof(struct padded, count), offsetof(struct padded, callback),
         offsetof(struct padded, wide));
  return 0;
}
