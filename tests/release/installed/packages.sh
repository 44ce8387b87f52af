#!/bin/bash
# The part of scripts/check-packages that runs in its chroot.
set -euo pipefail
if [ ! -e /etc/libctf-chroot ]; then
  echo "This replaces the system's libctf, so only scripts/check-packages may run it." >&2
  exit 2
fi
source=/build/first/libctf
second_source=/build/second/elsewhere/libctf-source

quietly() { "$@" >/build/log 2>&1 || { tail -n 100 /build/log >&2 && false; }; }

# Everything that the libraries and their development files put on disk.
installed_files() {
  find /usr/include /usr/lib -maxdepth 2 -name '*ctf*' ! -type d -print0 |
    sort -z | xargs -0 sha256sum
}

# Links a program and prints what the system's tools say of it.
use_tools() {
  gcc -gctf "$source/examples/inputs/scene.c" main.c -o program
  gcc -gctf -shared -fPIC "$source/examples/inputs/scene.c" main.c -o library.so
  ./program
  sha256sum program library.so
  objdump --ctf program | grep -A 99 'Types:' | tee dump
  grep -q 'struct scene' dump
  readelf --ctf=.ctf program | tee dump
  grep -q 'struct scene' dump
  abidw --ctf library.so | tee dump
  grep -q "class-decl name='scene'" dump
}

quietly apt-get install -y --no-install-recommends lintian abigail-tools binutils-dev
quietly apt-get build-dep -y --no-install-recommends "$source"
(cd "$source" && quietly dpkg-buildpackage --no-sign)
(cd "$second_source" && DEB_BUILD_OPTIONS=nocheck quietly dpkg-buildpackage --no-sign -b)
cd /build/first
for package in *.deb; do
  cmp "$package" "$second_source/../$package"
done
echo "ok: two builds give the same bytes"
lintian --allow-root --fail-on error ./*.changes
echo "ok: lintian"

mkdir /build/use && cd /build/use
# GNU 2.40 marks bit-fields otherwise than 2.46.1 does, so the program has none.
echo 'struct pair { char c; int i; } pair; int main(void) { return pair.i; }' >main.c
debian_version=$(dpkg-query -W -f '${Version}' libctf0)
installed_files >files.debian
use_tools >tools.debian

quietly apt-get install -y --no-remove \
  /build/first/{libctf0,libctf-nobfd0,libctf-dev,libctf-dwarf0,libctf-dwarf-dev,ctftool}_*.deb
for tool in ld objdump readelf abidw; do
  library=$(ldd "/usr/bin/$tool" | sed -n 's/.*libctf.* => \(.*\) (0x.*/\1/p')
  grep -q LIBCTF_EXT_1.0 "$library"
done
use_tools >tools.ours
grep -q 'struct pair (size 0x8) (aligned at 0x4)' tools.ours
LIBCTF_COMPAT=gnu use_tools | diff tools.debian -
echo "ok: ld, objdump, readelf and abidw run on our packages, and match Debian's in GNU mode"
ctftool check program
/usr/libexec/libctf/freebsd/ctfdump -t program | grep STRUCT >/dev/null
[[ $(readelf --dynamic /usr/bin/ctftool) != *PATH* ]]
# shellcheck disable=SC2046
gcc -gctf "$source/examples/own_types.c" $(pkg-config --cflags --libs libctf) -o own_types
./own_types
# shellcheck disable=SC2046
gcc -g -DFROM_DWARF "$source/tests/release/abi/consumer.c" \
  $(pkg-config --cflags --libs libctf-dwarf) -o from_dwarf
[ "$(./from_dwarf from_dwarf)" = agrees ]
[[ $(ctftool show from_dwarf 'struct probe') == *third* ]]
[[ $(dpkg-query -L libctf-dev libctf0) != *dwarf.[3ahps]* ]]
echo "ok: the development packages and ctftool"

quietly apt-get purge -y libctf-dev libctf-dwarf0 libctf-dwarf-dev ctftool
quietly apt-get install -y --no-remove --allow-downgrades {libctf0,libctf-nobfd0}="$debian_version"
installed_files | diff files.debian -
use_tools | diff tools.debian -
echo "ok: back on Debian's packages"
