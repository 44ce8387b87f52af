/* One type of each kind, in few bytes. OTHER makes a unit that conflicts with the plain one. */
#ifdef OTHER
typedef long t;
#define NAME(name) name##2
#else
typedef int t;
#define NAME(name) name
#endif

enum e { RED, BLUE = -1 };
struct hidden;
struct node {
  struct node* next;
  const volatile t grid[2][3];
  unsigned bits : 3;
  enum e colour : 2;
  union {
    float f;
    struct hidden* restrict h;
  };
  int (*call)(t, ...);
};

struct node NAME(a);
t NAME(f)(struct node* n) { return n->bits; }
