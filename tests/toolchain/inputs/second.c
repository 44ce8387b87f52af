/* Repeats one struct of first.c and contradicts the other. */
struct point {
  int count;
  long y;
};
struct variant {
  double wide;
  char tag;
};
struct only_second {
#ifdef CHANGED
  long inserted;
#endif
  short kept;
};

struct variant second_variant = {1, 2};
struct only_second second_object = {1};

int second_function(struct only_second* value, struct point* point) {
  return value->kept + point->count;
}
