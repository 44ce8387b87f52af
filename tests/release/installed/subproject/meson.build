project('consumer', 'c')

libctf = dependency('libctf', fallback: 'libctf')
executable('own_types', 'own_types.c', c_args: '-gctf', dependencies: libctf)
