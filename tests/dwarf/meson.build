dwarf_tool = executable(
  'dwarf-tool',
  'tool.c',
  dependencies: [libctf_dwarf_dep, libctf_dep],
  link_args: swappable_link_args,
)
dwarf_oracle = executable(
  'dwarf-oracle',
  'oracle.c',
  'oracle_libdw.c',
  'oracle_ours.c',
  c_args: '-D_GNU_SOURCE',
  dependencies: [libctf_dwarf_dep, libctf_dep, libdw_dep, dependency('libelf')],
  link_args: swappable_link_args,
  override_options: 'unity=off',
)

dwarf_env = btf_env
dwarf_env.append('PYTHONPATH', meson.project_source_root() / 'tests/formats/btf')

# Between them they have both byte orders and sizes, and each peculiar form of relocation.
other_machines = [
  'clang:armv7-linux-gnueabi',
  'clang:bpfeb',
  'clang:mips64el-linux-gnu',
  'clang:riscv64-linux-gnu',
  'clang:s390x-linux-gnu',
]

dwarf_tests = {
  'files': [files('test_files.py'), dwarf_tool, dwarf_oracle],
  'pitfalls': [files('test_pitfalls.py'), dwarf_tool],
  'programs for other machines': [files('test_programs.py'), dwarf_tool, dwarf_oracle, '600', other_machines],
}
foreach compiler, first_seed : {'gcc': '101', 'reference-gcc': '200', 'clang': '301', 'i686': '400', 'powerpc64': '500'}
  dwarf_tests += {
    'programs from ' + compiler: [files('test_programs.py'), dwarf_tool, dwarf_oracle, first_seed, compiler],
    'types from ' + compiler: [files('test_types.py'), dwarf_tool, compiler],
  }
  if compiler != 'clang'
    dwarf_tests += {
      'twins from ' + compiler: [files('test_twins.py'), dwarf_tool, first_seed, compiler],
    }
  endif
endforeach
foreach name, compiler : {'reference-gcc': 'reference-gcc', 'clang': 'clang:bpfel'}
  dwarf_tests += {'beside the BTF of ' + name: [files('test_btf.py'), dwarf_tool, compiler]}
endforeach
if has_ctftool
  dwarf_tests += {
    'examples': [files('test_examples.py'), ctftool, libctf_dwarf_shared, get_option('b_sanitize')],
  }
endif

foreach name, arguments : dwarf_tests
  test(
    'DWARF ' + name,
    python,
    args: arguments,
    env: dwarf_env,
    depends: harness_depends,
    suite: 'dwarf',
    timeout: 300,
  )
endforeach
