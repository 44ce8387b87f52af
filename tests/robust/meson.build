robust_args = sanitized ? ['-DSANITIZED'] : []
robust_support = static_library(
  'robust-support',
  'confined.c',
  'faults.c',
  'jobs.c',
  'samples.c',
  'survey.c',
  c_args: robust_args,
  dependencies: test_support_dep,
  include_directories: public_headers,
  build_by_default: false,
)

robust_cc = meson.get_compiler('c')
robust_bfd = robust_cc.find_library('bfd', has_headers: 'ansidecl.h', required: false)

robust_topics = {
  'allocations': {
    'sources': [
      'btf_trials.c',
      'changing_trials.c',
      'failing_malloc.c',
      'reading_trials.c',
      'scenes.c',
      'survey_trials.c',
      'trials.c',
    ],
    'args': '-DVERSION_SCRIPT="@0@"'.format(meson.project_source_root() / 'abi/libctf.map'),
    'skip': sanitized ? 'the sanitizer has its own malloc' : '',
  },
  'bombs': {},
  'btf_bombs': {},
  'callbacks': {'sources': 'throwing.cc', 'args': '-fexceptions'},
  'chains': {'suite': 'large'},
  'misuse': {},
  'real_bfd': {
    'dependencies': [libctf_dep, robust_bfd],
    # No unit test has a real BFD, so scripts/self-link runs this with them.
    'suite': 'unit',
    'skip': robust_bfd.found() ? '' : 'libbfd is not installed',
  },
  'reloading': {
    'args': '-DLIBRARY_PATH="@0@"'.format(libctf_shared.full_path()),
    'dependencies': dependency('dl'),
  },
  'rollback': {'args': '-DTESTS_DIR="@0@"'.format(meson.project_source_root() / 'tests')},
  'scale': {'suite': ['large', 'exhaustive']},
  'system_calls': {'dependencies': [libctf_dep, dependency('dl')]},
}
if has_dwarf
  robust_dwarf = {'dependencies': [libctf_dep, libctf_dwarf_dep]}
  robust_topics += {
    'dwarf_allocations': robust_dwarf + {
      'sources': 'failing_malloc.c',
      'args': unit_macros,
      'skip': robust_topics['allocations']['skip'],
    },
    'dwarf_bombs': robust_dwarf + {'suite': 'large'},
    'dwarf_callbacks': robust_dwarf + robust_topics['callbacks'],
    'dwarf_damage': robust_dwarf,
    'dwarf_forms': robust_dwarf,
    'dwarf_paths': robust_dwarf,
  }
endif

foreach topic, needs : robust_topics
  if needs.get('skip', '') != ''
    skip = 'import sys; print("skipped:", sys.argv[1]); sys.exit(77)'
    test(topic, python, args: ['-c', skip, needs['skip']], suite: 'robust')
    continue
  endif
  program = executable(
    topic,
    topic + '.c',
    needs.get('sources', []),
    c_args: [robust_args, needs.get('args', [])],
    dependencies: [test_support_dep, needs.get('dependencies', libctf_dep)],
    include_directories: public_headers,
    link_with: robust_support,
    build_by_default: false,
  )
  # The long ones start first, and so overlap with the rest.
  test(
    topic,
    program,
    depends: [libctf_shared, dwarf_object],
    priority: 'suite' in needs ? 1 : 0,
    suite: ['robust', needs.get('suite', [])],
    timeout: 1800,
  )
endforeach
