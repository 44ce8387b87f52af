# One executable for each topic, from the file of that name.
unit_topics = [
  'add_members',
  'add_names',
  'add_to_child',
  'add_to_opened',
  'add_types',
  'archives',
  'arrays',
  'btf_annotations',
  'btf_damage',
  'btf_distilled',
  'btf_editing',
  'btf_enums',
  'btf_files',
  'btf_for_kernel',
  'btf_guesses',
  'btf_merge',
  'btf_reading',
  'btf_split',
  'btf_to_ctf',
  'btf_writing',
  'combine',
  'compiled',
  'copy',
  'corrupt',
  'dump',
  'enumerators',
  'errors',
  'file_identity',
  'files',
  'forks',
  'formats',
  'gnu_2_47',
  'iterators',
  'kinds',
  'labels',
  'large_dicts',
  'layout',
  'link_inputs',
  'link_members',
  'link_nobfd',
  'link_symbols',
  'link_threads',
  'link_rivals',
  'link_types',
  'lookup',
  'loops',
  'members',
  'merge',
  'names',
  'old_formats',
  'open',
  'ownership',
  'parents',
  'replace_file',
  'selections',
  'snapshots',
  'stored',
  'symbols',
  'threads',
  'values',
  'write',
  'write_archives',
]
if has_dwarf
  unit_topics += ['dwarf_open', 'dwarf_threads']
endif

# The library reads LIBCTF_COMPAT once, so these run a second time in a process that has it set.
unit_topics_in_gnu_mode = [
  'add_members',
  'add_to_opened',
  'add_types',
  'compiled',
  'dump',
  'layout',
  'link_inputs',
  'link_members',
  'link_symbols',
  'link_types',
  'names',
]

subdir('inputs')

unit_macros = [
  '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
  '-DDATA_DIR="@0@"'.format(meson.project_source_root() / 'tests' / 'data'),
  '-DINPUT_DIR="@0@"'.format(meson.current_build_dir() / 'inputs'),
]

foreach topic : unit_topics
  program = executable(
    topic,
    topic + '.c',
    c_args: unit_macros,
    dependencies: [
      test_support_dep,
      topic == 'link_nobfd' ? libctf_nobfd_dep : libctf_dep,
      topic.startswith('dwarf_') ? libctf_dwarf_dep : [],
      topic == 'link_threads' ? dependency('dl') : [],
    ],
    # scripts/check-threads builds only the program.
    link_depends: topic == 'dwarf_threads' ? dwarf_object : [],
    build_by_default: false,
  )
  modes = topic in unit_topics_in_gnu_mode ? ['', 'gnu'] : ['']
  if topic == 'gnu_2_47'
    modes = ['gnu-2.47']
  endif
  # A child can inherit the lock of ASan's own malloc held, and then waits for ever.
  if topic == 'forks' and get_option('b_sanitize').contains('address')
    modes = []
  endif
  foreach mode : modes
    test(
      mode == '' ? topic : topic + '-' + mode,
      program,
      env: {'LIBCTF_COMPAT': mode},
      depends: unit_inputs,
      suite: topic in ['forks', 'link_threads'] ? ['unit', 'large'] : 'unit',
      timeout: 300,
    )
  endforeach
endforeach
