#include "api/guard.h"

#include "support/settings.h"

namespace ctf::api {

TypeId stray_id(const Dict& dict, ctf_id_t id) noexcept {
  const TypeId asked = id_from_caller(id);
  const TypeIndex index = dict.ids().as_child().index_of(asked);
  return settings().gnu_compatible && index.value < dict.types().size() ? dict.ids().id_at(index)
                                                                        : asked;
}

void note_error(const Dict& dict, int code) noexcept {
  constexpr int misses[] = {ECTF_BADID,    ECTF_NEXT_END, ECTF_NOENUMNAM,
                            ECTF_NOSYMTAB, ECTF_NOTYPE,   ECTF_NOTYPEDAT};
  const bool is_for_lack_of_parent = dict.awaits_parent() && std::ranges::count(misses, code) != 0;
  dict.last_error().set(is_for_lack_of_parent ? ECTF_NOPARENT : code);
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
