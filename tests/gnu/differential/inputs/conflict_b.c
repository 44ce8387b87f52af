/* See conflict_a.c. */

#include "common.h"

struct config {
  char name[16];
  double level;
  struct node node;
};
enum mode { MODE_FAST = 10, MODE_SAFE };
typedef unsigned long word_t;
typedef const struct node item_t;
typedef colour_t shade_t;
struct owner {
  struct config* config;
  enum mode mode;
  shade_t shade;
};

struct owner b_owner;
struct config** b_configs;
item_t b_item, *b_item_pointer;
word_t b_words[4];

word_t b_run(struct config* config, enum mode mode, ...) { return config->name[mode]; }
