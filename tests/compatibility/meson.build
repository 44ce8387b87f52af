test(
  'released layouts',
  executable(
    'released_layouts',
    'released_layouts.c',
    c_args: '-DWRITTEN_DIR="@0@"'.format(meson.current_source_dir() / 'written'),
    dependencies: [test_support_dep, libctf_dep],
    build_by_default: false,
  ),
  suite: 'compatibility',
  timeout: 120,
)

released_scripts = {'exports': []}
if has_ctftool
  released_scripts += {'json': [ctftool]}
endif
foreach name, arguments : released_scripts
  test(
    'released ' + name,
    python,
    args: [files('test_@0@.py'.format(name)), arguments],
    env: harness_env,
    depends: harness_depends,
    suite: 'compatibility',
    timeout: 120,
  )
endforeach
