# rpmbuild -tb libctf-VERSION.tar.xz, on the result of "meson dist". The names are Fedora's.
%bcond_without check

# GNU's libctf is part of the binutils package. Ours lies in a private directory, and must not be
# taken for it by a program that has no run path.
%global private %{_libdir}/libctf
%global __provides_exclude_from ^%{private}/
%global __requires_exclude ^libctf

Name:           libctf
Version:        0.2.0
Release:        1%{?dist}
Summary:        Library for C's types in CTF, BTF and DWARF
License:        GPL-3.0-or-later
Source0:        libctf-%{version}.tar.xz

BuildRequires:  gcc-c++ meson >= 1.0.0 python3
BuildRequires:  pkgconfig(libarchive) pkgconfig(libdeflate) pkgconfig(libdw) pkgconfig(libelf)
BuildRequires:  pkgconfig(libzstd) pkgconfig(zlib) libstdc++-static
%if %{with check}
BuildRequires:  pkgconfig(check)
%endif

%description
One library for C's types, whichever way they were stored.

%package runtime
Summary:        Library for C's types in CTF and BTF

%description runtime
This library reads, builds, links and writes the Compact C Type Format of GNU,
illumos and FreeBSD, and the Linux kernel's BTF. It lies in a private directory,
so ld goes on using GNU's libctf unless libctf-replace-gnu is installed too.

%package replace-gnu
Summary:        Makes ld, objdump and readelf run on libctf-runtime
Requires:       libctf-runtime%{?_isa} = %{version}-%{release}

%description replace-gnu
This package makes the dynamic loader prefer the libraries of libctf-runtime to
those of binutils. Removing it brings those back into use.

%package devel
Summary:        Development files of libctf
Requires:       libctf-runtime%{?_isa} = %{version}-%{release}

%description devel
The headers, static libraries, guide and manual of libctf and libctf-nobfd.
Programs find them through pkg-config or CMake.

%package dwarf
Summary:        Library that converts DWARF to CTF and BTF
Requires:       libctf-runtime%{?_isa} = %{version}-%{release}

%description dwarf
This library reads the C types in a file's DWARF, and gives them as dicts of
libctf.

%package dwarf-devel
Summary:        Development files of libctf-dwarf
Requires:       libctf-devel%{?_isa} = %{version}-%{release}
Requires:       libctf-dwarf%{?_isa} = %{version}-%{release}

%description dwarf-devel
The header, static library and manual of libctf-dwarf.

%package -n ctftool
Summary:        Show, compare, link and convert C's types in CTF, BTF and DWARF
Requires:       libctf-dwarf%{?_isa} = %{version}-%{release}

%description -n ctftool
ctftool prints the types of a C program as C or JSON, searches and compares
them, decodes data by them, and converts them between formats.

%package sun-tools
Summary:        ctfconvert, ctfmerge and ctfdump for illumos and BSD builds
Requires:       libctf-dwarf%{?_isa} = %{version}-%{release}

%description sun-tools
These commands take the options of illumos's, FreeBSD's and NetBSD's own. They
are in a directory for each system under %{_libexecdir}/libctf.

%prep
%autosetup

%build
%set_build_flags
# The figures in docs/performance.md are for -O3. A precompiled header is not reproducible.
CXXFLAGS="$CXXFLAGS -O3" meson setup build --buildtype=plain --wrap-mode=nodownload \
    --prefix=%{_prefix} --libdir=%{_libdir} --libexecdir=%{_libexecdir} \
    --auto-features=enabled -Dprivate_dirs=true -Db_pch=false -Dunity=on -Dunity_size=16 \
    -Dtests=%{?with_check:true}%{!?with_check:false}
meson compile -C build %{?_smp_mflags}

%install
meson install -C build --no-rebuild --destdir %{buildroot}

%check
%if %{with check}
meson test -C build --print-errorlogs --suite unit
%endif

# This runs when either package is installed or upgraded.
%triggerin replace-gnu -- binutils, libctf-runtime
%{private}/replace-gnu on

%preun replace-gnu
if [ "$1" = 0 ]; then %{private}/replace-gnu off; fi

%files runtime
%dir %{private}
%{private}/libctf.so.0*
%{private}/libctf-nobfd.so.0*
%dir %{_docdir}/libctf
%license %{_docdir}/libctf/COPYING
%doc %{_docdir}/libctf/NEWS

%files replace-gnu
%{private}/replace-gnu

%files devel
%{_includedir}/libctf
%exclude %{_includedir}/libctf/ctf-dwarf.h
%{private}/libctf.{a,so}
%{private}/libctf-nobfd.{a,so}
%{_libdir}/cmake/libctf
%{_libdir}/pkgconfig/libctf{,-nobfd}.pc
%{_mandir}/man3/*
%exclude %{_mandir}/man3/*dwarf*
%doc %{_docdir}/libctf/{README.md,docs,examples}

%files dwarf
%{private}/libctf-dwarf.so.0*

%files dwarf-devel
%{_includedir}/libctf/ctf-dwarf.h
%{private}/libctf-dwarf.{a,so}
%{_libdir}/pkgconfig/libctf-dwarf.pc
%{_mandir}/man3/*dwarf*

%files -n ctftool
%{_bindir}/ctftool
%{_datadir}/bash-completion/completions/ctftool
%{_datadir}/zsh/site-functions/_ctftool
%{_mandir}/man1/ctftool.1*

%files sun-tools
%{_libexecdir}/libctf
%{_mandir}/man1/ctf{convert,dump,merge}.1*
