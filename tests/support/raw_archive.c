#include "raw_archive.h"

byte_span raw_archive(int model, const raw_archive_member* members, size_t count) {
  raw_buffer table = {0};
  raw_buffer dicts = {0};
  raw_buffer names = {0};
  for (size_t i = 0; i < count; i++) {
    raw_put(&table, 8, raw_put_string(&names, members[i].name));
    raw_put(&table, 8, dicts.size);
    /* The size word counts itself. */
    raw_put(&dicts, 8, members[i].contents.size + 8);
    raw_put_bytes(&dicts, members[i].contents.data, members[i].contents.size);
    raw_pad(&dicts, 8);
  }

  raw_buffer file = {0};
  raw_put(&file, 8, UINT64_C(0x8b47f2a4d7623eeb));
  raw_put(&file, 8, (uint64_t)model);
  raw_put(&file, 8, count);
  raw_put(&file, 8, RAW_ARCHIVE_HEADER_SIZE + table.size + dicts.size);
  raw_put(&file, 8, RAW_ARCHIVE_HEADER_SIZE + table.size);
  raw_put_bytes(&file, table.data, table.size);
  raw_put_bytes(&file, dicts.data, dicts.size);
  raw_put_bytes(&file, names.data, names.size);
  return scratch_copy(file.data, file.size, 0);
}

byte_span raw_static_library(byte_span one, byte_span other) {
  raw_buffer file = {0};
  raw_put_bytes(&file, "!<arch>\n", 8);
  for (int i = 0; i < 2; i++) {
    const byte_span object = i == 0 ? one : other;
    raw_put_bytes(&file, scratch_format("%d.o/%-44s%-10zu`\n", i, "", object.size), 60);
    raw_put_bytes(&file, object.data, object.size);
    raw_pad(&file, 2);
  }
  return raw_span(&file);
}
