test_support = static_library(
  'test-support',
  'assertions.c',
  'btf_calls.c',
  'btf_samples.c',
  'btf_text.c',
  'building.c',
  'linking.c',
  'listing.c',
  'raw_archive.c',
  'raw_btf.c',
  'raw_bytes.c',
  'raw_dict.c',
  'raw_elf.c',
  'runner.c',
  'sample_program.c',
  'scratch.c',
  has_dwarf ? ['dwarf_calls.c', 'raw_dwarf.c'] : [],
  include_directories: public_headers,
  dependencies: [check_dep, zlib_dep],
  c_args: '-D_GNU_SOURCE',
  # A program takes only the helpers that it calls, so it need not link all that they do.
  override_options: ['unity=off'],
  build_by_default: false,
)

# Supplies main(). Add libctf_dep or libctf_nobfd_dep beside it.
test_support_dep = declare_dependency(
  link_with: test_support,
  include_directories: include_directories('.'),
  dependencies: [check_dep, zlib_dep, threads_dep],
  compile_args: '-D_GNU_SOURCE',
)

# What harness.py needs; see its first lines.
harness_env = environment(
  {
    'LIBCTF_LIBRARY_DIR': library_dir,
    'LIBCTF_TEST_CACHE': meson.current_build_dir() / 'cache',
    'PYTHONDONTWRITEBYTECODE': '1',
    'PYTHONPATH': meson.current_source_dir(),
  },
)
harness_depends = [libctf_shared, libctf_nobfd_shared]

# LD_LIBRARY_PATH overrides a RUNPATH but not an RPATH.
swappable_link_args = ['-Wl,--enable-new-dtags']

native_compilers = ['gcc', 'reference-gcc']
cross_compilers = ['i686', 'powerpc64', 'powerpc']
build_kind = sanitized ? 'sanitized' : 'plain'
