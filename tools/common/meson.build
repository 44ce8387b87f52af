libelf_dep = dependency('libelf', required: get_option('ctftool').enabled() or get_option('sun_tools').enabled())
if not libelf_dep.found()
  subdir_done()
endif

# The second is for four headers about UTF-8, paths and signals, which know nothing of types.
tool_headers = include_directories('.', '../../libctf')
tools_common = static_library(
  'tools-common',
  files(
    'elf_copy.cc',
    'elf_file.cc',
    'escape.cc',
    'lines.cc',
    'printing.cc',
    'program.cc',
    'report.cc',
    'types.cc',
  ),
  dependencies: [libctf_dep, libelf_dep],
  include_directories: tool_headers,
)
tools_dep = declare_dependency(
  link_with: tools_common,
  include_directories: tool_headers,
  dependencies: [libctf_dep, libelf_dep],
)

tool_link_args = cpp.get_supported_link_arguments(
  # LD_LIBRARY_PATH overrides a RUNPATH but not an RPATH.
  '-Wl,--enable-new-dtags',
  # Builds run a tool once for each object, and a shared libstdc++ adds 1 ms to every start.
  '-static-libstdc++',
  '-Wl,--gc-sections',
)

sun_tools_dir = get_option('libexecdir') / 'libctf'

# Without these, the loader would find the system's libctf, which may be GNU's.
tool_rpaths = {}
foreach name, directory : {'bin': get_option('bindir'), 'sun': sun_tools_dir / 'system'}
  to_libdir = run_command(relative_path, installed_libraries, directory, check: true).stdout().strip()
  tool_rpaths += {name: get_option('rpath') ? '$ORIGIN' / to_libdir : ''}
endforeach
