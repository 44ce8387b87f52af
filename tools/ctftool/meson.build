libelf_dep = dependency('libelf', required: get_option('ctftool'))

if libelf_dep.found()
  ctftool = executable(
    'ctftool',
    files(
      'check.cc',
      'command_line.cc',
      'convert.cc',
      'dump.cc',
      'dump_json.cc',
      'elf_copy.cc',
      'elf_file.cc',
      'escape.cc',
      'help.cc',
      'input.cc',
      'json.cc',
      'link.cc',
      'link_symbols.cc',
      'main.cc',
      'output.cc',
      'print.cc',
      'render.cc',
      'report.cc',
      'show.cc',
      'sound_types.cc',
      'types.cc',
      'word_list.cc',
    ),
    cpp_args: ['-DCTFTOOL_VERSION="@0@"'.format(meson.project_version())],
    dependencies: [libctf_dep, libelf_dep],
    link_args: [
      # LD_LIBRARY_PATH overrides a RUNPATH but not an RPATH.
      '-Wl,--enable-new-dtags',
      # Builds run the tool once for each object, and a shared libstdc++ adds 1 ms to every start.
      '-static-libstdc++',
      '-Wl,--gc-sections',
    ],
    install: true,
  )
  install_man('ctftool.1')
endif
