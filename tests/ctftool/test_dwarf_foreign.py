"""What is made from another machine's DWARF has that machine's byte order and layouts."""

import re
import sys

import dwarf
from tool import INPUTS, call, checks, only_dict

cc = dwarf.compiler(sys.argv[2])
order = "big" if cc.macro("__BYTE_ORDER__") == "4321" else "little"
pointer = cc.macro("__SIZEOF_POINTER__")
assembly = cc.run("-S", "-o-", "-include", INPUTS / "shapes.h", "-xc", "-",
                  input="int size = sizeof(struct padded);")
size = int(re.search(r"\.long\s+(\d+)", assembly)[1])
units = [dwarf.compiled(cc, name) for name in ("first", "second")]

dumped = only_dict(units[0])
checks.equal("dump", (dumped["byte_order"], dumped["pointer_size"]), (order, int(pointer)))
for name, magic in {"gnu": 0xDFF2, "sun": 0xCFF1, "freebsd": 0xCFF1, "btf": 0xEB9F}.items():
    for inputs in (units[:1], units):
        raw = call("convert", "--format", name, "-o", "-", *inputs).stdout
        checks.equal(f"{name} of {inputs}", raw[:2], magic.to_bytes(2, order))
    call("convert", "--format", name, "-o", "base", units[0])
    child = call("convert", "--format", name, "--uniquify", units[0], "-o", "-", units[1]).stdout
    checks.equal(f"{name} child", child[:2], magic.to_bytes(2, order))
    dumped = only_dict("base", "--pointer-size", pointer)
    checks.equal(f"size in {name}", dwarf.padded_layout(dumped)[0], size)
call("link", "--into", units[0], "-o", "linked.o", units[0])
dumped = only_dict("linked.o")
checks.equal("link", (dumped["pointer_size"], dwarf.padded_layout(dumped)[0]), (int(pointer), size))
checks.finish()
