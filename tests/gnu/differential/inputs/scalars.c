#include "common.h"

_Bool a_bool;
char a_char;
signed char a_signed_char;
unsigned char an_unsigned_char;
short a_short;
unsigned short an_unsigned_short;
int an_int;
unsigned an_unsigned;
long a_long;
unsigned long an_unsigned_long;
long long a_long_long;
float a_float;
double a_double;
long double a_long_double;
float _Complex a_complex_float;
double _Complex a_complex_double;
long double _Complex a_complex_long_double;
#ifdef __SIZEOF_INT128__
__int128 an_int128;
#endif
size_t a_size;
uint8_t a_byte;
__thread int a_thread_local;
static int a_static = 1;
extern int an_undefined;
__attribute__((weak)) int a_weak = 2;
__attribute__((visibility("hidden"))) int a_hidden = 3;

/* CTF cannot describe these. */
typedef int vector_t __attribute__((vector_size(16)));
vector_t a_vector;
vector_t* a_vector_pointer;
int _Complex a_complex_int;
_Atomic int an_atomic;
struct holds_vector {
  int before;
  vector_t vector;
  int after;
} a_vector_holder;

enum many { M0, M1, M2, M3, M4, M5, M6, M7, M8, M9, M10, M11, M_ALIAS = 3 } many;
enum ten { T0, T1, T2, T3, T4, T5, T6, T7, T8, T9 } ten;
enum limits { LOWEST = INT32_MIN, HIGHEST = INT32_MAX } limits;
enum wide { WIDE_SMALL = 1, WIDE_LARGE = 0x100000000 } wide;
enum __attribute__((packed)) tiny { TINY_A, TINY_B } tiny;
enum { NAMELESS_A = 7, NAMELESS_B } nameless;
colour_t colour;

int sum_of_locals(void) { return a_static++ + an_undefined; }
