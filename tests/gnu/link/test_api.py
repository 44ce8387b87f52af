"""Compares links of random programs through the API, on ours and on GNU 2.46.1.

Usage: test_api.py LINK_DRIVER TYPE_LISTING COMPILER[,COMPILER] FIRST_SEED-LAST_SEED
"""

import dataclasses
import random
import sys
from pathlib import Path

import comparison
import harness
from link_flags import EMPTY_CU_MAPPINGS, NEVER_COMPRESS, NO_FILTER, NONDEDUP, OMIT_VARIABLES
from link_flags import SHARE_DUPLICATED

FLAGS = (0, SHARE_DUPLICATED, NONDEDUP, EMPTY_CU_MAPPINGS, OMIT_VARIABLES, NO_FILTER)
# By seed, the number of links in which GNU drops entries.
LEFT_OUT = dict.fromkeys([*range(1, 6), 9, 10, *range(13, 22)], 1) | {6: 2, 20: 2}


class ApiLinks(comparison.Comparison):
    def arguments(self, inputs, flags, *options, threshold=4096, output="output"):
        (self.directory / "list").write_text("".join(f"{line}\n" for line in inputs))
        return [hex(flags), str(threshold), output, "list", *options]

    def check(self, inputs, flags, *options, threshold=4096, output="output"):
        arguments = self.arguments(inputs, flags, *options, threshold=threshold, output=output)
        self.compare(f"{inputs} with {' '.join(arguments)}", arguments, output)

    def check_default_mode(self, listing, inputs, flags):
        """By default types lie elsewhere than in GNU's link, but GNU reads them as we do."""
        what = f"seed {self.seed}, flags {flags:#x}, by default"
        run, _ = self.link(self.default, self.arguments(inputs, flags), "output")
        self.checks.equal(f"{what}: status", run.returncode, 0)
        command = [listing, self.directory / "output"]
        ours, gnu = self.compatible.output(command), self.gnu.output(command)
        self.checks.expect(ours and ours == gnu, f"{what}: GNU reads other IDs or names")

    def swapped(self, inputs, output):
        """Has GNU link the inputs into a file of the other byte order."""
        variables = self.gnu.variables | {"LIBCTF_WRITE_FOREIGN_ENDIAN": "1"}
        swapping = dataclasses.replace(self.gnu, variables=variables)
        _, written = self.link(swapping, self.arguments(inputs, NO_FILTER, output=output), output)
        self.checks.expect(comparison.FOREIGN_MAGIC in written, f"{output} is not foreign")
        return output


def extract_ctf(name, directory):
    """The reference opens native ELF files only, so it is given their bare sections."""
    objcopy = harness.require_program("objcopy")
    harness.run(
        [objcopy, "-I", "elf64-big", f"--dump-section=.ctf={name}.ctf", name, "scratch"],
        cwd=directory,
    )
    return f"{name}.ctf"


def check_program(links, listing, objects):
    rng = random.Random(links.seed)
    for flags in (*FLAGS, NO_FILTER | SHARE_DUPLICATED):
        links.check(objects, flags)
    for threshold in (0, 600, NEVER_COMPRESS):
        links.check(objects, NO_FILTER, threshold=threshold)
    links.check(objects[:1], NO_FILTER)
    for option in ("filter", "rename"):
        links.check(objects, NO_FILTER | rng.randrange(2), option)
    # The reference is built without BFD, so it cannot open inputs by name.
    links.compare("by name", links.arguments(objects, NO_FILTER), "output", only_ours=["by-name"])
    links.check(objects, NO_FILTER | OMIT_VARIABLES, "filter")

    for flags in (0, SHARE_DUPLICATED, EMPTY_CU_MAPPINGS):
        links.check([f"{name}\tcu-{name}" for name in objects], NO_FILTER | flags)
        targets = rng.sample(range(1000), len(objects))
        some = [rng.choice([name, f"{name}\t{to}"]) for name, to in zip(objects, targets)]
        links.check(some, NO_FILTER | flags, "filter")

    for flags in (NO_FILTER, NO_FILTER | SHARE_DUPLICATED):
        # Only one input is an archive: GNU mixes up the children of two nameless parents.
        links.check(objects[1:], flags, output="part")
        links.check(["part"], NO_FILTER)
        links.check([objects[0], "part"], flags, "filter")
        links.check([links.swapped(objects[1:], "foreign"), objects[0]], flags)
        links.check_default_mode(listing, objects, flags)
    links.check([links.swapped(objects[:1], "foreign"), *objects[1:]], NO_FILTER)


def main(driver, listing, compilers, seeds):
    links = ApiLinks(Path(driver).resolve())
    for _, objects in links.programs(
        comparison.find_compilers(compilers), comparison.parse_seeds(seeds)
    ):
        if compilers == "powerpc64":
            objects = [extract_ctf(name, links.directory) for name in objects]
        check_program(links, Path(listing).resolve(), objects)
    links.finish(LEFT_OUT)


if __name__ == "__main__":
    main(*sys.argv[1:])
