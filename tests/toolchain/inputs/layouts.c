/* clang-format off */
#include "truths.h"

SCALAR(a_bool, _Bool);
SCALAR(a_char, char);
SCALAR(a_short, short);
SCALAR(an_int, int);
SCALAR(a_long, long);
SCALAR(a_long_long, unsigned long long);
SCALAR(a_float, float);
SCALAR(a_double, double);
SCALAR(a_long_double, long double);
SCALAR(complex_float, float _Complex);
SCALAR(complex_double, double _Complex);
SCALAR(complex_long_double, long double _Complex);
#ifdef __SIZEOF_INT128__
SCALAR(an_int128, __int128);
#endif
SCALAR(a_pointer, void *);
SCALAR(function_pointer, int (*)(int));
SCALAR(qualified, const volatile long);

SCALAR(plain_enum, enum { PLAIN_A, PLAIN_B = 3 });
SCALAR(byte_enum, enum __attribute__((packed)) { BYTE_A, BYTE_B = 200 });
SCALAR(short_enum, enum __attribute__((packed)) { SHORT_A, SHORT_B = 1000 });
SCALAR(wide_enum, enum { WIDE_A, WIDE_B = 0x100000000 });

SCALAR(char_array, char[13]);
SCALAR(double_matrix, double[3][5]);
SCALAR(enum_array, byte_enum[7]);
SCALAR(pointer_array, char *[3]);
SCALAR(struct_array, holds_a_long[2][3]);

STRUCT(empty);
STRUCT(ascending, char c; short s; int i; long long l;);
OFFSET(ascending, c); OFFSET(ascending, s); OFFSET(ascending, i); OFFSET(ascending, l);
STRUCT(descending, double d; int i; short s; char c;);
OFFSET(descending, i); OFFSET(descending, s); OFFSET(descending, c);
STRUCT(nested, char c; ascending inner; char tail;);
OFFSET(nested, inner); OFFSET(nested, tail);
UNION(rounded_union, char bytes[13]; int i;);
OFFSET(rounded_union, i);
UNION(mixed_union, char c; long double d; ascending s;);
STRUCT(flexible, char count; long items[];);
OFFSET(flexible, items);
STRUCT(zero_length, char c; int none[0]; char tail;);
OFFSET(zero_length, none); OFFSET(zero_length, tail);
STRUCT(holds_empty, char c; empty nothing; short s;);
OFFSET(holds_empty, nothing); OFFSET(holds_empty, s);

STRUCT(unnamed,
       char first;
       struct { char inner; union { short deep; struct { char deeper; long deepest; }; }; };
       union { float f; long long l; };
       const struct { short in_const; };
       char last;);
OFFSET(unnamed, inner); OFFSET(unnamed, deep); OFFSET(unnamed, deeper); OFFSET(unnamed, deepest);
OFFSET(unnamed, f); OFFSET(unnamed, l); OFFSET(unnamed, in_const); OFFSET(unnamed, last);

STRUCT(one_bit, unsigned only : 1;);
BITS(one_bit, only);
STRUCT(bit_run, unsigned a : 3; int b : 7; unsigned c : 20; unsigned d : 9;);
BITS(bit_run, a); BITS(bit_run, b); BITS(bit_run, c); BITS(bit_run, d);
STRUCT(bits_after_char, char c; int a : 4; short b : 9; char tail;);
BITS(bits_after_char, a); BITS(bits_after_char, b); OFFSET(bits_after_char, tail);
STRUCT(byte_bits, unsigned char a : 5; unsigned char b : 5; _Bool flag : 1;);
BITS(byte_bits, a); BITS(byte_bits, b); BITS(byte_bits, flag);
STRUCT(wide_bits, char c; unsigned long long a : 40; unsigned long long b : 33;);
BITS(wide_bits, a); BITS(wide_bits, b);
STRUCT(narrow_bits_of_wide_type, a_long_long a : 2; a_short b : 3;);
BITS(narrow_bits_of_wide_type, a); BITS(narrow_bits_of_wide_type, b);
STRUCT(gapped_bits, unsigned a : 2; unsigned : 5; unsigned b : 2; unsigned : 0; unsigned c : 2;);
BITS(gapped_bits, a); BITS(gapped_bits, b); BITS(gapped_bits, c);
STRUCT(enum_bits, char c; plain_enum a : 3; byte_enum b : 8;);
BITS(enum_bits, a); BITS(enum_bits, b);
STRUCT(byte_enum_bits, char c; enum __attribute__((packed)) { SMALL_A, SMALL_B } a : 2;);
BITS(byte_enum_bits, a);
UNION(union_bits, char c; int a : 3;);
BITS(union_bits, a);
STRUCT(unnamed_bits, char c; struct { unsigned a : 4; unsigned b : 4; };);
BITS(unnamed_bits, a); BITS(unnamed_bits, b);

PACKED(packed_by_offset, char c; int i; short s; char tail;);
OFFSET(packed_by_offset, i); OFFSET(packed_by_offset, s); OFFSET(packed_by_offset, tail);
PACKED(packed_by_size, long long l; char c;);
OFFSET(packed_by_size, c);
PACKED(packed_bits, unsigned a : 20; unsigned b : 20;);
BITS(packed_bits, a); BITS(packed_bits, b);
PACKED(packed_short_bits, unsigned a : 3; unsigned b : 4;);
BITS(packed_short_bits, a); BITS(packed_short_bits, b);
PACKED(packed_around_plain, char c; ascending inner;);
OFFSET(packed_around_plain, inner);
PACKED(packed_flexible, char c; int items[];);
OFFSET(packed_flexible, items);
TYPE(packed_union, union __attribute__((packed)) { int i; char bytes[5]; });
SCALAR(packed_array, packed_by_size[3]);
STRUCT(plain_around_packed, short s; packed_by_offset inner; char c;);
OFFSET(plain_around_packed, inner); OFFSET(plain_around_packed, c);

#pragma pack(push, 1)
STRUCT(pack1, char c; double d; short s;);
#pragma pack(2)
STRUCT(pack2, char c; int i; long long l;);
STRUCT(pack2_by_size, int i; char c;);
#pragma pack(4)
STRUCT(pack4, char c; long long l; double d;);
#pragma pack(pop)
OFFSET(pack1, d); OFFSET(pack1, s);
OFFSET(pack2, i); OFFSET(pack2, l);
OFFSET(pack2_by_size, c);
OFFSET(pack4, l); OFFSET(pack4, d);

/* CTF does not record the alignment of these; truths.py says what is expected. */
STRUCT(alignas_member, _Alignas(16) int i; char c;);
OFFSET(alignas_member, c);
TYPE(aligned_struct, struct __attribute__((aligned(32))) { int i; });
typedef int aligned_typedef __attribute__((aligned(8)));
LAYOUT(aligned_typedef);
PACKED(packed_without_trace, int a; int b;);
OFFSET(packed_without_trace, b);
PACKED(packed_like_pack2, short s; int i;);
OFFSET(packed_like_pack2, i);
