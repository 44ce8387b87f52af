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
