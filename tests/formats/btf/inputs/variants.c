/* Defining any one of these names changes one thing that only BTF records. */
#ifndef TYPE_TAG
#define TYPE_TAG "user"
#endif
#ifndef MEMBER_TAG
#define MEMBER_TAG "guarded"
#endif
#ifndef FUNCTION_TAG
#define FUNCTION_TAG "exported"
#endif
#ifndef PARAMETER
#define PARAMETER count
#endif
#ifndef UPPER_HALF
#define UPPER_HALF 1
#endif
#ifndef LINKAGE
#define LINKAGE
#endif

enum wide { WIDE = ((unsigned long long)UPPER_HALF << 32) + 5 } wide;

struct pointing {
  int __attribute__((btf_type_tag(TYPE_TAG))) * target;
} pointing;

struct marked {
  int plain;
  int member __attribute__((btf_decl_tag(MEMBER_TAG)));
} marked;

LINKAGE __attribute__((used)) int total;

__attribute__((btf_decl_tag(FUNCTION_TAG))) int twice(int PARAMETER) { return 2 * PARAMETER; }
