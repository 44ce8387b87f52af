// The types pass through up to two copies: one that fits them to the format, and one that leaves
// out what the parent has. The symbols and labels follow through the same changes of ID.
#include "convert/fitted_types.h"

#include "convert/comparable.h"
#include "query/details.h"
#include "query/labels.h"
#include "query/type_name.h"

#include <cinttypes>

namespace ctf {
namespace {

template <class Indexes> void count_up(Indexes& indexes, size_t count) {
  indexes.reserve(count);
  while (indexes.size() < count)
    indexes.emplace_back(indexes.size());
}

std::vector<Binding> labels_of(const Dict& dict) {
  std::vector<Binding> labels;
  for (size_t position = 0; position < label_count(dict); ++position)
    labels.push_back(or_fail(label_at(dict, position)));
  return labels;
}

} // namespace

std::vector<TypeIndex> own_order(const Dict& dict) {
  std::vector<TypeIndex> order;
  count_up(order, dict.types().size());
  return order;
}

void refuse_type(int code, const Dict& dict, Type type, const char* problem, const char* title,
                 uint64_t limit) {
  Text name;
  if (!append_type_name(dict, type.id(), name))
    name << type.name();
  name << '\0';
  fail(code, "type 0x%x (%s) %s: the limit of %s is %" PRIu64, type.id().value, name.data(),
       problem, title, limit);
}

FittedTypes::Ordered::Ordered(const Dict& dict, const Fitting& fitting, bool keeps_places,
                              size_t most)
    : dict_(dict), fitting_(fitting), places_(dict.types().size()) {
  order_ = fitting.order(dict);
  order_.resize(std::min(order_.size(), most));
  if (!keeps_places)
    std::erase_if(order_, [&](TypeIndex index) { return dict.at(index).is_annotation(); });
  const std::vector<StandIn> stand_ins =
      fitting.stand_ins ? fitting.stand_ins(dict) : std::vector<StandIn>();
  if (!stand_ins.empty())
    std::erase_if(order_, [&](TypeIndex index) {
      return std::ranges::binary_search(stand_ins, index, {}, &StandIn::type);
    });
  for (TypeIndex place; place.value < order_.size(); ++place.value)
    places_[order_[place]] = place;
  for (const auto [type, other] : stand_ins)
    places_[type] = places_[other];
}

std::vector<TypeIndex> FittedTypes::Ordered::sorted_sources() const {
  std::vector<TypeIndex> sources = order_;
  std::ranges::sort(sources);
  return sources;
}

TypeIndex FittedTypes::Ordered::place_of(TypeIndex index) const {
  if (index.value >= places_.size() || !places_[index])
    fail(ECTF_BADID, "a reference leads to 0x%x, which is no type", dict_.ids().id_at(index).value);
  return *places_[index];
}

TypeId FittedTypes::Ordered::standalone_id(TypeId id) const {
  return id ? wide_ids.id_at(place_of(wide_ids.index_of(id))) : id;
}

DictRef FittedTypes::Ordered::copy(IdMap new_id, IdSpace ids) const {
  Rewriter out(dict_, std::move(new_id));
  for (const TypeIndex index : order_)
    fitting_.put(dict_.at(index), out);
  return out.finish(ids, fitting_.traits);
}

DictRef FittedTypes::Ordered::standalone_copy() const {
  return copy([this](TypeId id) { return standalone_id(id); }, wide_ids);
}

FittedTypes::FittedTypes(const Dict& dict, const WriteRequest& request, const Fitting& fitting)
    : dict_(dict), request_(request), fitting_(fitting),
      uniquifies_(request.parent && request.parent != dict.parent()),
      ids_(fitting.ids.as_child_if((uniquifies_ && !request.refinements.appends) ||
                                   dict.is_child())) {
  assert(!(request.keeps_layout && uniquifies_));
  warn_of_dropped_details(std::array{&dict}, dict.messages());
  if (request.keeps_layout && dict.ids() == ids_ &&
      dict.traits().has_namesakes() == fitting.traits.has_namesakes())
    return;
  own_.emplace(dict, fitting, request.keeps_layout);
  if (const Dict* parent = uniquifies_ ? request.parent : dict.parent();
      parent && !request.keeps_layout)
    parent_.emplace(*parent, fitting, false, usable_parent_types());
  if (request.refinements.appends)
    adopted_ = parent_->size();
  copy_ = uniquifies_ ? without_parents_types() : with_all_types();
  if (const uint32_t limit = ids_.as_parent().capacity(); parent_ && parent_->size() > limit)
    fail(ECTF_FULL, "the parent has more than the format's limit of %u types", limit);
}

size_t FittedTypes::usable_parent_types() const {
  if (!request_.refinements.stops_at_label)
    return SIZE_MAX;
  for (const Binding& label : labels_of(*request_.parent))
    if (std::strcmp(label.name, request_.parent_label) == 0)
      return request_.parent->ids().count_up_to(label.type);
  fail(ECTF_NOLABEL, "the parent has no label %s", request_.parent_label);
}

Type FittedTypes::source_of(Type written) const {
  if (written.index.value < adopted_)
    return parent_->source_at(written.index);
  return own_->source_at(kept_[TypeIndex(written.index.value - adopted_)]);
}

void FittedTypes::refuse(int code, Type source, const char* problem, uint64_t limit) const {
  refuse_type(code, *source.owner, source, problem, fitting_.title, limit);
}

/// An ID beyond the dict's own width must neither wrap round to a type, nor turn into or out of
/// the mark that gives a record a long head.
TypeId FittedTypes::widened(TypeId id) const {
  const IdSpace old = dict_.ids();
  if (!old.is_child() || old == ids_ || old.in_parent_range(id) || id == impossible_id)
    return id;
  return old.can_express(id) ? ids_.id_at(old.index_of(id)) : TypeId(impossible_id.value - 1);
}

TypeId FittedTypes::parents_id(TypeId id) const {
  if (!ids_.in_parent_range(id))
    fail(ECTF_FULL, "the parent's type 0x%x is beyond the format's limit of %u types", id.value,
         ids_.as_parent().capacity());
  return id;
}

TypeId FittedTypes::new_id(TypeId id) const {
  if (!id || request_.keeps_layout)
    return widened(id);
  if (dict_.ids().is_inherited(id))
    return parents_id(parent_ ? parent_->standalone_id(id) : id);
  const TypeIndex place = own_->place_of(dict_.ids().index_of(id));
  return uniquifies_ ? final_ids_[place] : ids_.id_at(place);
}

void FittedTypes::renumber(std::vector<Binding>& bindings) const {
  if (copy_)
    for (Binding& binding : bindings)
      binding.type = new_id(binding.type);
}

void FittedTypes::check_count() const {
  const uint32_t limit = ids_.capacity();
  if (adopted_ + kept_.size() <= limit)
    return;
  Text problem;
  problem << "does not fit, since there are "
          << Decimal{static_cast<int64_t>(adopted_ + kept_.size())} << " types" << '\0';
  refuse(ECTF_FULL, source_of({nullptr, TypeIndex(limit)}), problem.data(), limit);
}

DictRef FittedTypes::with_all_types() {
  count_up(kept_, own_->size());
  check_count();
  return own_->copy([this](TypeId id) { return new_id(id); }, ids_);
}

DictRef FittedTypes::without_parents_types() {
  if (dict_.is_child() || request_.parent->is_child())
    fail(EINVAL, "a child can neither be uniquified nor serve as the parent");
  whole_ = own_->standalone_copy();
  const DictRef parent = parent_->standalone_copy();
  const auto comparable = [&](const Dict& copy, const Dict& source) {
    return comparable_copy(copy, source.traits().has_empty_forwards ||
                                     request_.refinements.empties_enums);
  };
  final_ids_ = match_against(*comparable(*whole_, dict_), *comparable(*parent, *request_.parent));
  for (const Type type : whole_->own_types()) {
    TypeId& id = final_ids_[type.index];
    if (id && wide_ids.index_of(id).value >= request_.citable_types)
      id = {};
    if (!id)
      kept_.push_back(type.index);
    id = id ? parents_id(id) : kept_id(kept_.size() - 1);
  }
  check_count();

  Rewriter out(*whole_, [&](TypeId id) { return id ? final_ids_[whole_->own(id).index] : id; });
  for (TypeIndex index; index.value < adopted_; ++index.value)
    out.adopt(parent->at(index));
  for (const TypeIndex index : kept_)
    out.copy(whole_->at(index));
  return out.finish(ids_, fitting_.traits);
}

std::vector<Binding> FittedTypes::labels() const {
  std::vector<Binding> labels = request_.labels ? *request_.labels : labels_of(dict_);
  std::vector<TypeIndex> sources;
  const auto kept_before = [&](TypeIndex end) -> size_t {
    if (kept_.empty() || end.value >= dict_.types().size())
      return kept_.size();
    if (sources.empty())
      sources = own_->sorted_sources();
    const TypeIndex end_place(std::ranges::lower_bound(sources, end) - sources.begin());
    return std::ranges::lower_bound(kept_, end_place) - kept_.begin();
  };
  // A label marks a place in the list of types, rather than a type.
  for (Binding& label : labels) {
    if (!label.type && !request_.labels)
      continue;
    const TypeIndex end(label.type ? dict_.ids().count_up_to(label.type) : UINT32_MAX);
    const size_t covered = adopted_ + kept_before(end);
    label.type = covered == 0 ? TypeId() : ids_.id_at(TypeIndex(covered - 1));
  }
  if (request_.refinements.appends) {
    const std::vector<Binding> earlier = labels_of(*request_.parent);
    labels.insert(labels.begin(), earlier.begin(), earlier.end());
  }
  return labels;
}

const char* FittedTypes::parent_label() const {
  if (request_.parent_label)
    return request_.parent_label;
  const Dict* parent = request_.parent;
  if (parent && label_count(*parent) > 0)
    return or_fail(label_at(*parent, label_count(*parent) - 1)).name;
  return dict_.strings()[dict_.stored_form().parent_label];
}

Draft FittedTypes::draft(WrittenBindings bindings) const {
  Draft draft;
  draft.types = &types();
  draft.copy = copy_;
  draft.lender = whole_;
  draft.bindings = std::move(bindings);
  draft.labels = labels();
  if (ids_.is_child()) {
    draft.parent_name =
        request_.parent_name ? request_.parent_name : written_parent_name(dict_.parent_name());
    draft.parent_label = parent_label();
  }
  draft.cu_name = dict_.cu_name();
  draft.flags_array_order = request_.keeps_array_flag && dict_.traits().arrays.is_flagged;
  if (request_.keeps_layout)
    draft.kept_strings = dict_.strings().latest_table();
  draft.external_strings = request_.external_strings;
  draft.workers = request_.workers;
  return draft;
}

} // namespace ctf
