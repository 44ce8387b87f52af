foreach topic : ['refinements', 'sun_read', 'sun_write', 'uniquify']
  test(
    topic,
    executable(
      topic,
      topic + '.c',
      'converting.c',
      c_args: unit_macros,
      dependencies: [test_support_dep, libctf_dep],
      build_by_default: false,
    ),
    env: {'LIBCTF_COMPAT': ''},
    suite: ['formats', 'sun'],
    timeout: 300,
  )
endforeach

dialect_tool = executable(
  'dialect-tool',
  'tool.c',
  'answers.c',
  'layouts.c',
  dependencies: libctf_dep,
  link_args: swappable_link_args,
  override_options: 'unity=off',
)

dialect_tests = {}
foreach group : ['fixtures', 'samples']
  dialect_tests += {
    'answers for the ' + group: [files('test_answers.py'), dialect_tool, group],
    'writing back the ' + group: [files('test_write_back.py'), dialect_tool, group],
    'objdump on the ' + group: [files('test_objdump.py'), group, build_kind],
  }
endforeach
foreach compiler : native_compilers + cross_compilers
  dialect_tests += {
    'round trip from ' + compiler: [files('test_round_trip.py'), dialect_tool, compiler],
  }
endforeach
foreach compiler : has_ctftool ? native_compilers : []
  dialect_tests += {'spelling from ' + compiler: [files('test_spelling.py'), ctftool, compiler]}
endforeach
foreach name, arguments : dialect_tests
  test(
    name,
    python,
    args: arguments,
    env: harness_env,
    depends: harness_depends,
    suite: ['formats', 'sun'],
    timeout: 600,
  )
endforeach

test(
  'round trip of the kernel',
  python,
  args: [files('test_round_trip.py'), dialect_tool, 'kernel', link_driver],
  env: harness_env,
  depends: harness_depends,
  suite: ['formats', 'sun', 'kernel', 'exhaustive'],
  timeout: 1800,
)

if has_sun_tools
  subdir('commands')
endif
