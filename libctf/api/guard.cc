#include "api/guard.h"

#include "support/settings.h"

namespace ctf::api {

TypeId stray_id(const Dict& dict, ctf_id_t id) noexcept {
  const TypeId asked = id_from_caller(id);
  const TypeIndex index = dict.ids().as_child().index_of(asked);
  return settings().gnu_compatible && index.value < dict.types().size() ? dict.ids().id_at(index)
                                                                        : asked;
}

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
