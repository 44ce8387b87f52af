"""header: what it selects, and names and types that C would not take as they are."""

import json
from pathlib import Path

import harness
from btf import INT, record, write
from layouts import check_header, clang, compiled_layouts
from tool import INPUTS, built, call, checks, compiles, fails, has, text

built("lib", """
struct far { int f; };
struct near { struct far *far; struct far (*rows)[2]; };
struct lonely { struct lonely *self; struct beyond *beyond; } lonely;
struct beyond { int b; } beyond;
typedef struct near near_t;
typedef struct { int x; } point_t, *point_pointer;
enum { ANSWER = 42 } answer;
point_t origin; point_pointer pointer;
struct pair { int a, b; };
struct pair divide(near_t *near, int by) { return (struct pair){0, by}; }
void takes_untagged(struct { int i; } *s, enum { ONLY } e) {}
static int private(void) __attribute__((used));
static int private(void) { return 0; }
""")
whole = text("header", "lib.o")
compiles(whole * 2 + "point_t p; point_pointer q = &p; int answer = ANSWER;")
checks.expect("divide" not in whole and "VMLINUX" not in whole, "only types")
checks.equal("JSON", json.loads(text("header", "--json", "lib.o")), {"file": "lib.o", "c": whole})
for names, present, absent in (
    (["struct lonely"], ["struct lonely {", "struct beyond;"], ["struct beyond {", "near"]),
    (["--expand", "struct lonely"], ["struct beyond {"], ["near"]),
    (["near_t"], ["struct near {", "struct far {"], ["lonely"]),
    (["divide"], ["struct pair {", "struct pair divide(near_t *, int);"], ["struct near {"]),
    (["ANS*", "origin"], ["ANSWER = 42", "extern point_t origin;"], ["point_pointer"]),
    (["--exported"], ["divide", "takes_untagged", "extern struct beyond beyond;"], ["private"]),
    (["--bpf"], ["__VMLINUX_H__", "preserve_access_index"], []),
):
    header = text("header", "lib.o", *names)
    compiles(header)
    has(names, header, *present)
    checks.equal(f"{names} has too much", [each for each in absent if each in header], [])
compiles(
    text("header", "lib.o", "struct pair") + text("header", "lib.o", "origin") +
    "struct pair p; point_t q;")
fails(["header", "lib.o", "origin", "struct pear"],
      "is called 'struct pear'; did you mean 'struct near'")

units = [built(name, source) for name, source in {
    "a": """struct s { int x; } a; typedef int t; t at; enum e { ONE, TWO } ae;
            struct s___2 { char c; } a2;""",
    "b": """union s { long y; } b; typedef long t; t bt; enum f { TWO = 7, t2 } bf;
            struct user { union s s; } u;""",
    "c": "struct s { char z[3]; } c; typedef char t2; t2 ct; int ONE;",
    "d": "struct s *either;"}.items()]
call("link", "-o", "all.ctfa", *units)
twins = text("header", "all.ctfa")
compiles(twins +
         '_Static_assert(sizeof(struct user) == sizeof(long) && sizeof(struct s___2) == 1, "");')
has("twins", twins, "s___3 {", "s___4 {", " t___2;", "TWO___2 =")
checks.expect("{" not in text("header", "--expand", "all.ctfa", "either"), "a guess at a twin")
compiles(text("header", "all.ctfa", "ONE", "--exported"))

# These are identifiers in the source's C, and not in every compiler's.
built(
    "words", """typedef _Bool bool; enum { false, true } b;
      struct w { int linux, unix, asm, typeof, __cdecl; bool constexpr; } w;""", "-gctf",
    "-std=c99")
for standard in "-std=gnu11", "-std=gnu2x":
    compiles("#include <stdbool.h>\n" + text("header", "words.o") +
             'bool yes = true; _Static_assert(sizeof(struct w) == 24, "");', standard)
write("odd.btf", INT,
      record("STRUCT", "while", 12, "a.b", 1, 0, "a_b", 1, 32, "1st", 1, 64, count=3),
      record("TYPEDEF", "__builtin_trap", 1), record("ENUM", "empty", 4),
      record("STRUCT", "overlap", 8, "first", 2, 0, "second", 1, 32, "beyond", 1, 64, count=3),
      record("FUNC_PROTO", "", 1, "p", 7, count=1), record("PTR", "", 2),
      record("FUNC", "bpf_take", 6, count=1), record("DECL_TAG", "bpf_kfunc", 8, -1),
      record("RESTRICT", "", 3), record("TYPEDEF", "restricted", 10),
      record("FUNC_PROTO", "", 6), record("TYPEDEF", "returns_function", 12))
result = call("header", "odd.btf")
compiles(result.stdout.decode() + '_Static_assert(sizeof(struct while_) == 12 && '
         '__builtin_offsetof(struct overlap, second) == 4, "");')
has("damage", result.stderr.decode(), "member 'first' of type 0x5 has less room", "'beyond'")
Path("kfunc.c").write_bytes(result.stdout + b"int call(void) { return bpf_take(0); }")
has("kfunc",
    clang("-target", "bpf").run("-Werror", "-g", "-O2", "-S", "-o-", "kfunc.c"), ".ksyms",
    ".weak\tbpf_take")
checks.expect("VMLINUX" not in text("header", "--no-bpf", "odd.btf"), "--no-bpf")

gcc = harness.find_compiler("gcc")
if gcc.macro("__x86_64__") == "1":
    exotic = (INPUTS / "exotic.c").read_text()
    paths = "c vector half quad decimal gaussian pair arguments atomic wide last".split()
    layouts = compiled_layouts(gcc, exotic, {"struct exotic": [(path, False) for path in paths]})
    for flag in "-gctf", "-g":
        header = text("header", built("exotic", exotic, flag))
        check_header(flag, header, layouts, [gcc, clang()])
        clang("-target", "bpf").run("-Werror", "-fsyntax-only", "judged.c")
        compiles(header + """int first(int n, ...) {
            va_list v; __builtin_va_start(v, n); return __builtin_va_arg(v, int); }""")
    vectors = "typedef float v __attribute__((vector_size(16))); struct s { v (*f)(v, v); } s;"
    for flag in "-gctf", "-g":
        header = text("header", built("vectors", vectors, flag))
        compiles(header)
        checks.expect("(v, v)" not in header or "typedef struct __undescribed v;" in header, header)
write("void.btf", INT, record("TYPEDEF", "v", 0),
      record("FUNC_PROTO", "", 2, "", 2, "", 1, count=2), record("TYPEDEF", "takes_void", 3))
compiles(text("header", "void.btf"))
compiles(text("header", "lib.o", "signed int"))
checks.finish()
