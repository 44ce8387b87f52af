"""The links whose inputs, and GNU 2.46.1's results, are kept in tests/data/gnu-links."""

import dataclasses
import subprocess
from pathlib import Path

from link_flags import EMPTY_CU_MAPPINGS, NEVER_COMPRESS, NO_FILTER, OMIT_VARIABLES
from link_flags import SHARE_DUPLICATED

DATA = Path(__file__).resolve().parents[2] / "data" / "gnu-links"

# The seed of each random program, and what compiles its units in turn.
PROGRAMS = {
    "gcc12": (3, ["gcc"]),
    "gcc16": (8, ["reference-gcc"]),
    "mixed": (15, ["gcc", "reference-gcc", "powerpc64", "i686"]),
}


@dataclasses.dataclass(frozen=True)
class Link:
    """One run of the link driver. The paths are relative to DATA."""

    name: str
    inputs: list
    flags: int = NO_FILTER
    options: tuple = ()
    symbols: tuple = ()
    threshold: int = NEVER_COMPRESS

    @property
    def output(self):
        return f"outputs/{self.name}.ctf"

    @property
    def transcript(self):
        """Holds what the driver printed, if anything."""
        return f"outputs/{self.name}.txt"

    def run(self, driver, library, scratch):
        """Returns the bytes that the driver wrote and those that it printed."""
        output, listing = scratch / f"{self.name}.ctf", scratch / "list"
        listing.write_text("".join(f"{line}\n" for line in self.inputs))
        options = [*self.options, *(["symbols"] if self.symbols else [])]
        run = subprocess.run(
            [driver, hex(self.flags), str(self.threshold), output, listing, *options],
            cwd=DATA,
            env=library.environment(),
            input="".join(f"{line}\n" for line in self.symbols).encode(),
            capture_output=True,
        )
        if run.returncode != 0:
            raise SystemExit(f"{self.name} on {library.name}: {run.returncode}, {run.stderr}")
        return output.read_bytes(), run.stdout + run.stderr


def _units(program):
    return sorted(f"inputs/{path.name}" for path in DATA.glob(f"inputs/{program}-*.ctf"))


def _symbols(program):
    return tuple((DATA / f"inputs/{program}.symbols").read_text().splitlines())


def _mapped(units, step):
    """Gives every step'th unit a CU name of its own."""
    return [unit if at % step else f"{unit}\tcu{at}" for at, unit in enumerate(units)]


def links():
    """Yields every link. One that reads another's output comes after it."""
    for program in PROGRAMS:
        units, symbols = _units(program), _symbols(program)
        yield Link(f"{program}-conflicts", units)
        yield Link(f"{program}-share-duplicated", units, NO_FILTER | SHARE_DUPLICATED)
        yield Link(f"{program}-mapped", _mapped(units, 2))
        yield Link(f"{program}-symbols", units, OMIT_VARIABLES, symbols=symbols)
        yield Link(f"{program}-compressed", units, threshold=0)

    units, symbols = _units("gcc12"), _symbols("gcc12")
    yield Link("one-unit", units[:1])
    yield Link("one-unit-symbols", units[:1], 0, symbols=symbols)
    yield Link("one-unit-compressed", units[:1], threshold=0)
    yield Link("reversed", units[::-1])
    yield Link("no-variables", units, NO_FILTER | OMIT_VARIABLES)
    yield Link("filtered-variables", units, options=("filter",))
    yield Link("renamed-parent", units, options=("rename",))
    yield Link("no-symbols-reported", units, 0)
    # Among many symbols without types, an index is smaller than a padded table.
    untyped = tuple(f"{1 + at % 2}untyped{at}" for at in range(80))
    yield Link("sparse-symbols", units, 0, symbols=untyped + symbols[::3])

    units, symbols = _units("gcc16"), _symbols("gcc16")
    yield Link("all-mapped", _mapped(units, 1), NO_FILTER | SHARE_DUPLICATED)
    yield Link("empty-mappings", _mapped([units[0], *_units("gcc12")], 1), EMPTY_CU_MAPPINGS)
    yield Link("shared-symbols", units, SHARE_DUPLICATED, symbols=symbols)
    yield Link("partly-compressed", units, threshold=600)
    yield Link("relinked", ["outputs/gcc16-conflicts.ctf"])
    yield Link("relinked-with-unit", [_units("gcc12")[0], "outputs/gcc16-compressed.ctf"])
