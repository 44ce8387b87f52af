build_kind = sanitized ? 'sanitized' : 'plain'
facts = executable('facts', 'facts.c', dependencies: libctf_dep, link_args: swappable_link_args)

foreach subject : ['layout', 'symbols']
  foreach compiler : native_compilers + cross_compilers
    test(
      '@0@ from @1@'.format(subject, compiler),
      python,
      args: [files('test_@0@.py'.format(subject)), facts, compiler, build_kind],
      env: harness_env,
      depends: harness_depends,
      suite: 'system',
      timeout: 120,
    )
  endforeach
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
        suite: 'system',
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
    suite: 'system',
    timeout: 120,
  )
endforeach
