test_support = static_library(
  'test-support',
  'assertions.c',
  'building.c',
  'linking.c',
  'listing.c',
  'raw_archive.c',
  'raw_bytes.c',
  'raw_dict.c',
  'raw_elf.c',
  'runner.c',
  'scratch.c',
  include_directories: public_headers,
  dependencies: [check_dep, zlib_dep],
  c_args: '-D_GNU_SOURCE',
  build_by_default: false,
)

# Supplies main(). Add libctf_dep or libctf_nobfd_dep beside it.
test_support_dep = declare_dependency(
  link_with: test_support,
  include_directories: include_directories('.'),
  dependencies: [check_dep, zlib_dep, threads_dep],
  compile_args: '-D_GNU_SOURCE',
)
