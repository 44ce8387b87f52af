#include "escape.h"

#include <langinfo.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { REPLACEMENT = 0xfffd };

/// Returns the length of the character at text, or 0 if it is not valid UTF-8.
static int decode(const unsigned char* text, uint32_t* code) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  *code = *text;
  if (*text < 0x80)
    return 1;
  if (*text < 0xc0 || *text >= 0xf8)
    return 0;
  const int length = *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : 2;
  *code &= 0x7fU >> length;
  for (int at = 1; at < length; ++at) {
    if ((text[at] & 0xc0) != 0x80)
      return 0;
    *code = *code << 6 | (text[at] & 0x3f);
  }
  const bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code < least[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

static bool is_displayed(uint32_t code) {
  if (code < 0xa0)
    return code >= ' ' && code <= '~';
  const bool reorders_text = code == 0x61c || code == 0x200e || code == 0x200f ||
                             (code >= 0x2028 && code <= 0x202e) ||
                             (code >= 0x2066 && code <= 0x2069);
  // In other encodings, the later bytes of a character can be control codes.
  return !reorders_text && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

void put_escaped(FILE* stream, const char* text) {
  const unsigned char* at = (const unsigned char*)text;
  while (*at) {
    const unsigned char* start = at;
    uint32_t code;
    for (int length; (length = decode(at, &code)) > 0 && is_displayed(code);)
      at += length;
    fwrite(start, 1, at - start, stream);
    if (*at)
      fprintf(stream, "\\x%02x", *at++);
  }
}

void put_json_string(const char* text) {
  if (!text) {
    fputs("null", stdout);
    return;
  }
  putchar('"');
  for (const unsigned char* at = (const unsigned char*)text; *at;) {
    uint32_t code;
    const int length = decode(at, &code);
    at += length ? length : 1;
    if (length == 0)
      code = REPLACEMENT;
    if (code == '"' || code == '\\')
      printf("\\%c", (int)code);
    else if (code >= ' ' && code <= '~')
      putchar((int)code);
    else if (code <= 0xffff)
      printf("\\u%04x", code);
    else
      printf("\\u%04x\\u%04x", 0xd800 + ((code - 0x10000) >> 10), 0xdc00 + (code & 0x3ff));
  }
  putchar('"');
}
