facts = executable('facts', 'facts.c', dependencies: libctf_dep, link_args: swappable_link_args)

foreach subject : ['layout', 'symbols']
  foreach compiler : native_compilers + cross_compilers
    test(
      '@0@ from @1@'.format(subject, compiler),
      python,
      args: [files('test_@0@.py'.format(subject)), facts, compiler, build_kind],
      env: harness_env,
      depends: harness_depends,
      suite: 'toolchain',
      timeout: 120,
    )
  endforeach
endforeach

foreach source : ['shipped'] + native_compilers + cross_compilers
  test(
    'alignment of random structs, ' + source,
    python,
    args: [files('test_alignment.py'), facts, source],
    env: harness_env,
    depends: harness_depends,
    suite: 'toolchain',
    timeout: 120,
  )
endforeach

oracles = {'default': 'the compiler', 'system': 'system GNU', 'reference': 'reference GNU'}
foreach tool : ['objdump', 'readelf', 'abidw']
  foreach compiler : native_compilers
    foreach oracle, title : oracles
      test(
        '@0@ on @1@ against @2@'.format(tool, compiler, title),
        python,
        args: [files('test_tools.py'), tool, compiler, oracle, build_kind],
        env: harness_env,
        depends: harness_depends,
        suite: 'toolchain',
        timeout: 120,
      )
    endforeach
  endforeach
endforeach

foreach mode, title : {'default': 'by default', 'gnu': 'in GNU mode'}
  test(
    'ld ' + title,
    python,
    args: [files('test_ld.py'), facts, mode, build_kind],
    env: harness_env,
    depends: harness_depends,
    suite: 'toolchain',
    timeout: 120,
  )
endforeach

foreach tool : ['objdump', 'abidw', 'gdb']
  test(
    'rival types as read by ' + tool,
    python,
    args: [files('test_rivals.py'), tool, build_kind],
    env: harness_env,
    depends: harness_depends,
    suite: 'toolchain',
    timeout: 120,
  )
endforeach

if has_ctftool
  test(
    'depth',
    python,
    args: [files('test_depth.py'), facts, ctftool, build_kind],
    env: harness_env,
    depends: harness_depends,
    suite: 'toolchain',
    timeout: 120,
  )
endif

probe = executable('probe', 'probe.c', dependencies: libctf_dep, link_args: swappable_link_args)

# Each is a script, a compiler, a function of the script, and that function's arguments.
probe_cases = []
foreach linker : ['gold', 'lld', 'mold']
  foreach subject : ['openers', 'dumpers', 'ld_input', 'abidiff']
    probe_cases += [['joined', 'gcc', subject, linker]]
  endforeach
  probe_cases += [
    ['joined', 'reference-gcc', 'openers', linker],
    ['containers', 'gcc', 'static_from', linker],
  ]
endforeach
foreach subject : [
  'compressed_in_tools',
  'zstd',
  'debug_file_alone',
  'without_dynamic_symbols',
  'sun_containers',
  'nested_libraries',
  'mixed_libraries',
  'bad_debug_files',
]
  probe_cases += [['containers', 'gcc', subject]]
endforeach
foreach compiler : ['gcc', 'i686', 'powerpc64']
  foreach subject : ['static_libraries', 'compressed', 'debug_link', 'build_id', 'build_id_in_any_note']
    probe_cases += [['containers', compiler, subject]]
  endforeach
endforeach
foreach compiler : native_compilers
  foreach subject : ['spellings', 'declarations', 'archive_search']
    probe_cases += [['names', compiler, subject]]
  endforeach
endforeach

foreach words : probe_cases
  arguments = [words[1], words[2]] + (words.length() > 3 ? [words[3]] : [])
  test(
    ' '.join(words),
    python,
    args: [files('test_@0@.py'.format(words[0])), probe, build_kind, arguments],
    env: harness_env,
    depends: harness_depends,
    suite: 'toolchain',
    timeout: 120,
  )
endforeach
