/* Compiled three times, as UNIT 1 to 3. The units agree on the text of the holders, but not on what
   those hold. Unit 3 sides with unit 1 where it sees a definition at all. */

#define PASTED(name, unit) name##unit
#define NUMBERED(name, unit) PASTED(name, unit)
#define OWN(name) NUMBERED(name, UNIT)

#if UNIT == 2
struct slot {
  char flag;
  long long wide[3];
};
union cell {
  short half;
  double real[2];
};
typedef long long count_t;
#else
struct slot {
  int narrow;
};
union cell {
  char byte;
};
typedef short count_t;
#endif

#if UNIT == 3 && !defined(SEES_ALL)
enum mode;
struct secret;
#else
enum mode { IDLE, BUSY };
struct secret {
  long key;
  char salt[5];
};
#endif

struct holder {
  char first;
  struct slot slot;
  union cell cells[2];
  count_t count;
  char last;
} OWN(holder);

/* Its own layout is the same in every unit. */
struct chain {
  struct chain* next;
  struct slot* slot;
  count_t* count;
} OWN(chain);

struct shared {
  enum mode* mode;
  struct secret* secret;
  int tail;
} OWN(shared);

struct slot OWN(slots)[3];
count_t OWN(count);
