# What tells other builds where the libraries are: pkg-config's files and CMake's.
cmake_dir = get_option('libdir') / 'cmake' / 'libctf'

facts = configuration_data(
  {
    'version': meson.project_version(),
    'prefix': get_option('prefix'),
    'libdir': '${prefix}' / installed_libraries,
    'includedir': '${prefix}' / installed_headers,
    'optional': deflate_dep.found() ? 'libdeflate' : '',
    'deflate': deflate_dep.found() ? 'deflate' : '',
    'runtime': cpp.get_define('_LIBCPP_VERSION', prefix: '#include <version>') == '' ? 'stdc++' : 'c++',
    'run_path': get_option('private_dirs') ? '-Wl,-rpath,${libdir} ' : '',
    'is_private': get_option('private_dirs').to_int(),
    'pointer_size': cpp.sizeof('void *'),
  },
)
foreach name, directory : {'to_libraries': installed_libraries, 'to_headers': installed_headers}
  path = run_command(relative_path, directory, cmake_dir, check: true)
  facts.set(name, path.stdout().strip())
endforeach

foreach name : ['ctf', 'ctf-nobfd'] + (has_dwarf ? ['ctf-dwarf'] : [])
  own = configuration_data({'name': name})
  own.merge_from(facts)
  configure_file(
    input: name == 'ctf-dwarf' ? 'libctf-dwarf.pc.in' : 'libctf.pc.in',
    output: 'lib' + name + '.pc',
    configuration: own,
    install_dir: get_option('libdir') / 'pkgconfig',
  )
endforeach

foreach name : ['libctf-config.cmake', 'libctf-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: facts,
    format: 'cmake@',
    install_dir: cmake_dir,
  )
endforeach

if get_option('private_dirs') and host_machine.system() == 'linux'
  install_data('replace-gnu', install_dir: installed_libraries, install_mode: 'rwxr-xr-x')
endif
