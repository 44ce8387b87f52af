#include "model/dict.h"

#include "support/settings.h"

namespace ctf {
namespace {

/// A lookup through the child gives the parent's own IDs, which must not mean the child's types.
Status check_id_ranges(const Dict& child, const Dict& parent) {
  // Only symbols lead to the unlisted tail, and their lookups check each ID.
  const size_t count = parent.types().count_without_unlisted_tail();
  if (const uint32_t room = child.ids().as_parent().capacity(); count > room) {
    child.messages().error("the parent has %zu types, and the child's IDs leave room for only %u",
                           count, room);
    return Error{EINVAL};
  }
  if (parent.is_child() && count > 0 && !settings().gnu_compatible) {
    child.messages().error("the parent is itself a child, so its type IDs are a child's");
    return Error{EINVAL};
  }
  return Done{};
}

} // namespace

DictRef::DictRef(Dict* dict) : dict_(dict) {
  if (dict_)
    dict_->references_.fetch_add(1, std::memory_order_relaxed);
}

DictRef::~DictRef() {
  // A loop, since a chain of imports can be of any length.
  for (Dict* dict = dict_; dict && dict->references_.fetch_sub(1) == 1;)
    delete std::exchange(dict, dict->parent_.release());
}

DictRef DictRef::create(DictParts&& parts) { return DictRef(new Dict(std::move(parts))); }

bool Type::holds_repeated_name() const {
  const Record own = record();
  if (own.name_space() == Namespace::none || !*name())
    return own.is_root();
  return (own.is_root() || !own.is_bit_field()) &&
         owner->indexes().names(own.name_space()).find(name()) == id();
}

uint32_t Type::upper_half_of(Type type, uint32_t item) {
  const DetailList upper = type.details().about(Subject::upper_half, item);
  return upper.empty() ? 0 : upper[0].value;
}

Dict::Dict(DictParts&& parts)
    : types_(parts.ids, std::move(parts.records), parts.record_bytes, std::move(parts.facts)),
      strings_(std::move(parts.strings)), data_model_(parts.data_model),
      provenance_(parts.provenance), traits_(parts.traits),
      bindings_{{{{*this, BindingKind::object, parts.bindings[BindingKind::object]},
                  {*this, BindingKind::function, parts.bindings[BindingKind::function]},
                  {*this, BindingKind::variable, parts.bindings[BindingKind::variable]}}}},
      labels_(parts.labels), symbols_(parts.symbols), form_(std::move(parts.form)),
      cu_name_(form_.cu_name ? strings_[form_.cu_name] : nullptr),
      parent_name_(form_.parent_name ? strings_[form_.parent_name] : parts.parent_name),
      storage_(std::move(parts.storage)), texts_(std::move(parts.texts)) {
  assert(is_child() || !parent_name_);
  assert(labels_.names.size() == labels_.types.size());
}

void Dict::check_readable() const {
  if (awaits_parent())
    fail(ECTF_NOPARENT, "this child cannot be read until its parent is imported");
}

void Dict::read_against(const Dict* parent) {
  if (types_.has_added() ||
      std::ranges::any_of(bindings_, [](const Bindings& table) { return !table.added().empty(); }))
    fail(EINVAL, "this child is read against its parent, and has been added to since: it cannot "
                 "leave that parent");
  DictParts parts;
  parts.provenance = provenance_;
  parts.data_model = parent ? parent->data_model_ : data_model_;
  form_.read_against(*this, parent, parts);
  // Names that callers hold may lie in the old storage.
  append_all(storage_, std::move(parts.storage));

  // Nothing fails from here on.
  indexes_.forget_all();
  types_ = TypeTable(ids(), std::move(parts.records), parts.record_bytes, std::move(parts.facts));
  strings_ = std::move(parts.strings);
  traits_ = parts.traits;
  data_model_ = parts.data_model;
  form_.ids = parts.form.ids;
  if (takes_parents_model())
    form_.knows_data_model = parent && parent->form_.knows_data_model;
  for (Bindings& table : bindings_)
    table.forget_entries();
  identity_ = 0;
}

void Dict::import_outline(DictRef outline) {
  outline_ = std::move(outline);
  or_fail(import(outline_.get()));
}

Status Dict::import(Dict* parent) {
  for (const Dict* ancestor = parent; ancestor; ancestor = ancestor->parent())
    if (ancestor == this || ancestor->outline() == this)
      return Error{EINVAL};
  if (parent) {
    parent->check_readable();
    if (parent->data_model_ != data_model_ && !takes_parents_model())
      return Error{ECTF_DMODEL};
    if (traits_.needs_parent_of_same_width && !ids().has_width_of(parent->ids())) {
      messages_.error("the child and the parent have type IDs of different widths");
      return Error{EINVAL};
    }
    CTF_TRY(check_id_ranges(*this, *parent));
    if (!is_child()) {
      // The IDs that the caller holds would come to mean the parent's types.
      if (types_.has_added())
        return Error{EINVAL};
      indexes_.forget_all();
      types_.become_child();
    }
    if (!parent_name_)
      parent_name_ = placeholder_parent_name;
  }
  if (form_.read_against && parent != parent_.get())
    read_against(parent);
  indexes_.note_change();
  layout_epoch_ = layout_epoch() + 1;
  bindings_[BindingKind::object].forget_matches();
  parent_ = DictRef(parent);
  return Done{};
}

void Dict::set_data_model(int model) {
  assert(model == CTF_MODEL_ILP32 || model == CTF_MODEL_LP64);
  if (std::exchange(data_model_, model) != model)
    invalidate_layouts();
}

uint32_t Dict::identity() const {
  static constinit std::atomic<uint32_t> issued = 0;
  for (uint32_t none = 0; identity_ == 0; none = 0)
    identity_.compare_exchange_strong(none, ++issued);
  return identity_;
}

void Dict::set_symbol_order(endian order) {
  indexes_.note_change();
  if (std::exchange(symbols_.order, order) != order)
    for (Bindings& table : bindings_)
      table.forget_symbols();
}

} // namespace ctf
