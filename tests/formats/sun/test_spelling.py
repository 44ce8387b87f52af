"""What ctftool writes from gcc's types is spelled as Sun's readers need it.

Usage: test_spelling.py CTFTOOL COMPILER
"""

import os
import sys
import tempfile
from pathlib import Path

import harness
import sun_decoder
from sun_decoder import FLOAT, INTEGER, STRUCT
from sun_files import FIXTURES

CTFTOOL = Path(sys.argv[1]).resolve()
SIGNED = 1
gcc = harness.find_compiler(sys.argv[2])
checks = harness.Checks()


def converted(name, source, *options):
    Path(f"{name}.c").write_text(source)
    harness.our_library().output([CTFTOOL, "convert", "--format", "sun", *options,
                                  gcc.compile(f"{name}.c", "."), "-o", name])
    return sun_decoder.decode(Path(name))


def names_of(container, *kinds):
    return {each.name for each in container.types if each.kind in kinds}


def base_types():
    names = ["char", "short", "int", "long", "long long"]
    names += [f"unsigned {name}" for name in names] + ["signed char", "float", "long double"]
    source = "".join(f"{name} v{at};" for at, name in enumerate(names))
    found = names_of(converted("bases", source), INTEGER, FLOAT)
    checks.equal("base types", found - {"void"}, set(names))


def bit_fields():
    # The declared type, and the name, size and sign of the field's integer.
    fields = [("int", "int:3", 4, True), ("unsigned", "unsigned int:8", 4, False),
              ("unsigned", "unsigned int:32", 4, False), ("short", "short:16", 2, True),
              ("word", "unsigned long:19", 8, False), ("long long", "long long:32", 8, True),
              ("enum up", "up:2", 4, False), ("enum down", "down:8", 4, True)]
    members = [f"{base} m{at} : {name.split(':')[1]};"
               for at, (base, name, *_) in enumerate(fields)]
    container = converted("fields", f"""
        typedef unsigned long word; enum up {{ A, B, C, D }}; enum down {{ E = -1 }};
        struct s {{ {" ".join(members)} }} v;""")
    (struct,) = [each for each in container.types if each.kind == STRUCT]
    for (_, name, size, is_signed), (_, type_id, _) in zip(fields, struct.items, strict=True):
        field = container.types[type_id - 1]
        (encoding,) = field.items
        checks.equal(name, (field.name, field.size_or_type, encoding & 0xFFFF,
                            bool(encoding >> 24 & SIGNED)),
                     (name, size, int(name.split(":")[1]), is_signed))


def child_of(parent):
    """The fixture's source has these same types."""
    child = converted("child", """
        typedef unsigned long word_t;
        union value { int i; double d; void* p; char bytes[12]; };
        struct own { word_t key; union value value; int level : 5; } v;""",
                      "--uniquify", parent)
    label = sun_decoder.decode(parent).labels[-1][0]
    checks.equal(f"types under {parent.name}", {each.name for each in child.types if each.name},
                 {"own", "int:5"})
    checks.equal("labels", (child.parent[1], [name for name, _ in child.labels]), (label, [label]))


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    base_types()
    bit_fields()
    child_of(FIXTURES / "illumos-core.so")
    child_of(FIXTURES / "freebsd2-twolabels.so")
    os.chdir("/")
checks.finish()
