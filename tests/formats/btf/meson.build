btf_tool = executable(
  'btf-tool',
  'tool.c',
  'answers.c',
  'records.c',
  c_args: '-D_GNU_SOURCE',
  dependencies: libctf_dep,
  link_args: swappable_link_args,
  override_options: 'unity=off',
)

# These take the random programs, truths and decoders of other folders.
btf_env = harness_env
foreach folder : ['chains', 'formats/sun', 'gnu/link', 'toolchain']
  btf_env.append('PYTHONPATH', meson.project_source_root() / 'tests' / folder)
endforeach

# The numbers are counts of seeds.
btf_tests = {
  'records of the samples': [files('test_records.py'), btf_tool, 'samples'],
  'writing back the samples': [files('test_write_back.py'), btf_tool, 'samples'],
  'merging the samples': [files('test_merge.py'), btf_tool, 'samples'],
  'merging variants': [files('test_merge.py'), btf_tool, 'variants'],
  'splitting the samples': [files('test_split.py'), btf_tool, 'samples'],
  'losses': [files('test_losses.py'), btf_tool],
  'twins among the samples': [files('test_twins.py'), btf_tool, 'samples'],
}
foreach compiler : native_compilers
  btf_tests += {'twins from ' + compiler: [files('test_twins.py'), btf_tool, compiler, '1']}
endforeach
foreach producer : native_compilers + cross_compilers + ['bpfel', 'bpfeb', 'pahole']
  # The truth about random programs comes from running them.
  seeds = producer in cross_compilers + ['bpfeb'] ? '0' : '1'
  btf_tests += {
    'layouts from ' + producer: [files('test_producers.py'), facts, describe, producer, seeds],
  }
endforeach

# The numbers are of modules, but for the judge's first seed and count of seeds.
btf_kernel_tests = {
  'records of the kernel': [files('test_records.py'), btf_tool, 'kernel', '100'],
  'writing back the kernel': [files('test_write_back.py'), btf_tool, 'kernel'],
  'merging the kernel': [files('test_merge.py'), btf_tool, 'kernel', '20'],
  'splitting a module': [files('test_split.py'), btf_tool, 'kernel'],
  'as Linux judges it': [files('test_judge.py'), btf_tool, '0', '1'],
}

foreach name, arguments : btf_tests + btf_kernel_tests
  test(
    'BTF ' + name,
    python,
    args: arguments,
    env: btf_env,
    depends: harness_depends,
    suite: ['formats', 'btf'] + (name in btf_kernel_tests ? ['kernel', 'exhaustive'] : []),
    timeout: 600,
  )
endforeach
