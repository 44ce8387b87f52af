/* For clang's BPF target. */
#define DECL(text) __attribute__((btf_decl_tag(text)))
#define TYPE(text) __attribute__((btf_type_tag(text)))

typedef unsigned int word DECL("on typedef");

struct link {
  struct link* next DECL("on member") DECL("again");
  int TYPE("inner") TYPE("outer") * twice;
  word flag : 3 DECL("on bit-field");
  struct {
    char letter DECL("within");
  } DECL("on untagged") nested DECL("on nested");
} DECL("\"quoted\" \\ */ ?\?/ \n\033 \303\251");

struct link head DECL("on variable");
static volatile word count __attribute__((section("counters"))) = 1;
extern int outside;
extern int imported(int);

static int step(int by) { return count += by; }

DECL("on function") int entry(struct link* from DECL("on parameter"), word times) {
  return step(times) + imported(from->flag) + outside;
}
