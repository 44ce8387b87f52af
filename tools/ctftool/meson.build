libelf_dep = dependency('libelf', required: get_option('ctftool'))
libarchive_dep = dependency('libarchive', version: '>=3.3.3', required: get_option('ctftool'))
zstd_dep = dependency('libzstd', required: get_option('ctftool'))
has_ctftool = libelf_dep.found() and libarchive_dep.found() and zstd_dep.found()

if has_ctftool
  # Without this, the loader would find the system's libctf, which may be GNU's.
  bindir_to_libdir = run_command(
    find_program('python3'),
    '-c',
    'import os, sys; print(os.path.relpath(*sys.argv[1:]))',
    get_option('prefix') / get_option('libdir'),
    get_option('prefix') / get_option('bindir'),
    check: true,
  ).stdout().strip()

  ctftool_deps = [libctf_dep, libelf_dep, libarchive_dep, zlib_dep, zstd_dep]
  ctftool_commands = static_library(
    'commands',
    files(
      'annotations.cc',
      'check.cc',
      'check_annotations.cc',
      'colour.cc',
      'command_line.cc',
      'commands.cc',
      'convert.cc',
      'diff.cc',
      'dump.cc',
      'dump_json.cc',
      'elf_copy.cc',
      'elf_file.cc',
      'escape.cc',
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
      'printing.cc',
      'render.cc',
      'report.cc',
      'selection.cc',
      'show.cc',
      'sound_types.cc',
      'types.cc',
      'word_list.cc',
    ),
    cpp_args: ['-DCTFTOOL_VERSION="@0@"'.format(meson.project_version())],
    dependencies: ctftool_deps,
    # For the two headers about UTF-8, which know nothing of types.
    include_directories: include_directories('../../libctf'),
  )

  # The tests also make the tool as it is without libctf-dwarf.
  ctftool_no_dwarf = files('no_dwarf.cc')
  ctftool_common = {
    'objects': ctftool_commands.extract_all_objects(recursive: false),
    'link_args': [
      # LD_LIBRARY_PATH overrides a RUNPATH but not an RPATH.
      '-Wl,--enable-new-dtags',
      # Builds run the tool once for each object, and a shared libstdc++ adds 1 ms to every start.
      '-static-libstdc++',
      '-Wl,--gc-sections',
      # The library reads zstd sections if the program has libzstd loaded.
      '-Wl,--no-as-needed',
    ],
  }
  ctftool = executable(
    'ctftool',
    has_dwarf ? files('from_dwarf.cc') : ctftool_no_dwarf,
    dependencies: ctftool_deps + (has_dwarf ? [libctf_dwarf_dep] : []),
    install: true,
    install_rpath: get_option('rpath') ? '$ORIGIN' / bindir_to_libdir : '',
    kwargs: ctftool_common,
  )
  install_man('ctftool.1')
endif
