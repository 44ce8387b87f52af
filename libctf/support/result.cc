#include "support/result.h"

#include "support/text.h"

#include <cstring>

namespace ctf {

void fail(int code) { throw Failure{code, {}}; }

void fail(int code, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const MallocText message = format_text(format, arguments);
  va_end(arguments);
  throw Failure{code, message ? message.get() : ""};
}

const char* error_text(int code) {
  switch (code) {
#define _CTF_ITEM(NAME, TEXT) /* NOLINT(bugprone-reserved-identifier) */                           \
  case NAME:                                                                                       \
    return TEXT;
#define _CTF_FIRST _CTF_ITEM // NOLINT(bugprone-reserved-identifier)
    _CTF_ERRORS
  default:
    return std::strerror(code);
  }
}

} // namespace ctf
