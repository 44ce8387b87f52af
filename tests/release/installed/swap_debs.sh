#!/bin/bash
# Installs the packages in /build beside GNU's library and then in its place, upgrades binutils, and
# goes back.
# shellcheck source=tests/release/installed/chroot.sh
. "$(dirname "$0")/chroot.sh"
consumers=(ld objdump readelf abidw)

gnu_files() { dpkg-query -L libctf0 libctf-nobfd0 binutils-dev | grep -E '/(lib)?ctf[^/]*\.[ahs]' | xargs sha256sum; }

# Links programs and prints what the system's tools say of them. gdb has its own copy of GNU's
# library, so it only shows that what ld wrote is the same to it.
use_tools() {
  local objects=(scene.o main.o rival.o) file
  gcc "${objects[@]}" -rdynamic -Wl,--ctf-variables -o program
  gcc -shared "${objects[@]}" -o library.so
  gcc -shared scene.o main.o -o plain.so
  ld -r "${objects[@]}" -o part.o
  ./program
  for file in main.o program library.so part.o; do
    sha256sum $file
    objdump --ctf $file | sed "$forgiven" | shows 'struct pair'
  done
  readelf --ctf=.ctf program | shows 'struct scene'
  abidw --ctf plain.so | shows "class-decl name='scene'"
  gdb -nx -batch -ex 'ptype struct scene' -ex 'print sizeof(stage)' program | shows 'camera;'
}

shows() { tee /build/shown && grep -qF "$1" /build/shown; }

# publish_binutils SUFFIX [TEXT]
# Offers apt the installed binutils again as a later version, with TEXT added to its libctf.
publish_binutils() (
  version=$(dpkg-query -W -f '${Version}' binutils)
  mkdir -p /build/archive && cd /build/archive
  mapfile -t packages < <(dpkg-query -W -f '${source:Package} ${Package} ${db:Status-Status}\n' |
    sed -n 's/^binutils \(.*\) installed$/\1/p')
  [ -e Packages ] || quietly apt-get download "${packages[@]}"
  for package in *.deb; do
    dpkg-deb -R "$package" unpacked
    sed -i "s/${version//./\\.}/&$1/g" unpacked/DEBIAN/control
    find unpacked -name 'libctf.so.0.*' -exec sh -c 'printf %s "$0" >>"$1"' "${2:-}" {} \;
    quietly dpkg-deb -Znone -b unpacked "$package"
    rm -r unpacked
  done
  dpkg-scanpackages . >Packages 2>/dev/null
  echo 'deb [trusted=yes] file:/build/archive ./' >/etc/apt/sources.list.d/later.list
  quietly apt-get update --no-list-cleanup -o Dir::Etc::SourceParts=/nonexistent \
    -o Dir::Etc::SourceList=sources.list.d/later.list
)

# upgrade_binutils APT_COMMAND SUFFIX [TEXT]
upgrade_binutils() {
  publish_binutils "${@:2}"
  quietly apt-get -y "$1"
  cp /build/log /build/upgrade.log
  for package in binutils binutils-dev libctf0; do
    [[ $(dpkg-query -W -f '${Version}' $package) == *"$2" ]]
  done
}

install_packages abigail-tools binutils-dev cmake dpkg-dev gdb
mkdir -p /build/use && cd /build/use
# GNU 2.40 marks bit-fields and hidden types otherwise than later releases do, so there are none.
echo 'struct pair { char c; int i; } pair; short m[2][3]; int main(void) { return pair.i; }' >main.c
echo 'struct pair { long a, b; } rival;' >rival.c
# Only once, since gcc 16 orders symbols differently from run to run.
gcc -gctf -fPIC -c "$source/examples/inputs/scene.c" main.c rival.c
if dpkg --compare-versions "$(dpkg-query -W -f '${Version}' binutils)" ge 2.47; then
  mode=gnu-2.47 forgiven=''
else
  # 2.40 can print a comma too many among the flags.
  mode=gnu forgiven='/Flags:/s/, , /, /'
fi
gnu_files >files.gnu
use_tools >tools.gnu

install_packages /build/{libctf-{runtime,dev,dwarf0,dwarf-dev,sun-tools},ctftool}_*.deb
expect_library gnu "${consumers[@]}"
use_our_packages
use_tools | diff tools.gnu -
[[ $(dpkg-query -L libctf-dev libctf-runtime) != *dwarf.[3ahps]* ]]
echo "ok: the tools and libraries work, and the system still uses GNU's"

install_packages /build/libctf-replace-gnu_*.deb
expect_library ours "${consumers[@]}"
use_tools >tools.ours
grep -q 'struct pair (size 0x8) (aligned at 0x4)' tools.ours
diff <(grep -A 9 '^type = ' tools.gnu) <(grep -A 9 '^type = ' tools.ours)
LIBCTF_COMPAT=$mode use_tools | diff tools.gnu -
echo "ok: ld, objdump, readelf and abidw run on ours; with LIBCTF_COMPAT=$mode they and gdb match GNU"

upgrade_binutils upgrade +1
expect_library ours "${consumers[@]}"
upgrade_binutils full-upgrade +2
expect_library ours "${consumers[@]}"
LIBCTF_COMPAT=$mode use_tools | diff tools.gnu -
echo "ok: the swap survives apt upgrade and full-upgrade, with a new binutils and binutils-dev"

quietly apt-get remove -y libctf-replace-gnu
expect_library gnu "${consumers[@]}"
gnu_files | diff files.gnu -
use_tools | diff tools.gnu -
use_our_packages
echo "ok: one command goes back"

install_packages /build/libctf-replace-gnu_*.deb
expect_library ours "${consumers[@]}"
upgrade_binutils upgrade +3 LIBCTF_1.99
grep -q "GNU's library, since that has LIBCTF_1.99" /build/upgrade.log
expect_library gnu "${consumers[@]}"
echo "ok: ours gives way, and says so, to a GNU library with a symbol version that it lacks"
