probe = executable('probe', 'probe.c', dependencies: libctf_dep, link_args: swappable_link_args)

# Each is a script, a compiler, a function of the script, and that function's arguments.
real_cases = []
foreach linker : ['gold', 'lld', 'mold']
  foreach subject : ['openers', 'dumpers', 'ld_input', 'abidiff']
    real_cases += [['joined', 'gcc', subject, linker]]
  endforeach
  real_cases += [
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
]
  real_cases += [['containers', 'gcc', subject]]
endforeach
foreach compiler : ['gcc', 'i686', 'powerpc64']
  foreach subject : ['static_libraries', 'compressed', 'debug_link', 'build_id']
    real_cases += [['containers', compiler, subject]]
  endforeach
endforeach
foreach compiler : native_compilers
  foreach subject : ['spellings', 'declarations', 'archive_search']
    real_cases += [['names', compiler, subject]]
  endforeach
endforeach

foreach words : real_cases
  arguments = [words[1], words[2]] + (words.length() > 3 ? [words[3]] : [])
  test(
    ' '.join(words),
    python,
    args: [files('test_@0@.py'.format(words[0])), probe, build_kind, arguments],
    env: harness_env,
    depends: harness_depends,
    suite: 'real',
    timeout: 120,
  )
endforeach
