/* Compiled three ways, to give one link three types of one name. */
#if defined WIDE
struct slot {
  long long value[4];
} wide_slot;
#elif defined NARROW
struct slot {
  char value;
} narrow_slot;
#else
struct slot {
  int value;
} plain_slot;
#endif
