# The headers decide which pages there are, so the output is a whole directory.
make_manual = files('../../scripts/make_manual.py')
manual_pages = custom_target(
  'manual',
  output: 'man3',
  command: [
    find_program('python3'),
    make_manual,
    meson.project_source_root() / 'include',
    files('libctf.3.in'),
    meson.project_version(),
    '@OUTPUT@',
    version_script,
    has_dwarf ? files('../../abi/libctf-dwarf.map') : [],
  ],
  depend_files: files(
    '../../include/ctf.h',
    '../../include/ctf-api.h',
    '../../include/ctf-dwarf.h',
    '../../include/ctf-ext.h',
  ),
  install: true,
  install_dir: get_option('mandir'),
  install_tag: 'man',
)
