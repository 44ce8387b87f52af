property_support = static_library(
  'property-support',
  'answers.c',
  'common.c',
  'digests.c',
  'random_unit.c',
  'sequence.c',
  'shape.c',
  dependencies: dict_transcript_dep,
  override_options: 'unity=off',
)
property_programs = {}
foreach name : ['copies', 'invariants', 'links', 'replay', 'rewrite']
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
    args: [property, '1', '100'],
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

test(
  'links keep every type of random dicts',
  property_programs['links'],
  args: ['random', '300'],
  env: {'LIBCTF_COMPAT': ''},
  suite: 'property',
  timeout: 300,
)
test(
  'links keep every type of the kernel',
  python,
  args: [files('test_kernel_link.py'), property_programs['links']],
  env: harness_env,
  depends: harness_depends,
  suite: ['property', 'kernel', 'exhaustive'],
  timeout: 1800,
)
