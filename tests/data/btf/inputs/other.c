/* A second unit: one type shared with kinds.c, one that conflicts, one that completes a forward. */
/* clang-format off */
enum colour { RED, GREEN = 5 };
struct bits { long different; };
struct opaque { enum colour colour; struct bits bits; } other;
int outside;
int imported(int value) { return value; }
