"""The public calls give every record of a file as bpftool does.

Usage: test_records.py TOOL samples
       test_records.py TOOL kernel MODULES|all

No call tells ENUM from ENUM64, or gives the size of an enum's forward. test_write_back.py shows
that they are kept.
"""

import collections
import sys

import bpftool
import btf_files
from btf_files import BASE, DISTILLED, JOINED, SPLIT
from sun_files import same_items

KINDS = {"INT": 1, "FLOAT": 2, "PTR": 3, "ARRAY": 4, "FUNC_PROTO": 5, "STRUCT": 6, "UNION": 7,
         "ENUM": 8, "ENUM64": 8, "FWD": 9, "TYPEDEF": 10, "VOLATILE": 11, "CONST": 12,
         "RESTRICT": 13}
ANNOTATIONS = {"FUNC": 12, "VAR": 14, "DATASEC": 15, "DECL_TAG": 17, "TYPE_TAG": 18}
LINKAGES = {"static": 0, "global": 1, "extern": 2}
# bpftool has no word for gcc 12's signed character.
ENCODINGS = {"(none)": 0, "SIGNED": 1, "CHAR": 2, "UNKN": 3, "BOOL": 4}
CHARACTERS = ("char", "signed char", "unsigned char")
FIRST_CHILD_ID = 0x80000001
# Their producers had no sign flag.
WITHOUT_SIGNS = ("gcc12.o", "clang14-bpfel.o", "clang14-bpfeb.o")


def as_int(value):
    return (value + 2**31) % 2**32 - 2**31


class Expected:
    """What ctf-ext.h promises for the records that bpftool shows."""

    def __init__(self, path, own, base=None):
        self.file_name, self.own, self.base = path.name, own, base
        self.all = collections.ChainMap(own, base.own) if base else own
        self.declaration_tags = collections.defaultdict(list)
        for record in own.values():
            if record["kind"] == "DECL_TAG":
                tag = [ANNOTATIONS["DECL_TAG"], record["component_idx"], record["name"]]
                self.declaration_tags[record["type_id"]].append(tag)
        self.first = {}
        for record in sorted(own.values(), key=self.is_forward):
            self.first.setdefault(self.name_of(record), record)

    def is_forward(self, record):
        # The sizes are those of the producers that write an enum's forward.
        sizes = () if self.file_name == "gcc12.o" or "base" in self.file_name else (0, 4)
        return record["kind"] == "FWD" or (
            record["kind"] == "ENUM" and not record["values"] and record["size"] in sizes)

    @staticmethod
    def name_of(record):
        kind = record["kind"]
        space = {"INT": "", "FLOAT": "", "TYPEDEF": "", "ENUM64": "ENUM"}.get(kind, kind)
        return record.get("fwd_kind", space).upper(), record["name"]

    def past_tags(self, cited, tags=None, item=-1):
        while cited and self.all[cited]["kind"] == "TYPE_TAG":
            if tags is not None:
                tags.append([ANNOTATIONS["TYPE_TAG"], item, self.all[cited]["name"]])
            cited = self.all[cited]["type_id"]
        return cited

    def enum_fields(self, record):
        is_unsigned = record["encoding"] == "UNSIGNED"
        if self.file_name in WITHOUT_SIGNS:
            is_unsigned = all(as_int(each["val"]) >= 0 for each in record["values"])
        values = [[each["name"], bpftool.value_of(each, record, not is_unsigned)]
                  for each in record["values"]]
        ints = [[name, as_int(value)] for name, value in values
                if record["kind"] == "ENUM" or (as_int(value) - value) % 2**64 == 0]
        return {"unsigned": int(is_unsigned), "values": values, "ints": ints}

    def fields(self, record, tags):
        kind = record["kind"]
        if self.is_forward(record):
            return {"kind": KINDS["FWD"], "forwarded": KINDS[self.name_of(record)[0]]}
        if kind == "INT":
            flags = ENCODINGS[record["encoding"]] | 2 * (record["name"] in CHARACTERS)
            return {"encoding": [flags, record["bits_offset"], record["nr_bits"]]}
        if kind == "FLOAT":
            # gcc rounds up what it stores.
            is_rounded = (self.file_name, record["name"]) == ("gcc16-i386.o", "long double")
            return {"size": 12} if is_rounded else {}
        if kind in bpftool.ENUMS:
            return self.enum_fields(record)
        if kind in ("STRUCT", "UNION"):
            return {"members": [[each["name"], self.past_tags(each["type_id"], tags, at),
                                 each["bits_offset"], each.get("bitfield_size", 0)]
                                for at, each in enumerate(record["members"])]}
        if kind == "FUNC_PROTO":
            result = self.past_tags(record["ret_type_id"], tags)
            listed = [[each["name"], self.past_tags(each["type_id"], tags, at)]
                      for at, each in enumerate(record["params"])]
            variadic = int(listed[-1:] == [["", 0]])
            return {"type": result, "variadic": variadic,
                    "parameters": listed[:len(listed) - variadic]}
        if kind == "DATASEC":
            return {"entries": [[each["type_id"], each["offset"], each["size"]]
                                for each in record["vars"]]}
        if kind == "TYPE_TAG":
            return {"type": record["type_id"]}
        fields = {"type": self.past_tags(record["type_id"], tags)}
        if kind == "ARRAY":
            fields |= {"index": record["index_type_id"], "count": record["nr_elems"]}
        elif kind == "DECL_TAG":
            fields["item"] = record["component_idx"]
        elif kind in ("FUNC", "VAR"):
            fields["linkage"] = LINKAGES[record["linkage"]]
        return fields

    def found(self, record):
        """What looking up its name gives."""
        first = self.first[self.name_of(record)]
        if record["kind"] in ("FUNC", "VAR"):
            return self.past_tags(first["type_id"]) or None
        return first["id"]

    def records(self):
        for at, record in enumerate(self.own.values()):
            kind, tags = record["kind"], list(self.declaration_tags.get(record["id"], ()))
            told = {"id": record["id"], "name": record["name"],
                    "own_id": FIRST_CHILD_ID + at if self.base else record["id"]}
            told |= {"kind": KINDS[kind]} if kind in KINDS else {"annotation": ANNOTATIONS[kind]}
            if "size" in record and not self.is_forward(record):
                told["size"] = record["size"]
            if record["name"] and kind not in ("DATASEC", "DECL_TAG", "TYPE_TAG"):
                told["found"] = self.found(record)
            yield told | self.fields(record, tags) | {"tags": tags}


def in_order(records):
    """Only the tags of one kind and item have an order."""
    records = list(records)
    for record in records:
        record["tags"].sort(key=lambda tag: tag[:2])
    return records


def compare(checks, got, expected):
    same_items(checks, expected.file_name, in_order(got), in_order(expected.records()))


def read(path, base_path=None, base=None):
    return Expected(path, bpftool.records(path, base_path), base)


def rebased(records, outline, base):
    """A distilled module's records with the IDs that they have on the real base."""
    ids = {0: 0} | {old: base.first[base.name_of(record)]["id"]
                    for old, record in outline.own.items()}
    ids |= {old: old - len(outline.own) + len(base.own) for old in records}

    def moved(value, key=""):
        if isinstance(value, dict):
            return {key: moved(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [moved(each) for each in value]
        return ids[value] if key == "id" or key.endswith("type_id") else value

    return {ids[old]: moved(record) for old, record in records.items()}


def try_samples(tool, checks):
    for path in btf_files.WHOLE:
        compare(checks, *tool.records(path), read(path))
    for got, piece in zip(tool.records(JOINED), tool.pieces(JOINED), strict=True):
        compare(checks, got, read(piece))
    base = read(BASE)
    compare(checks, *tool.records("-b", BASE, SPLIT), read(SPLIT, BASE, base))

    # bpftool 7.1 knows nothing of .BTF.base, but reads the two sections as a base and a split file.
    outline_path, = tool.pieces(DISTILLED, ".BTF.base")
    outline = read(outline_path)
    module = read(*tool.pieces(DISTILLED), outline_path, outline)
    compare(checks, *tool.records(outline_path), outline)
    compare(checks, *tool.records(DISTILLED), module)
    compare(checks, *tool.records("-b", BASE, DISTILLED),
            Expected(DISTILLED, rebased(module.own, outline, base), base))


def try_kernel(tool, checks, count):
    kernel = btf_files.kernel_file("vmlinux.btf")
    base = read(kernel)
    compare(checks, *tool.records(kernel), base)
    paths = [btf_files.kernel_file("virtio_net.ko"), *btf_files.modules(count)]
    for got, path in zip(tool.records("-b", kernel, *paths), paths, strict=True):
        compare(checks, got, read(path, kernel, base))


def main(program, subject, *arguments):
    with btf_files.testing(program) as (tool, checks):
        {"samples": try_samples, "kernel": try_kernel}[subject](tool, checks, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
