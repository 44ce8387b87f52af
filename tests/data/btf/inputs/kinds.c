/* One of everything that BTF can say. Tags vanish where the compiler lacks them. */
/* clang-format off */
#if __has_attribute(btf_decl_tag)
#define DECL(text) __attribute__((btf_decl_tag(text)))
#else
#define DECL(text)
#endif
#if __has_attribute(btf_type_tag)
#define TYPE(text) __attribute__((btf_type_tag(text)))
#else
#define TYPE(text)
#endif

struct opaque;
union hidden;
enum later;
enum colour { RED, GREEN = 5 };
enum sign { MINUS = -1, PLUS = 1 };
enum high { HIGH = 0x80000000u };
enum wide { WIDE = 0x123456789abcdef0ull, TOP = 0xffffffffffffffffull };
enum wide_sign { LOW = -0x100000000ll };
enum __attribute__((packed)) tiny { TINY = 200 };
typedef unsigned int u32 DECL("on_typedef");

struct bits {
  int a : 3;
  u32 b : 5;
  int : 4;
  enum colour c : 4;
  _Bool d : 1;
  unsigned whole : 32;
  const long long e : 40;
  char after;
};

struct node {
  struct node TYPE("rcu") * next DECL("on_member");
  const int TYPE("user") TYPE("second") * tagged;
  void TYPE("percpu") * tagged_void;
  struct opaque* opaque;
  union hidden* hidden;
  enum later* later;
  union {
    float f;
    double d;
    long double ld;
  };
  char plain;
  signed char s;
  unsigned char u;
  __int128 big;
  int grid[3][5];
  int (*print)(const char* restrict, ...);
  int (*old)();
  void (*none)(void);
  volatile short tail[];
} DECL("on_struct");

struct bits bits = {1};
struct node node DECL("on_var") DECL("twice");
const char text[] = "text";
static volatile int counter = 7;
int placed __attribute__((section("mine"))) = 1;
long placed_too __attribute__((section("mine"))) = 2;
enum sign sign;
enum high high;
enum wide wide;
enum wide_sign wide_sign;
enum tiny tiny;
#ifndef PLAIN /* pahole gives up on complex numbers. */
_Complex double complex_number;
_Atomic int atomic;
#endif
extern int outside;
extern int imported(int);

static __attribute__((noinline)) int helper(int step) { return counter += step; }
DECL("on_func") int entry(struct node* n DECL("on_param"), u32 count) {
  return helper(count) + imported(n->plain) + outside;
}
