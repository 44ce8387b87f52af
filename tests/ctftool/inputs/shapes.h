struct padded {
  char tag;
  long count;
  unsigned low : 3;
  unsigned high : 7;
  void (*callback)(int, ...);
  union {
    short narrow;
    int wide;
  };
};

typedef struct {
  int x;
  int y;
} point;

enum colour { RED, GREEN = 5, BLUE = -1 };
