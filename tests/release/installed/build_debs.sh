#!/bin/bash
# Usage: build_debs.sh [twice]
# Builds the Debian packages into /build, and compares their library with the system's GNU one.
# shellcheck source=tests/release/installed/chroot.sh
. "$(dirname "$0")/chroot.sh"

second=/build/second/elsewhere/libctf-source
mkdir -p "${second%/*}"
cp -a $source $second
install_packages lintian abigail-tools
quietly apt-get build-dep -y --no-install-recommends $source
(cd $source && quietly dpkg-buildpackage --no-sign)
lintian --allow-root --fail-on error /build/*.changes
echo "ok: the packages build, and pass lintian"

if [ "${1:-}" = twice ]; then
  (cd $second && DEB_BUILD_OPTIONS=nocheck quietly dpkg-buildpackage --no-sign -b)
  for package in /build/*.deb; do
    cmp "$package" "${second%/*}/${package##*/}"
  done
  echo "ok: two builds give the same bytes"
fi

tests=('gcc against system GNU')
system=/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
if grep -q LIBCTF_1.3 "$system/libctf.so.0"; then
  # This release is recent enough to judge links too.
  export GNU_REFERENCE=/build/reference
  mkdir $GNU_REFERENCE
  ln -s "$system" $GNU_REFERENCE/lib
  ln -s /usr/bin $GNU_REFERENCE/bin
  tests+=({'ld on random programs','API links of random programs'}' from reference-gcc')
fi
quietly meson test -C $source/obj-* --print-errorlogs "${tests[@]}"
grep -q "^Ok: *${#tests[@]} *$" /build/log
echo "ok: $(printf '%s; ' "${tests[@]}")on $(ld --version | sed -n 1p)"
