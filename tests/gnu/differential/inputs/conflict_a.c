/* With conflict_b.c: the same names for different types, so a link makes an archive. */

#include "common.h"

struct config {
  int level;
  node_t* nodes;
};
enum mode { MODE_SLOW, MODE_FAST };
typedef int word_t;
typedef struct node item_t;
typedef enum colour shade_t;
struct opaque {
  char secret;
};
struct owner {
  struct config config;
  enum mode mode : 2;
  shade_t shade;
};

struct owner a_owner;
struct config* a_config;
struct opaque a_opaque;
item_t a_item, *a_item_pointer;
word_t a_words[2][3];

word_t a_run(struct config* config, enum mode mode) { return config->level + mode; }
