project('consumer', 'c')

libctf = dependency('libctf', fallback: 'libctf')
executable('own_types', 'own_types.c', c_args: '-gctf', dependencies: libctf)

libctf_dwarf = dependency('libctf-dwarf', fallback: 'libctf')
executable('from_dwarf', 'consumer.c', c_args: ['-g', '-DFROM_DWARF'], dependencies: libctf_dwarf)
