"""Reads a binutils test file: options in comments, then a pattern for each line of output."""

import collections
import re

SKIP_LINES = "#..."
KNOWN_OPTIONS = {
    "as", "cc", "ld", "link", "link_flags", "lookup", "name", "nonshared", "objdump", "source",
    "warning",
}


class Expectation:
    def __init__(self, path):
        self.path = path
        self.options = collections.defaultdict(list)
        self._patterns = []
        for line in path.read_text().splitlines():
            option = re.fullmatch(r"#\s*([a-z_]+):\s*(.*?)\s*", line)
            if option and not self._patterns:
                if option[1] not in KNOWN_OPTIONS:
                    raise ValueError(f"{path}: unknown option {option[1]}")
                self.options[option[1]].append(option[2])
            elif line == SKIP_LINES or (line and not line.startswith("#")):
                self._patterns.append(line)

    def words(self, option):
        return " ".join(self.options[option]).split()

    def files(self, option):
        return [self.path.parent / name for name in self.words(option)]

    def amend(self, old, new):
        """Replaces text in the warning or the patterns, where it must occur once."""
        lists = (self.options["warning"], self._patterns)
        if sum(text.count(old) for texts in lists for text in texts) != 1:
            raise ValueError(f"{self.path}: {old!r} does not occur once")
        for texts in lists:
            texts[:] = [text.replace(old, new) for text in texts]

    def drop_symbols(self, names):
        self._patterns = [line for line in self._patterns if line.split()[0] not in names]

    def mismatch(self, output):
        """Describes where the output first departs from the patterns, or returns None."""
        lines = filter(None, output.splitlines())
        skipping = False
        for pattern in self._patterns:
            if pattern == SKIP_LINES:
                skipping = True
                continue
            for line in lines:
                if re.fullmatch(pattern, line):
                    break
                if not skipping:
                    return f"{line!r} does not match {pattern!r}"
            else:
                return f"no line matches {pattern!r}"
            skipping = False
        extra = None if skipping else next(lines, None)
        return extra and f"unexpected {extra!r}"
