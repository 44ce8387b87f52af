"""Checks that a fork can inherit no lock held. The arguments are the static archives."""

import re
import sys

from build_facts import SOURCE_DIR
from harness import Checks, run

# The first makes the safe kind. The lock of the second lives and dies inside one call.
PLAIN_LOCKS = {"libctf/support/mutex.cc", "libctf/support/mutex.h", "libctf/dedup/class_table.h"}

checks = Checks()
sources = SOURCE_DIR.glob("libctf*/**/*.[hc]*")
pattern = re.compile(r"std::\w*mutex\b|once_flag|pthread_once|pthread_mutex_t")
found = {str(p.relative_to(SOURCE_DIR)) for p in sources if pattern.search(p.read_text())}
checks.equal("files with locks other than Mutex", found, PLAIN_LOCKS)
for archive in sys.argv[1:]:
    lines = run(["nm", "--undefined-only", "--print-file-name", archive]).splitlines()
    guarded = [line for line in lines if line.endswith("__cxa_guard_acquire")]
    checks.equal("local statics that are initialised under a lock", guarded, [])
checks.finish()
