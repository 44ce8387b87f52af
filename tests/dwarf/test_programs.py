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

import building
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
# What may be expected of a symbol. Any data that has a type must be of its size.
RIGHT, RIGHT_IF_TYPED, UNTYPED, ANY = "right", "right if typed", "untyped", "any"

Symbol = collections.namedtuple("Symbol", "index name size is_function is_local place")


def symbols_of(path):
    """The number of entries in the file's .symtab, and those that are functions or data."""
    listing = building.command("readelf", "-sW", path).split("'.symtab' contains ")[1]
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
        self.seed, self.compiler = seed, building.find_compiler(name)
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
            else:
                marked = symbol.place if symbol.is_local else None
                found = [each for each in found if places.get(each.marker) == marked
                         and symbol.is_local == bool(each.marker)]
                # Statics that were folded into one are in the order of the link.
                found = found[seen[name, symbol.is_local, symbol.place]:]
                seen[name, symbol.is_local, symbol.place] += 1
            yield symbol, found[0] if found else None

    def expectation(self, built, symbol, declared, company):
        """company tells, of each definition at the symbol's place, whether it has a DIE."""
        if CLONE.search(symbol.name):
            return UNTYPED
        if not declared:
            return ANY
        has_types = self.program.units[declared.unit].has_types
        if built.is_folded and symbol.is_function and (declared.is_alias or not has_types):
            # Beside one other, a function without a DIE cannot be told from an alias.
            return ANY if sum(company) == 1 else RIGHT_IF_TYPED
        if not has_types:
            # gcc makes up DIEs for such a unit while it links, from what little it has kept.
            return ANY if "-flto" in built.flags and not self.builder.is_clang else UNTYPED
        # The DIE of an overridden variable has the address of the one that won.
        if declared.name in self.program.overridden and not symbol.is_function:
            return RIGHT_IF_TYPED
        is_unique = (len(self.declared.get(declared.name, ())) == 1 and not declared.is_alias
                     and declared.name not in self.program.overridden)
        # A function that gcc has found equal to another has no address.
        if "-fipa-icf" in built.flags and symbol.is_function:
            return RIGHT if is_unique and "-flto" not in built.flags else RIGHT_IF_TYPED
        # A debug file lacks the descriptors that lead from PowerPC64's symbols to their code.
        if built.is_debug_file and symbol.is_function and self.compiler.name == "powerpc64":
            return RIGHT if is_unique else RIGHT_IF_TYPED
        # lld clears the addresses of all but the one that it keeps, which may have no DIE.
        if built.is_folded and symbol.is_function and not (is_unique and all(company)):
            return RIGHT_IF_TYPED
        return RIGHT

    def try_symbols(self, what, built, graph, identified, claimants):
        names = collections.Counter(source_name(symbol) for symbol, _ in identified)
        company = collections.defaultdict(list)
        for symbol, declared in identified:
            if not declared or not declared.is_alias:
                company[symbol.place].append(bool(declared) and declared.unit in claimants)
        for symbol, declared in identified:
            key, subject = graph.by_index[symbol.index], f"{what}: {symbol.name} at {symbol.index}"
            expected = self.expectation(built, symbol, declared, company[symbol.place])
            if graph.form == "linked" and expected == RIGHT:
                if names[source_name(symbol)] > 1:
                    expected = RIGHT_IF_TYPED
                elif declared.is_tls:
                    key = key or graph.by_name.get(symbol.name)
            tally[expected] += 1
            if not key:
                checks.expect(expected != RIGHT, f"{subject} has no type")
                continue
            if not symbol.is_function:
                checks.equal(f"{subject}: size", graph.types[key]["size"], symbol.size)
            if expected != ANY:
                is_described = expected != UNTYPED and declared.unit in claimants
                checks.expect(is_described, f"{subject} has a type")
                if is_described:
                    claimants[declared.unit].has_type(declared.witness, key)

    def try_names(self, what, graph, claimants):
        """For a static library, which has no symbol table."""
        # Without optimisation, gcc keeps unused statics.
        ambiguous = self.program.overridden | self.program.unused
        for name, (declared, *others) in self.declared.items():
            if not others and declared.unit in claimants and name not in ambiguous:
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

    def try_built(self, title, built):
        count, symbols = symbols_of(built.table) if built.table else (0, [])
        identified = list(self.identify(built, symbols))
        units = {number: unit for number, unit in enumerate(self.program.units)
                 if unit.has_types and built.unit in (None, number)}
        is_slim = any(each.name == "__gnu_lto_slim" for each in symbols) or not symbols
        # gold drops the statics that it folds.
        if not (is_slim or built.is_collected or built.is_folded):
            lost = {each for unit in units.values() for each in unit.declared}
            lost -= {declared for _, declared in identified}
            checks.expect(not lost, f"{title}: the test cannot find {lost}")
        macros = tuple(flag for flag in built.flags.split() if flag.startswith("-D"))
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
        for flags, container in ways.ways_of(self.compiler.name, building.is_long_run()):
            for built in getattr(self.builder, container)(flags):
                built.flags = flags
                title = f"seed {self.seed}, {self.compiler.name} {flags}, {container} {built.path}"
                with set_aside(built.needless):
                    self.try_built(title, built)
                # libdw cannot relocate the objects of some machines.
                if built.unit is None or not ways.is_one_of(self.compiler.name, "mips", "bpf"):
                    self.ask_oracle(title, built)
        for (macros, number), made in self.claims.items():
            refuted = claims.refuted(self.compiler, macros, self.program.units[number].source, made)
            for claim, maker in made.items():
                checks.expect(claim not in refuted, f"{maker}: {claim}: {refuted.get(claim)}")
            tally["claims"] += len(made)


def main(first_seed, *compilers):
    for name in compilers:
        for seed in building.seeds(first_seed):
            with building.scratch_directory():
                Case(seed, name).run()
    print(dict(tally))
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[3:])
