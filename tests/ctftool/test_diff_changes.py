"""diff of random programs with one change each, against the change itself and against abidiff."""

import json
import os
import re
import subprocess
from pathlib import Path

import harness
from programs import Aggregate, Array, Member, Number, Pointer, Program, resolved
from tool import call, checks

gcc = harness.find_compiler("gcc")
abidiff = harness.require_program("abidiff")


def some_member(program, is_wanted, keyword="struct"):
    """A type with a name, the list of its members, and the position of a wanted one."""
    found = [(each, resolved(each).members, at) for each in program.aggregates
             for at, member in enumerate(resolved(each).members)
             if member.name and resolved(each).keyword == keyword and is_wanted(member)]
    return program.random.choice(found)


def is_plain(member):
    return member.width is None and isinstance(member.type, Number)


def some_function(program):
    name = program.random.choice([name for name in program.symbols if name.startswith("f_")])
    return name, program.symbols[name]


# Each makes its change, and returns the cause's name, and what changes in which part, and how.
def add_member(program):
    type_, members, at = some_member(program, is_plain)
    members.insert(at, Member("added", Array(Number("long"), 40)))
    return type_.name, "added", "added", "break"


def remove_member(program):
    type_, members, at = some_member(program, is_plain)
    return type_.name, "removed", members.pop(at).name, "break"


def rename_member(program):
    type_, members, at = some_member(program, is_plain)
    old, members[at].name = members[at].name, "renamed"
    return type_.name, "renamed", old, "source"


def retype_member(program, keyword="struct"):
    type_, members, at = some_member(program, is_plain, keyword)
    members[at].type = Number("short" if members[at].type.name == "float" else "float")
    return type_.name, "type", members[at].name, "break"


def retype_member_of_union(program):
    return retype_member(program, "union")


def change_sign(program):
    type_, members, at = some_member(program, lambda member: member.type in (
        Number("int"), Number("short"), Number("long"), Number("long long")))
    members[at].type = Number(f"unsigned {members[at].type.name}")
    return type_.name, "type", members[at].name, "break"


def qualify_member(program):
    type_, members, at = some_member(program, is_plain)
    members[at].type = Number(f"volatile {members[at].type.name}")
    return type_.name, "type", members[at].name, "source"


def move_member(program):
    type_, members, at = some_member(program, is_plain)
    moved = members.pop(at)
    members.insert(0 if at else len(members), moved)
    return type_.name, "offset", moved.name, "break"


def align_member(program):
    program.aggregates = [each for each in program.aggregates if not resolved(each).pack]
    type_, members, at = some_member(program, is_plain)
    members[at].attribute = "__attribute__((aligned(4096)))"
    return type_.name, "size", None, "break"


def narrow_bit_field(program):
    type_, members, at = some_member(program, lambda member: (member.width or 0) > 2)
    members[at].width -= 1
    return type_.name, "width", members[at].name, "break"


def lengthen_array(program):
    type_, members, at = some_member(program, lambda member: isinstance(member.type, Array))
    members[at].type.count += 1
    return type_.name, "type", members[at].name, "break"


def retarget_pointer(program):
    type_, members, at = some_member(program, lambda member: isinstance(member.type, Pointer))
    members[at].type = Pointer(Number("double"))
    return type_.name, "type", members[at].name, "break"


def change_inner_member(program):
    type_, members, at = some_member(program, lambda member: isinstance(member.type, Aggregate) and
                                     not member.type.name)
    members[at].type.members.insert(0, Member("added", Array(Number("long"), 100)))
    return f"{type_.name}.{members[at].name}", "added", "added", "break"


def add_enumerator(program):
    program.enums[0].values["ADDED"] = 3
    return "up", "added", "ADDED", "addition"


def remove_enumerator(program):
    del program.enums[0].values["UP1"]
    return "up", "removed", "UP1", "break"


def renumber_enumerator(program):
    program.enums[1].values["LEVEL"] = 1
    return "down", "value", "LEVEL", "break"


def retarget_typedef(program):
    program.typedefs[1].target = Number("long")
    return "count_t", "type", None, "break"


def add_parameter(program):
    name, function = some_function(program)
    function.parameters.append(Number("int"))
    return name, "signature", None, "break"


def retype_parameter(program):
    name, function = some_function(program)
    function.parameters[1] = Pointer(Number("void"))
    return name, "type", "parameter 2", "break"


def retype_result(program):
    name, function = some_function(program)
    function.result = Pointer(Number("void"))
    return name, "type", "result", "break"


def retype_variable(program):
    program.symbols["v_word"] = Number("double")
    return "v_word", "type", None, "break"


def remove_function(program):
    name, _ = some_function(program)
    del program.symbols[name]
    return name, "removed", None, "break"


def add_variable(program):
    program.symbols["v_added"] = program.aggregates[0]
    return "v_added", "added", None, "addition"


CHANGES = [add_member, remove_member, rename_member, retype_member, retype_member_of_union,
           change_sign, qualify_member, move_member, align_member, narrow_bit_field, lengthen_array,
           retarget_pointer, change_inner_member, add_enumerator, remove_enumerator,
           renumber_enumerator, retarget_typedef, add_parameter, retype_parameter, retype_result,
           retype_variable, remove_function, add_variable]


def build(program, name):
    Path("lib.c").write_text(program.source())
    gcc.run("-g", "-gctf", "-w", "-fPIC", "-c", "lib.c", "-o", f"{name}.o")
    gcc.link_shared([f"{name}.o"], f"{name}.so", "-Wl,-x")


def abidiff_finds():
    """The types and symbols that it says have changed in themselves, and all symbols it names."""
    command = [abidiff, "--no-default-suppression", "--harmless", "old.so", "new.so"]
    leaves, whole = (subprocess.run([*command, option], capture_output=True, text=True,
                                    env=harness.plain_environment())
                     for option in ("--leaf-changes-only", "--redundant"))
    checks.expect(whole.returncode & 3 == 0, f"abidiff: {whole.stderr}")
    types = re.findall(r"^'(?:struct|union|enum|typedef) (\w+) at [^']*' changed", leaves.stdout,
                       re.M)
    return set(types), set(re.findall(r"^  \[[ACD]\] '[^']*?\b([fv]_\w+)", whole.stdout, re.M))


made = found_by_abidiff = 0
for seed in range(10 if os.environ.get("LIBCTF_THOROUGH") else 1):
    build(Program(f"diff {seed}", 20), "old")
    for change in CHANGES:
        program = Program(f"diff {seed}", 20)
        try:
            name, *expected = change(program)
        except IndexError:  # This program has nothing of that sort.
            continue
        made += 1
        build(program, "new")
        what = f"seed {seed}, {change.__name__}"
        for arguments in (["old.o", "new.o"], ["--new-from", "dwarf", "old.o", "new.so"],
                          ["--from", "dwarf", "old.so", "new.so"]):
            causes = json.loads(
                call("diff", "--json", "--limit", "0", *arguments, status=1).stdout)["causes"]
            checks.equal(f"{what}: causes in {arguments}", [each["name"] for each in causes],
                         [name])
            changes = [[each["what"], each["part"], each["effect"]]
                       for cause in causes for each in cause["changes"]]
            checks.expect(expected in changes, f"{what}: no {expected} in {changes}")

        types, symbols = abidiff_finds()
        found_by_abidiff += bool(symbols)
        named = {
            name.split(".")[0],
            *(re.split("[ .]", holder)[1] for cause in causes for holder in cause["holders"])}
        reached = {symbol for cause in causes for symbol in cause["symbols"]}
        checks.equal(f"{what}: symbols that only abidiff names", symbols - reached, set())
        # It also names what holds a changed type and stays as it was.
        checks.equal(f"{what}: types that only abidiff names",
                     {each for each in types - named if f"v_{each}" not in reached} -
                     {"__anonymous_struct__", "__anonymous_union__"}, set())
print(f"{made} changes, of which abidiff reports {found_by_abidiff}")
checks.expect(made >= 20 and found_by_abidiff >= made // 2, "too few changes")
checks.finish()
