type_listing = executable(
  'type-listing',
  'type_listing.c',
  dependencies: libctf_dep,
  link_args: swappable_link_args,
)

link_env = harness_env
link_env.append('PYTHONPATH', meson.current_source_dir() / '..' / 'differential')

foreach variant : ['plain', 'share-duplicated', 'mapped']
  test(
    'kernel link, @0@'.format(variant),
    python,
    args: [files('test_kernel_link.py'), link_driver, variant],
    env: link_env,
    depends: harness_depends,
    suite: ['gnu', 'link', 'kernel'] + (variant == 'mapped' ? [] : ['exhaustive']),
    timeout: 900,
  )
endforeach

link_host = '@0@-@1@'.format(host_machine.endian(), 8 * meson.get_compiler('c').sizeof('void *'))
foreach library, title : {'ours': 'ours', 'reference': 'reference GNU'}
  foreach group : ['stored', 'compressed']
    test(
      'recorded links, @0@, on @1@'.format(group, title),
      python,
      args: [files('test_recorded.py'), link_driver, link_host, library, group],
      env: harness_env,
      depends: harness_depends,
      suite: ['gnu', 'link'],
      timeout: 120,
    )
  endforeach
endforeach

seeds_by_compilers = {'gcc': '1-6', 'reference-gcc': '7-12', 'gcc,reference-gcc': '13-18'}
foreach compilers, seeds : seeds_by_compilers
  test(
    'ld on random programs from @0@'.format(compilers),
    python,
    args: [files('test_ld.py'), sanitized ? 'sanitized' : 'plain', compilers, seeds],
    env: harness_env,
    depends: harness_depends,
    suite: ['gnu', 'link'],
    timeout: 300,
  )
endforeach

test(
  'versioned symbols keep their types',
  python,
  args: [files('test_versioned.py'), sanitized ? 'sanitized' : 'plain'],
  env: harness_env,
  depends: harness_depends,
  suite: ['gnu', 'link'],
)

foreach compilers, seeds : seeds_by_compilers + {'powerpc64': '19-21'}
  test(
    'API links of random programs from @0@'.format(compilers),
    python,
    args: [files('test_api.py'), link_driver, type_listing, compilers, seeds],
    env: harness_env,
    depends: harness_depends,
    suite: ['gnu', 'link'] + (compilers in native_compilers ? ['exhaustive'] : []),
    timeout: 300,
  )
endforeach
