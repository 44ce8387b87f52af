/* Just enough BTF to choose queries and check results without the libraries under test. */

#ifndef BENCH_BTF_RECORDS_H
#define BENCH_BTF_RECORDS_H

#include "support.h"

enum { KIND_STRUCT = 4 };

/* Raw BTF in the host's byte order. It borrows its bytes and its base. */
struct records {
  struct records* base;
  const uint32_t** by_id; /* From first_id on. */
  uint64_t* hashes;       /* Likewise, and 0 until needed. */
  uint32_t first_id;
  uint32_t end_id;
  const char* strings;
  uint32_t first_string;
  uint32_t end_string;
};

struct records read_records(struct bytes file, struct records* base, const char* path);
void free_records(struct records* records);

/* NULL unless the ID is that of a struct with a name. */
const char* struct_name(const struct records* records, uint32_t id);

/* Adds `shift` to each of the record's references to `first_id` or later. */
void shift_references(uint32_t* record, uint32_t first_id, uint32_t shift);

/* Adds a hash of each definition, in which a tagged type that it mentions is only a name. A merge
   leaves the set of them as it was, however it numbers the types and resolves the forwards. */
void hash_definitions(struct records* records, struct hashes* hashes);

/* Whether two types are the same word for word, but for where their names are stored. */
bool has_repeated_types(const struct records* records);

#endif
