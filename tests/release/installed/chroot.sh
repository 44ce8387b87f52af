# shellcheck shell=bash
# What the scripts that run in a chroot share. It has the source in /build/libctf.
set -euo pipefail
if [ ! -e /etc/libctf-chroot ]; then
  echo "This changes the system's packages, so it runs only under scripts/in-chroot." >&2
  exit 2
fi
source=/build/libctf

quietly() { "$@" >/build/log 2>&1 || { tail -n 100 /build/log | cut -c -300 >&2 && false; }; }
install_packages() { quietly apt-get install -y --no-install-recommends --no-remove "$@"; }

# expect_library ours|gnu PROGRAM...
expect_library() {
  local program library which
  for program in "${@:2}"; do
    library=$(ldd "$(command -v "$program")" | sed -n 's/.*libctf\(-nobfd\)\?\.so.* => \(.*\) (0x.*/\2/p')
    which=gnu
    [ -e "$library" ] || which=none
    if grep -qs LIBCTF_EXT_1.0 "$library"; then which=ours; fi
    [ $which = "$1" ] || { echo "$program loads $library, which is not $1" >&2 && false; }
  done
}

# Builds programs on the installed packages, and runs those and the commands.
# shellcheck disable=SC2046
use_our_packages() (
  cd "$(mktemp -d)"
  gcc -gctf "$source/examples/own_types.c" $(pkg-config --cflags --libs libctf) -o own_types
  gcc -g -DFROM_DWARF "$source/tests/release/abi/consumer.c" \
    $(pkg-config --cflags --libs libctf-dwarf) -o from_dwarf
  quietly cmake -GNinja -S "$source/tests/release/installed/cmake" -B cmake
  quietly cmake --build cmake
  expect_library ours ./own_types ./from_dwarf cmake/ctf cmake/ctf-nobfd ctftool
  quietly ./own_types
  for program in ./from_dwarf cmake/ctf-dwarf cmake/ctf-dwarf-static; do
    [ "$($program from_dwarf)" = agrees ]
  done
  [[ $(ctftool show from_dwarf 'struct probe') == *third* ]]
  /usr/libexec/libctf/freebsd/ctfconvert -l label -o converted from_dwarf
  [[ $(/usr/libexec/libctf/freebsd/ctfdump -t converted) == *"STRUCT probe"* ]]
)
