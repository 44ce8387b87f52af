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

# Apart, since in one unit their names would clash with those of the other rows.
btf_scaling = static_library(
  'btf-scaling',
  files('scaling/btf_rows.cc', 'scaling/btf_shapes.cc'),
  dependencies: libctf_dep,
)

scaling_worker = executable(
  'scaling-worker',
  link_whole: btf_scaling,
  sources: files(
    'scaling/edit_rows.cc',
    'scaling/file_rows.cc',
    'scaling/files.cc',
    'scaling/link_rows.cc',
    'scaling/main.cc',
    'scaling/query_rows.cc',
    'scaling/shapes.cc',
    'scaling/tool_inputs.cc',
  ),
  dependencies: libctf_dep,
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
    depends: [scaling_worker, ctftool],
    suite: 'bench',
    timeout: 300,
  )
endif
