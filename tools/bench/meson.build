# The worker loads the library under test by path, so it links against none.
bench_worker = executable(
  'bench-worker',
  files(
    'btf.c',
    'btf_libbpf.c',
    'btf_libctf.c',
    'btf_records.c',
    'build.c',
    'library.c',
    'link.c',
    'lookup.c',
    'scan.c',
    'support.c',
    'worker.c',
  ),
  c_args: ['-D_GNU_SOURCE'],
  # The two libraries' sides of a workload have functions of the same names.
  override_options: ['unity=off'],
  include_directories: public_headers,
  dependencies: [
    dependency('dl'),
    threads_dep,
    zlib_dep.partial_dependency(compile_args: true, includes: true),
  ],
  install: false,
)

# The samples are little-endian, and the worker reads only its own byte order.
if not meson.is_cross_build() and host_machine.endian() == 'little'
  btf_samples = meson.project_source_root() / 'tests/data/btf'
  test(
    'BTF rows agree',
    find_program('../../scripts/bench'),
    args: [
      ['--only', 'btf-*', '--runs', '1', '--btf-struct', 'node'],
      ['--btf', btf_samples / 'pahole131.btf', '--modules', btf_samples / 'pahole131-split.btf'],
      ['--no-build', '--build-dir', meson.project_build_root()],
    ],
    depends: [bench_worker, libctf_shared],
    suite: 'bench',
  )
endif

if has_ctftool and not meson.is_cross_build() and host_machine.endian() == 'little'
  test(
    'rows of commands run',
    find_program('../../scripts/bench'),
    args: [
      ['--only', 'header,diff', '--runs', '1', '--btf', btf_samples / 'pahole131.btf'],
      ['--other-btf', btf_samples / 'pahole124.btf'],
      ['--no-build', '--build-dir', meson.project_build_root()],
    ],
    depends: [bench_worker, libctf_shared, ctftool],
    suite: 'bench',
  )
endif

pahole = find_program('pahole', required: false)
can_race_pahole = pahole.found() and find_program('time', required: false).found()
if has_dwarf and libelf_dep.found() and can_race_pahole and not meson.is_cross_build()
  dwarf_sample = shared_module('dwarf-sample', 'btf_records.c', c_args: ['-D_GNU_SOURCE', '-g'])
  test(
    'DWARF rows agree',
    find_program('../../scripts/bench'),
    args: [
      ['--only', 'dwarf*', '--runs', '1', '--dwarf', dwarf_sample],
      ['--no-build', '--build-dir', meson.project_build_root()],
    ],
    depends: [bench_worker, libctf_shared, ctftool],
    suite: 'bench',
  )
endif

# A sanitizer's times say nothing, and these take long to build with one.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

if has_sun_tools and not meson.is_cross_build()
  test(
    'the build row runs',
    find_program('../../scripts/bench'),
    args: [
      ['--only', 'sun', '--runs', '1', '--fraction', '0.01'],
      ['--no-build', '--build-dir', meson.project_build_root()],
    ],
    depends: [bench_worker, sun_tools],
    suite: 'bench',
  )
endif

# Apart, since in one unit their names would clash with those of the other rows.
btf_scaling = static_library(
  'btf-scaling',
  files('scaling/btf_rows.cc', 'scaling/btf_shapes.cc'),
  dependencies: libctf_dep,
)

dwarf_scaling = []
if has_dwarf
  dwarf_scaling = declare_dependency(
    compile_args: '-DHAS_DWARF',
    link_whole: static_library(
      'dwarf-scaling',
      files('scaling/dwarf_rows.cc', 'scaling/dwarf_shapes.cc', 'scaling/dwarf_writer.cc'),
      dependencies: [libctf_dwarf_dep, libdw_dep.partial_dependency(compile_args: true)],
    ),
    dependencies: libctf_dwarf_dep,
  )
endif

scaling_worker = executable(
  'scaling-worker',
  link_whole: btf_scaling,
  sources: files(
    'scaling/combine_rows.cc',
    'scaling/edit_rows.cc',
    'scaling/elf_writer.cc',
    'scaling/file_rows.cc',
    'scaling/files.cc',
    'scaling/link_rows.cc',
    'scaling/main.cc',
    'scaling/query_rows.cc',
    'scaling/shapes.cc',
    'scaling/survey_rows.cc',
    'scaling/tool_inputs.cc',
  ),
  dependencies: [libctf_dep, dwarf_scaling],
  # LD_LIBRARY_PATH can then choose another build.
  link_args: ['-Wl,--enable-new-dtags'],
  install: false,
)

# The rows' symbol tables and objects are of the 64-bit class.
is_native_64_bit = not meson.is_cross_build() and meson.get_compiler('cpp').sizeof('void *') == 8
if libelf_dep.found() and is_native_64_bit
  test(
    'scaling rows run',
    find_program('../../scripts/bench-scaling'),
    args: ['--smoke', '--no-build', '--build-dir', meson.project_build_root()],
    depends: [scaling_worker, ctftool, has_sun_tools ? sun_tools : []],
    suite: 'bench',
    timeout: 300,
  )
endif
