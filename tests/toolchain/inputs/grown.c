/* Types that GNU's linker grows, and types that hold them. Those called vague may be refused. */
/* clang-format off */
#include "truths.h"

STRUCT(flow, unsigned version : 4, class : 8, label : 20;);
STRUCT(holds_flow, void *p; short s; flow last;);
STRUCT(holds_flows, long long n; flow last[2];);
UNION(source, unsigned long long all; struct { unsigned long long op : 5, level : 14, rest : 45; };);
STRUCT(record, double d; int n; char *s;);
STRUCT(holds_record, record first; int k, l;);
STRUCT(pointers, double d; void *p[2];);

/* GCC records no members for it. */
typedef union { int *number; char *text; } vague_argument __attribute__((transparent_union));
STRUCT(vague_holder, int fd, n; vague_argument argument;);
