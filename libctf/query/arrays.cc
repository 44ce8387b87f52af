#include "query/arrays.h"

#include "query/loops.h"

namespace ctf {
namespace {

std::optional<Type> element_if_array(Type array) {
  const Result<Type> element = array.follow(array.record().array().element);
  return element && element->kind() == Kind::array ? std::optional(*element) : std::nullopt;
}

} // namespace

bool has_uneven_arrays(const Dict& dict) {
  for (const Type type : dict.own_types())
    if (type.kind() == Kind::array)
      if (const std::optional<Type> inner = element_if_array(type);
          inner && inner->record().array().count != type.record().array().count)
        return true;
  return false;
}

std::optional<Type> inner_array_of(Type array) {
  const std::optional<Type> inner = element_if_array(array);
  return inner && array.owner->has_inverted_arrays() && inner->owner->has_inverted_arrays()
             ? inner
             : std::nullopt;
}

Status list_declared_levels(const Dict& dict, Type array, std::vector<Array>& levels) {
  std::vector<Type> stored;
  LoopWatch<Type> watch;
  for (std::optional<Type> type = array; type; type = element_if_array(*type)) {
    if (watch.steps() == limits::declarator_links)
      return beyond_limit(dict, array.id(), "arrays", limits::declarator_links);
    if (watch.returns_to(*type))
      return cycle_at(dict, array.id());
    stored.push_back(*type);
  }
  const TypeId element = stored.back().record().array().element;
  // What the parent would have told is unknown: it may be one more level.
  if (stored.back().follow(element).failed_with(ECTF_NOPARENT))
    return Error{ECTF_NOPARENT};

  reverse_runs(stored, [](Type type) { return type.owner->has_inverted_arrays(); });
  for (const Type type : stored)
    levels.push_back({element, type.record().array().index, type.record().array().count});
  return Done{};
}

} // namespace ctf
