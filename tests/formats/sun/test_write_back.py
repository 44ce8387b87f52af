"""A Sun file written in its own dialect has the records that it had, in any order of bytes.

Usage: test_write_back.py TOOL fixtures|samples
"""

import itertools
import sys
import tempfile
from pathlib import Path

import harness
import sun_decoder
import sun_files


def main(tool, group):
    checks = harness.Checks()
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "written"
        for path in sun_files.find(group):
            original = sun_decoder.decode(path)
            target = sun_files.SUN_V2 if original.version == 2 else sun_files.FREEBSD_V3
            for order, compress in itertools.product("<>", (False, True)):
                harness.our_library().output([
                    tool, "write", path, output, target, sun_files.ORDERS[order],
                    str(int(compress)), *sun_files.parent_of(path)])
                copy = sun_decoder.decode(output)
                what = f"{path.name} {order} {compress}"
                checks.equal(what, copy[:4], (original.version, order, compress, original.parent))
                for part in ("labels", "objects", "functions", "types"):
                    sun_files.same_items(
                        checks, f"{what}: {part}", getattr(copy, part), getattr(original, part))
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
