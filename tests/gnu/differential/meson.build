dl_dep = dependency('dl')

dict_transcript_dep = declare_dependency(
  link_with: static_library(
    'dict-transcript',
    'dict_transcript.c',
    'report.c',
    dependencies: [libctf_dep, dl_dep],
  ),
  include_directories: include_directories('.'),
  dependencies: [libctf_dep, dl_dep],
)
transcript = executable(
  'transcript',
  'transcript.c',
  dependencies: dict_transcript_dep,
  link_args: swappable_link_args,
)
link_driver = executable(
  'link-driver',
  'link_driver.c',
  dependencies: libctf_dep,
  link_args: swappable_link_args,
)

# The 2.46.1 reference opens native ELF files only.
compilers_by_oracle = {'system': native_compilers + cross_compilers, 'reference': native_compilers}
foreach oracle, compilers : compilers_by_oracle
  foreach compiler : compilers
    test(
      '@0@ against @1@ GNU'.format(compiler, oracle),
      python,
      args: [files('test_compiled.py'), transcript, oracle, compiler],
      env: harness_env,
      depends: harness_depends,
      suite: ['gnu', 'differential'],
      timeout: 120,
    )
  endforeach
endforeach

# The longest test starts first, and so overlaps with the rest.
test(
  'kernel against reference GNU',
  python,
  args: [files('test_kernel.py'), transcript, link_driver],
  env: harness_env,
  depends: harness_depends,
  priority: 2,
  suite: ['gnu', 'differential', 'kernel', 'exhaustive'],
  timeout: 1800,
)
