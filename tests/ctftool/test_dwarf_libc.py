"""The installed C library, through its debug package."""

from pathlib import Path

import harness
from tool import call, checks, has, installed_libc, text

Path("size.c").write_text("""#include <stdio.h>
#include <sys/stat.h>
int main(void) { printf("%zu", sizeof(struct stat)); }
""")
gcc = harness.find_compiler("gcc")
gcc.run("size.c", "-o", "size")
has("libc", text("show", installed_libc(), "struct stat", "fclose"), "st_mtim;",
    f"size {harness.run(['./size'])}", "FILE *")
has("a function in assembler", text("show", installed_libc(), "chdir"), "int chdir(const char *")
for format_name in "gnu", "btf":
    call("convert", "--format", format_name, "-o", "converted", installed_libc())
    checks.equal(format_name, text("diff", installed_libc(), "converted"), "")
checks.finish()
