"""Linux accepts the BTF that we write, and libbpf and pahole see the source's layouts in it.

Usage: test_judge.py TOOL FIRST_SEED SEEDS

The kernel runs in qemu.
"""

import re
import subprocess
import sys

import btf_files
import harness
import layouts
import program
import random_program
import random_structs
import sun_decoder
import sun_files
import truths
from btf_files import FOR_KERNEL, JOINED, LITTLE, SAMPLES, nothing_in

SINGLE_DICTS = 6
# The judge keeps a descriptor open for each file that it has loaded.
FILES_PER_BOOT = 1000
LONGEST_NAME = 512
# All that a 64-bit kernel may say against a 32-bit program.
POINTERS_TOO_LARGE = "Member exceeds struct_size"


def kernel_name(name):
    return re.sub(rb"[^\w.]", b"_", name.encode())[:LONGEST_NAME].decode()


def fitted(layout):
    """Some of Sun's tools put members out of order, or outside the struct."""
    members = [each._replace(name=kernel_name(each.name)) for each in layout.members
               if each.first_bit + each.bits <= 8 * layout.size]
    members.sort(key=lambda each: each.first_bit)
    return layout._replace(name=kernel_name(layout.name), members=tuple(members))


class Docket:
    """Writes files, shows them to libbpf and pahole, and keeps them for the kernel."""

    def __init__(self, tool, checks):
        self.tool, self.checks = tool, checks
        self.acceptable, self.narrow, self.unacceptable = [], [], []

    def add(self, name, *arguments, expected=frozenset(), pointer_size=8):
        path = self.tool.write(name, *LITTLE, *arguments).path
        btf = layouts.Btf(path, pointer_size=pointer_size)
        found = btf.layouts()
        nothing_in(self.checks, f"{name}: libbpf lacks", set(map(fitted, expected)) - found)
        outlines = {layouts.outlined(layout) for layout in found if layout.name}
        shown = layouts.of_pahole(path)
        # pahole does not know bit-fields in the form that reaches past bit 2^24.
        nothing_in(self.checks, f"{name}: pahole has other layouts",
                   [each for each in shown - outlines if each[1] != "far_bits"])
        nothing_in(self.checks, f"{name}: pahole lacks",
                   {each[:2] for each in outlines} - {each[:2] for each in shown})
        (self.acceptable if pointer_size == 8 else self.narrow).append(path)
        return btf

    def add_recorded(self, name, path, *arguments, expected=frozenset()):
        """For an object in which the compiler has recorded its layouts."""
        facts = self.add(name, *arguments, path, expected=expected).facts()
        for subject, value in truths.recorded_facts(path).items():
            # gcc cannot describe the vague types, so a member of one is lost.
            if not re.match(r"align |size vague_|offset \w+_vague_", subject):
                self.checks.equal(f"{name}: {subject}", facts.get(subject), value)

    def judge(self, judge, kernel):
        paths, verdicts = self.acceptable + self.narrow + self.unacceptable, {}
        for at in range(0, len(paths), FILES_PER_BOOT):
            result = subprocess.run([judge, kernel, *paths[at:at + FILES_PER_BOOT]],
                                    capture_output=True, text=True, errors="replace")
            self.checks.expect("BTF end" in result.stdout, f"the judge failed: {result.stderr}")
            verdicts |= {name: reason or word for word, name, reason
                         in re.findall(r"^BTF (ok|FAIL) +([^:\s]+)(.*)", result.stdout, re.M)}
        for path in self.acceptable:
            self.checks.equal(f"the verdict on {path.name}", verdicts.get(path.name), "ok")
        for path in self.narrow:
            verdict = verdicts.get(path.name, "")
            self.checks.expect(verdict.endswith(POINTERS_TOO_LARGE) or verdict == "ok",
                               f"the verdict on {path.name} is {verdict!r}")
        for path in self.unacceptable:
            self.checks.expect(verdicts.get(path.name, "ok") != "ok", f"{path.name} is not refused")
        print(f"the kernel has judged {len(verdicts)} files")


def add_kernel(docket):
    kernel = btf_files.kernel_file("vmlinux.btf")
    expected = layouts.Btf(kernel).layouts()
    # test_write_back.py and test_merge.py compare such files record by record.
    docket.acceptable += [docket.tool.write("vmlinux", kernel).path,
                          docket.tool.write("vmlinux-merged", "-m", kernel).path]
    docket.add("vmlinux-modules", "-b", kernel, *btf_files.modules(), expected=expected)
    docket.acceptable.append(docket.tool.write("vmlinux-fitted", *FOR_KERNEL, kernel).path)


def add_corpus(docket):
    paths = sorted(harness.kernel_corpus().rglob("*.ctf"))
    expected = set()
    for at, path in enumerate(paths[::len(paths) // SINGLE_DICTS + 1]):
        own = layouts.of_gnu(path)
        docket.add(f"corpus{at}-{path.stem}", path, expected=own)
        expected |= own
    docket.add("corpus", *paths, expected=expected)


def add_sun_files(docket):
    for group in ("fixtures", "samples"):
        for path in sun_files.find(group):
            elf, parents = sun_decoder.elf_of(path), sun_files.parent_of(path)
            if elf and ".SUNW_ctf" not in elf.sections:
                continue
            if path.name == "illumos-big.o":
                docket.checks.expect("struct s5g) has too many bytes" in docket.tool.refusal(path),
                                     "a struct of 5 GiB is not refused")
                continue
            pointer_size = elf.bits // 8 if elf else 8
            arguments = ["-m", "-b", *parents] if parents else []
            docket.add(f"{group}-{path.name}", *arguments, path, pointer_size=pointer_size,
                       expected=layouts.of_sun(path, *parents, pointer_size=pointer_size))


def add_samples(docket):
    for path in [*btf_files.WHOLE, JOINED]:
        pointer_size = 4 if "i386" in path.name else 8
        expected = layouts.Btf(path, pointer_size=pointer_size).layouts()
        # There gcc gives a nameless union a long double that is larger than the union.
        docket.add(f"fitted-{path.name}", *FOR_KERNEL, path, pointer_size=pointer_size,
                   expected={each for each in expected if each.name or pointer_size == 8})
    docket.add("fitted-module", *FOR_KERNEL, "-m", "-b", btf_files.BASE, btf_files.SPLIT,
               expected=layouts.Btf(btf_files.SPLIT, btf_files.BASE).layouts())
    docket.add("from-ctf", btf_files.AS_CTF, expected=layouts.of_gnu(btf_files.AS_CTF))
    docket.unacceptable.append(docket.tool.write("unfitted", SAMPLES / "gcc16.o").path)


def add_source(docket, compiler, name, source):
    """The compiler's CTF, and its BTF, of a source that records its layouts."""
    for flag in ("-gctf", "-gbtf"):
        path = docket.tool.directory / f"{flag[2:]}.o"
        compiler.run("-std=gnu11", "-w", flag, f"-DAS_{flag[2:].upper()}", f"-I{truths.INPUTS}",
                     "-c", source, "-o", path)
        expected = layouts.of_gnu(path) if flag == "-gctf" else frozenset()
        docket.add_recorded(f"{name}-{compiler.name}{flag}", path, *FOR_KERNEL, expected=expected)


def with_members_recorded(source):
    lines = [source]
    for name, body in re.findall(r"^TYPE\((\w+), .*?\{ (.*) \}\);", source, re.M):
        for member, colon in re.findall(r" (m\d+|inner)\b( :)?", body):
            lines.append(f"{'BITS' if colon else 'OFFSET'}({name}, {member});")
    return "\n".join(lines)


def add_random(docket, compiler, seed):
    directory = docket.tool.directory / f"work-{compiler.name}-{seed}"
    directory.mkdir()
    (directory / "structs.c").write_text(with_members_recorded(random_structs.source(seed, 10)))
    add_source(docket, compiler, f"structs{seed}", directory / "structs.c")

    chained = {f"chain{at}.c": unit.source() for at, unit in enumerate(program.random_units(seed))}
    for name, made in (("chain", random_program.Program(chained, "")),
                       ("program", random_program.generate(seed))):
        paths = [directory / each
                 for each in random_program.compile_program(made, [compiler], directory)]
        expected = [layouts.of_gnu(path) for path in paths]
        docket.add(f"{name}{seed}-{compiler.name}", *paths, expected=set().union(*expected))
        docket.add(f"{name}{seed}-{compiler.name}-first", paths[0], expected=expected[0])


def main(tool_program, first_seed, seeds):
    kernel = btf_files.kernel_file("vmlinuz")
    judge = kernel.parents[1] / "kernel-judge" / "judge"
    for name in ("qemu-system-x86_64", "cpio", "pahole"):
        harness.require_program(name)
    compilers = [harness.find_compiler(name) for name in ("gcc", "reference-gcc")]
    with btf_files.testing(tool_program) as (tool, checks):
        docket = Docket(tool, checks)
        add_kernel(docket)
        add_corpus(docket)
        add_sun_files(docket)
        add_samples(docket)
        for compiler in compilers:
            add_source(docket, compiler, "awkward", btf_files.INPUTS / "awkward.c")
            add_source(docket, compiler, "layouts", truths.INPUTS / "layouts.c")
            for seed in range(int(first_seed), int(first_seed) + int(seeds)):
                add_random(docket, compiler, seed)
        docket.judge(judge, kernel)


if __name__ == "__main__":
    main(*sys.argv[1:])
