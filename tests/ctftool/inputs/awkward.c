/* What formats record in different ways, or not at all. */
#include <stdarg.h>

enum wide { NARROW = 1, WIDE = 0x123456789 };
enum high { LOWEST = 0, HIGHEST = 0xffffffff };
enum { FIRST_CONSTANT = 7, SECOND_CONSTANT };
typedef short row[3];
typedef const char* text;
struct opaque;
union hidden;

struct awkward {
  const int table[2][3];
  row rows[2];
  const row fixed;
  volatile unsigned flag : 1;
  enum { OFF, ON } state : 2, other;
  enum high high;
  enum wide wide;
  _Bool truth;
  __int128 huge;
#ifdef WITH_COMPLEX
  _Complex double complex_numbers[2];
#endif
  va_list arguments;
  struct opaque* opaque;
  union hidden* hidden;
  text restrict* names;
  int (*old_style)();
  void (*variadic)(text, ...);
  struct {
    int x;
  } * pointed, *also;
  char mark[0];
  struct {
  } nothing;
  long tail[];
};

struct awkward awkward;
__thread int per_thread;
int constants = SECOND_CONSTANT;
static int private_count;
__attribute__((visibility("hidden"))) int hidden_count;
int imported_function(long);
extern int imported_count;

static int private_function(void) { return private_count + hidden_count; }
int takes_arrays(const int first, int second[4], va_list third) {
  return imported_function(first) + *second + va_arg(third, int) + private_function() +
         imported_count;
}
