#include "model/dict.h"

namespace ctf {

DictRef::DictRef(Dict* dict) : dict_(dict) {
  if (dict_)
    dict_->references_.fetch_add(1, std::memory_order_relaxed);
}

DictRef::~DictRef() {
  // A loop, since a chain of imports can be of any length.
  for (Dict* dict = dict_; dict && dict->references_.fetch_sub(1) == 1;)
    delete std::exchange(dict, dict->parent_.release());
}

DictRef DictRef::create() { return DictRef(new Dict); }

uint32_t Type::info_for_gnu() const {
  const Record own = record();
  if (!owner->dialect->is_sun())
    return own.info();
  bool is_root = own.is_root();
  if (own.name_space() != Namespace::none && *name())
    is_root = (is_root || !own.is_bit_field()) &&
              owner->indexes.names(own.name_space()).find(name()) == id();
  const bool counts_items = is_tagged(own.kind()) || own.kind() == Kind::function;
  return CTF_TYPE_INFO(static_cast<uint32_t>(own.kind()), is_root, counts_items ? own.vlen() : 0);
}

Status Dict::import(Dict* parent) {
  for (const Dict* ancestor = parent; ancestor; ancestor = ancestor->parent())
    if (ancestor == this)
      return Error{EINVAL};
  if (parent) {
    if (parent->data_model_ != data_model_)
      return Error{ECTF_DMODEL};
    if (dialect->is_sun() && parent->dialect->parent_max != dialect->parent_max) {
      messages.error("the child and the parent have type IDs of different widths");
      return Error{EINVAL};
    }
    if (!is_child()) {
      // The IDs that the caller holds would come to mean the parent's types.
      if (records.size() > stored_types)
        return Error{EINVAL};
      indexes.forget_all();
      become_child();
    }
    if (!parent_name)
      parent_name = placeholder_parent_name;
  }
  layout_epoch_ = layout_epoch() + 1;
  parent_ = DictRef(parent);
  return Done{};
}

void Dict::extend(Extension extension) {
  const auto make_room = [](auto& into, const auto& more) {
    if (!into.empty())
      into.reserve(into.size() + more.size());
  };
  const auto append = [](auto& into, auto& more) {
    if (into.empty())
      into = std::move(more);
    else
      std::ranges::move(more, std::back_inserter(into));
  };
  make_room(records, extension.records);
  make_room(strings.added, extension.names);
  make_room(storage, extension.storage);
  for (size_t at = 0; at < binding_kinds.size(); ++at)
    bindings(binding_kinds[at]).make_room(extension.bindings[at].size());

  append(records, extension.records);
  append(strings.added, extension.names);
  append(storage, extension.storage);
  for (size_t at = 0; at < binding_kinds.size(); ++at)
    bindings(binding_kinds[at]).add_all(std::move(extension.bindings[at]));
  names_owner_ = std::move(extension.names_owner);
  stored_types = records.size();
  indexes.forget_all();
}

void Dict::set_data_model(int model) {
  data_model_ = model;
  invalidate_layouts();
}

uint32_t Dict::identity() const {
  static constinit std::atomic<uint32_t> issued = 0;
  for (uint32_t none = 0; identity_ == 0; none = 0)
    identity_.compare_exchange_strong(none, ++issued);
  return identity_;
}

void Dict::set_symbol_order(endian order) {
  if (std::exchange(symbols.order, order) != order) {
    objects.forget_symbols();
    functions.forget_symbols();
  }
}

} // namespace ctf
