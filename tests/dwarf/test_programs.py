"""However a random program is built, each symbol gets the compiler's type in every form, and the
types are those that libdw finds.

Usage: test_programs.py TOOL ORACLE FIRST_SEED COMPILER...
"""

import collections
import contextlib
import re
import subprocess
import sys
from pathlib import Path

import claims
import graphs
import harness
import sources
import ways
from elf_symbols import ElfFile

checks = harness.Checks()
tally = collections.Counter()
TOOL, ORACLE = graphs.Tool(sys.argv[1]), Path(sys.argv[2]).resolve()
CLONE = re.compile(r"\.(isra|constprop|part|cold)\b")
FORMAT_GNU, FORMAT_BTF = 0, 3

Symbol = collections.namedtuple("Symbol", "index name size is_function is_local place")


def symbols_of(path):
    """The number of entries in the file's .symtab, and those that are functions or data."""
    listing = graphs.command("readelf", "-sW", path).split("'.symtab' contains ")[1]
    rows = re.findall(r"(\d+): (\w+) +(\w+) (OBJECT|FUNC|TLS) +(\w+) .* \d+ (\S+)$", listing, re.M)
    sections = dict(re.findall(r"(\d+): .* (\d+) \S+$", listing, re.M))
    return int(listing.split()[0]), [
        Symbol(int(index), name, int(size, 0), kind == "FUNC", bind == "LOCAL",
               (sections[index], value)) for index, value, size, kind, bind, name in rows]


def source_name(symbol):
    return "tally" if ".tally" in symbol.name else symbol.name.split(".")[0]


@contextlib.contextmanager
def set_aside(paths):
    moved = [path.rename(f"{path}.aside") for path in paths]
    yield
    for path, aside in zip(paths, moved):
        aside.rename(path)


class Case:
    """One program and one compiler."""

    def __init__(self, seed, name):
        self.seed, self.compiler = seed, graphs.find_compiler(name)
        self.program = sources.Program(seed, is_plain="bpf" in name)
        self.builder = ways.Builder(self.compiler, self.program)
        self.declared = collections.defaultdict(list)
        for unit in self.program.units:
            for each in unit.declared:
                self.declared[each.name].append(each)
        # By macro definitions and unit: each claim, with the first conversion that made it.
        self.claims = collections.defaultdict(dict)

    def identify(self, built, symbols):
        """Pairs each symbol with its declaration, if it has one."""
        places = {each.name: each.place for each in symbols}
        seen = collections.Counter()
        for symbol in symbols:
            name = source_name(symbol)
            found = [each for each in self.declared.get(name, ())
                     if built.unit in (None, each.unit) and not CLONE.search(symbol.name)]
            if name == "tally":
                found = [sources.Declared(unit, name, "like_tally")
                         for unit, length in enumerate(sources.LENGTHS)
                         if symbol.size % length == 0]
            elif found:
                # Statics that were folded into one are in the order of the link.
                found = ([each for each in found if places.get(each.marker) == symbol.place]
                         if symbol.is_local and len(found) > 1 else
                         [each for each in found if symbol.is_local or not each.marker])
                found = found[seen[name, symbol.place]:]
                seen[name, symbol.place] += 1
            yield symbol, found[0] if found else None

    def may_be_untyped(self, built, graph, symbol, declared, names):
        if graph.form == "linked" and names[source_name(symbol)] > 1:
            return True
        # The DIE of an overridden variable has the address of the one that won.
        return declared.name in self.program.overridden and not symbol.is_function

    def try_symbols(self, what, built, graph, identified, claimants):
        names = collections.Counter(source_name(symbol) for symbol, _ in identified)
        for symbol, declared in identified:
            key, subject = graph.by_index[symbol.index], f"{what}: {symbol.name} at {symbol.index}"
            if graph.form == "linked" and declared and declared.is_tls and names[symbol.name] == 1:
                key = key or graph.by_name.get(symbol.name)
            if key and not symbol.is_function:
                checks.equal(f"{subject}: size", graph.types[key]["size"], symbol.size)
            if CLONE.search(symbol.name) or declared and declared.unit not in claimants:
                checks.expect(not key, f"{subject} has a type")
                tally["clones" if CLONE.search(symbol.name) else "without DWARF"] += 1
            elif not declared or built.is_folded and declared.is_alias and symbol.is_function:
                # Nothing tells which of the folded functions an alias stood for.
                tally["not judged"] += 1
            elif key:
                claimants[declared.unit].has_type(declared.witness, key)
                tally["typed"] += 1
            else:
                checks.expect(self.may_be_untyped(built, graph, symbol, declared, names),
                              f"{subject} of unit {declared.unit} has no type")
                tally["untyped"] += 1

    def try_names(self, what, graph, claimants):
        """For a static library, which has no symbol table."""
        for name, (declared, *others) in self.declared.items():
            if not others and declared.unit in claimants and name not in self.program.overridden:
                checks.expect(name in graph.by_name, f"{what}: {name} has no type")
                if name in graph.by_name:
                    claimants[declared.unit].has_type(declared.witness, graph.by_name[name])

    def try_named_types(self, what, graph, claimant, unit):
        for name, key in graph.roots.items():
            if graph.types[key]["kind"] in (*graphs.KEYWORDS, graphs.TYPEDEF):
                claimant.has_named_type(key)
        own = re.search(r"^(\w+ private) \{", unit.source, re.M)[1]
        checks.expect(own in graph.roots, f"{what} lacks {own}")

    def try_traits(self, what, built, graph, symbol_count):
        elf = ElfFile(Path(built.table or built.twin))
        expected = {"format": FORMAT_BTF if graph.form == "annotated" else FORMAT_GNU,
                    "model": 1 + elf.is_64_bit}
        if graph.form != "linked":
            expected |= {"member_count": 1, "order": 1 + (elf.byte_order == "big")}
        checks.equal(what, {name: graph.printed[name] for name in expected}, expected)
        checks.equal(f"{what}: symbols", len(graph.by_index), symbol_count)
        return len(graph.by_index) == symbol_count

    def try_built(self, title, flags, built):
        count, symbols = symbols_of(built.table) if built.table else (0, [])
        identified = list(self.identify(built, symbols))
        units = {number: unit for number, unit in enumerate(self.program.units)
                 if unit.has_types and built.unit in (None, number)}
        is_slim = any(each.name == "__gnu_lto_slim" for each in symbols) or not symbols
        if not is_slim and not built.is_collected:
            lost = {each for unit in units.values() for each in unit.declared}
            lost -= {declared for _, declared in identified}
            checks.expect(not lost, f"{title}: the test cannot find {lost}")
        macros = tuple(flag for flag in flags.split() if flag.startswith("-D"))
        for graph in TOOL.graphs(built.path, **built.variables):
            what = f"{title}, {graph.form}"
            checks.expect(not graph.error, f"{what}: {graph.error} {graph.errors}")
            if graph.error or not self.try_traits(what, built, graph, count):
                continue
            claimants = {number: claims.Claimant(graph, unit.source)
                         for number, unit in units.items()}
            self.try_symbols(what, built, graph, identified, claimants)
            if not built.table:
                self.try_names(what, graph, claimants)
            if built.unit is not None:
                self.try_named_types(what, graph, claimants[built.unit], units[built.unit])
            for number, claimant in claimants.items():
                for claim in claimant.claims:
                    self.claims[macros, number].setdefault(claim, f"{what}, unit {number}")
        tally["files"] += 1

    def ask_oracle(self, title, built):
        result = subprocess.run([ORACLE, "-c", built.path, built.twin or built.path],
                                env=harness.our_library().environment() | built.variables,
                                capture_output=True, text=True)
        checks.expect(result.returncode == 0, f"{title}: {result.stdout}{result.stderr}")
        tally["compared with libdw"] += 1

    def run(self):
        for flags, container in ways.ways_of(self.compiler.name, graphs.is_long_run()):
            for built in getattr(self.builder, container)(flags):
                title = f"seed {self.seed}, {self.compiler.name} {flags}, {container} {built.path}"
                with set_aside(built.needless):
                    self.try_built(title, flags, built)
                self.ask_oracle(title, built)
        for (macros, number), made in self.claims.items():
            refuted = claims.refuted(self.compiler, macros, self.program.units[number].source, made)
            for claim, maker in made.items():
                checks.expect(claim not in refuted, f"{maker}: {claim}: {refuted.get(claim)}")
            tally["claims"] += len(made)


def main(first_seed, *compilers):
    for name in compilers:
        for seed in graphs.seeds(first_seed):
            with graphs.scratch_directory():
                Case(seed, name).run()
    print(dict(tally))
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[3:])
