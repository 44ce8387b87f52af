"""The installed C library, through its debug package."""

from pathlib import Path

import harness
from tool import checks, has, installed_libc, text

Path("size.c").write_text("""#include <stdio.h>
#include <sys/stat.h>
int main(void) { printf("%zu", sizeof(struct stat)); }
""")
gcc = harness.find_compiler("gcc")
gcc.run("size.c", "-o", "size")
has("libc", text("show", installed_libc(), "struct stat", "fclose"), "st_mtim;",
    f"size {harness.run(['./size'])}", "FILE *")
checks.finish()
