subdir('man')

# In the folders that they have here, so that the links between the pages hold.
installed_docs = get_option('datadir') / 'doc' / 'libctf'
install_data('../README.md', '../NEWS', '../COPYING', install_dir: installed_docs, install_tag: 'doc')
install_subdir(
  meson.current_source_dir(),
  exclude_directories: 'man',
  exclude_files: 'meson.build',
  install_dir: installed_docs,
  install_tag: 'doc',
)
install_subdir('../examples', install_dir: installed_docs, install_tag: 'doc')
