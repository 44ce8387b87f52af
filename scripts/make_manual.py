#!/usr/bin/env python3
"""Makes the section 3 manual from the comments in the public headers.

A header is read as blocks with blank lines between them. "/** @family NAME: title" starts the page
libctf-NAME(3), a "/**" comment describes the one function beneath it, and any other block declares
types or constants of the family.
"""

from __future__ import annotations

import argparse
import re
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

# What an 80-column terminal leaves for the body of a section.
WIDTH = 71
DWARF_HEADER = "ctf-dwarf.h"
PROTOTYPE = re.compile(r"^(?!typedef)\w[\w *]*?\b(ctf_\w+)\(([^;]*)\);", re.M)
COMMENT = re.compile(r"/\*.*?\*/", re.S)
ERROR_CODE = re.compile(r'_CTF_(?:FIRST|ITEM)\((ECTF_\w+), "(.*)"\)')
# Parameters have names such as "type", which are English too. After these words they are names.
BEFORE_PARAMETER = set(
    "about adds after and as at before beneath but called calls copies for from gives if in into "
    "like makes name of on once or reads since that then to turns unless until when whether with "
    "without writes".split()
)


class ManualError(Exception):
    """A fault in the sources of the manual."""


@dataclass
class Function:
    name: str
    prototype: str
    parameters: list[str]
    paragraphs: list[str]


@dataclass
class Family:
    page: str
    title: str
    header: str
    paragraphs: list[str]
    declarations: list[str] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)

    @property
    def library(self) -> str:
        return "libctf-dwarf" if self.header == DWARF_HEADER else "libctf"


def paragraphs_of(comment: str) -> list[str]:
    """Each item of a list is a paragraph too, and keeps its "- "."""
    text = re.sub(r"^ *(\* |\*$)?", "", comment.lstrip("/*").removesuffix("*/"), flags=re.M)
    parts = (" ".join(part.split()) for part in re.split(r"\n\n|\n(?=- )", text))
    return [part for part in parts if part and not part.startswith("SPDX-")]


def parameter_names(parameters: str) -> list[str]:
    return [name for name in re.findall(r"(\w+)(?:,|$)", parameters) if name != "void"]


def read_header(path: Path) -> tuple[list[str], Family, list[Family]]:
    """Returns the opening comment, what comes before the first family, and the families."""
    opening, end, body = path.read_text(encoding="utf-8").partition("*/")
    families = [Family("libctf", "", path.name, [])]
    for block in re.split(r"\n\n+|\n(?=/\*\*)", body):
        match = COMMENT.match(block) if block.startswith("/**") else None
        comment = match[0] if match else ""
        code = block[len(comment):].strip()
        if "@family" in comment:
            marker = re.match(r"/\*\* @family ([a-z]+): (\S.*?)(?: \*/)?$", comment, re.M)
            if not marker:
                raise ManualError(f'{path}: write "@family NAME: title": {block.splitlines()[0]}')
            text = paragraphs_of(comment[marker.end():])
            families.append(Family(f"libctf-{marker[1]}", marker[2], path.name, text))
            comment = ""
        prototypes = list(PROTOTYPE.finditer(COMMENT.sub("", code)))
        for position, prototype in enumerate(prototypes):
            name, text = prototype[1], paragraphs_of(comment)
            if position or not text:
                raise ManualError(f"{path}: {name} has no /** comment */ directly above it")
            if len(families) == 1:
                raise ManualError(f"{path}: {name} has no /** @family NAME: title */ before it")
            function = Function(name, prototype[0], parameter_names(prototype[2]), text)
            families[-1].functions.append(function)
        if not prototypes and re.search(r"^(typedef|#define CTF_)", code, re.M):
            families[-1].declarations.append(block.strip())
    return paragraphs_of(opening + end), families[0], families[1:]


def escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return rf"\&{text}" if text.startswith(".") else text


def fold(declaration: str) -> list[str]:
    """Breaks the declaration of a function, or of a function type, between parameters."""
    head, _, tail = " ".join(declaration.split()).partition("(")
    parameters = re.split(r"(?<=,) ", tail)
    aligned = len(head) + 1 + max(map(len, parameters)) <= WIDTH
    indent = " " * (len(head) + 1 if aligned else 8)
    lines = [f"{head}({parameters[0]}"] if aligned else [f"{head}(", indent + parameters[0]]
    for parameter in parameters[1:]:
        if len(lines[-1]) + 1 + len(parameter) <= WIDTH:
            lines[-1] += f" {parameter}"
        else:
            lines.append(indent + parameter)
    return lines


def narrowed(block: str) -> list[str]:
    """The headers are wider than a page, so long comments are wrapped above their code."""
    lines = []
    block = COMMENT.sub(lambda comment: " ".join(comment[0].split()), block)
    block = re.sub(r"(\([^()\n]*,)\n +", r"\1 ", block)
    too_wide = any(len(line) > WIDTH for line in block.splitlines())
    for line in block.splitlines():
        code, opener, comment = line.partition("/*")
        if not too_wide:
            lines.append(line)
        elif opener:
            indent = line.removesuffix(line.lstrip())
            lines += textwrap.wrap(
                indent + opener + comment, WIDTH, subsequent_indent=f"{indent}   "
            )
            lines += [code.rstrip()] if code.strip() else []
        else:
            lines += fold(line) if re.match(r"typedef.*\(", line) else [line]
    return lines


def listing(blocks: list[str]) -> list[str]:
    lines = [line for b in blocks for line in (".PP", ".EX", *map(escape, narrowed(b)), ".EE")]
    # .EE turns hyphenation back on, which would split the names of functions.
    return [*lines, ".nh"]


def filled(text: str) -> list[str]:
    """Source lines of running text. Each sentence starts a line, as roff expects."""
    return [
        rf"\&{line}" if line[0] in ".'" else line
        for sentence in re.split(r"(?<=[\w)\"]\.) ", text)
        for line in textwrap.wrap(sentence, 76, break_long_words=False, break_on_hyphens=False)
    ]


class Manual:
    def __init__(self, include: Path, scripts: list[Path], template: Path, version: str) -> None:
        api = include / "ctf-api.h"
        self.introduction, self.common, self.families = read_header(api)
        self.extensions, _, extra = read_header(include / "ctf-ext.h")
        self.families += extra
        if any(script.stem == "libctf-dwarf" for script in scripts):
            self.families += read_header(include / DWARF_HEADER)[2]
        self.error_codes: list[tuple[str, str]] = ERROR_CODE.findall(api.read_text("utf-8"))
        self.format = (include / "ctf.h").read_text("utf-8")
        self.template = template.read_text("utf-8").replace("@version@", version)
        self.page_of = {f.name: family.page for family in self.families for f in family.functions}
        self.exports: dict[str, str] = {}
        for script in scripts:
            listed = dict(re.findall(r"^ +(ctf_\w+);(.*)", script.read_text("utf-8"), re.M))
            families = [family for family in self.families if family.library == script.stem]
            described = {function.name for family in families for function in family.functions}
            if missing := sorted(listed.keys() - described):
                raise ManualError(f"{script}: no header describes {', '.join(missing)}")
            if missing := sorted(described - listed.keys()):
                raise ManualError(f"{script}: does not export {', '.join(missing)}")
            self.exports |= listed

        for family in self.families:
            if [other.page for other in self.families].count(family.page) > 1:
                raise ManualError(f"{family.header}: two families make the page {family.page}")
            if not family.functions:
                raise ManualError(f"{family.header}: {family.page} has no functions")

    def marked(self, text: str, page: str, parameters: list[str]) -> str:
        """Sets functions and constants in bold, and types and parameters in italics."""

        def mark(match: re.Match[str]) -> str:
            word, before, after = match[0], text[: match.start()], text[match.end():]
            if word in self.page_of:
                return rf"\fB{word}\fP({'' if self.page_of[word] == page else 3})"
            if word in ("free", "malloc") and after.startswith("()"):
                return rf"\fB{word}\fP"
            if re.fullmatch(r"(LIB)?CTF_\w+|E(?!LF$)[A-Z_]{3,}", word):
                return rf"\fB{word}\fP"
            if re.fullmatch(r"ctf_\w+_[tf]|errp", word) or is_parameter(word, before, after):
                return rf"\fI{word}\fP"
            return escape(word)

        def is_parameter(word: str, before: str, after: str) -> bool:
            if word not in parameters or word == "it" or after.startswith(" order"):
                return False
            if "_" in word or not before or before.endswith(("*", ". ", "; ")):
                return True
            return before.split()[-1].lower() in BEFORE_PARAMETER

        return re.sub(r"\w+|\\|-(?=[\d>-])|(?<=-)-", mark, text)

    def prose(self, paragraphs: list[str], page: str, owner: Function | None = None) -> list[str]:
        lines = []
        for paragraph in paragraphs:
            text = self.marked(paragraph, page, owner.parameters if owner else [])
            if text.startswith("- "):
                lines += [r".IP \(bu 3", *filled(text[2:])]
            else:
                text = re.sub(r"^Errors\b", r"\\fBErrors\\fP", text)
                lines += [".IP" if owner else ".PP", *filled(text)]
        # The heading or tag above has begun a paragraph already.
        return lines[1:]

    def declarations_for(self, family: Family) -> list[str]:
        """The family's own, then the structs and the groups of constants that it mentions."""
        blocks = list(family.declarations)
        code = " ".join(blocks + [function.prototype for function in family.functions])
        for other in (self.common, *self.families):
            for block in other.declarations:
                name = re.search(r"^} (\w+);", block, re.M)
                if other is not family and name and re.search(rf"\b{name[1]}\b", code):
                    blocks.append(block)
        text = " ".join(blocks + [p for f in family.functions for p in f.paragraphs])
        for prefix in sorted(set(re.findall(r"\bCTF_[A-Z]+_\b", text))):
            if group := re.findall(rf"^#define {prefix}\w+ .*", self.format, re.M):
                blocks.append("\n".join(["/* In <ctf.h>. */", *group]))
        return blocks

    def family_page(self, family: Family) -> list[str]:
        page, names = family.page, [function.name for function in family.functions]
        (title_line,) = re.findall(r"^\.TH .*", self.template, re.M)
        lines = [title_line.replace("LIBCTF", escape(page.upper()), 1), ".nh", ".ad l", ".SH NAME"]
        lines += filled(rf"{', '.join([escape(page), *names])} \- {summary(family)}")

        library = escape(family.library)
        lines += [".SH LIBRARY", rf"{library} (\fBpkg\-config \-\-cflags \-\-libs {library}\fP)"]
        lines += [".SH SYNOPSIS", ".nf", rf"\fB#include <{escape(family.header)}>\fP"]
        for function in family.functions:
            lines.append(".PP")
            for line in fold(function.prototype):
                line = re.sub(r"(?<=\S )(\w+)(?=[,)])", r"\\fI\1\\fB", line)
                lines.append(rf"\fB{line}\fR")
        lines += [".fi", ".SH DESCRIPTION", *self.prose(family.paragraphs, page)]
        for function in family.functions:
            arguments = ", ".join(rf"\fI{name}\fP" for name in function.parameters)
            lines += [".TP", rf"\fB{function.name}\fP({arguments})"]
            lines += self.prose(function.paragraphs, page, function)

        if blocks := self.declarations_for(family):
            lines += [".SS Types and constants", *listing(blocks)[1:]]
        lines += [".SH NOTES", *self.prose(self.introduction[2:], page)]
        text = " ".join(family.paragraphs + [p for f in family.functions for p in f.paragraphs])
        related = {word for word in re.findall(r"\w+", text) if word in self.page_of} - {*names}
        references = [rf"\fB{name}\fP(3)" for name in sorted(related | {"libctf"})]
        return [*lines, ".SH SEE ALSO", *filled(", ".join(references))]

    def overview(self) -> list[str]:
        parts: dict[str, list[str]] = {
            "@introduction@": self.prose(self.introduction[1:2], "libctf"),
            "@conventions@": self.prose(self.introduction[2:], "libctf"),
            "@extensions@": self.prose(self.extensions, "libctf"),
            "@handles@": listing(self.common.declarations),
            "@structs@": [],
            "@families@": [],
            "@errors@": [],
            "@file-functions@": filled(
                ", ".join(rf"\fB{n}\fP(3)" for n, note in self.exports.items() if "nobfd" in note)
                + "."
            ),
        }
        for family in self.families:
            tag = [".TP", f".BR {escape(family.page)} (3)"]
            names = ", ".join(function.name for function in family.functions)
            parts["@families@"] += tag + filled(f"{family.title}: {names}.")
            if structs := re.findall(r"^} (\w+);", "\n".join(family.declarations), re.M):
                parts["@structs@"] += tag + filled(", ".join(rf"\fI{s}\fP" for s in structs))
        for code, text in self.error_codes:
            parts["@errors@"] += [".TP 23", f".B {code}", *filled(escape(text))]
        return [line for given in self.template.splitlines() for line in parts.get(given, [given])]

    def pages(self) -> dict[str, list[str]]:
        aliases = {name: [f".so man3/{page}.3"] for name, page in self.page_of.items()}
        families = {family.page: self.family_page(family) for family in self.families}
        return aliases | families | {"libctf": self.overview()}


def summary(family: Family) -> str:
    """The title in lower case, unless it starts with a name such as C."""
    is_name = re.match(r"(?!A )[A-Z]+\b", family.title)
    return family.title if is_name else family.title[0].lower() + family.title[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("include", type=Path, help="the directory of the headers")
    parser.add_argument("template", type=Path, help="the source of libctf(3)")
    parser.add_argument("version", help="for the foot of each page")
    parser.add_argument("output", type=Path, help="a directory, whose pages are replaced")
    parser.add_argument("scripts", type=Path, nargs="+", help="each library's version script")
    given = parser.parse_args()
    try:
        pages = Manual(given.include, given.scripts, given.template, given.version).pages()
        given.output.mkdir(exist_ok=True)
        for pattern in ("libctf*.3", "ctf_*.3"):
            for stale in list(given.output.glob(pattern)):
                stale.unlink()
        for name, lines in pages.items():
            (given.output / f"{name}.3").write_text("\n".join(lines) + "\n", encoding="utf-8")
    except (ManualError, OSError) as error:
        sys.exit(f"make_manual: {error}")


if __name__ == "__main__":
    main()
