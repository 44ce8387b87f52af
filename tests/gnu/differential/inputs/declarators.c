#include "common.h"

const volatile int qualified;
const char* const const_pointer;
int* const* pointer_to_const_pointer;
char* restrict restricted;
void* void_pointer;
const void*** deep_pointer;
int row[7];
int cube[3][5][9];
const int const_row[2];
int* const const_pointers[3];
int (*pointer_to_row)[3];
int (*const const_pointer_to_row)[3];
int (*pointers_to_rows[2])[3];
int* (*pointer_to_pointers)[3];
typedef short line_t[4];
line_t lines[6];
node_t nodes[2][3];
struct opaque* opaque;
union opaque_union* opaque_union;
enum opaque_enum* opaque_enum;

compare_f* comparer;
int (*function_pointer)(int);
int (*const const_function_pointer)(int);
int (*function_pointers[2])(int);
void (*variadic_pointer)(const char*, ...);
int (*unprototyped_pointer)();
void (*(*handler_setter)(int, void (*)(int)))(int);
int (*(*row_getter)(void))[4];

typedef const node_t const_node_t;
typedef const_node_t* node_handle_t;
typedef node_handle_t handle_alias_t;
handle_alias_t handle;
typedef void nothing_t;
nothing_t* nothing;

/* Out of alphabetical order, as the compiler's symbol indexes are not sorted. */
void zeta(void) {}
int mu(const char* format, ...) { return *format; }
node_t* alpha(node_t* list, colour_t colour) { return list->colour == colour ? list : NULL; }
double omega(char a, short b, int c, long d, float e, double f, void* g) {
  return g != NULL ? a + b + c + d : e + f;
}
struct node beta(struct node value) {
  return value;
}
static int gamma_local(int value) { return value; }
int delta(int values[static 3]) { return gamma_local(values[2]); }
