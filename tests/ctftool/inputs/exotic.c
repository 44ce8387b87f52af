/* Types of gcc for x86-64 that a format or another compiler lacks. */
#include <stdarg.h>

typedef float vector __attribute__((vector_size(32)));

struct exotic {
  char c;
  vector vector;
  vector (*rows)[2];
  _Float16 half;
  _Float128 quad;
  _Decimal64 decimal;
  _Complex int gaussian;
  _Complex double pair;
  va_list arguments;
  _Atomic long atomic;
  enum { WIDE = 0x123456789 } wide;
  char last;
} exotic;
