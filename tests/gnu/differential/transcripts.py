"""Runs the transcript program on two libraries and compares the answers."""

import collections
import dataclasses
import functools
import itertools

import intended

SHOWN_PER_QUERY = 3
SHOWN_CHARACTERS = 300


def _parts(stream):
    """Yields a transcript's parts as lists of lines. The kernel's is too big to hold whole."""
    part = []
    for line in stream:
        if line.startswith(b"== ") and part:
            yield part
            part = []
        part.append(line)
    if part:
        yield part


def _answers(lines):
    pairs = (line.decode(errors="replace").rstrip("\n").partition("\t") for line in lines)
    return {question: answer for question, _, answer in pairs}


class _Part:
    """Our answers about one member, parsed only if a rule asks for them."""

    def __init__(self, lines):
        self._lines = lines

    @functools.cached_property
    def answers(self):
        return _answers(self._lines)


@dataclasses.dataclass
class Difference:
    """Two answers to a question. An answer is None where the question was not asked."""

    question: str
    ours: str
    gnu: str
    part: _Part

    @property
    def query(self):
        return self.question.partition(" ")[0]

    def our_answer(self, question):
        """Our answer to another question about the same member."""
        return self.part.answers.get(question)

    def __str__(self):
        ours, gnu = str(self.ours), str(self.gnu)
        same = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(ours, gnu)))
        start = max(0, same - SHOWN_CHARACTERS // 2)
        shown = slice(start, start + SHOWN_CHARACTERS)
        return f"{self.question}\n    ours: {ours[shown]}\n    GNU:  {gnu[shown]}"


def _differences(our_lines, gnu_lines):
    if our_lines == gnu_lines:
        return []
    our_set, gnu_set = set(our_lines), set(gnu_lines)
    ours = _answers(line for line in our_lines if line not in gnu_set)
    gnu = _answers(line for line in gnu_lines if line not in our_set)
    part = _Part(our_lines)
    return [Difference(key, ours.get(key), gnu.get(key), part) for key in ours | gnu]


def compare(checks, program, path, ours, gnu, rules):
    """Checks that both libraries answer alike about a file, but for the rules' differences."""
    members = lines = 0
    excused = collections.Counter()
    unexpected = collections.Counter()
    with ours.start([program, path]) as our_run, gnu.start([program, path]) as gnu_run:
        pairs = itertools.zip_longest(_parts(our_run.stdout), _parts(gnu_run.stdout))
        for our_lines, gnu_lines in pairs:
            titles = [part and part[0].decode().strip() for part in (our_lines, gnu_lines)]
            if titles[0] != titles[1]:
                checks.equal(f"{path.name}: next part", *titles)
                break
            members += 1
            lines += len(our_lines)
            for difference in _differences(our_lines, gnu_lines):
                rule = intended.find_rule(rules, difference)
                if rule:
                    excused[rule.__name__] += 1
                    continue
                unexpected[difference.query] += 1
                if unexpected[difference.query] <= SHOWN_PER_QUERY:
                    print(f"{path.name} {titles[0]}: {difference}")

    print(f"{path.name}: {lines} answers in {members} parts; intended: {dict(excused)}")
    checks.equal(f"{path.name}: status on {ours.name}", our_run.returncode, 0)
    checks.equal(f"{path.name}: status on {gnu.name}", gnu_run.returncode, 0)
    checks.expect(lines > 0, f"{path.name}: empty transcript")
    checks.expect(not unexpected, f"{path.name}: unintended differences: {dict(unexpected)}")
    return members - 1
