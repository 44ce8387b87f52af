#include "common.h"

struct empty {
} empty;
struct char_first {
  char c;
  long l;
  double d;
} char_first;
struct __attribute__((packed)) packed {
  short s;
  char c;
  long l;
} packed;
union mixed {
  char bytes[13];
  double d;
  node_t node;
} mixed;
struct bits {
  unsigned one : 1;
  int three : 3;
  unsigned : 4;
  uint8_t through_typedef : 2;
  enum colour of_enum : 4;
  colour_t of_enum_typedef : 4;
  const int qualified : 5;
  _Bool flag : 1;
  unsigned : 0;
  unsigned long long wide : 40;
  unsigned whole : 32;
} bits;
struct unnamed {
  int first;
  struct {
    char inner;
    union {
      short deep;
      struct {
        char deeper, deepest;
      };
    };
  };
  union {
    float f;
    long l;
  };
  const struct { int in_const; };
  struct {
    int x, y;
  } named;
} unnamed;
struct flexible {
  int count;
  node_t items[];
} * flexible;
struct zero_length {
  char none[0];
  int after;
} zero_length;
typedef struct {
  struct char_first nested[2];
  struct bits bits;
  compare_f* compare;
} tagless_t;
tagless_t tagless;
struct ping {
  struct pong* other;
} ping;
struct pong {
  struct ping* other;
} pong;

/* The same name in the tag and the ordinary name space. */
struct twin {
  int tag;
} twin_struct;
typedef float twin;
twin twin_typedef;
