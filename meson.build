project(
  'libctf',
  'c',
  'cpp',
  version: '0.2.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=1.0.0',
  default_options: ['buildtype=release', 'c_std=gnu11', 'cpp_std=gnu++20', 'warning_level=2'],
)

# A recent meson turns these on, and they slow every query. CXXFLAGS can still ask for them.
if not get_option('debug')
  add_project_arguments('-U_GLIBCXX_ASSERTIONS', language: 'cpp')
endif

public_headers = include_directories('include')
zlib_dep = dependency('zlib')
threads_dep = dependency('threads')
deflate_dep = dependency('libdeflate', required: get_option('libdeflate'))

subfolder = get_option('private_dirs') ? ['libctf'] : []
installed_libraries = join_paths([get_option('libdir')] + subfolder)
installed_headers = join_paths([get_option('includedir')] + subfolder)
# Prints the path to one directory from another. Both may be relative to the prefix.
relative_path = [
  find_program('python3'),
  '-c',
  'import os, sys; print(os.path.relpath(*(os.path.join(sys.argv[1], p) for p in sys.argv[2:])))',
  get_option('prefix'),
]

subdir('abi')
subdir('libctf')
subdir('libctf-dwarf')
subdir('packaging')
subdir('docs')
subdir('tools/common')
subdir('tools/ctftool')
subdir('tools/sun')

if get_option('tests') and not meson.is_subproject()
  subdir('tools/bench')
  subdir('tests')
endif
