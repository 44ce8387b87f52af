/* Cycles and anonymous types, without the unions and arguments that GNU's copies lose. */

typedef struct node node_t;
struct opaque;

typedef struct {
  int x, y;
} point_t;

struct tree {
  node_t* root;
  const struct tree* parent;
  struct opaque* secret;
  enum { LEAF, BRANCH } kinds[2][3];
};

struct node {
  node_t* next;
  node_t* children[4];
  struct tree* owner;
  struct {
    point_t low, high;
    struct node* nearest;
  } bounds, old_bounds;
  struct {
    unsigned colour : 1;
    unsigned depth : 7;
  };
  node_t* (*make)(void);
  volatile enum state { IDLE, BUSY = -1 } state;
  double weight;
};

/* GNU's copy grows to hold the whole of the bit-field's storage unit. */
struct __attribute__((packed)) {
  char tag;
  int length : 20;
} header;

node_t first;
struct tree forest[2];
point_t* origin;
