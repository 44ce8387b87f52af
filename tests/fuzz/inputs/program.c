/* What DWARF describes and unit.c lacks, in few bytes. */
#ifdef __clang__
#define ON_TYPE __attribute__((btf_type_tag("t")))
#define ON_DECLARATION __attribute__((btf_decl_tag("d")))
#else
#define ON_TYPE
#define ON_DECLARATION
#endif

enum wide { LOW = -1, HIGH = 1LL << 40 };
struct odd {
  char bytes[3];
};
typedef struct __attribute__((packed)) all {
  int ON_TYPE* user ON_DECLARATION;
  const volatile char grid[2][3];
  unsigned bits : 31;
  enum wide state : 42;
  union {
    _Complex float z;
    int lanes __attribute__((vector_size(8)));
    struct hidden* restrict h;
  };
  _Atomic struct odd* atom;
  _Bool (*call)(struct all*, ...);
  char rest[];
} all_t;

extern int table[];
int table[4];
extern int twin[4] __attribute__((alias("table")));
__thread all_t* current;
extern long renamed __asm__("other");
__attribute__((cold, noreturn)) void fail(long);

static inline int step(int by) {
  static int total;
  return total += by;
}

int run(int count ON_DECLARATION) {
  struct inner {
    char varying[2];
  } rows[count];
  if (current->call(current, rows))
    fail(renamed);
  return step(count);
}
