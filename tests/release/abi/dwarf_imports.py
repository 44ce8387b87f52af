"""Checks that libctf-dwarf imports no call that could reach the network."""

import re

import elf_facts
from build_facts import DWARF_LIBRARY
from harness import Checks

SOCKETS = r"socket|connect|send(to|m?msg)?|getaddrinfo|gethostby\w+|curl_\w+"
OTHER_CODE = r"dlm?open|system|popen|f?exec[lv]\w*|posix_spawnp?|v?fork"
# libdwfl's standard callbacks ask debuginfod's servers.
DEBUGINFOD = r"debuginfod_\w+|dwfl_(standard_\w+|\w*find_\w+|get_debuginfod_client)"

checks = Checks()
imported = elf_facts.imported_symbols(DWARF_LIBRARY)
checks.expect("ctf_ext_arc_combine" in imported, f"libctf's calls are not among {imported}")
for pattern in (SOCKETS, OTHER_CODE, DEBUGINFOD):
    checks.equal("imports", sorted(name for name in imported if re.fullmatch(pattern, name)), [])
checks.finish()
