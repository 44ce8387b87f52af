property_support = static_library(
  'property-support',
  'answers.c',
  'common.c',
  'damage.c',
  'matcher.c',
  'partition.c',
  'programs.c',
  'random_unit.c',
  'sequence.c',
  'shape.c',
  'tables.c',
  'type_graph.c',
  dependencies: dict_transcript_dep,
  override_options: 'unity=off',
)
property_programs = {}
foreach name : ['copies', 'invariants', 'links', 'merges', 'replay', 'rewrite']
  property_programs += {
    name: executable(
      name,
      name + '.c',
      dependencies: dict_transcript_dep,
      link_args: swappable_link_args,
      link_with: property_support,
    ),
  }
endforeach

foreach property : ['reopen', 'rollback', 'refusal']
  test(
    property + ' keeps every answer',
    property_programs['invariants'],
    args: [property, '1', sanitized ? '30' : '100'],
    suite: 'property',
    timeout: 300,
  )
endforeach
test(
  'copies of built types',
  property_programs['copies'],
  args: '300',
  suite: 'property',
  timeout: 300,
)

property_scripts = {
  'calls and bytes against reference GNU': ['test_gnu.py', 'replay', 'build'],
  'rollbacks against reference GNU': ['test_gnu.py', 'replay', 'rollback'],
  'copies against reference GNU': ['test_gnu.py', 'replay', 'copy'],
  'compiled copies against reference GNU': ['test_gnu.py', 'replay', 'copy-from'],
  'system GNU opens our archives': ['test_gnu.py', 'replay', 'open-system'],
  'reference GNU opens our archives': ['test_gnu.py', 'replay', 'open-reference'],
}
foreach compiler : native_compilers
  property_scripts += {'copies of types from ' + compiler: ['test_compiled.py', 'copies', compiler]}
endforeach
foreach name, script : property_scripts
  test(
    name,
    python,
    args: [files(script[0]), property_programs[script[1]], script[2]],
    env: harness_env,
    depends: harness_depends,
    suite: 'property',
    timeout: 300,
  )
endforeach

test(
  'kernel dicts survive a rewrite',
  python,
  args: [files('test_kernel.py'), property_programs['rewrite']],
  env: harness_env,
  depends: harness_depends,
  suite: ['property', 'kernel', 'exhaustive'],
  timeout: 1800,
)

deduplication_env = harness_env
deduplication_env.append('PYTHONPATH', meson.current_source_dir() / '..' / 'gnu' / 'link')
foreach checker : ['links', 'merges']
  test(
    checker + ' keep every type of random dicts',
    property_programs[checker],
    args: ['random', '100'],
    env: {'LIBCTF_COMPAT': ''},
    suite: 'property',
    timeout: 300,
  )
  test(
    checker + ' keep every type of the kernel',
    python,
    args: [files('test_deduplication.py'), 'kernel', property_programs[checker]],
    env: deduplication_env,
    depends: harness_depends,
    suite: ['property', 'kernel', 'exhaustive'],
    timeout: 1800,
  )
endforeach
checkers = [property_programs['links'], property_programs['merges']]
foreach compiler : native_compilers
  test(
    'links and merges keep every type from ' + compiler,
    python,
    args: [files('test_deduplication.py'), compiler, checkers],
    env: deduplication_env,
    depends: harness_depends,
    suite: 'property',
    timeout: 300,
  )
endforeach
test(
  'wrong links and merges are noticed',
  python,
  args: [files('test_checkers.py'), checkers],
  env: harness_env,
  depends: harness_depends,
  suite: 'property',
  timeout: 300,
)
if has_ctftool
  test(
    'threads do not change a merge of the kernel',
    python,
    args: [files('test_merge_threads.py'), ctftool],
    env: harness_env,
    depends: harness_depends,
    suite: ['property', 'kernel', 'exhaustive'],
    timeout: 1800,
  )
endif
