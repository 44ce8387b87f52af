#include "throwing.h"

#include <new>
#include <stdexcept>

void throw_kind(int kind) {
  if (kind == THROW_BAD_ALLOC)
    throw std::bad_alloc();
  if (kind == THROW_RUNTIME_ERROR)
    throw std::runtime_error("from a callback");
  throw int{kind};
}

int kind_thrown_by(void (*body)(void)) {
  try {
    body();
  } catch (const std::bad_alloc&) {
    return THROW_BAD_ALLOC;
  } catch (const std::runtime_error&) {
    return THROW_RUNTIME_ERROR;
  } catch (int kind) {
    return kind;
  }
  return -1;
}
