"""check on BTF: the samples, and files with one fault each."""

from btf import INT, SAMPLES, record, write
from tool import checks, fails, has, text

split = SAMPLES / "pahole131-split.btf"
whole = {path for path in SAMPLES.iterdir() if path.suffix in (".o", ".so", ".btf")} - {split}
checks.equal("samples", text("check", *sorted(whole)).count(": OK"), len(whole))
has("split", text("check", "-p", SAMPLES / "pahole131.btf", split), "OK")
has("joined", text("check", SAMPLES / "gcc16-joined.so"), "in 2 dicts")

PROTO, FUNC, VAR, STRUCT, SECTION, ADDED = range(2, 8)
sound = [
    INT,
    record("FUNC_PROTO", "", 1, "a", 1, "", 0, count=2),
    record("FUNC", "f", PROTO),
    record("VAR", "v", 1, 1),
    record("STRUCT", "s", 4, "m", 1, 0, count=1),
    record("DATASEC", ".data", 4, VAR, 0, 4, FUNC, 0, 0, count=2),
]
tags = [record("DECL_TAG", "t", *place) for place in ((FUNC, 0), (STRUCT, 0), (VAR, -1))]
has("sound", text("check", write("sound.btf", *sound, *tags)), "OK, 4 types and 6 annotations")

for added, complaint in [
    (record("FUNC", "g", 1), "record 0x7 (function g): its type 0x1 is not a function"),
    (record("FUNC", "g", 0), "its type 0x0 is not a function"),
    (record("FUNC", "g", FUNC), "its type 0x3 is not a function"),
    (record("FUNC", "g", PROTO, count=3), "(function g): its linkage"),
    (record("VAR", "w", 1, 3), "(variable w): its linkage"),
    (record("VAR", "w", VAR, 1), "its type is 0x4, which is no type"),
    (record("VAR", "", 1, 1), "(variable): it has no name"),
    (record("DATASEC", "", 0), "(section): it has no name"),
    (record("DATASEC", "d", 4, 1, 0, 4, count=1), "it lists 0x1, which is no variable or function"),
    (record("DATASEC", "d", 4, SECTION, 0, 4, count=1), "it lists 0x6"),
    (record("DATASEC", "d", 4, VAR, 1, 4, count=1), "'v' ends at byte 5, beyond the size of 4"),
    (record("DECL_TAG", "t", 1, -1), "(decl_tag t): it is on 0x1, which is no struct"),
    (record("DECL_TAG", "t", 0, -1), "it is on 0x0"),
    (record("DECL_TAG", "t", SECTION, -1), "it is on 0x6"),
    (record("DECL_TAG", "t", STRUCT, 1), "it is on item 1 of 0x5, which has 1"),
    (record("DECL_TAG", "t", STRUCT, -2), "it is on item -2"),
    (record("DECL_TAG", "t", FUNC, 1), "it is on item 1 of 0x3, which has 1"),
    (record("DECL_TAG", "t", VAR, 0), "it is on item 0 of 0x4, which has 0"),
    (record("TYPE_TAG", "t", VAR), "(type_tag t): it is on 0x4, which is no type"),
    (record("TYPE_TAG", "t", ADDED), "type tags loop"),
    (record("PTR", "", FUNC), "(pointer): its target is 0x3, which is no type"),
    (record("ARRAY", "", 0, VAR, 1, 2), "its element type is 0x4, which is no type"),
    (record("FUNC_PROTO", "", 1, "", VAR, count=1), "argument 1 has type 0x4, which is no type"),
    (record("STRUCT", "u", 4, "m", VAR, 0, count=1), "member 'm' has type 0x4, which is no type"),
    (record("STRUCT", "u", 4, "m", 1, 8, count=1), "member 'm' ends at byte 5"),
    (record("STRUCT", "u", 8, "m", 1, 33 << 24, count=1, flag=True), "33 bits do not fit"),
    (record("TYPEDEF", "t", ADDED), "(typedef t): its definition loops"),
    (record("ENUM64", "e", 8, "", -1, -1, count=1), "value 18446744073709551615 has no name"),
    (record("PTR", "", 99), "refers to type 99"),
]:
    fails(["check", write("bad.btf", *sound, added)], "bad.btf: ", complaint)
checks.finish()
