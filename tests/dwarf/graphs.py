"""Runs dwarf-tool, and reads the types and symbols that it prints."""

import json
import re
import subprocess
import sys
from pathlib import Path

import harness

INPUTS = Path(__file__).resolve().parent / "inputs"
FORMS = ("annotated", "merged", "linked")
(UNKNOWN, INTEGER, FLOAT, POINTER, ARRAY, FUNCTION, STRUCT, UNION, ENUM, FORWARD, TYPEDEF, VOLATILE,
 CONST, RESTRICT) = range(14)
KEYWORDS = {STRUCT: "struct", UNION: "union", ENUM: "enum"}
QUALIFIERS = {VOLATILE: "volatile", CONST: "const", RESTRICT: "restrict"}


class Graph:
    """One conversion. A type is a dictionary, and is cited by its key."""

    def __init__(self, form, printed):
        self.form = form
        self.error = printed["error"]
        self.warnings = [text for text, is_warning in printed["messages"] if is_warning]
        self.errors = [text for text, is_warning in printed["messages"] if not is_warning]
        if self.error:
            return
        self.printed = printed
        self.types = {each["key"]: each for each in printed["types"]}
        self.by_index = printed["symbols"]
        self.by_name = dict(printed["objects"] + printed["functions"])
        self.variables = dict(printed["variables"])
        self.roots = {self.name(key): key for key, each in self.types.items()
                      if each["root"] and each["name"] and each["kind"] != FUNCTION}

    def name(self, key):
        each = self.types[key]
        keyword = KEYWORDS.get(each.get("forwarded", each["kind"]))
        return f"{keyword} {each['name']}" if keyword else each["name"]

    def resolved(self, key):
        while self.types[key]["kind"] in (TYPEDEF, *QUALIFIERS):
            key = self.types[key]["type"]
        return self.types[key]

    def text(self, key, defines=False, qualifiers=frozenset()):
        """Describes a type from left to right. One that has a name is only named, unless asked."""
        each = self.types[key]
        kind = each["kind"]
        if kind in QUALIFIERS:
            return self.text(each["type"], qualifiers=qualifiers | {QUALIFIERS[kind]})
        if kind == ARRAY:
            bounds = "".join(f"[{bound}]" for bound in each["bounds"])
            return bounds + self.text(each["type"], qualifiers=qualifiers)
        lead = "".join(f"{word} " for word in sorted(qualifiers))
        if kind == POINTER:
            return f"{lead}*{self.text(each['type'])}"
        if kind == FUNCTION:
            listed = [*map(self.text, each["parameters"]), *["..."] * each["variadic"]]
            return f"({', '.join(listed)}) {self.text(each['type'])}"
        if kind in (UNKNOWN, FORWARD) or each["name"] and not defines:
            return lead + self.name(key)
        return f"{lead}{self.name(key).strip()} {self._body(each)}"

    def _body(self, each):
        if each["kind"] == TYPEDEF:
            return f"= {self.text(each['type'])}"
        if each["kind"] in (INTEGER, FLOAT):
            return f"of {each['size']}, format {each['format']}, {each['bits']} bits"
        items = [f"{name}={value}" for name, value in each.get("ints", ())]
        items += [f"{name}@{bit}{f':{width}' if width else ''} {self.text(key)}"
                  for name, key, bit, width in each.get("members", ())]
        return f"of {each['size']} {{{'; '.join(items)}}}"

    def definition(self, name):
        return self.text(self.roots[name], defines=True) if name in self.roots else None

    def symbol(self, name):
        return self.text(self.by_name[name]) if name in self.by_name else None


class Tool:
    def __init__(self, program):
        self.program = Path(program).resolve()
        harness.our_library().prove_loaded_by(self.program)

    def _run(self, arguments, variables):
        environment = harness.our_library().environment() | variables
        result = subprocess.run([self.program, *arguments], env=environment, capture_output=True)
        if result.returncode != 0:
            sys.exit(f"dwarf-tool {arguments}: status {result.returncode}\n{result.stderr}")
        return result.stdout

    def graphs(self, path, forms=FORMS, **variables):
        lines = self._run(["graph", path, *forms], variables).splitlines()
        return [Graph(form, json.loads(line)) for form, line in zip(forms, lines, strict=True)]

    def converted(self, path, forms=FORMS):
        """As graphs, but an error ends the test."""
        graphs = self.graphs(path, forms)
        for graph in graphs:
            if graph.error:
                sys.exit(f"{path} as {graph.form}: {graph.error} {graph.errors}")
        return graphs

    def written(self, path, form="annotated", **variables):
        return self._run(["write", path, form], variables)


def count_matching(pattern, messages):
    return sum(bool(re.search(pattern, text)) for text in messages)
