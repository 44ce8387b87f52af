has_sun_tools = get_option('sun_tools').require(
  libelf_dep.found() and has_dwarf,
  error_message: 'ctfconvert needs libelf and libctf-dwarf',
).allowed()
if not has_sun_tools
  subdir_done()
endif

sun_library = static_library(
  'sun-tools',
  files(
    'call.cc',
    'contents.cc',
    'ctfdump.cc',
    'ctfmerge.cc',
    'failure.cc',
    'listing.cc',
    'objects.cc',
    'opening.cc',
    'removal.cc',
    'source_listing.cc',
    'spelling.cc',
    'statistics.cc',
    'systems.cc',
    'target.cc',
  ),
  dependencies: tools_dep,
)

# Apart, so that the other two do not load libctf-dwarf, even in a unity build.
converter_dep = declare_dependency(
  link_with: static_library(
    'sun-converter',
    files('cpu_fix.cc', 'ctfconvert.cc'),
    dependencies: tools_dep,
    link_with: sun_library,
  ),
  dependencies: libctf_dwarf_dep,
)

# Each system has a folder, since the names of its programs are the same.
sun_main = files('main.cc')
sun_tools = []
sun_tools_build_dir = meson.current_build_dir()
sun_commands = {}
foreach command : ['ctfconvert', 'ctfmerge', 'ctfdump']
  sun_commands += {
    command: {
      'sources': sun_main,
      'dependencies': [tools_dep] + (command == 'ctfconvert' ? [converter_dep] : []),
      'link_with': sun_library,
      'link_args': tool_link_args,
      'install': true,
      'install_rpath': tool_rpaths['sun'],
    },
  }
  install_man(command + '.1')
endforeach
foreach system : ['illumos', 'freebsd', 'netbsd']
  subdir(system)
endforeach

if get_option('sun_tools_in_bin') != 'none'
  to_chosen = run_command(
    relative_path,
    sun_tools_dir / get_option('sun_tools_in_bin'),
    get_option('bindir'),
    check: true,
  ).stdout().strip()
  foreach command : sun_commands.keys()
    install_symlink(command, pointing_to: to_chosen / command, install_dir: get_option('bindir'))
  endforeach
endif
