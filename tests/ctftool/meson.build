if has_ctftool
  ctftool_cases = {
    'usage': [[]],
    'completion': [['bash'], ['zsh']],
    'reading': [[]],
    'damage': [[]],
    'chains': [[]],
    'link': [[]],
    'convert': [[]],
    'merge': [[]],
    'arrays': [['gcc'], ['reference-gcc']],
    'symbols': [['gcc'], ['reference-gcc']],
    'outputs': [[]],
    'inputs': [[]],
    'show': [[]],
    'list': [[]],
    'print': [[]],
    'missing': [[]],
    'btf_show': [[]],
    'btf_compiles': [[]],
    'btf_dump': [[]],
    'btf_check': [[]],
    'btf_split': [[]],
    'btf_convert': [[]],
    'btf_guesses': [[]],
    'btf_kernel': [['running'], ['shared']],
    'groups': [['bfd'], ['gold'], ['lld'], ['mold']],
    'relink': [['bfd'], ['gold'], ['lld'], ['mold']],
    'foreign': [['i686'], ['powerpc64'], ['powerpc']],
  }
  if has_dwarf
    ctftool_cases += {
      'dwarf_reading': [['gcc'], ['clang']],
      'dwarf_libc': [[]],
      'dwarf_convert': [['gcc'], ['clang']],
      'dwarf_foreign': [['i686'], ['powerpc64']],
      'dwarf_parents': [[]],
      'dwarf_progress': [[]],
      'keep': [[]],
      'header': [[]],
      'header_random': [['gcc'], ['reference-gcc'], ['i686'], ['powerpc64']],
      'header_real': [['fixtures'], ['samples'], ['libc'], ['corpus'], ['kernel']],
      'diff': [[]],
      'diff_changes': [[]],
      'diff_formats': [['gcc'], ['reference-gcc']],
      'print_random': [['gcc'], ['powerpc64'], ['powerpc']],
    }
  endif
  foreach name, cases : ctftool_cases
    foreach arguments : cases
      is_exhaustive = name == 'chains' or arguments in [['corpus'], ['kernel'], ['samples']]
      test(
        ' '.join(['ctftool', name] + arguments),
        python,
        args: [files('test_@0@.py'.format(name)), ctftool, arguments, build_kind],
        env: harness_env,
        depends: harness_depends,
        suite: ['ctftool'] + (is_exhaustive ? ['exhaustive'] : []),
        timeout: 120,
      )
    endforeach
  endforeach

  ctftool_without_dwarf = executable(
    'ctftool-without-dwarf',
    ctftool_no_dwarf,
    dependencies: ctftool_deps,
    kwargs: ctftool_common,
  )
  test(
    'ctftool without_dwarf',
    python,
    args: [files('test_without_dwarf.py'), ctftool_without_dwarf],
    env: harness_env,
    depends: harness_depends,
    suite: 'ctftool',
  )
endif
