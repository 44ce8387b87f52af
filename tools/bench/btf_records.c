#include "btf_records.h"

#include <stdlib.h>
#include <string.h>

enum {
  MAGIC = 0xeb9f,
  KIND_UNION = 5,
  KIND_ENUM = 6,
  KIND_FORWARD = 7,
  KIND_VARIABLE = 14,
  KIND_SECTION = 15,
  KIND_ENUM64 = 19,
  /* Deeper than C's types nest between one tag and the next. */
  MOST_DEPTH = 1000,
};

struct header {
  uint16_t magic;
  uint16_t version_and_flags;
  uint32_t size;
  uint32_t types_offset;
  uint32_t types_size;
  uint32_t strings_offset;
  uint32_t strings_size;
};

/* A letter for each word: n is a name, t a type, and v any other value. */
static const struct layout {
  const char* head;
  const char* item;
} layouts[] = {
    [1] = {"nvvv", ""},    /* INT */
    [2] = {"nvt", ""},     /* PTR */
    [3] = {"nvvttv", ""},  /* ARRAY */
    [4] = {"nvv", "ntv"},  /* STRUCT */
    [5] = {"nvv", "ntv"},  /* UNION */
    [6] = {"nvv", "nv"},   /* ENUM */
    [7] = {"nvv", ""},     /* FWD */
    [8] = {"nvt", ""},     /* TYPEDEF */
    [9] = {"nvt", ""},     /* VOLATILE */
    [10] = {"nvt", ""},    /* CONST */
    [11] = {"nvt", ""},    /* RESTRICT */
    [12] = {"nvt", ""},    /* FUNC */
    [13] = {"nvt", "nt"},  /* FUNC_PROTO */
    [14] = {"nvtv", ""},   /* VAR */
    [15] = {"nvv", "tvv"}, /* DATASEC */
    [16] = {"nvv", ""},    /* FLOAT */
    [17] = {"nvtv", ""},   /* DECL_TAG */
    [18] = {"nvt", ""},    /* TYPE_TAG */
    [19] = {"nvv", "nvv"}, /* ENUM64 */
};

static uint32_t kind_of(const uint32_t* record) { return record[1] >> 24U & 0x7fU; }
static uint32_t item_count(const uint32_t* record) { return record[1] & 0xffffffU; }
static bool has_flag(const uint32_t* record) { return record[1] >> 31U; }

static size_t word_count(const uint32_t* record) {
  const struct layout layout = layouts[kind_of(record)];
  return strlen(layout.head) + (item_count(record) * strlen(layout.item));
}

/* Gives the letters of a record's words in turn. */
static char next_letter(const uint32_t* record, const char** letters) {
  if (!*letters) {
    *letters = layouts[kind_of(record)].head;
  } else if (!*++*letters) {
    *letters = layouts[kind_of(record)].item;
  }
  return **letters;
}

struct records read_records(struct bytes file, struct records* base, const char* path) {
  const struct header* header = file.data;
  if (file.size < sizeof *header || header->magic != MAGIC) {
    fail(path, "not raw BTF in this machine's byte order");
  }
  const uint64_t types_at = (uint64_t)header->size + header->types_offset;
  const uint64_t strings_at = (uint64_t)header->size + header->strings_offset;
  const char* bytes = file.data;
  if (types_at % sizeof(uint32_t) != 0 || types_at + header->types_size > file.size ||
      strings_at + header->strings_size > file.size ||
      (header->strings_size > 0 && bytes[strings_at + header->strings_size - 1] != '\0')) {
    fail(path, "cut short or damaged");
  }
  const uint32_t* record = (const uint32_t*)(bytes + types_at);
  size_t left = header->types_size / sizeof *record;
  const size_t most = (left / 3) + 1;
  struct records records = {
      .base = base,
      .by_id = resize_array(NULL, most, sizeof *records.by_id),
      .hashes = resize_array(NULL, most, sizeof *records.hashes),
      .first_id = base ? base->end_id : 1,
      .strings = bytes + strings_at,
      .first_string = base ? base->end_string : 0,
  };
  uint32_t count = 0;
  for (; left > 0; count++) {
    if (left < 3 || kind_of(record) == 0 || kind_of(record) > KIND_ENUM64 ||
        word_count(record) > left) {
      fail(path, "a record is cut short, or of a kind that the benchmark does not know");
    }
    records.by_id[count] = record;
    records.hashes[count] = 0;
    left -= word_count(record);
    record += word_count(record);
  }
  records.end_id = records.first_id + count;
  records.end_string = records.first_string + header->strings_size;
  return records;
}

void free_records(struct records* records) {
  free(records->by_id);
  free(records->hashes);
}

static const uint32_t* record_at(const struct records* records, uint32_t id) {
  if (records->base && id < records->first_id) {
    records = records->base;
  }
  if (id == 0 || id >= records->end_id) {
    fail("cannot check the BTF", "a type ID is out of range");
  }
  return records->by_id[id - records->first_id];
}

static const char* string_at(const struct records* records, uint32_t offset) {
  if (records->base && offset < records->first_string) {
    records = records->base;
  }
  if (offset >= records->end_string) {
    fail("cannot check the BTF", "a name is out of range");
  }
  return records->strings + (offset - records->first_string);
}

const char* struct_name(const struct records* records, uint32_t id) {
  const uint32_t* record = record_at(records, id);
  return kind_of(record) == KIND_STRUCT && record[0] != 0 ? string_at(records, record[0]) : NULL;
}

void shift_references(uint32_t* record, uint32_t first_id, uint32_t shift) {
  const char* letters = NULL;
  for (size_t i = 0, count = word_count(record); i < count; i++) {
    if (next_letter(record, &letters) == 't' && record[i] >= first_id) {
      record[i] += shift;
    }
  }
}

/* Small numbers cancel out in mix alone. */
static uint64_t scramble(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29U);
}

static uint64_t hash_name(const struct records* records, uint32_t offset) {
  return hash_text(string_at(records, offset));
}

/* The kind that the record's keyword in C stands for, or 0 if it has none. */
static uint32_t keyword_of(const uint32_t* record) {
  switch (kind_of(record)) {
  case KIND_FORWARD:
    return has_flag(record) ? KIND_UNION : KIND_STRUCT;
  case KIND_STRUCT:
  case KIND_UNION:
    return kind_of(record);
  case KIND_ENUM:
  case KIND_ENUM64:
    return KIND_ENUM;
  default:
    return 0;
  }
}

static bool is_forward(const uint32_t* record) {
  return kind_of(record) == KIND_FORWARD ||
         (keyword_of(record) == KIND_ENUM && item_count(record) == 0);
}

static uint64_t hash_definition(struct records* records, uint32_t id, int depth);

static uint64_t hash_mention(struct records* records, uint32_t id, int depth) {
  if (id == 0) {
    return 0;
  }
  const uint32_t* record = record_at(records, id);
  if (keyword_of(record) != 0 && record[0] != 0) {
    return scramble(hash_name(records, record[0]), keyword_of(record));
  }
  return hash_definition(id < records->first_id ? records->base : records, id, depth + 1);
}

static uint64_t hash_definition(struct records* records, uint32_t id, int depth) {
  uint64_t* known = &records->hashes[id - records->first_id];
  if (*known != 0) {
    return *known;
  }
  if (depth > MOST_DEPTH) {
    fail("cannot check the BTF", "types without tags form a loop, or nest over 1,000 deep");
  }
  const uint32_t* record = record_at(records, id);
  const char* letters = NULL;
  uint64_t hash = 1;
  for (size_t i = 0, count = word_count(record); i < count; i++) {
    const char letter = next_letter(record, &letters);
    hash = scramble(hash, letter == 'n'   ? hash_name(records, record[i])
                          : letter == 't' ? hash_mention(records, record[i], depth)
                                          : record[i]);
  }
  *known = hash;
  return hash;
}

void hash_definitions(struct records* records, struct hashes* hashes) {
  for (uint32_t id = records->first_id; id < records->end_id; id++) {
    if (!is_forward(record_at(records, id))) {
      add_hash(hashes, hash_definition(records, id, 0));
    }
  }
}

bool has_repeated_types(const struct records* records) {
  struct hashes hashes = {0};
  for (uint32_t id = records->first_id; id < records->end_id; id++) {
    const uint32_t* record = record_at(records, id);
    /* libbpf leaves these as they are. */
    if (kind_of(record) == KIND_VARIABLE || kind_of(record) == KIND_SECTION) {
      continue;
    }
    const char* letters = NULL;
    uint64_t hash = 1;
    for (size_t i = 0, count = word_count(record); i < count; i++) {
      const bool is_name = next_letter(record, &letters) == 'n';
      hash = scramble(hash, is_name ? hash_name(records, record[i]) : record[i]);
    }
    add_hash(&hashes, hash);
  }
  const size_t count = hashes.count;
  keep_distinct(&hashes);
  free(hashes.items);
  return hashes.count < count;
}
