fuzz_targets = static_library(
  'fuzz-targets',
  'btf.c',
  'calls.c',
  'combine.c',
  'exercise.c',
  'queries.c',
  'sandbox.c',
  'surveys.c',
  'targets.c',
  has_dwarf ? 'dwarf.c' : [],
  c_args: has_dwarf ? '-DHAS_DWARF' : [],
  dependencies: test_support_dep,
  include_directories: public_headers,
  build_by_default: false,
  override_options: 'unity=off',
)

# The static libraries let sandbox.c stand between them and open().
fuzz_program = {
  'dependencies': library_deps,
  'include_directories': public_headers,
  'link_language': 'cpp',
  'link_whole': fuzz_targets,
  'link_with': [has_dwarf ? libctf_dwarf_static : [], libctf_static],
  'build_by_default': false,
}
fuzz_link_args = ['-Wl,-wrap,open,-wrap,open64']
fuzz_replay = executable('replay', 'replay.c', link_args: fuzz_link_args, kwargs: fuzz_program)
fuzz_damage = executable('damage', 'damage.c', link_args: fuzz_link_args, kwargs: fuzz_program)

# scripts/fuzz sets this flag.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable(
    'fuzzer',
    'libfuzzer.c',
    link_args: fuzz_link_args + '-fsanitize=fuzzer',
    kwargs: fuzz_program,
  )
endif

# Each has its arguments, and the values of LIBCTF_COMPAT that it runs with.
fuzz_tests = {
  'seeds open': [['libctf', 'seeds', fuzz_replay], ['', 'gnu']],
  'findings stay fixed': [['libctf', 'findings', fuzz_replay], ['', 'gnu']],
  'damaged files': [['libctf', 'damage', fuzz_damage, '3000'], ['', 'gnu']],
}
if has_dwarf
  fuzz_tests += {
    'DWARF seeds open and findings stay fixed': [['libctf-dwarf', 'all', fuzz_replay], ['']],
    'damaged DWARF': [['libctf-dwarf', 'damage', fuzz_damage, '1000'], ['']],
  }
endif
foreach name, plan : fuzz_tests
  foreach mode : plan[1]
    test(
      mode == '' ? name : name + ' in GNU mode',
      python,
      args: [files('test_inputs.py'), plan[0]],
      env: {
        'LIBCTF_COMPAT': mode,
        'PYTHONDONTWRITEBYTECODE': '1',
        'PYTHONPATH': meson.project_source_root() / 'tests' / 'support',
      },
      suite: 'fuzz',
      timeout: 600,
    )
  endforeach
endforeach
