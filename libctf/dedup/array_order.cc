#include "dedup/array_order.h"

#include "edit/renest.h"
#include "query/arrays.h"

namespace ctf {
namespace {

std::vector<const Dict*> with_their_parents(std::span<Dict* const> dicts) {
  std::vector<const Dict*> all(dicts.begin(), dicts.end());
  for (const Dict* dict : dicts)
    if (dict->parent())
      all.push_back(dict->parent());
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

} // namespace

CommonArrayOrder::CommonArrayOrder(std::span<Dict* const> dicts, bool keeps_inside_out,
                                   MessageQueue& messages) {
  using enum ArrayOrder;
  const std::vector<const Dict*> all = with_their_parents(dicts);
  const auto nests = [](const Dict* dict) { return dict->traits().arrays.order; };
  traits_.is_flagged =
      std::ranges::all_of(all, [](const Dict* dict) { return dict->traits().arrays.is_flagged; });
  if (std::ranges::all_of(all, [&](const Dict* dict) { return nests(dict) == unknown; })) {
    traits_.order = unknown;
    return;
  }

  const auto matters = [&](ArrayOrder order) {
    return std::ranges::any_of(
        all, [&](const Dict* dict) { return nests(dict) == order && has_uneven_arrays(*dict); });
  };
  const bool has_inverted = matters(inside_out);
  const bool has_proper = matters(outermost_first);
  const bool has_unknown = matters(unknown);
  traits_.is_noted = has_inverted || has_proper;
  if (has_inverted && keeps_inside_out && !has_proper && !has_unknown)
    traits_.order = inside_out;
  else if (has_unknown && !traits_.is_noted)
    traits_.order = unknown;
  else if (has_unknown)
    messages.warn("some inputs do not say which compiler made them, so their array bounds are "
                  "taken as stored: GCC before 14 stores them in reverse");
  renests_ = has_inverted && traits_.order == outermost_first;
}

DictRef CommonArrayOrder::conform(Dict& dict) {
  if (!renests_)
    return DictRef(&dict);
  Dict* parent = dict.parent();
  return conform_under(dict, parent ? conform_under(*parent, parent->parent()).get() : nullptr);
}

DictRef CommonArrayOrder::conform_under(Dict& dict, Dict* parent) {
  if (!dict.has_inverted_arrays() && parent == dict.parent())
    return DictRef(&dict);
  Dict*& copy = copies_[dict.identity()];
  if (!copy) {
    copy = held_.emplace_back(renested_copy(dict, parent)).get();
    sources_[copy->identity()] = &dict;
  }
  return DictRef(copy);
}

} // namespace ctf
