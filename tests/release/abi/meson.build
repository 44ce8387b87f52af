abi_cc = meson.get_compiler('c').cmd_array()
abi_cxx = meson.get_compiler('cpp').cmd_array()
abi_env = environment(
  {
    'CC': ' '.join(abi_cc),
    'CXX': ' '.join(abi_cxx),
    'LIBCTF_LIBRARY_DIR': library_dir,
    'LIBCTF_SANITIZE': get_option('b_sanitize'),
    'LIBCTF_SOURCE_DIR': meson.project_source_root(),
    'PYTHONDONTWRITEBYTECODE': '1',
    'PYTHONPATH': meson.project_source_root() / 'tests' / 'support',
  },
)

abi_tests = {
  'exports': [files('exports.py')],
  'exports-system': [files('exports.py'), 'system'],
  'exports-reference': [files('exports.py'), 'reference'],
  'dependencies': [files('dependencies.py')],
  'initialisers': [files('initialisers.py'), libctf_static, libctf_nobfd_static],
  'locks': [files('locks.py'), libctf_static, libctf_nobfd_static],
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

foreach name, arguments : abi_tests
  test(
    name,
    python,
    args: arguments,
    env: abi_env,
    depends: [libctf_shared, libctf_nobfd_shared, libctf_static, libctf_nobfd_static],
    suite: ['release', 'abi'],
    timeout: 180,
  )
endforeach
