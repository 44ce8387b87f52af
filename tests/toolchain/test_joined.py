"""Sections in which gold, lld or mold joined their inputs' dicts are read whole.

Usage: test_joined.py PROBE plain|sanitized COMPILER SUBJECT LINKER
"""

import re
import sys

import harness
import real_files as real

ABI_CHANGED = 4


def use(linker):
    harness.require_program(f"ld.{linker}")
    return f"-fuse-ld={linker}"


def openers(case, linker):
    path = case.link("joined.so", case.objects(), use(linker))
    real.extract_sections(path)
    for opener in ("ctf_open", "ctf_fdopen", "ctf_arc_bufopen"):
        case.expect_program(path, ".dynsym", opener=opener)

    # A lone dict is the parent, which holds what does not conflict.
    answers = case.ask(path, "structs", "symbol=second_object", opener="ctf_bufopen")
    case.expect({real.POINT, real.ONLY_SECOND} <= set(answers["structs"]), f"parent: {answers}")
    case.equal("symbol in the parent", answers["symbol=second_object"], [real.ONLY_SECOND])
    case.expect("ctf_arc_bufopen" in "".join(answers["message"]), "no warning about children")

    by_gnu = case.link("gnu.so", case.objects(), use("bfd"))
    for query in ("members", "name=struct variant"):
        case.equal(f"{query} as from GNU ld", case.ask(path, query), case.ask(by_gnu, query))

    data = real.section_bytes(path, ".ctf")
    path.with_suffix(".so.data").write_bytes(data[:-20])
    answers = case.ask(path, "structs", opener="ctf_arc_bufopen")
    case.expect(answers["error"], f"a truncated second dict is accepted: {answers}")


def dumpers(case, linker):
    harness.require_unsanitized(case.build)
    objects = case.objects()
    joined = case.link("joined.so", objects, use(linker))
    by_gnu = case.link("gnu.so", objects, use("bfd"))

    def types(library, command, path):
        text = library.output([harness.require_program(command[0]), command[1], path])
        return re.findall(r"^ *(?:0x\w+: |\[0x\w+\] )(.*?\(size \w+\))", text, re.MULTILINE)

    for command in (("objdump", "--ctf"), ("readelf", "--ctf=.ctf")):
        expected = types(harness.gnu_library("system"), command, by_gnu)
        case.expect("only_second" in "".join(expected), f"{command[0]}: GNU printed no types")
        case.equal(command[0], types(harness.our_library("gnu"), command, joined), expected)


def ld_input(case, linker):
    harness.require_unsanitized(case.build)
    partial = case.directory / "partial.o"
    real.tool(f"ld.{linker}", "-r", *case.objects(), "-o", partial)
    case.expect_program(partial, ".symtab")

    output = case.directory / "relinked.so"
    inputs = [partial, *case.objects(names=["third"])]
    ld = harness.require_program("ld.bfd")
    result = harness.our_library().run([ld, "-shared", *inputs, "-o", output])
    case.equal("ld", (result.returncode, result.stderr), (0, ""))
    case.expect_program(output, ".dynsym", symbols=real.SYMBOLS | {"third_object": "variant"})


def abidiff(case, linker):
    harness.require_unsanitized(case.build)
    command = [harness.require_program("abidiff"), "--ctf"]
    old = case.link("old.so", case.objects(), use(linker))
    same = case.link("same.so", case.objects("-O1"), use(linker))
    new = case.link("new.so", case.objects("-DCHANGED"), use(linker))
    case.equal("unchanged", harness.our_library().run([*command, old, same]).returncode, 0)
    result = harness.our_library().run([*command, old, new])
    case.equal("changed", result.returncode & 7, ABI_CHANGED)
    for word in ("struct only_second", "inserted"):
        case.expect(word in result.stdout, f"no {word} in {result.stdout}")


if __name__ == "__main__":
    real.main([openers, dumpers, ld_input, abidiff], *sys.argv[1:])
