libarchive_dep = dependency('libarchive', version: '>=3.3.3', required: get_option('ctftool'))
zstd_dep = dependency('libzstd', required: get_option('ctftool'))
has_ctftool = libelf_dep.found() and libarchive_dep.found() and zstd_dep.found()

if has_ctftool
  ctftool_deps = [tools_dep, libarchive_dep, zlib_dep, zstd_dep]
  ctftool_commands = static_library(
    'commands',
    files(
      'annotations.cc',
      'check.cc',
      'check_annotations.cc',
      'colour.cc',
      'command_line.cc',
      'commands.cc',
      'completion.cc',
      'convert.cc',
      'diff.cc',
      'dump.cc',
      'dump_json.cc',
      'file_symbols.cc',
      'finder.cc',
      'header.cc',
      'help.cc',
      'input.cc',
      'input_file.cc',
      'json.cc',
      'link.cc',
      'link_symbols.cc',
      'list.cc',
      'main.cc',
      'missing.cc',
      'open.cc',
      'option_table.cc',
      'outcome.cc',
      'output.cc',
      'parents.cc',
      'print.cc',
      'render.cc',
      'selection.cc',
      'show.cc',
      'sound_types.cc',
      'target_file.cc',
      'word_list.cc',
    ),
    dependencies: ctftool_deps,
  )

  # The tests also make the tool as it is without libctf-dwarf.
  ctftool_no_dwarf = files('no_dwarf.cc')
  ctftool_common = {
    'objects': ctftool_commands.extract_all_objects(recursive: false),
    # The library reads zstd sections if the program has libzstd loaded.
    'link_args': tool_link_args + ['-Wl,--no-as-needed'],
  }
  ctftool = executable(
    'ctftool',
    has_dwarf ? files('from_dwarf.cc') : ctftool_no_dwarf,
    dependencies: ctftool_deps + (has_dwarf ? [libctf_dwarf_dep] : []),
    install: true,
    install_rpath: tool_rpaths['bin'],
    kwargs: ctftool_common,
  )
  install_man('ctftool.1')
  subdir('completion')
endif
