# Only GCC writes CTF, whichever compiler builds the library.
ctf_gcc = find_program('gcc', native: true)
ctf_compile = [ctf_gcc, '-gctf', '-fPIC', '-c', '@INPUT@', '-o', '@OUTPUT@']
ctf_link = [ctf_gcc, '-nostdlib', '@INPUT@', '-o', '@OUTPUT@']

packet_object = custom_target(input: 'packet.c', output: 'packet.o', command: ctf_compile)

slot_objects = []
foreach variant : ['WIDE', 'NARROW', 'PLAIN']
  slot_objects += custom_target(
    input: 'slot.c',
    output: 'slot-@0@.o'.format(variant.to_lower()),
    command: ctf_compile + ['-D' + variant],
  )
endforeach

dwarf_object = custom_target(
  input: 'packet.c',
  output: 'packet-dwarf.o',
  command: [ctf_gcc, '-g', '-gz', '-c', '@INPUT@', '-o', '@OUTPUT@'],
)

unit_inputs = [
  packet_object,
  dwarf_object,
  custom_target(input: packet_object, output: 'packet.so', command: ctf_link + ['-shared']),
  custom_target(input: packet_object, output: 'packet-partial.o', command: ctf_link + ['-r']),
  custom_target(input: slot_objects, output: 'slots.so', command: ctf_link + ['-shared']),
]
