"""The BTF that we make of DWARF says what the compiler's own BTF says, as libbpf reads both.

Usage: test_btf.py TOOL reference-gcc|clang:bpfel|clang:bpfeb
"""

import re
import sys
from pathlib import Path

import bpftool
import btf_files
import building
import graphs
import harness
import program

checks = harness.Checks()
CLANG_NAMES = {"long": "long int", "short": "short int", "long long": "long long int",
               "unsigned long": "long unsigned int", "unsigned short": "short unsigned int",
               "unsigned long long": "long long unsigned int"}


class Btf:
    """Describes records without their IDs."""

    def __init__(self, path, is_old):
        """Clang 14 has neither signs nor 64 bits in enums, makes one array of a nest, and loses
        the tag of a pointer to a struct."""
        self.records, self.is_old = bpftool.records(path), is_old

    def of_kind(self, *kinds):
        return [each for each in self.records.values() if each["kind"] in kinds]

    def text(self, at):
        if not at:
            return "void"
        each = self.records[at]
        kind, target = each["kind"], self.records.get(each.get("type_id"), {}).get("kind")
        if kind == "FWD" or each["name"] and kind != "TYPE_TAG":
            return CLANG_NAMES.get(each["name"], each["name"])
        if kind == "ARRAY":
            count, element = each["nr_elems"], each["type_id"]
            while self.is_old and self.records[element]["kind"] == "ARRAY":
                inner = self.records[element]
                count, element = count * inner["nr_elems"], inner["type_id"]
            return f"[{count}]{self.text(element)}"
        if kind == "CONST" and target == "ARRAY":
            # The elements are const as well.
            return self.text(each["type_id"])
        if kind == "TYPE_TAG" and target == "STRUCT" and self.is_old:
            return self.text(each["type_id"])
        if kind == "FUNC_PROTO":
            return self.prototype(each, has_names=False)
        return self.definition(each)

    def prototype(self, each, has_names):
        listed = [f"{self.text(item['type_id'])} {item['name'] * has_names}"
                  for item in each["params"]]
        return f"({', '.join(listed)}) {self.text(each['ret_type_id'])}"

    def width(self, member):
        """Clang's DWARF does not show that a member as wide as its type is a bit-field."""
        at, width = member["type_id"], member.get("bitfield_size", 0)
        while self.records[at]["kind"] == "TYPEDEF":
            at = self.records[at]["type_id"]
        return 0 if self.is_old and width == 8 * self.records[at].get("size", 0) else width

    def definition(self, each):
        if each["kind"] in bpftool.ENUMS:
            is_signed = each["encoding"] == "SIGNED"
            values = [(item["name"], bpftool.value_of(item, each, is_signed))
                      for item in each["values"]]
            if self.is_old:
                return str([(name, value % 2**32) for name, value in values])
            return str((each["kind"], each["size"], is_signed, values))
        if "members" in each:
            return str((each["kind"], each["size"], [
                (item["name"], item["bits_offset"], self.width(item), self.text(item["type_id"]))
                for item in each["members"]]))
        return f"{each['kind']} {each['name']} {self.text(each['type_id'])}"

    def answers(self):
        found = {f"type {each['name']}": self.definition(each)
                 for each in self.of_kind("STRUCT", "UNION", "TYPEDEF", *bpftool.ENUMS)
                 if each["name"] and each.get("values") != []}
        for each in self.of_kind("FUNC"):
            prototype = self.prototype(self.records[each["type_id"]], each["linkage"] != "extern")
            found[f"function {each['name']}"] = each["linkage"], prototype
        for each in self.of_kind("VAR"):
            found[f"variable {each['name']}"] = each["linkage"], self.text(each["type_id"])
        for each in self.of_kind("DECL_TAG"):
            target = self.records[each["type_id"]]
            found[f"tag {each['name']} on {target['name']}"] = target["kind"], each["component_idx"]
        return found | {f"place {name}": (section, size)
                        for name, (section, _, size) in self.places().items()}

    def places(self):
        return {self.records[item["type_id"]]["name"]: (each["name"], item["offset"], item["size"])
                for each in self.of_kind("DATASEC") for item in each["vars"]}


def try_places(what, ours, path):
    """Compilers leave offsets and sections' sizes to the linker, so these come from the file."""
    listing = building.command("readelf", "-SsW", path)
    sections = {index: (name, int(address, 16), int(size, 16)) for index, name, address, size
                in re.findall(r"\[ *(\d+)\] (\S+) +\w+ +(\w+) \w+ (\w+)", listing)}
    expected = {}
    for value, size, index, name in re.findall(r": (\w+) +(\d+) OBJECT .* (\d+) (\w+)$", listing,
                                               re.M):
        section, address, _ = sections[index]
        expected[name] = section, int(value, 16) - address, int(size)
    variables = {each["name"] for each in ours.of_kind("VAR") if each["linkage"] != "extern"}
    checks.expect(variables, f"{what} has no variables")
    for name in variables & set(expected):
        checks.equal(f"{what}: the place of {name}", ours.places().get(name), expected[name])
    sizes = {name: size for name, _, size in sections.values()}
    for each in ours.of_kind("DATASEC"):
        checks.equal(f"{what}: the size of {each['name']}", each["size"], sizes.get(each["name"]))


def compare(tool, compiler, source):
    is_old = compiler.name.startswith("clang")
    compiler.run("-std=gnu11", "-w", "-DPLAIN", *["-g"] if is_old else ["-g", "-gbtf"], "-O2",
                 "-c", source, "-o", "both.o")
    Path("ours.btf").write_bytes(tool.written("both.o", "unfitted"))
    ours = Btf("ours.btf", is_old)
    expected, got = Btf("both.o", is_old).answers(), ours.answers()
    for subject, answer in expected.items():
        checks.equal(f"{source}: {subject}", got.get(subject), answer)
    try_places(source, ours, "both.o")
    return expected


def program_units(seed):
    for number, unit in enumerate(program.random_units(seed)[:2]):
        unit.symbols = [each for each in unit.symbols if each.linkage in ("global", "static")]
        path = Path(f"seed{seed}-{number}.c")
        # Clang's BTF would put a variable with an initialiser of zeros in the wrong section.
        path.write_text(unit.source().replace(" = {0};", ";"))
        yield path


def main(tool_program, name):
    tool, compiler = graphs.Tool(tool_program), building.find_compiler(name)
    with building.scratch_directory():
        expected = compare(tool, compiler, btf_files.SAMPLES / "inputs" / "kinds.c")
        for subject in ("tag on_param on entry", "tag on_member on node", "place placed_too"):
            checks.expect(subject in expected, f"the compiler's BTF lacks {subject}")
        checks.expect("TYPE_TAG second" in expected["type node"], "the compiler has no type tags")
        for seed in building.seeds(0):
            for unit in program_units(seed):
                compare(tool, compiler, unit)
        if name == "reference-gcc":
            compiler.run("-g", "-w", "-shared", "-nostdlib", "-fPIC", "-o", "linked.so",
                         btf_files.SAMPLES / "inputs" / "kinds.c")
            Path("linked.btf").write_bytes(tool.written("linked.so"))
            try_places("a shared library", Btf("linked.btf", False), "linked.so")
    checks.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
