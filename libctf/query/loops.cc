#include "query/loops.h"

namespace ctf {

Error cycle_at(const Dict& dict, TypeId id) {
  dict.messages().error("type %x cycle detected", id.value);
  return {ECTF_CORRUPT};
}

Error beyond_limit(const Dict& dict, TypeId id, const char* things, uint32_t limit) {
  dict.messages().error("type %x nests more %s than the limit of %u", id.value, things, limit);
  return {ECTF_CORRUPT};
}

} // namespace ctf
