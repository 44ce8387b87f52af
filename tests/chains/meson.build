describe = executable(
  'describe',
  'describe.c',
  dependencies: libctf_dep,
  link_args: swappable_link_args,
)

if has_ctftool
  foreach compilers, first_seed : {'gcc': '100', 'reference-gcc': '200', 'gcc,reference-gcc': '300'}
    test(
      'chains from ' + compilers,
      python,
      args: [files('test_chains.py'), ctftool, describe, build_kind, compilers, first_seed, '3', '2'],
      env: harness_env,
      depends: harness_depends,
      suite: 'chains',
      timeout: 300,
    )
  endforeach
endif
