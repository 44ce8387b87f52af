check_dep = dependency('check')
python = find_program('python3')
sanitized = get_option('b_sanitize') != 'none'

# README.md says what each folder holds. Later ones use the programs of earlier ones.
subdir('support')
subdir('unit')
subdir('gnu/differential')
subdir('gnu/link')
subdir('gnu/binutils')
subdir('ctftool')
subdir('property')
subdir('toolchain')
subdir('formats/sun')
subdir('chains')
subdir('formats/btf')
if has_dwarf
  subdir('dwarf')
endif
subdir('fuzz')
subdir('robust')
subdir('release/abi')
subdir('release/docs')
subdir('compatibility')
