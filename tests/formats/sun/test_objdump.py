"""The system's objdump prints a Sun file's types when it runs on our library.

Usage: test_objdump.py fixtures|samples plain|sanitized
"""

import re
import sys

import harness
import sun_decoder
import sun_files

FILES = {"fixtures": ("illumos-core.so", "freebsd3-core.so"), "samples": ("freebsd10-zfs.ko",)}


def main(group, build):
    harness.require_unsanitized(build)
    objdump = harness.require_program("objdump")
    paths = {path.name: path for path in sun_files.find(group)}
    checks = harness.Checks()
    for name in FILES[group]:
        result = harness.our_library().run([objdump, "--ctf=.SUNW_ctf", paths[name]])
        if "file format not recognized" in result.stderr:
            harness.skip("this objdump does not read x86-64 files")
        checks.equal(f"{name}: status and messages", (result.returncode, result.stderr), (0, ""))
        section = result.stdout.partition("  Types:\n")[2].partition("  Strings:\n")[0]
        lines = {int(match[1], 16): match[0]
                 for match in re.finditer(r"^    [\[{]?0x(\w+): .*", section, re.M)}
        types = sun_decoder.decode(paths[name]).types
        sun_files.same_items(checks, f"{name}: IDs", list(lines), range(1, len(types) + 1))
        for type_id, record in enumerate(types, 1):
            if record.kind == sun_decoder.STRUCT and record.name:
                wanted = f"struct {record.name} (size {record.size_or_type:#x})"
                checks.expect(wanted in lines.get(type_id, ""), f"{name}: {wanted} is missing")
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
