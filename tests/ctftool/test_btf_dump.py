"""dump of BTF: bpftool's records can be rebuilt from the JSON, and the text has them all."""

import re

from btf import INT, KINDS, called, record, records, sample, write
from tool import checks, dicts, has, only_dict, text

SIMPLE_KINDS = {"pointer": "PTR", "typedef": "TYPEDEF", "const": "CONST", "volatile": "VOLATILE",
                "restrict": "RESTRICT"}


class Ours:
    """Describes records from dump --json. A reference is its type tags, then a file ID."""

    def __init__(self, dumped, base):
        self.own = [r for r in dumped["types"] + dumped["annotations"] if "file_id" in r]
        self.by_id = {r["id"]: r for d in (base, dumped) if d
                      for r in d["types"] + d["annotations"]}

    def file_id(self, id):
        return self.by_id[id].get("file_id", 0) if id else 0

    def reference(self, citer, id, item=-1):
        tags = [t["name"] for t in citer.get("tags", ())
                if (t["kind"], t["item"]) == ("type_tag", item)]
        if id and self.by_id[id]["kind"] == "slice":
            id = self.by_id[id]["type"]
        return [*tags, self.file_id(id)]

    def describe(self, r):
        kind = r["kind"]
        if kind in SIMPLE_KINDS:
            return SIMPLE_KINDS[kind], self.reference(r, r["type"])
        if kind == "integer":
            return "INT", r["size"], r["bit_offset"], r["bit_width"]
        if kind == "float":
            return "FLOAT", r["size"]
        if kind == "array":
            return ("ARRAY", self.reference(r, r.get("stored_type", r["type"])),
                    self.file_id(r["index_type"]), r.get("stored_length", r["length"]))
        if kind in ("struct", "union"):
            return kind.upper(), r["size"], [
                (m["name"], self.reference(r, m["type"], at), m["bit_offset"], m.get("bit_width"))
                for at, m in enumerate(r["members"])]
        if kind == "enum" or r.get("declares") == "enum":
            return "ENUM", [(e["name"], e["value"]) for e in r.get("enumerators", ())]
        if kind == "forward":
            return "FWD", r["declares"]
        if "returns" in r:
            types = [self.reference(r, id, at) for at, id in enumerate(r["arguments"])]
            return ("FUNC_PROTO", self.reference(r, r["returns"]),
                    [*zip(r["argument_names"], types)] + [("", [0])] * r["variadic"])
        kind = KINDS[r["kind_number"]]
        if kind == "DATASEC":
            return kind, r["size"], [(self.file_id(e["id"]), e["offset"], e["size"])
                                     for e in r["entries"]]
        return kind, self.file_id(r["type"]), r.get("linkage"), r.get("item")


def name_of(entry):
    return "" if entry["name"] == "(anon)" else entry["name"]


def described_by_bpftool(r, by_id, has_signs):
    def reference(id):
        tag = by_id.get(id, {})
        return [tag["name"], *reference(tag["type_id"])] if tag.get("kind") == "TYPE_TAG" else [id]

    def value(number):
        """bpftool's JSON extends every value to 64 bits, and prints that without a sign."""
        values = 2**64 if kind == "ENUM64" else 2**32
        is_signed = r["encoding"] == "SIGNED" or not has_signs
        return (number + values // 2) % values - values // 2 if is_signed else number % values

    kind = r["kind"]
    if kind in SIMPLE_KINDS.values():
        return kind, reference(r["type_id"])
    if kind == "INT":
        return kind, r["size"], r["bits_offset"], r["nr_bits"]
    if kind == "FLOAT":
        return kind, r["size"]
    if kind == "ARRAY":
        return kind, reference(r["type_id"]), r["index_type_id"], r["nr_elems"]
    if kind in ("STRUCT", "UNION"):
        return kind, r["size"], [
            (name_of(m), reference(m["type_id"]), m["bits_offset"], m.get("bitfield_size"))
            for m in r["members"]]
    if kind in ("ENUM", "ENUM64"):
        return "ENUM", [(e["name"], value(e["val"])) for e in r["values"]]
    if kind == "FWD":
        return kind, r["fwd_kind"]
    if kind == "FUNC_PROTO":
        return (kind, reference(r["ret_type_id"]),
                [(name_of(p), reference(p["type_id"])) for p in r["params"]])
    if kind == "DATASEC":
        return kind, r["size"], [(v["type_id"], v["offset"], v["size"]) for v in r["vars"]]
    return kind, r["type_id"], r.get("linkage"), r.get("component_idx")


def compare(path, base=None, has_signs=True):
    options = ["-p", base] if base else []
    ours = Ours(dicts(path, *options)[".ctf"], base and only_dict(base))
    theirs = records(path, base)
    by_id = {r["id"]: r for r in theirs + (records(base) if base else [])}
    got = {r["file_id"]: r for r in ours.own}
    checks.equal(f"IDs in {path}", sorted(r["file_id"] for r in ours.own),
                 [r["id"] for r in theirs])
    for r in theirs:
        mine = got[r["id"]]
        checks.equal(f"record {r['id']} of {path}", (mine["name"], ours.describe(mine)),
                     (name_of(r), described_by_bpftool(r, by_id, has_signs)))
        if has_signs and mine["kind"] == "enum":
            checks.equal(f"sign of {r['name']}", mine["unsigned"], r["encoding"] == "UNSIGNED")
    checks.equal(f"tags on the records of {path}",
                 sorted((r["file_id"], t["item"], t["name"]) for r in ours.own
                        for t in r.get("tags", ()) if t["kind"] == "decl_tag"),
                 sorted((r["type_id"], r["component_idx"], r["name"]) for r in theirs
                        if r["kind"] == "DECL_TAG"))
    dumped = text("dump", "-m", ".ctf", path, *options)
    shown = re.findall(r"^/\* 0x\w+, file ID (\d+)", dumped, re.M)
    checks.equal(f"IDs in the text of {path}", sorted(map(int, shown)), [r["id"] for r in theirs])


for name in ("clang23-bpfeb.o", "clang23-linked.o", "gcc16.o", "gcc16-joined.so", "pahole124.btf",
             "pahole131.btf"):
    compare(sample(name))
for name in "clang14-bpfel.o", "gcc12.o":
    compare(sample(name), has_signs=False)
compare(sample("pahole131-split.btf"), "pahole131.btf")

linked = records("clang23-linked.o")
(section,), (variable,) = called(linked, "DATASEC", "mine"), called(linked, "VAR", "placed_too")
(tag,), (function,) = called(linked, "DECL_TAG", "on_param"), called(linked, "FUNC", "entry")
has("text", text("dump", "clang23-linked.o"), "Format: BTF", "extern int imported(int);",
    f'section "mine", size {section["size"]}',
    f'{variable["id"]:#x} "placed_too": offset 8, size 8',
    f'file ID {tag["id"]} */ /* decl_tag "on_param" on item 0 of {function["id"]:#x} */')

# bpftool does not read this section. The values are the sizes in kinds.c.
distilled = only_dict(sample("pahole131-distilled.o"))["distilled_base"]
checks.equal("distilled base",
             [(t["name"], t["size"]) for t in distilled["types"] if "file_id" in t],
             [("unsigned int", 4), ("int", 4), ("wide", 8), ("bits", 16), ("node", 192)])
has("distilled base", text("dump", "pahole131-distilled.o"), "Dict: .BTF.base", "struct extra {")
checks.equal("joined", list(dicts("gcc16-joined.so")), [".ctf", ".ctf#1"])

odd = 'a"b\\c */ \x1b[2J\né'
write("odd.btf", INT, record("VAR", "v", 1, 1), record("DECL_TAG", odd, 2, -1),
      record("DATASEC", odd, 4, 2, 0, 4, count=1), record("TYPE_TAG", "cold", 1, flag=True))
annotations = only_dict("odd.btf")["annotations"]
checks.equal("odd text", [a["name"] for a in annotations], ["v", odd, odd, "cold"])
checks.equal("attributes", [a.get("attribute") for a in annotations], [None, False, None, True])
shown = text("dump", "odd.btf")
checks.expect("\x1b" not in shown and shown.count("/*") == shown.count("*/"), f"escapes: {shown!r}")

ctf = only_dict(sample("gcc16-ctf.o"))
keys = {key for entry in (ctf, *ctf["types"]) for key in entry}
checks.equal("CTF's keys", keys & {"annotations", "file_id", "unsigned", "argument_names"}, set())
checks.finish()
