/* Uses one name as a tag and as a typedef. */
union variant {
  unsigned bits;
};
typedef float variant;

union variant third_union = {1};
variant third_object = 1;
