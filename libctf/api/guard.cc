#include "api/guard.h"

namespace ctf::api {

int absorb(const Failure& failure, MessageQueue& queue) noexcept {
  if (!failure.message.empty())
    queue.error("%s", failure.message.c_str());
  return failure.code;
}

int absorb_standard_exception() {
  if (std::exchange(callback_threw, false))
    throw;
  return ENOMEM;
}

} // namespace ctf::api
