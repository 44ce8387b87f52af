"""Checks our headers against GNU's: the "system" ones, or the "reference" under GNU_REFERENCE.

The names come from GNU's headers, and the compiler judges. Macros and enumerators must print the
same under both; GNU's declarations must be valid redeclarations of ours; and GNU's structs,
renamed, must have the fields of ours.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from build_facts import CC, INCLUDE_DIR
from harness import Checks, run, skip

# What GNU itself changed or dropped on the way to 2.46.1.
CHANGED_BY_GNU = {
    "CTF_F_MAX",
    "ECTF_NERR",
    "text of ECTF_DUPLICATE",
    "text of ECTF_NOENUMNAM",
    "text of ECTF_NOPARENT",
    "ctf_label_get",
    "ctf_label_set",
}

NUMBERS = ["0", "1", "0x7fff", "0x8000", "0x7fffffffu", "0x80000000u", "0xfedcba9876543210ul"]
POINTER_ARGUMENTS = {"CTF_TYPE_LSIZE": "&long_type", "CTF_LMEM_OFFSET": "&long_member"}

PRINTER = r"""
#include <ctf-api.h>
#include <stdio.h>
#define TYPE(x) _Generic((x), int: "int", unsigned: "unsigned", long: "long", \
                         unsigned long: "unsigned long", default: "other")
#define SHOW(label, x) printf("%s\t%s %llx\n", label, TYPE(x), (unsigned long long)(x));
#define _CTF_FIRST(code, text) printf("text of %s\t%s\n", #code, text);
#define _CTF_ITEM(code, text) printf("text of %s\t%s\n", #code, text);
ctf_type_t long_type = {.ctt_lsizehi = 0x89abcdef, .ctt_lsizelo = 0xfedcba98};
ctf_lmember_t long_member = {.ctlm_offsethi = 0x89abcdef, .ctlm_offsetlo = 0xfedcba98};
int main(void) {
_CTF_ERRORS
"""


def gnu_include_dir(which):
    if which == "reference" and not os.environ.get("GNU_REFERENCE"):
        skip("GNU_REFERENCE is not set")
    directory = Path(os.environ["GNU_REFERENCE"] if which == "reference" else "/usr") / "include"
    if not (directory / "ctf-api.h").exists():
        skip(f"there is no ctf-api.h in {directory}")
    return directory


def include_flags(directory, scratch):
    """Flags that select these two headers, ahead of any installed under /usr/local."""
    links = Path(tempfile.mkdtemp(dir=scratch))
    for name in ("ctf.h", "ctf-api.h"):
        (links / name).symlink_to((directory / name).resolve())
    return [f"-I{links}"]


def read_headers(flags):
    """Returns the macros, as name: (parameters, body), the includes and the declarations."""
    macros, includes, code, inside = {}, set(), "", False
    text = run([*CC, *flags, "-E", "-dD", "-dI", "-xc", "-"], input="#include <ctf-api.h>")
    for line in text.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            inside = Path(marker[1]).name in ("ctf.h", "ctf-api.h")
        elif not inside:
            continue
        elif define := re.match(r"#define (\w+)(?:\((.*?)\))? ?(.*)", line):
            macros[define[1]] = (define[2], define[3].strip())
        elif line.startswith("#undef"):
            macros.pop(line.split()[1], None)
        elif line.startswith("#include"):
            includes.add(line.split()[1])
        else:
            code += f" {line}"

    declarations, pending = [], ""
    for piece in code.split(";")[:-1]:
        pending += f"{piece};"
        if pending.count("{") == pending.count("}"):
            declarations.append(" ".join(pending.split()))
            pending = ""
    return macros, includes, declarations


def macro_uses(name, parameters, body):
    """Expressions that show what a macro does."""
    if not body or name == "_CTF_ERRORS":
        return []
    if name.startswith("cth_"):
        return [f"__builtin_offsetof(ctf_header_t, {name})"]
    if parameters is None:
        return [name]
    if name in POINTER_ARGUMENTS:
        return [f"{name}({POINTER_ARGUMENTS[name]})"]
    count = len(parameters.split(","))
    # One argument varies at a time, so that no field hides another.
    return [
        f"{name}({', '.join(number if i == varied else other for i in range(count))})"
        for varied in range(count)
        for number in NUMBERS
        for other in ("0", "1")
    ]


def enumerators(declarations):
    bodies = re.findall(r"\benum\b[\w ]*\{(.*?)\}", " ".join(declarations))
    return [item.split("=")[0].strip() for body in bodies for item in body.split(",")]


def printed_values(expressions, flags, scratch):
    program = Path(scratch) / "printer"
    source = PRINTER + "".join(f'SHOW("{e}", {e})\n' for e in expressions) + "}\n"
    run([*CC, *flags, "-w", "-xc", "-", "-o", program], input=source)
    return dict(line.split("\t") for line in run([program]).splitlines())


def same_type(left, right):
    return f"__builtin_types_compatible_p(__typeof__({left}), __typeof__({right}))"


def struct_conditions(ours, gnu, body):
    yield f"sizeof({ours}) == sizeof({gnu}) && _Alignof({ours}) == _Alignof({gnu})"
    for field in re.findall(r"(\w+) ?;", body):
        yield f"__builtin_offsetof({ours}, {field}) == __builtin_offsetof({gnu}, {field})"
        yield same_type(f"&(({ours}*)0)->{field}", f"&(({gnu}*)0)->{field}")


def agreement(declaration, excused):
    """Returns C that compiles after our headers only if they agree with a declaration of GNU's."""
    if re.fullmatch(r"struct \w+ ?;|enum ?\{.*", declaration):
        return ""
    if tagged := re.fullmatch(r"(?:typedef )?(struct|enum) (\w+) ?\{(.*)\} ?(\w*);", declaration):
        keyword, tag, body, alias = tagged.groups()
        ours, gnu, code = f"{keyword} {tag}", f"struct gnu_{tag}", ""
        conditions = [same_type(alias, ours)] if alias else []
        if keyword == "struct":
            code = f"{gnu} {{{body}}};\n"
            conditions += struct_conditions(ours, gnu, body)
        return code + "".join(f'_Static_assert({c}, "{c}");\n' for c in conditions)
    name = re.search(r"(\w+) ?[(;]", declaration)[1]
    # Using the name first proves that our headers declare it.
    return "" if name in excused else f"__typeof__({name})* has_{name};\n{declaration}\n"


def main(which, scratch):
    gnu_flags = include_flags(gnu_include_dir(which), scratch)
    our_flags = include_flags(INCLUDE_DIR, scratch)
    macros, includes, declarations = read_headers(gnu_flags)
    our_macros, our_includes, _ = read_headers(our_flags)
    excused = set() if "CTF_F_ARRNELEMS" in macros else CHANGED_BY_GNU

    checks = Checks()
    checks.expect(len(macros) > 100 and len(declarations) > 150, "GNU's headers were misread")
    checks.equal("missing macros", macros.keys() - our_macros.keys(), set())
    checks.equal("missing includes", includes - our_includes, set())

    expressions = enumerators(declarations)
    for name, definition in macros.items():
        expressions += macro_uses(name, *definition)
    for sign in ("-fsigned-char", "-funsigned-char"):
        ours = printed_values(expressions, [*our_flags, sign], scratch)
        for label, value in printed_values(expressions, [*gnu_flags, sign], scratch).items():
            if label not in excused:
                checks.equal(f"{label} under {sign}", ours.get(label), value)

    source = "#include <ctf-api.h>\n" + "".join(agreement(d, excused) for d in declarations)
    command = [*CC, *our_flags, "-std=gnu11", "-fsyntax-only", "-xc", "-"]
    result = subprocess.run(command, input=source, text=True)
    checks.expect(result.returncode == 0, "declarations differ, as the compiler says")
    checks.finish()


with tempfile.TemporaryDirectory() as directory:
    main(sys.argv[1], directory)
