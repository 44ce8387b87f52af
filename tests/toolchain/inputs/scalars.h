/* Every scalar that random_structs.py uses. Where a compiler lacks one, int stands in for it. */
/* clang-format off */
#include "truths.h"

/* Those that CTF describes. */
TYPE(known_bool, _Bool);
TYPE(known_char, char);
TYPE(known_short, short);
TYPE(known_int, int);
TYPE(known_long, long);
TYPE(known_long_long, long long);
TYPE(known_float, float);
TYPE(known_double, double);
TYPE(known_long_double, long double);
TYPE(known_complex_float, float _Complex);
TYPE(known_complex_double, double _Complex);
TYPE(known_complex_long_double, long double _Complex);
TYPE(known_pointer, void *);
TYPE(known_function_pointer, int (*)(int));
TYPE(known_enum, enum { PLAIN = 1 });
TYPE(known_byte_enum, enum __attribute__((packed)) { BYTE = 200 });
TYPE(known_wide_enum, enum { WIDE = 0x100000000 });
#ifdef __SIZEOF_INT128__
TYPE(known_int128, __int128);
#else
TYPE(known_int128, int);
#endif
#ifdef __FLT64X_MAX__
TYPE(known_float64x, _Float64x);
#else
TYPE(known_float64x, int);
#endif
#ifdef __BITINT_MAXWIDTH__
TYPE(known_bit_int24, _BitInt(24));
TYPE(known_bit_int128, _BitInt(128));
TYPE(known_bit_int129, unsigned _BitInt(129));
#else
TYPE(known_bit_int24, int);
TYPE(known_bit_int128, int);
TYPE(known_bit_int129, int);
#endif

/* Those that it may call unknown. */
TYPE(vague_vector8, short __attribute__((vector_size(8))));
TYPE(vague_vector16, int __attribute__((vector_size(16))));
TYPE(vague_vector32, int __attribute__((vector_size(32))));
TYPE(vague_complex_short, short _Complex);
#ifdef __FLT16_MAX__
TYPE(vague_float16, _Float16);
#else
TYPE(vague_float16, int);
#endif
#ifdef __FLT128_MAX__
TYPE(vague_float128, _Float128);
#else
TYPE(vague_float128, int);
#endif
#ifdef __DEC128_MAX__
TYPE(vague_decimal32, _Decimal32);
TYPE(vague_decimal64, _Decimal64);
TYPE(vague_decimal128, _Decimal128);
#else
TYPE(vague_decimal32, int);
TYPE(vague_decimal64, int);
TYPE(vague_decimal128, int);
#endif
