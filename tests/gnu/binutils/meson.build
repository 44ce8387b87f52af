modes = {'default': 'by default', 'gnu': 'in GNU mode', 'system': 'on system GNU'}
foreach suite : ['ld', 'libctf']
  foreach mode, title : modes
    test(
      '@0@ suite @1@'.format(suite, title),
      python,
      args: [files('test_binutils.py'), suite, mode, sanitized ? 'sanitized' : 'plain'],
      env: harness_env,
      depends: harness_depends,
      suite: ['gnu', 'binutils'],
      timeout: 300,
    )
  endforeach
endforeach
