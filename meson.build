project(
  'libctf',
  'c',
  'cpp',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=1.0.0',
  default_options: ['buildtype=release', 'c_std=gnu11', 'cpp_std=gnu++20', 'warning_level=2'],
)

public_headers = include_directories('include')
zlib_dep = dependency('zlib')
threads_dep = dependency('threads')
deflate_dep = dependency('libdeflate', required: get_option('libdeflate'))

subdir('abi')
subdir('libctf')
subdir('libctf-dwarf')

install_headers('include/ctf.h', 'include/ctf-api.h', 'include/ctf-ext.h')

foreach name, dep : {'ctf': libctf_dep, 'ctf-nobfd': libctf_nobfd_dep}
  meson.override_dependency('lib' + name, dep)
  configure_file(
    input: 'libctf.pc.in',
    output: 'lib' + name + '.pc',
    configuration: {
      'name': name,
      'version': meson.project_version(),
      'prefix': get_option('prefix'),
      'libdir': '${prefix}' / get_option('libdir'),
      'includedir': '${prefix}' / get_option('includedir'),
      'optional': deflate_dep.found() ? 'libdeflate' : '',
    },
    install_dir: get_option('libdir') / 'pkgconfig',
  )
endforeach

subdir('docs/man')
subdir('tools/common')
subdir('tools/ctftool')
subdir('tools/sun')

if get_option('tests') and not meson.is_subproject()
  subdir('tools/bench')
  subdir('tests')
endif
