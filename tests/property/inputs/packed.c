/* GNU grows its copy of this struct, and then finds that the copy conflicts with the source. */

struct __attribute__((packed)) header {
  char tag;
  int length : 20;
};

struct header* current;
