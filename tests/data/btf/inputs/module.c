/* A "module" over kinds.c: it embeds one of that unit's structs and points to another. */
/* clang-format off */
#define PLAIN
#include "kinds.c"
struct extra { struct bits embedded; struct node* pointed; enum wide wide; u32 count; } extra;
int extra_count(struct extra* self) { return self->count; }
