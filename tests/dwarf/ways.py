"""The ways of building a program. One is a list of compiler flags, and a container."""

import collections
import dataclasses
import functools
import itertools
import re
import shutil
from pathlib import Path

from building import command


@dataclasses.dataclass
class Built:
    path: str
    # The file whose symbol table ours should be. None for a static library.
    table: str
    # The one unit of an object, or None for all.
    unit: int = None
    # For the environment.
    variables: dict = dataclasses.field(default_factory=dict)
    # A file of the same types, if libdw cannot read this one.
    twin: str = None
    # Files that the conversion must do without.
    needless: list = dataclasses.field(default_factory=list)
    is_debug_file: bool = False
    is_collected: bool = False
    is_folded: bool = False
    flags: str = ""


class Builder:
    def __init__(self, compiler, program):
        self.compiler, self.program = compiler, program
        self.is_clang = compiler.name.startswith("clang")
        self.prefix = re.sub(r"gcc$", "", Path(compiler.command[0]).name) * (not self.is_clang)
        self.objcopy = f"{self.prefix}objcopy"
        self._numbers = itertools.count()
        self.objects = functools.cache(self._compile)

    def _new_name(self):
        directory = Path(f"build{next(self._numbers)}")
        directory.mkdir()
        return f"{directory}/made"

    def _flags(self, flags):
        """Most functions here are equal, and gcc is to fold them only when asked."""
        return ["-g", *["-fno-ipa-icf"] * (not self.is_clang), *flags.split()]

    def _compile(self, flags):
        name = self._new_name()
        for number, unit in enumerate(self.program.units):
            self.compiler.run("-std=gnu11", "-w", "-fPIC", *self._flags(flags),
                              *["-g0", "-gno-split-dwarf"] * (not unit.has_types),
                              "-c", unit.path, "-o", f"{name}{number}.o")
        return [f"{name}{number}.o" for number in range(len(self.program.units))]

    def _link(self, flags, *link_flags):
        path = self._new_name()
        if self.is_clang and (":" in self.compiler.name or "-flto" in flags):
            command("ld.lld", *(each.removeprefix("-Wl,") for each in link_flags
                                if each != "-no-pie"), *self.objects(flags), "-o", path)
        else:
            self.compiler.run("-nostdlib", *self._flags(flags) * ("-flto" in flags), "-w",
                              *link_flags, *self.objects(flags), "-o", path)
        return path

    def _linked(self, flags, *link_flags, **traits):
        path = self._link(flags, *link_flags)
        return [Built(path, path, **traits)]

    def object(self, flags):
        twins = self.objects(_plainer(flags))
        return [Built(path, path, number, twin=twins[number])
                for number, path in enumerate(self.objects(flags))
                if self.program.units[number].has_types]

    def relocatable(self, flags):
        return self._linked(flags, "-r", twin=self._link(flags, "-shared"))

    def static(self, flags, modifiers="rcS"):
        path = self._new_name() + ".a"
        command("ar", modifiers, path, *(Path(each).resolve() for each in self.objects(flags)))
        return [Built(path, None, twin=self._link(_plainer(flags), "-shared"))]

    def thin(self, flags):
        return self.static(flags, "rcST")

    def shared(self, flags):
        is_too_hard = "-fdebug-types-section -gsplit-dwarf" in flags
        twin = self._link(_plainer(flags), "-shared") if is_too_hard else None
        return self._linked(flags, "-shared", twin=twin)

    def pie(self, flags):
        return self._linked(flags, "-pie", "-Wl,--entry=fown0", "-Wl,--export-dynamic")

    def executable(self, flags):
        return self._linked(flags, "-no-pie", "-static", "-Wl,--entry=fown0")

    def _separate(self, flags):
        path = self._link(flags, "-shared", "-Wl,--build-id")
        command(self.objcopy, "--only-keep-debug", path, f"{path}.debug")
        command(self.objcopy, "--strip-all", path)
        return path, f"{path}.debug"

    def debug_file(self, flags):
        _, debug = self._separate(flags)
        return [Built(debug, debug, is_debug_file=True)]

    def debuglink(self, flags):
        path, debug = self._separate(flags)
        command(self.objcopy, f"--add-gnu-debuglink={debug}", path)
        return [Built(path, debug, twin=debug)]

    def build_id(self, flags):
        path, debug = self._separate(flags)
        digits = re.search(r"Build ID: (\w+)", command("readelf", "-n", path))[1]
        root = Path(path).resolve().parent / "root"
        place = root / ".build-id" / digits[:2] / f"{digits[2:]}.debug"
        place.parent.mkdir(parents=True)
        Path(debug).rename(place)
        return [Built(path, place, variables={"LIBCTF_DEBUG_DIRS": str(root)}, twin=place)]

    def _compressed(self, flags, method):
        made = []
        for built in (self.object(flags)[0], *self.shared(flags)):
            path = self._new_name()
            command(self.objcopy, f"--compress-debug-sections={method}", built.path, path)
            _require_section(path, ".zdebug_" if method == "zlib-gnu" else r"\.debug_\w+ .*C ")
            made.append(Built(path, path, built.unit, twin=built.twin or built.path))
        return made

    zlib = functools.partialmethod(_compressed, method="zlib")
    zlib_gnu = functools.partialmethod(_compressed, method="zlib-gnu")
    zstd = functools.partialmethod(_compressed, method="zstd")

    def dwz(self, flags):
        path = self._link(flags, "-shared")
        command("dwz", path)
        return [Built(path, path)]

    def _dwz_with_second_file(self, flags, *options):
        path = self._link(flags, "-shared")
        other = shutil.copy(path, f"{path}.other")
        command("dwz", *options, "-m", f"{path}.common", "-r", path, other)
        _require_section(path, ".debug_sup" if options else ".gnu_debugaltlink")
        return [Built(path, path, twin=self._link(flags, "-shared"))]

    def dwz_alt(self, flags):
        return self._dwz_with_second_file(flags)

    def dwz_sup(self, flags):
        return self._dwz_with_second_file(flags, "-5")

    def dwp(self, flags):
        path, twin = self._link(flags, "-shared"), self._link(flags, "-shared")
        pieces = sorted(Path(self.objects(flags)[0]).parent.glob("*.dwo"))
        command("llvm-dwp" if self.is_clang else f"{self.prefix}dwp", *pieces, "-o", f"{path}.dwp")
        return [Built(path, path, twin=twin, needless=pieces)]

    def _by(self, linker, flags, *options, **traits):
        path = self._new_name()
        command(f"ld.{linker}", *options, *self.objects(flags), "-o", path)
        return [Built(path, path, **traits)]

    def _collected(self, flags, linker):
        declared = [each for unit in self.program.units for each in unit.declared]
        kept = [f"--undefined={each.name}" for each in declared[::2] if not each.marker]
        return self._by(linker, flags, "--gc-sections", "--entry=fown0", *kept, is_collected=True)

    def _folded(self, flags, linker):
        return self._by(linker, flags, "-shared", "-Bsymbolic", "--icf=all", is_folded=True)

    gc_bfd = functools.partialmethod(_collected, linker="bfd")
    gc_gold = functools.partialmethod(_collected, linker="gold")
    gc_lld = functools.partialmethod(_collected, linker="lld")
    icf_gold = functools.partialmethod(_folded, linker="gold")
    icf_lld = functools.partialmethod(_folded, linker="lld")


def _plainer(flags):
    """Without what libdw cannot read in objects and .dwo files."""
    return re.sub(r" -f(debug-types-section|lto|fat-lto-objects)", "", flags)


def _require_section(path, pattern):
    if not re.search(pattern, command("readelf", "-SW", path)):
        raise AssertionError(f"{path} has no section like {pattern}")


SECTIONS = "-ffunction-sections -fdata-sections"
# DWARF 2 cannot say restrict.
STRICT_2 = "-gdwarf-2 -gstrict-dwarf -Drestrict="
LINKED = "shared pie executable debug_file debuglink build_id"
PLAIN = f"object relocatable static thin {LINKED} zlib zlib_gnu zstd"
DWZ = "dwz dwz_alt dwz_sup"
DROPPED = "gc_bfd gc_gold gc_lld icf_gold icf_lld"

# For each compiler, the containers to be tried with each list of flags. Together they have every
# flag and container. The first list is the plain one.
QUICK = {
    "gcc": {
        "-gdwarf-5": f"object thin executable build_id zstd {DWZ}",
        STRICT_2: "shared",
        f"-gdwarf-4 -O2 {SECTIONS}": "relocatable pie gc_bfd icf_gold icf_lld",
        "-gdwarf-4 -fdebug-types-section": "object shared",
        "-gdwarf-4 -gsplit-dwarf": "dwp",
        "-gdwarf-5 -gsplit-dwarf -O2": "shared",
        "-gdwarf-5 -O2 -flto -ffat-lto-objects": "object shared",
    },
    "reference-gcc": {
        "-gdwarf-5": "object debuglink",
        "-gdwarf-3 -O2 -fipa-icf": "shared dwz_alt",
        "-gdwarf-5 -gdwarf64 -fdebug-types-section -O2": "relocatable pie",
        "-gdwarf-5 -O2 -flto": "object",
    },
    "clang": {
        "-gdwarf-5": "object static debug_file zlib",
        STRICT_2: "relocatable zlib_gnu",
        f"-gdwarf-5 -gdwarf64 -glldb -O2 {SECTIONS}": "gc_lld icf_lld",
        f"-gdwarf-4 -gsplit-dwarf {SECTIONS}": "shared icf_gold",
        "-gdwarf-5 -gsplit-dwarf -O2": "dwp",
        "-gdwarf-5 -O2 -flto": "shared",
    },
    "i686": {"-gdwarf-5": "object", "-gdwarf-4 -O2": "shared"},
    "powerpc64": {"-gdwarf-5": "object", "-gdwarf-3 -O2": "shared"},
}


def _every_way(name):
    is_clang, is_native = name.startswith("clang"), name in ("gcc", "reference-gcc", "clang")
    ways = collections.defaultdict(str)
    for level in ("-O0", "-O2"):
        versions = [f"-gdwarf-{version}" for version in (5, 4, 3)] + ["-gdwarf-2 -Drestrict="]
        versions += [STRICT_2, "-gdwarf-3 -gstrict-dwarf", "-gdwarf-5 -gstrict-dwarf"]
        versions += ["-gdwarf-4 -gdwarf64", "-gdwarf-5 -gdwarf64"] * is_native
        versions += ["-gdwarf-5 -glldb"] * is_clang
        for version in versions:
            ways[f"{version} {level}"] = PLAIN
            # dwz knows neither 64-bit DWARF nor the indexed forms of clang's version 5.
            if "64" not in version and not (is_clang and "-5" in version):
                ways[f"{version} {level}"] += f" {DWZ}"
        for version in ("-gdwarf-4", "-gdwarf-5"):
            ways[f"{version} {level} {SECTIONS}"] = DROPPED * is_native
            # GNU's dwp knows only version 4, and llvm-dwp 14 never ends on gcc's version 5.
            packs = is_clang or version == "-gdwarf-4"
            ways[f"{version} {level} -gsplit-dwarf"] = "object shared executable" + " dwp" * packs
            if is_clang:
                ways[f"{version} {level} -flto"] = ways[f"{version} {level} -flto=thin"] = "shared"
                continue
            ways[f"{version} {level} -fdebug-types-section"] = PLAIN
            ways[f"{version} {level} -fdebug-types-section -gsplit-dwarf"] = "shared"
            ways[f"{version} {level} -fipa-icf"] = "object shared"
            ways[f"{version} {level} -flto -fipa-icf"] = "shared"
            ways[f"{version} {level} -flto"] = "object shared pie"
            ways[f"{version} {level} -flto -flto-partition=max"] = "shared"
            ways[f"{version} {level} -flto -ffat-lto-objects"] = "object static shared"
    return ways


def is_one_of(compiler_name, *machines):
    return any(machine in compiler_name for machine in machines)


def ways_of(name, is_long):
    """Pairs of flags and the name of a method of Builder."""
    if ":" in name:
        # lld does not link for these.
        containers = "object" if is_one_of(name, "s390x", "bpf") else "object shared"
        ways = {"-gdwarf-5": containers}
        ways |= {"-gdwarf-4 -O2": containers, STRICT_2: "object"} if is_long else {}
    else:
        ways = _every_way(name) if is_long else QUICK[name]
    return [(flags, each) for flags, containers in ways.items() for each in containers.split()]
