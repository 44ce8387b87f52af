# The worker loads the library under test by path, so it links against none.
bench_worker = executable(
  'bench-worker',
  files('build.c', 'library.c', 'link.c', 'lookup.c', 'scan.c', 'support.c', 'worker.c'),
  c_args: ['-D_GNU_SOURCE'],
  include_directories: public_headers,
  dependencies: [
    dependency('dl'),
    threads_dep,
    zlib_dep.partial_dependency(compile_args: true, includes: true),
  ],
  install: false,
)
