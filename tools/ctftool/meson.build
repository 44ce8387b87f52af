libelf_dep = dependency('libelf', required: get_option('ctftool'))

if libelf_dep.found()
  ctftool = executable(
    'ctftool',
    files(
      'check.c',
      'convert.c',
      'dump.c',
      'dump_json.c',
      'elf_copy.c',
      'elf_file.c',
      'escape.c',
      'input.c',
      'layout.c',
      'link.c',
      'list.c',
      'main.c',
      'options.c',
      'output.c',
      'render.c',
      'report.c',
      'show.c',
    ),
    c_args: ['-D_GNU_SOURCE', '-DCTFTOOL_VERSION="@0@"'.format(meson.project_version())],
    dependencies: [libctf_dep, libelf_dep],
    # LD_LIBRARY_PATH overrides a RUNPATH but not an RPATH.
    link_args: ['-Wl,--enable-new-dtags'],
    install: true,
  )
  install_man('ctftool.1')
endif
