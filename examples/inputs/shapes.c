/* Some types for print_types to find. gcc describes only those that are used. */

enum color { RED, GREEN, BLUE = 10 };

typedef struct point {
  double x, y;
} point_t;

struct shape {
  char tag;
  const char* name;
  enum color fill;
  unsigned visible : 1;
  unsigned layer : 5;
  point_t corners[4];
  struct shape* next;
};

struct shape canvas;
