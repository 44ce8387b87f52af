docs_tests = {
  'guide': [files('test_guide.py'), get_option('b_sanitize')],
  'layers': [files('test_layers.py')],
  'links': [files('test_links.py')],
  'manual': [files('test_manual.py'), meson.project_build_root() / 'docs/man'],
}

foreach name, arguments : docs_tests
  test(
    name,
    python,
    args: [arguments, meson.project_source_root()],
    env: harness_env,
    depends: [harness_depends, manual_pages],
    suite: ['release', 'docs'],
    timeout: 120,
  )
endforeach
