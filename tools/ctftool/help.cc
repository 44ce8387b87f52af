#include "help.h"

#include <cstdio>
#include <utility>

namespace ctftool {
namespace {

constexpr const char* help_for_options = R"(
Reading (a file may be a pipe, - for standard input, or gzip, xz or zstd data):
      --from ctf|btf|dwarf read only that; otherwise the first that the file has
  -p, --parent FILE        the parent of a child dict, or the base of split BTF,
                           which is otherwise the file vmlinux beside it
  -m, --member NAME        only this member of an archive (not for link)
      --pointer-size 4|8   for raw dicts, which do not record it
      --json               dump as JSON
Writing:
  -o, --output OUT         the file to write, or - for standard output
      --into ELF           write a copy of ELF with the result as its CTF or BTF
      --compress, --no-compress
link:
      --share MODE         unconflicted (default) or duplicated
      --map INPUT=CHILD    put INPUT's unshared types in CHILD; or --map @LIST
      --no-variables       leave variables out, as ld does
convert:
      --format FORMAT      gnu, sun (version 2), freebsd (version 3) or btf;
                           the default is the input's, and gnu for DWARF
      --byte-order ORDER   little, big or host
      --for-kernel, --no-for-kernel
                           fit BTF to what Linux loads; default unless from BTF
      --label NAME[=ID]    label the types up to ID, or all; replaces old labels
      --no-labels          drop the labels
      --uniquify FILE      write a child of FILE, without the types that FILE has
      --parent-name NAME, --parent-label LABEL
                           what a child records about its parent

  -h, --help               print this text
  -V, --version            print the version

Exit status: 0 for success, 1 for failure, 2 for a wrong command line.
To see a kernel's type: ctftool show /sys/kernel/btf/vmlinux 'struct file'
To shrink a program's CTF: ctftool link --into prog -o prog.new prog
To turn DWARF into CTF: ctftool convert --from dwarf --into prog -o prog prog
)";

} // namespace

bool run_help(const Options&) {
  const char* lead = "Usage:";
  for (const Command& command : commands)
    printf("%-6s ctftool %s [OPTION]... %s\n", std::exchange(lead, ""), command.name,
           command.synopsis);
  putchar('\n');
  for (const Command& command : commands)
    printf("  %-8s %s\n", command.name, command.summary);
  fputs(help_for_options, stdout);
  return true;
}

bool run_version(const Options&) {
  puts("ctftool " CTFTOOL_VERSION);
  return true;
}

} // namespace ctftool
