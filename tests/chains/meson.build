describe = executable(
  'describe',
  'describe.c',
  dependencies: libctf_dep,
  link_args: swappable_link_args,
)

# Each chain starts a process, which a sanitizer makes slow.
seeds = get_option('b_sanitize') == 'none' ? '2' : '1'

if has_ctftool
  foreach compilers, first_seed : {'gcc': '100', 'reference-gcc': '200', 'gcc,reference-gcc': '300'}
    test(
      'chains from ' + compilers,
      python,
      args: [files('test_chains.py'), ctftool, describe, build_kind, compilers, first_seed, seeds, '2'],
      env: harness_env,
      depends: harness_depends,
      suite: ['chains'] + (compilers in native_compilers ? ['exhaustive'] : []),
      timeout: 300,
    )
  endforeach
endif
