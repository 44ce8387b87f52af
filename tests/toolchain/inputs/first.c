/* The member "count" shares its name with a symbol, so GNU ld leaves that name in .dynstr. */
struct point {
  int count;
  long y;
};
struct variant {
  int narrow;
};

int count = 1;
struct point origin = {1, 2};
struct variant first_variant = {1};

long first_function(struct point* point) { return point->y; }
