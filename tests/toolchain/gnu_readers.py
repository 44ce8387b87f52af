"""Asks objdump, abidw and gdb, each on GNU's libctf, about the types in a linked file.

A reader takes C expressions made of a variable, ".member" and "[0]". For each it gives a dict,
empty if the tool has no answer, of "size" and the "offset" of a final member, or else 0, in bytes.
"""

import dataclasses
import re
from typing import Optional
from xml.etree import ElementTree

import harness


@dataclasses.dataclass
class Type:
    size: Optional[int] = None
    is_alias: bool = False
    target: Optional[str] = None  # The ID of what it renames, points to or is an array of.
    members: dict = dataclasses.field(default_factory=dict)  # Bit offsets and IDs, by name.


def _evaluate(expression, variables):
    """variables maps each name to an ID, and to the types by ID as that variable sees them."""

    def resolve(key):
        while types[key].is_alias:
            key = types[key].target
        return types[key]

    name, *steps = re.findall(r"\w+", expression)
    try:
        key, types = variables[name]
        offset = 0
        for step in steps:
            offset, key = (0, resolve(key).target) if step == "0" else resolve(key).members[step]
        return {"size": resolve(key).size, "offset": offset // 8}
    except KeyError:
        return {}


def _output(tool, *arguments):
    result = harness.gnu_library("system").run([harness.require_program(tool), *arguments])
    if result.returncode != 0 or result.stderr:
        raise SystemExit(f"{tool}: status {result.returncode}\n{result.stderr}")
    return result.stdout


def _dumped_types(text):
    types = {}
    pattern = r"^    \{?(0x\w+): \(kind (\d+)\)(.*)\n((?: {5,}.*\n)*)"
    for key, kind, line, body in re.findall(pattern, text, re.MULTILINE):
        own, _, rest = line.partition(" -> ")
        size, target = re.search(r"\(size (\w+)\)", own), re.search(r"0x\w+", rest)
        # Members of members follow, further indented.
        members = re.findall(r"^( +)\[(\w+)\] (\w+): ID \{?(0x\w+)", body, re.MULTILINE)
        types[key] = Type(
            size and int(size[1], 16),
            kind == "10",
            target and target[0],
            {name: (int(at, 16), to) for gap, at, name, to in members if gap == members[0][0]},
        )
    return types


def read_with_objdump(path, expressions):
    dicts = _output("objdump", "--ctf", path).split("\nCTF archive member: ")
    variables = {}
    for text in dicts:
        types = _dumped_types(dicts[0]) | _dumped_types(text)
        symbols = text.partition("Data objects:")[2].partition("Function objects:")[0]
        for name, key in re.findall(r"^ +(\w+) -> \{?(0x\w+)", symbols, re.MULTILINE):
            variables[name] = key, types
    return [_evaluate(expression, variables) for expression in expressions]


def read_with_abidw(path, expressions):
    corpus = ElementTree.fromstring(_output("abidw", "--ctf", path))
    types = {}
    for element in corpus.iterfind(".//*[@id]"):
        bits = element.get("size-in-bits", "")
        underlying = element.find("underlying-type")
        types[element.get("id")] = Type(
            int(bits) // 8 if bits.isdigit() else None,
            element.tag in ("typedef-decl", "enum-decl"),
            (element if underlying is None else underlying).get("type-id"),
            {
                member[0].get("name"): (
                    int(member.get("layout-offset-in-bits", "0")),
                    member[0].get("type-id"),
                )
                for member in element.findall("data-member")
            },
        )
    variables = {
        variable.get("name"): (variable.get("type-id"), types)
        for variable in corpus.iterfind("abi-instr/var-decl")
    }
    return [_evaluate(expression, variables) for expression in expressions]


def read_with_gdb(path, expressions):
    """Ask about one file at a time: gdb 13 takes types of one ID in two children for one type."""
    commands = [f'--eval-command=printf "{text} %d\\n", sizeof({text})' for text in expressions]
    # gdb has GNU's libctf built in. Its status is that of the last command.
    command = [harness.require_program("gdb"), "-nx", "-batch", *commands, "-ex", "echo", path]
    printed = harness.run(command, env=harness.plain_environment())
    sizes = dict(re.findall(r"^(\S+) (\d+)$", printed, re.MULTILINE))
    return [{"size": int(sizes[text])} if text in sizes else {} for text in expressions]


READERS = {"objdump": read_with_objdump, "abidw": read_with_abidw, "gdb": read_with_gdb}
