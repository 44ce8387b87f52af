version_script = files('libctf.map')[0]

nobfd_version_script = custom_target(
  input: version_script,
  output: 'libctf-nobfd.map',
  command: ['sed', '/not in libctf-nobfd/d', '@INPUT@'],
  capture: true,
)
