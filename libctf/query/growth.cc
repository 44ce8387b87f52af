#include "query/growth.h"

#include "query/layout.h"
#include "query/types.h"

namespace ctf {
namespace {

class Measurer {
public:
  explicit Measurer(const Dict& dict) : dict_(dict) {}

  SeenSize measure(Type type, uint64_t size) {
    if (type.kind() == Kind::pointer)
      return {size, std::max<uint64_t>(size, 8)};
    if (size > UINT32_MAX || steps_left_ == 0)
      return {size, size};
    --steps_left_;
    if (type.kind() == Kind::array)
      return of_array(type, size);
    return {has_members(type.kind()) ? ungrown(type, size) : size, size};
  }

private:
  SeenSize of_array(Type type, uint64_t size) {
    const Array array = type.record().array();
    const Result<Type> element = resolve_in(dict_, *type.owner, array.element);
    if (!element || array.count == 0)
      return {size, size};
    const SeenSize each = measure(*element, size / array.count);
    return {each.least * array.count, each.by_linker * array.count};
  }

  uint64_t ungrown(Type aggregate, uint64_t size) {
    const bool is_union = aggregate.kind() == Kind::union_;
    SeenSize reach{0, 0};
    // The members that end a struct are among its last.
    const uint32_t count = aggregate.record().vlen();
    const uint32_t first = is_union ? 0 : count - std::min(count, 8U);
    for (uint32_t at = first; at < count; ++at) {
      const std::optional<SeenSize> end = end_of(aggregate, aggregate.member(at));
      if (!end)
        return size;
      reach = {std::max(reach.least, end->least), std::max(reach.by_linker, end->by_linker)};
    }
    return reach.by_linker == size ? std::min(reach.least, size) : size;
  }

  std::optional<SeenSize> end_of(Type aggregate, const Member& member) {
    const Result<Type> type = resolve_in(dict_, *aggregate.owner, member.type);
    if (!type || steps_left_ == 0 || member.bit_offset > UINT32_MAX)
      return std::nullopt;
    --steps_left_;
    const uint64_t start = member.bit_offset / 8;
    if (type->kind() == Kind::slice) {
      const Slice slice = type->record().slice();
      return SeenSize{(member.bit_offset + slice.offset + slice.bits + 7) / 8,
                      start + type->record().size()};
    }
    const Result<uint64_t> size = size_of(dict_, *type);
    if (!size)
      return std::nullopt;
    const SeenSize seen = measure(*type, *size);
    return SeenSize{start + seen.least, start + seen.by_linker};
  }

  const Dict& dict_;
  unsigned steps_left_ = 128;
};

} // namespace

SeenSize seen_size(const Dict& dict, Type type, uint64_t size) {
  return Measurer(dict).measure(type, size);
}

} // namespace ctf
