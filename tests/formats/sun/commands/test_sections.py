"""An object without its debug sections links as it does after objcopy --strip-debug."""

import subprocess
from pathlib import Path

import harness
from commands import call, checks, compiled, has_dwarf, run, section_names
from reading import Ctf

SOURCE = """
struct point { int x, y; };
static int total;
__thread int slot = 3;
int add(struct point *p) { return total += p->x + p->y + slot; }
int main(void) { struct point p = {1, 2}; return add(&p) - 6; }
"""
SYMBOLS = {"total": "int", "add": "(* struct point) int", "main": "() int"}
# An inline function is a group, whose number changes with those before it.
GROUPS = "inline int twice(int x) { return 2 * x; } int use(int x) { return twice(x); }"


def loaded_bytes(path):
    run(f"objcopy -O binary -R .note.gnu.build-id {path} image")
    return Path("image").read_bytes()


def complaints(path):
    lines = subprocess.run([harness.require_program("eu-elflint"), "--gnu-ld", path],
                           capture_output=True, text=True).stdout.splitlines()
    return [line for line in lines if "llvm_addrsig" not in line and line != "No errors"]


for compiler, flags in (("gcc", "-g3 -fdebug-types-section -ffunction-sections"),
                        ("gcc", "-g -gz=zlib-gnu"), ("gcc", "-g -gsplit-dwarf"),
                        ("gcc", "-g -flto -ffat-lto-objects"), ("clang", "-g -gz -fdata-sections")):
    objects = [
        compiled("main.c", SOURCE, flags, compiler),
        compiled("groups.cc", GROUPS, flags, compiler)
    ]
    for name in objects:
        run(f"objcopy --strip-debug {name} stripped-{name}")
        before = len(complaints(name))
        call("freebsd", f"ctfconvert -l l {name}")
        checks.equal(
            f"{flags}: debug sections",
            [each for each in section_names(name) if "debug" in each and "lto" not in each], [])
        checks.expect(len(complaints(name)) <= before, f"{flags}: {complaints(name)}")
    checks.equal(f"{flags}: symbols", Ctf("main.o").symbols(), SYMBOLS)
    for linker in "bfd", "gold", "lld", "mold":
        harness.require_program(f"ld.{linker}")
        for prefix, output in ("", "ours"), ("stripped-", "theirs"):
            run(f"gcc -fno-lto -fuse-ld={linker} {prefix}main.o {prefix}groups.o -o {output}")
        checks.expect(
            loaded_bytes("ours") == loaded_bytes("theirs"), f"{flags}, {linker}: other code")
        call("freebsd", "ctfmerge -l l -o ours main.o groups.o")
        checks.equal(f"{flags}, {linker}: linked", Ctf("ours").symbols(), SYMBOLS)
        harness.run(["./ours"])

for target in ("powerpc64-freebsd", "powerpc-netbsd", "riscv64-freebsd", "mips64el-linux",
               "armv7-netbsd-eabi"):
    name = compiled("main.c",
                    SOURCE.replace("__thread", "extern").replace(" = 3", ""),
                    f"-g --target={target}", "clang")
    other = compiled("slot.c", "int slot;", f"-g --target={target}", "clang")
    for each in name, other:
        call("netbsd", f"ctfconvert -l l {each}")
    run(f"ld.lld -r -o joined.o {name} {other}")
    call("netbsd", f"ctfmerge -l l -o joined.o {name} {other}")
    ctf = Ctf("joined.o")
    checks.equal(target, (ctf.symbols(), ctf.container.order, has_dwarf("joined.o")),
                 (SYMBOLS | {"slot": "int"}, ">" if "powerpc" in target else "<", False))

# So many sections that their numbers need ELF's extensions, before and after.
for count in 65270, 65400:
    text = "".join(f'.section .data.{at}, "aw"\n.byte {at % 251}\n' for at in range(count))
    name = compiled("many.s", f'.section .debug_line\n.byte 0\n{text}.globl last\nlast: .byte 77',
                    "")
    call("netbsd", f"ctfconvert -l l {name}")
    names = section_names(name)
    checks.equal(f"{count}: sections", (names[-1], ".debug_line" in names), (".SUNW_ctf", False))
    place = next(line.split()[6] for line in run(f"readelf -sW {name}").splitlines()
                 if line.endswith(" last"))
    checks.equal(f"{count}: the symbol's section", names[int(place) - 1], f".data.{count - 1}")

held = compiled("held.s", '.section .debug_mine\n.globl mine\n.type mine, @object\nmine: .long 1',
                "")
call("netbsd", f"ctfconvert -l l -o out.o {held}", 1, "section .debug_mine cannot be removed")
checks.finish()
