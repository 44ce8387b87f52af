/* Repeats a type of shapes.c, of which the linker keeps one copy. */

typedef struct point {
  double x, y;
} point_t;

struct scene {
  point_t camera;
  struct shape* shapes;
};

struct scene stage;
