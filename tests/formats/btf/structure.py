"""Compares the records that bpftool shows by their structure, whatever their IDs."""

import collections

import bpftool

TAGGED = ("STRUCT", "UNION", "ENUM")


def _label_and_cited(record):
    """What a record says besides IDs, and those IDs."""
    kind, name = record["kind"], record["name"]
    if kind in bpftool.ENUMS and not record["values"] and record["size"] in (0, 4):
        return ("FWD", name, "ENUM"), ()
    if kind == "FWD":
        return ("FWD", name, record["fwd_kind"].upper()), ()
    if kind in bpftool.ENUMS:
        is_signed = record["encoding"] == "SIGNED"
        values = tuple((each["name"], bpftool.value_of(each, record, is_signed))
                       for each in record["values"])
        return ("ENUM", name, record["size"], is_signed, values), ()
    label, cited = [], []
    for part in [record, *record.get("members", record.get("params", record.get("vars", ())))]:
        for key, value in part.items():
            if key.endswith("type_id"):
                cited.append(value)
            elif key != "id" and not isinstance(value, list):
                label.append(value)
    return tuple(label), tuple(cited)


class Graph:
    """The records of a file, and of its base. Declaration tags count as part of their targets."""

    def __init__(self, records, base=None):
        self.own = list(records)
        self.labels = dict(base.labels) if base else {0: ("VOID", "")}
        self.cited = dict(base.cited) if base else {0: ()}
        self._outlines = dict(base._outlines) if base else {}
        for at, record in records.items():
            self.labels[at], self.cited[at] = _label_and_cited(record)
        tags = [record for record in records.values() if record["kind"] == "DECL_TAG"]
        for target, *tag in sorted({(tag["type_id"], tag["component_idx"], tag["name"])
                                    for tag in tags}):
            self.labels[target] += tuple(tag)

    def tag(self, at):
        kind, name, *rest = self.labels[at]
        return (rest[0], name) if kind == "FWD" else (kind, name) if kind in TAGGED else None

    def outline(self, at):
        """A hash that stops at named tags, so that a forward has that of its definition."""
        if at not in self._outlines:
            tag = self.tag(at)
            self._outlines[at] = hash(tag if tag and tag[1] else (
                self.labels[at], *map(self.outline, self.cited[at])))
        return self._outlines[at]

    def repeated(self):
        """The labels of own records that have an equal, by partition refinement."""
        classes = {at: self.outline(at) ^ hash(label) for at, label in self.labels.items()}
        doubtful, count = list(classes), None
        while True:
            groups = collections.defaultdict(list)
            for at in doubtful:
                groups[(classes[at], *(classes[each] for each in self.cited[at]))].append(at)
            if len(groups) == count:
                own = set(self.own)
                return [self.labels[at] for at in doubtful if at in own]
            classes |= {at: (group[0],) for group in groups.values() for at in group}
            shared = [group for group in groups.values() if len(group) > 1]
            doubtful, count = [at for group in shared for at in group], len(shared)


class Finder:
    """Finds the equals of other files' records in one graph. A forward may have been completed."""

    def __init__(self, graph):
        self.graph = graph
        self.used = set()
        self._candidates = collections.defaultdict(list)
        for at in graph.labels:
            self._candidates[graph.outline(at)].append(at)

    def _match(self, source, first, proven):
        pairs, pending = {first}, [first]
        while pending:
            theirs, ours = pending.pop()
            if source.labels[theirs][0] == "FWD" and source.tag(theirs) == self.graph.tag(ours):
                continue
            if source.labels[theirs] != self.graph.labels[ours]:
                return False
            for pair in zip(source.cited[theirs], self.graph.cited[ours], strict=True):
                if pair not in pairs and pair not in proven:
                    pairs.add(pair)
                    pending.append(pair)
        proven.update(pairs)
        self.used.update(ours for _, ours in pairs)
        return True

    def missing(self, source, proven=None):
        """The labels of the source's own records that have no equal. Adds to `proven` its pairs."""
        proven = set() if proven is None else proven
        return [source.labels[at] for at in source.own
                if not any((at, ours) in proven or self._match(source, (at, ours), proven)
                           for ours in self._candidates[source.outline(at)])]

    def unused(self):
        """The labels of own records that no source has needed."""
        return [self.graph.labels[at] for at in self.graph.own if at not in self.used]
