#include "json.h"

#include "escape.h"

#include <cinttypes>
#include <vector>

namespace tools {

void JsonObject::begin_field(const char* key, const char* spacing) {
  if (!std::exchange(is_empty_, false)) {
    putchar(',');
    fputs(spacing, stdout);
  }
  putchar('"');
  fputs(key, stdout);
  fputs("\": ", stdout);
}

void JsonObject::text(const char* key, const char* value) {
  begin_field(key);
  if (value)
    put_json_string(value);
  else
    fputs("null", stdout);
}

void JsonObject::number(const char* key, int64_t value) {
  begin_field(key);
  printf("%" PRId64, value);
}

void JsonObject::unsigned_number(const char* key, uint64_t value) {
  begin_field(key);
  printf("%" PRIu64, value);
}

void JsonObject::flag(const char* key, bool value) {
  begin_field(key);
  fputs(value ? "true" : "false", stdout);
}

void JsonObject::numbers(const char* key, std::span<const unsigned long> values) {
  begin_field(key);
  putchar('[');
  const char* separator = "";
  for (const unsigned long value : values)
    printf("%s%lu", std::exchange(separator, ", "), value);
  putchar(']');
}

void JsonObject::texts(const char* key, std::span<const char* const> values) {
  begin_field(key);
  putchar('[');
  const char* separator = "";
  for (const char* value : values) {
    fputs(std::exchange(separator, ", "), stdout);
    put_json_string(value);
  }
  putchar(']');
}

void JsonObject::texts(const char* key, std::span<const std::string> values) {
  std::vector<const char*> pointers;
  for (const std::string& value : values)
    pointers.push_back(value.c_str());
  texts(key, pointers);
}

} // namespace tools
