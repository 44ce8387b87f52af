/* Types whose DWARF is easy to misread, or that no format can hold. */
/* clang-format off */
#include "truths.h"

/* Numbers, which clang and gcc name differently. */
STRUCT(numbers, long a; unsigned long b; short c; unsigned short d; long long e;
       unsigned long long f; signed char g; _Bool h; float _Complex i; double _Complex j;
       long double _Complex k; long double l;);
#ifdef __SIZEOF_INT128__
STRUCT(widest, __int128 a; unsigned __int128 b;);
#endif
#ifdef __BITINT_MAXWIDTH__
SCALAR(bit_int7, _BitInt(7));
SCALAR(bit_int37, unsigned _BitInt(37));
#endif

/* What keeps only its size. */
typedef int four_ints __attribute__((vector_size(16)));
SCALAR(a_vector, four_ints);
struct three { char bytes[3]; };
STRUCT(padded_member, char lead; _Atomic struct three value; char tail;);
OFFSET(padded_member, value); OFFSET(padded_member, tail);
#ifndef NO_ATOMIC
SCALAR(atomic_int, _Atomic int);
SCALAR(atomic_three, _Atomic struct three);
SCALAR(atomic_threes, _Atomic struct three[2]);
#endif
SCALAR(complex_short, short _Complex);
SCALAR(complex_int, int _Complex);
#ifdef __DEC64_MAX__
SCALAR(decimal32, _Decimal32);
SCALAR(decimal128, _Decimal128);
#endif
#if defined __FLT16_MAX__ && !defined __clang__
SCALAR(half, _Float16);
#endif
#if __SIZEOF_POINTER__ == 8
typedef char vast[0x100000001];
typedef char vaster[0x200000000];
vast* to_vast;
vaster* to_vaster;
const unsigned long long size__vast = sizeof(vast), size__vaster = sizeof(vaster);
#endif

/* Constants whose forms have no sign. */
enum mixed { MIXED_LOW = -200, MIXED_BYTE = 200, MIXED_SHORT = 40000, MIXED_LEAST = -0x7fffffff - 1 };
enum high { HIGH = 0x80000000u, HIGHEST = 0xffffffffu };
enum wide { WIDE_SMALL = 7, WIDE = 0x123456789abcdef0ull, WIDE_TOP = 0xffffffffffffffffull };
enum wide_sign { WIDE_MINUS = -1, WIDE_LOW = -0x100000000ll, WIDE_WORD = 0xffffffffll };
enum __attribute__((packed)) byte { BYTE = 255 };
enum __attribute__((packed)) signed_byte { SIGNED_BYTE = -128 };
STRUCT(enums, enum mixed a; enum high b; enum wide c; enum wide_sign d; enum byte e;
       enum signed_byte f;);
STRUCT(bounds, char a[128]; char b[256]; char c[129]; char d[32769]; char e[65536]; char last;);
OFFSET(bounds, last);

/* Bit-fields that begin before their storage, in the old encoding. */
PACKED(straddling, char a : 7; int b : 30; long long c : 60; short d : 15;);
BITS(straddling, a); BITS(straddling, b); BITS(straddling, c); BITS(straddling, d);
typedef unsigned char octet;
STRUCT(declared_bits, const octet a : 3; enum byte b : 8 - 1;);

/* Arrays and functions. */
STRUCT(arrays, short grid[2][3][4]; const char text[4]; int none[0]; long rest[][5];);
struct opaque;
union concealed;
STRUCT(pointers, struct opaque* a; union concealed* b; const void* c; int (*d)(); void (*e)(void);
       int (*f)(const char* restrict, ...););
int varying(int count, int (*rows)[count]) { return rows[0][0]; }
int old_style(a, b) int a; char* b; { return a; }
int empty_list() { return 0; }

/* Types inside functions. */
struct shadowed { int outer; } shadowed;
int scopes(void) {
  volatile struct shadowed { char inner; } first = {0};
  { typedef short only_inside; volatile only_inside second = 0; return first.inner + second; }
}

/* Symbols. */
extern int elsewhere, unbounded[];
extern long imported(char);
static inline __attribute__((always_inline)) int always_inlined(void) { return elsewhere; }
int renamed __asm__("as_linked") = 1;
int tentative __attribute__((common));
int importer(void) { return imported(always_inlined() + unbounded[0]); }
#ifdef __x86_64__
static int chosen(short a) { return a; }
static void* resolver(void) { return chosen; }
int indirect(short) __attribute__((ifunc("resolver")));
#endif
