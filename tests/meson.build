check_dep = dependency('check')
python = find_program('python3')
sanitized = get_option('b_sanitize') != 'none'

subdir('support')
subdir('harness')
subdir('abi')
subdir('unit')
subdir('differential')
subdir('link')
subdir('property')
subdir('system')
subdir('dialects')
subdir('binutils')
