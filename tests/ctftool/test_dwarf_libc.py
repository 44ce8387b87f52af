"""The installed C library, through its debug package."""

import re
from pathlib import Path

import harness
from tool import checks, gnu_tool, has, text

Path("size.c").write_text("""#include <stdio.h>
#include <sys/stat.h>
int main(void) { printf("%zu", sizeof(struct stat)); }
""")
gcc = harness.find_compiler("gcc")
gcc.run("size.c", "-o", "size")
libc = gcc.run("-print-file-name=libc.so.6").strip()
build = re.search(r"Build ID: (\w\w)(\w+)", gnu_tool("readelf", "-n", libc))
if not build or not Path(f"/usr/lib/debug/.build-id/{build[1]}/{build[2]}.debug").exists():
    harness.skip("the C library's debug package is not installed")
has("libc", text("show", libc, "struct stat", "fclose"), "st_mtim;",
    f"size {harness.run(['./size'])}", "FILE *")
checks.finish()
