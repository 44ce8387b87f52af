/* The types of the stored files. Only struct node is laid out differently on a 32-bit host. */
typedef unsigned short port_t;

enum colour { RED, GREEN = 5, BLUE = -2 };

union value {
  int whole;
  float real;
  char bytes[10];
};

struct record {
  char tag;
  int count;
  port_t ports[3];
  unsigned low : 3;
  int middle : 7;
  unsigned high : 20;
  enum colour colour;
  union value value;
  struct {
    short x;
    short y;
  } at;
};

struct node {
  struct node* next;
  const volatile struct record* record;
  struct opaque* restrict handle;
  int (*print)(const char*, ...);
  double weight;
};

/* Only the child uses this. */
struct extra {
  short kind;
  struct record record;
  port_t port;
};
