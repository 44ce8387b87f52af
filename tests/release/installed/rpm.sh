#!/bin/bash
# Builds the RPM packages into /build and installs them. Debian's rpm knows nothing of Debian's
# packages, so dependencies are not checked.
# shellcheck source=tests/release/installed/chroot.sh
. "$(dirname "$0")/chroot.sh"

install_packages rpm cmake xz-utils
quietly apt-get build-dep -y --no-install-recommends $source
name=libctf-$(rpmspec -q --srpm --qf '%{version}' $source/packaging/libctf.spec)
tar -C /build -cJf "/build/$name.tar.xz" --transform "s,^libctf,$name," libctf
quietly rpmbuild -tb --nodeps -D '_rpmdir /build' -D '_build_name_fmt %%{name}.rpm' \
  -D "_libdir /usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)" "/build/$name.tar.xz"
echo "ok: the packages build"

quietly rpm -i --nodeps /build/{libctf-{runtime,devel,dwarf,dwarf-devel,sun-tools},ctftool}.rpm
expect_library gnu ld readelf
use_our_packages
echo "ok: the tools and libraries work, and the system still uses GNU's"

quietly rpm -i --nodeps /build/libctf-replace-gnu.rpm
expect_library ours ld readelf
use_our_packages
quietly rpm -e libctf-replace-gnu
expect_library gnu ld readelf
echo "ok: the swap, and the way back"
