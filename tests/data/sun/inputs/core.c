#include "core.h"
node_t root;
struct flags the_flags;
union value the_value;
struct mixed* the_mixed;
const int table[7] = {1};
static short hidden = 3;
__thread int per_thread;
float _Complex wave;
static int nested(int x) { return x + hidden; }
void no_args(void) {}
int one_arg(node_t* n) { return nested(n->refs); }
node_t* two_args(node_t* n, word_t key) { return n->key == key ? n : 0; }
double three_args(float a, double b, enum colour c) { return a + b + c; }
int with_dots(const char* fmt, ...) { return *fmt; }
extern int weak_one(node_t*) __attribute__((weak, alias("one_arg")));
/* Symbols that have no type information. */
__asm__(".text\n.globl bare_func\n.type bare_func,%function\nbare_func:\n.long 0\n"
        ".data\n.globl bare_obj\n.type bare_obj,%object\nbare_obj:\n.long 0\n"
        ".globl _START_\n.type _START_,%object\n_START_:\n.long 0\n"
        ".globl abs_zero\n.type abs_zero,%object\n.set abs_zero,0\n.text\n");
long last_obj = 1;
long last_func(long v) { return v; }
