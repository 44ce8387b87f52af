"""Usage: test_inputs.py seeds|findings REPLAY, or test_inputs.py damage DAMAGE COUNT"""

import sys
import tempfile
from pathlib import Path

import harness
import seeds


def main(what, program, count=None):
    with tempfile.TemporaryDirectory() as directory:
        if what == "findings":
            paths = sorted((seeds.HERE / "findings").iterdir())
        else:
            paths = seeds.write_seeds(Path(directory))
        if what == "damage":
            files = [path for path in paths if not path.name.startswith(("name-", "calls-"))]
            print(harness.run([program, "0", count, *files]))
            return
        for path in paths:
            output = harness.run([program, path])
            if what == "seeds" and output.endswith("refused\n") != (path.name in seeds.REFUSED):
                sys.exit(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
