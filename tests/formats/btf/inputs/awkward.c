/* C that a plain translation would turn into BTF which a kernel refuses.
   AS_BTF hides what gcc itself gets wrong with -gbtf. */
/* clang-format off */
#include "truths.h"

/* Numbers. */
PACKED(packed_floats, char c; double d; float f; long double l; double pair[2];);
OFFSET(packed_floats, d); OFFSET(packed_floats, f); OFFSET(packed_floats, l);
OFFSET(packed_floats, pair);
#pragma pack(4)
STRUCT(half_aligned, int i; double d;);
#pragma pack()
OFFSET(half_aligned, d);
SCALAR(complex_float, float _Complex);
SCALAR(complex_double, double _Complex);
SCALAR(complex_long_double, long double _Complex);
SCALAR(signed_character, signed char);
SCALAR(widest_integer, __int128);
STRUCT(wide_bits, char c : 3; unsigned __int128 most : 120; unsigned __int128 all : 128;);
BITS(wide_bits, most); BITS(wide_bits, all);
#ifdef __BITINT_MAXWIDTH__
SCALAR(bit_int7, _BitInt(7));
SCALAR(bit_int24, unsigned _BitInt(24));
SCALAR(bit_int129, _BitInt(129));
#ifndef AS_BTF
SCALAR(bit_int256, _BitInt(256));
#endif
STRUCT(bit_int_fields, _BitInt(7) a : 3; _BitInt(24) b : 20; _BitInt(7) whole; int after : 2;);
BITS(bit_int_fields, a); BITS(bit_int_fields, b); OFFSET(bit_int_fields, whole);
BITS(bit_int_fields, after);
#endif

/* Types that gcc cannot describe, wherever a type can be. */
typedef int vector __attribute__((vector_size(16)));
STRUCT(with_vectors, char c; vector one; const vector many[2]; vector* pointer; int last;);
OFFSET(with_vectors, pointer); OFFSET(with_vectors, last);
#if !defined AS_BTF || __GNUC__ > 12
STRUCT(with_rare_numbers, _Float16 half; _Decimal64 decimal; short _Complex pair; int last;);
OFFSET(with_rare_numbers, last);
#endif
vector lone_vector, vectors[3];
vector pass_vector(vector value) { return value; }
int take_vector(int first, vector last) { return first; }

/* Names. */
#define PASTE(a, b) a##b
#define TWICE(a) PASTE(a, a)
#define LONG(a) TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(a))))))
struct price$list { int in$cents; int größe; int LONG(long_member); } price$list;
enum währung { $DOLLAR, ÖRE, LONG(long_value) } währung;
typedef struct not$defined* LONG(long_typedef);
LONG(long_typedef) LONG(long_variable);
int LONG(long_function)(int $first, int größe) { return $first; }

/* Enums. */
enum huge { HUGE = 0x100000000 };
enum __attribute__((packed)) tiny { TINY = 1 };
enum __attribute__((packed)) small { SMALL = 1000 };
STRUCT(huge_enum_bits, enum huge narrow : 20; enum huge wide : 40; enum huge whole;);
BITS(huge_enum_bits, narrow); BITS(huge_enum_bits, wide); OFFSET(huge_enum_bits, whole);
STRUCT(ends_in_tiny, unsigned char flag : 1; enum tiny last;);
BITS(ends_in_tiny, flag); OFFSET(ends_in_tiny, last);
STRUCT(ends_in_small, unsigned short flag : 1; enum small last;);
BITS(ends_in_small, flag); OFFSET(ends_in_small, last);
STRUCT(ends_in_tiny_bits, unsigned char flag : 1; enum tiny last : 2;);
BITS(ends_in_tiny_bits, last);
PACKED(ends_in_narrow_bits, char c; long long last : 3;);
BITS(ends_in_narrow_bits, last);

/* Members. */
#ifndef AS_BTF
STRUCT(far_bits, int near : 3; char gap[1 << 21]; int far : 5; enum tiny farther : 2; char last;);
OFFSET(far_bits, gap); OFFSET(far_bits, last);
#endif
UNION(union_bits, int a : 3; long long b : 40; char c;);
BITS(union_bits, a); BITS(union_bits, b);
STRUCT(empty);
STRUCT(holds_nothing, empty first; int none[0]; empty several[4]; char flexible[];);
OFFSET(holds_nothing, flexible);
empty no_bytes;
char (*four_gibibytes)[1 << 16][1 << 16];

/* Chains of 40, each link of which gcc may write before its target. */
#define FIVE(step, inner) step(step(step(step(step(inner)))))
#define FORTY(step, inner) FIVE(step, FIVE(step, FIVE(step, FIVE(step, FIVE(step, FIVE(step, \
                           FIVE(step, FIVE(step, inner))))))))
#define NEST(inner) struct { char c; inner m; }
#define POINT(inner) __typeof__(inner) * const
#define ROW(inner) __typeof__(__typeof__(inner)[1])
TYPE(nests, FORTY(NEST, int));
TYPE(pointers, FORTY(POINT, int));
TYPE(rows, FORTY(ROW, int));
#define TEN(from, to) typedef from to##0; typedef to##0 to##1; typedef to##1 to##2; \
  typedef to##2 to##3; typedef to##3 to##4; typedef to##4 to##5; typedef to##5 to##6; \
  typedef to##6 to##7; typedef to##7 to##8; typedef to##8 to##9
struct chained;
TEN(struct chained, a); TEN(a9, b); TEN(b9, c); TEN(c9, d);
struct chained { d9* next; };
LAYOUT(d9);

/* Functions and variables. */
struct never_defined;
enum never_listed;
typedef void nothing;
struct never_defined (*returns_forward)(void);
void (*takes_forward)(struct never_defined, enum never_listed, union nor_this*);
nothing (*returns_typedef_of_void)(void);
const nothing returns_const_void(void) {}
int (*unprototyped)();
typedef int function_type(int, char);
function_type through_typedef;
int through_typedef(int a, char b) { return a; }
int variadic(const char* format, ...) { return 0; }
extern int outside, unbounded[];
extern struct never_defined incomplete;
extern void no_type;
extern int imported(int, long);
__thread int per_thread;
int in_odd_section __attribute__((section("odd$name/1"))) = 1;
void* use_externs(void) {
  static int counter;
  return imported(outside + counter++, unbounded[0]) ? (void*)&incomplete : &no_type;
}
