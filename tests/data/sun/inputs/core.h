/* Types shared by core.c and plugin.c. */
typedef unsigned long word_t;
typedef struct node node_t;
struct opaque_s;
union opaque_u;
enum opaque_e;
enum colour { RED, GREEN = 5, BLUE = -2, WIDE = 0x7fffffff };
struct node {
  node_t* next;
  const char* name;
  volatile int refs;
  word_t key;
  enum colour colour;
};
struct flags {
  unsigned int a : 1;
  unsigned int b : 3;
  int c : 12;
  unsigned char d : 2;
  word_t e : 20;
  enum colour f : 4;
  _Bool g : 1;
  short tail;
};
union value {
  int i;
  double d;
  void* p;
  char bytes[12];
};
struct mixed {
  char tag;
  union {
    int n;
    float x;
  };
  struct {
    short lo, hi;
  } pair;
  int grid[3][5];
  long double ld;
  int (*cb3)(node_t*, int, char);
  void (*cbv)(const char*, ...);
  struct opaque_s* os;
  union opaque_u* ou;
  enum opaque_e* oe;
  char* restrict text;
  unsigned char rest[];
};
