// Writing JSON to standard output as it is produced.
#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <utility>

namespace tools {

/// The white space before the key of a list, and before each of its objects.
struct JsonSpacing {
  const char* key;
  const char* item;
};

inline constexpr JsonSpacing list_in_file{" ", "\n"};
inline constexpr JsonSpacing list_in_item{" ", "\n    "};

/// Closing is never left to a destructor, so that output which an exception cuts short does not
/// look complete.
class JsonObject {
public:
  /// Writes an object whose fields come from fill(JsonObject&).
  template <class Fill> static void write(Fill fill) {
    putchar('{');
    JsonObject object;
    fill(object);
    putchar('}');
  }

  /// The same as a whole document.
  template <class Fill> static void write_line(Fill fill) {
    write(fill);
    putchar('\n');
  }

  /// A null pointer gives null.
  void text(const char* key, const char* value);
  void number(const char* key, int64_t value);
  void unsigned_number(const char* key, uint64_t value);
  void flag(const char* key, bool value);
  void numbers(const char* key, std::span<const unsigned long> values);
  void texts(const char* key, std::span<const char* const> values);
  void texts(const char* key, std::span<const std::string> values);

  /// An object whose fields come from fill(JsonObject&).
  template <class Fill> void object(const char* key, const char* spacing, Fill fill) {
    begin_field(key, spacing);
    write(fill);
  }

  /// A list with an object for each item, whose fields come from fill(JsonObject&, item).
  template <class Items, class Fill>
  void objects(const char* key, JsonSpacing spacing, Items& items, Fill fill) {
    begin_field(key, spacing.key);
    putchar('[');
    bool is_first = true;
    for (const auto& item : items) {
      if (!std::exchange(is_first, false))
        putchar(',');
      fputs(spacing.item, stdout);
      write([&](JsonObject& object) { fill(object, item); });
    }
    putchar(']');
  }

private:
  JsonObject() = default;
  void begin_field(const char* key, const char* spacing = " ");

  bool is_empty_ = true;
};

} // namespace tools
