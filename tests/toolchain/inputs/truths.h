/* Macros that make the compiler store its own layout as data; truths.py reads it back.
   Nothing has to run, so cross compilers work too. */

#define LAYOUT(type)                                                                               \
  type value__##type;                                                                              \
  const unsigned size__##type = sizeof(type);                                                      \
  const unsigned align__##type = _Alignof(type)

#define OFFSET(type, member)                                                                       \
  const unsigned offset__##type##__##member = __builtin_offsetof(type, member)

/* A value in which exactly the bit-field's bits are set. */
#define BITS(type, member) const type bits__##type##__##member = {.member = -1}

/* Each declares a typedef and records its size and alignment. */
#define TYPE(name, ...)                                                                            \
  typedef __typeof__(__VA_ARGS__) name;                                                            \
  LAYOUT(name)
#define STRUCT(name, ...) TYPE(name, struct name{__VA_ARGS__})
#define UNION(name, ...) TYPE(name, union name{__VA_ARGS__})
#define PACKED(name, ...) TYPE(name, struct __attribute__((packed)) name{__VA_ARGS__})

/* A scalar alone, and after a char, where its alignment shows as an offset. */
#define SCALAR(name, ...)                                                                          \
  TYPE(name, __VA_ARGS__);                                                                         \
  STRUCT(holds_##name, char lead; name value; char tail;);                                         \
  OFFSET(holds_##name, value);                                                                     \
  OFFSET(holds_##name, tail)
