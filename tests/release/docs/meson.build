documented = [libctf_shared] + (has_dwarf ? [libctf_dwarf_shared] : [])

docs_tests = {
  'guide': [files('test_guide.py'), get_option('b_sanitize'), meson.project_source_root()],
  'layers': [files('test_layers.py'), meson.project_source_root()],
  'links': [files('test_links.py'), meson.project_source_root()],
  'release number': [files('test_release.py'), meson.project_source_root(), meson.project_version()],
  'manual': [files('test_manual.py'), meson.project_build_root() / 'docs/man', documented],
}
if has_ctftool and has_dwarf
  docs_tests += {'readme': [files('test_readme.py'), ctftool, meson.project_source_root(), build_kind]}
endif

foreach name, arguments : docs_tests
  test(
    name,
    python,
    args: arguments,
    env: harness_env,
    depends: [harness_depends, manual_pages],
    suite: ['release', 'docs'],
    timeout: 120,
  )
endforeach
