fuzz_targets = static_library(
  'fuzz-targets',
  'btf.c',
  'calls.c',
  'exercise.c',
  'queries.c',
  'sandbox.c',
  'targets.c',
  c_args: '-D_GNU_SOURCE',
  dependencies: zlib_dep,
  include_directories: public_headers,
  build_by_default: false,
  override_options: 'unity=off',
)

# The static library lets sandbox.c stand between it and open().
fuzz_program = {
  'dependencies': library_deps,
  'include_directories': public_headers,
  'link_language': 'cpp',
  'link_whole': fuzz_targets,
  'link_with': libctf_static,
  'build_by_default': false,
}
fuzz_link_args = ['-Wl,--wrap=open,--wrap=open64']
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

fuzz_tests = {
  'seeds open': ['seeds', fuzz_replay],
  'findings stay fixed': ['findings', fuzz_replay],
  'damaged files': ['damage', fuzz_damage, '3000'],
}
foreach name, args : fuzz_tests
  foreach mode : ['', 'gnu']
    test(
      mode == '' ? name : name + ' in GNU mode',
      python,
      args: [files('test_inputs.py'), args],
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
