format_sources = files(
  'ctf/decode.cc',
  'ctf/encode.cc',
  'ctf/header.cc',
  'ctf/header_text.cc',
  'gnu/read.cc',
  'gnu/write.cc',
  'sun/encode.cc',
  'sun/lower.cc',
  'sun/numbers.cc',
  'sun/read.cc',
  'table.cc',
)
