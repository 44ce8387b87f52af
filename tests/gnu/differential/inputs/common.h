/* Types that every unit sees, so that a link puts them in the parent. */

#include <stddef.h>
#include <stdint.h>

enum colour { RED, GREEN = 5, BLUE = -3 };
typedef enum colour colour_t;

struct node {
  struct node* next;
  const char* name;
  colour_t colour;
  union {
    long number;
    struct {
      short low, high;
    };
  };
};
typedef struct node node_t;

typedef int compare_f(const void*, const void*);
struct opaque;
