"""Facts about an ELF file, as the system's readelf reports them."""

import os
import re

from harness import run


def _readelf(option, path):
    return run(["readelf", "--wide", option, path], env=os.environ | {"LC_ALL": "C"})


def dynamic_strings(path, tag):
    """The values of the dynamic entries with a tag such as NEEDED."""
    return re.findall(rf"\({tag}\).*\[(.*)\]", _readelf("--dynamic", path))


def _dynamic_symbols(path):
    rows = r"^ *\d+: \S+ +\S+ \w+ +(\w+) +\w+ +(?:\[.*\] +)?(\w+) (\S+)"
    return re.findall(rows, _readelf("--dyn-syms", path), re.MULTILINE)


def exports(path):
    """Maps each exported name to its default version node, or to "" if it has none."""
    found = {}
    for binding, section, symbol in _dynamic_symbols(path):
        name, _, node = symbol.partition("@@")
        is_node_marker = section == "ABS" and name.startswith("LIBCTF_")
        if binding != "LOCAL" and section != "UND" and not is_node_marker:
            found[name] = node
    return found


def required_symbols(path):
    """The names without which the file does not load."""
    return [
        symbol
        for binding, section, symbol in _dynamic_symbols(path)
        if binding == "GLOBAL" and section == "UND"
    ]


def imported_symbols(path):
    """The names, weak or not, that the file takes from others, without their versions."""
    rows = _dynamic_symbols(path)
    return {symbol.partition("@")[0] for _, section, symbol in rows if section == "UND"}


def initialiser_bytes(path):
    """The size of the tables of load-time functions, in a library or all members of an archive."""
    rows = r"\] \.(?:init_array|preinit_array|ctors)\S* +\w+ +\w+ \w+ (\w+)"
    return sum(int(size, 16) for size in re.findall(rows, _readelf("--sections", path)))
