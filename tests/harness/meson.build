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
