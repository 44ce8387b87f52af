/* Redefines a type of symbols.c, so that linking the two makes an archive. */

struct variant {
  double d;
};

struct variant second_variant;
struct variant variants[2][3];

int weigh(struct variant* variant) { return variant->d > 0; }
