libdw_dep = dependency('libdw', required: get_option('dwarf'))
dwarf_deps = [libdw_dep]
foreach name : ['libelf', 'libzstd']
  dwarf_deps += dependency(name, required: get_option('dwarf'))
endforeach
has_dwarf = true
foreach dep : dwarf_deps
  has_dwarf = has_dwarf and dep.found()
endforeach
if not has_dwarf
  subdir_done()
endif
dwarf_deps += [zlib_dep, threads_dep]

dwarf_sources = files(
  'api.cc',
  'die/abbreviations.cc',
  'die/addresses.cc',
  'die/die.cc',
  'die/file.cc',
  'die/package.cc',
  'die/scan.cc',
  'elf/contents.cc',
  'elf/image.cc',
  'elf/section.cc',
  'elf/symbols.cc',
  'program/companions.cc',
  'program/conversion.cc',
  'program/crew.cc',
  'program/declarations.cc',
  'program/match.cc',
  'program/places.cc',
  'program/report.cc',
  'unit/aggregates.cc',
  'unit/candidates.cc',
  'unit/converter.cc',
  'unit/numbers.cc',
  'unit/shapes.cc',
  'unit/types.cc',
)

# libctf exports none of these. Their namespace is renamed, so that both libraries can be linked
# statically into one program.
borrowed_sources = files(
  '../libctf/container/ar.cc',
  '../libctf/container/debug_paths.cc',
  '../libctf/container/file_source.cc',
  '../libctf/support/bytes.cc',
  '../libctf/support/mapping.cc',
  '../libctf/support/mutex.cc',
  '../libctf/support/parallel.cc',
  '../libctf/support/result.cc',
  '../libctf/support/settings.cc',
)

dwarf_part = static_library(
  'dwarf-core',
  dwarf_sources + borrowed_sources,
  cpp_args: compile_args + '-Dctf=ctf_dwarf',
  cpp_pch: 'elf/precompiled.h',
  dependencies: dwarf_deps,
  gnu_symbol_visibility: 'inlineshidden',
  include_directories: [public_headers, include_directories('../libctf')],
  pic: true,
)
dwarf_common = {
  'objects': dwarf_part.extract_all_objects(recursive: false),
  'dependencies': dwarf_deps,
  'install': true,
  'install_dir': installed_libraries,
}
dwarf_version_script = files('../abi/libctf-dwarf.map')[0]
libctf_dwarf_shared = shared_library(
  'ctf-dwarf',
  link_args: link_args + [
    '-Wl,--version-script=' + meson.project_source_root() / 'abi/libctf-dwarf.map',
    '-Wl,--enable-new-dtags',
  ],
  link_depends: dwarf_version_script,
  link_with: libctf_shared,
  # Without this, the loader could find the system's libctf, which may be GNU's.
  install_rpath: get_option('rpath') ? '$ORIGIN' : '',
  soversion: '0',
  version: '0.0.0',
  kwargs: dwarf_common,
)
libctf_dwarf_static = static_library('ctf-dwarf', kwargs: dwarf_common)
libctf_dwarf_dep = declare_dependency(link_with: libctf_dwarf_shared, dependencies: libctf_dep)
meson.override_dependency('libctf-dwarf', libctf_dwarf_dep)

install_headers('../include/ctf-dwarf.h', install_dir: installed_headers)
