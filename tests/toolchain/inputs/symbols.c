/* Symbols of many types; test_symbols.py says how each must print. */

struct point {
  int x, y;
};
struct variant {
  char c;
};

int cube[3][5][9];
char grid[2][7];
struct point* pointers[4][6];
int (*pointer_to_matrix)[2][8];
float row[11];
struct point origin;
double ratio = 0.5;
struct variant first_variant;

/* Out of alphabetical order, as the compiler's symbol indexes are not sorted. */
int zeta(char c) { return c; }
double mu(struct point* point, ...) { return point->x; }
void alpha(float f, int i) { ratio = f + i; }
char omega(double d) { return d > 0; }
struct point beta(int x) {
  return (struct point){x, x};
}
