abi_cc = meson.get_compiler('c').cmd_array()
abi_cxx = meson.get_compiler('cpp').cmd_array()
abi_env = environment(
  {
    'CC': ' '.join(abi_cc),
    'CXX': ' '.join(abi_cxx),
    'LIBCTF_DWARF_LIBRARY': has_dwarf ? libctf_dwarf_shared.full_path() : '',
    'LIBCTF_LIBRARY_DIR': library_dir,
    'LIBCTF_SANITIZE': get_option('b_sanitize'),
    'LIBCTF_SOURCE_DIR': meson.project_source_root(),
    'PYTHONDONTWRITEBYTECODE': '1',
    'PYTHONPATH': meson.project_source_root() / 'tests' / 'support',
  },
)

abi_archives = [libctf_static, libctf_nobfd_static]
abi_libraries = [libctf_shared, libctf_nobfd_shared]
if has_dwarf
  abi_archives += libctf_dwarf_static
  abi_libraries += libctf_dwarf_shared
endif

abi_tests = {
  'exports': [files('exports.py')],
  'exports-system': [files('exports.py'), 'system'],
  'exports-reference': [files('exports.py'), 'reference'],
  'dependencies': [files('dependencies.py')],
  'initialisers': [files('initialisers.py'), abi_archives],
  'locks': [files('locks.py'), abi_archives],
  'headers-alone': [files('headers_alone.py')],
  'headers-system': [files('headers_match.py'), 'system'],
  'headers-reference': [files('headers_match.py'), 'reference'],
  'install': [
    files('install.py'),
    find_program('meson').full_path(),
    meson.project_build_root(),
    get_option('rpath').to_string(),
  ],
}
if has_dwarf
  abi_tests += {
    'archives-apart': [files('archives_apart.py'), libctf_static, libctf_dwarf_static],
    'dwarf-imports': [files('dwarf_imports.py')],
  }
endif

foreach name, arguments : abi_tests
  test(
    name,
    python,
    args: arguments,
    env: abi_env,
    depends: [abi_libraries, abi_archives],
    suite: ['release', 'abi'],
    timeout: 180,
  )
endforeach
