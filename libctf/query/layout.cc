#include "query/layout.h"

#include "query/number_names.h"
#include "query/scalars.h"

namespace ctf {
namespace {

[[gnu::noinline]] Result<uint64_t> array_size(const Dict& dict, Type type) {
  const TypeId outermost = type.id();
  uint64_t count = 1;
  bool overflow = false;
  for (LoopWatch<Type> watch; type.kind() == Kind::array && type.record().size() == 0;) {
    if (watch.steps() == limits::declarator_links)
      return beyond_limit(dict, outermost, "arrays", limits::declarator_links);
    if (watch.returns_to(type))
      return cycle_at(dict, outermost);
    const Array array = type.record().array();
    overflow |= __builtin_mul_overflow(count, array.count, &count);
    type = CTF_TRY(resolve_in(dict, *type.owner, array.element));
  }
  const uint64_t element = CTF_TRY(own_size(type));
  int64_t size = 0;
  if (overflow || __builtin_mul_overflow(count, element, &size))
    return Error{EOVERFLOW};
  return static_cast<uint64_t>(size);
}

} // namespace

Result<uint64_t> size_of(const Dict& dict, Type type) {
  if (has_obvious_size(type))
    return uint64_t{obvious_size(type)};
  return type.kind() == Kind::array ? array_size(dict, type) : own_size(type);
}

Result<ctf_ext_extent_t> extent_of(const Dict& dict, Type type) {
  const uint64_t size = CTF_TRY(size_of(dict, type));
  if (type.kind() == Kind::slice || is_integer_bit_field(type)) {
    const ctf_encoding_t encoding = CTF_TRY(encoding_of(dict, type));
    return ctf_ext_extent_t{encoding.cte_offset, encoding.cte_bits, true, false};
  }
  if (size > UINT64_MAX / 8)
    return Error{EOVERFLOW};
  return ctf_ext_extent_t{0, size * 8, false, type.kind() == Kind::enumeration};
}

} // namespace ctf
