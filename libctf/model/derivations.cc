#include "model/derivations.h"

#include "model/dict.h"

namespace ctf {
namespace {

TypeId derived_from(Record record) {
  const Kind kind = record.kind();
  if (kind == Kind::array)
    return record.array().element;
  const bool is_derived = kind == Kind::pointer || kind == Kind::function || is_qualifier(kind);
  return is_derived ? record.reference() : TypeId();
}

uint32_t new_version() {
  static constinit std::atomic<uint32_t> issued = 0;
  return ++issued;
}

} // namespace

void Derivations::step_by_any(Node from, std::span<const TypeId> types,
                              std::vector<Node>& into) const {
  if (types.size() <= nodes_[from].children) {
    for (const TypeId id : types)
      if (const Node node = step(from, id.value))
        into.push_back(node);
    return;
  }
  for (Node node = nodes_[from].first_child; node != 0; node = nodes_[node].sibling)
    if (std::ranges::binary_search(types, TypeId(nodes_[node].value)))
      into.push_back(node);
}

TypeId Derivations::first_twin(TypeId id) const {
  if (covers(id))
    return entry(id).first_twin;
  return parent_ && parent_->covers(id) ? parent_->entry(id).first_twin : id;
}

Derivations::Node Derivations::extend(Node from, uint32_t value) {
  Node& node = edges_[edge(from, value)];
  if (node == 0) {
    if (nodes_.size() == UINT32_MAX)
      throw std::bad_alloc();
    nodes_.push_back({{}, value, 0, nodes_[from].first_child, 0});
    node = nodes_[from].first_child = nodes_.size() - 1;
    ++nodes_[from].children;
  }
  return node;
}

/// What stands for `id` in the path of `citer`. A later type may be rolled back before the citer.
uint32_t Derivations::cite(TypeId id, TypeId citer) {
  if (ids_.is_inherited(id)) {
    if (id && parent_ && !parent_->covers(id))
      cites_beyond_parent_ = true;
  } else if (id >= citer) {
    cited_early_[id] = true;
    if (covers(id))
      list(id);
    return id.value;
  }
  return first_twin(id).value;
}

Derivations::Node Derivations::make_path(Type type) {
  const Record record = type.record();
  const TypeId source = derived_from(record);
  if (!source || !type.is_listed())
    return 0;
  Node node = extend(start(record.kind()), cite(source, type.id()));
  if (record.kind() == Kind::array)
    return extend(node, record.array().count);
  for (uint32_t at = 0; record.kind() == Kind::function && at < record.vlen(); ++at)
    node = extend(node, cite(record.argument(at), type.id()));
  return node;
}

void Derivations::enter(Type type) {
  const Node node = make_path(type);
  const TypeId id = type.id();
  if (!covers(id))
    entries_.emplace_back();
  const TypeId twin = nodes_[node].first_type;
  const bool may_change = arrays_change_ && type.kind() == Kind::array && !type.is_stored();
  entry(id) = {twin && !may_change ? entry(twin).first_twin : id, node, {}, {}, false, false};
  if (entry(id).first_twin == id || cited_early_.find(id))
    list(id);
}

void Derivations::list(TypeId id) noexcept {
  Entry& added = entry(id);
  if (added.node == 0 || std::exchange(added.is_answer, true))
    return;
  added.previous = {};
  added.next = std::exchange(nodes_[added.node].first_type, id);
  if (added.next)
    entry(added.next).previous = id;
}

void Derivations::unlist(TypeId id) noexcept {
  Entry& gone = entry(id);
  if (!std::exchange(gone.is_answer, false))
    return;
  (gone.previous ? entry(gone.previous).next : nodes_[gone.node].first_type) = gone.next;
  if (gone.next)
    entry(gone.next).previous = gone.previous;
}

void Derivations::clear() noexcept {
  covered_ = stale;
  edges_ = {};
  nodes_.clear();
  entries_.clear();
  cited_early_ = {};
  moved_.clear();
  cites_beyond_parent_ = false;
  version_ = new_version();
}

/// Changes when the paths that hold the parent's types may be wrong.
uint64_t Derivations::parents_state(const Derivations* of_parent) const {
  if (!of_parent)
    return 1;
  return uint64_t{of_parent->version_} << 32 |
         (cites_beyond_parent_ ? of_parent->entries_.size() + 1 : 0);
}

void Derivations::catch_up(const Dict& dict, const Derivations* of_parent) {
  const size_t count = dict.types().size();
  // In this order, since a thread that rebuilds the index resets covered_ before the rest.
  if (parents_state_ == parents_state(of_parent) && covered_ == count)
    return;
  const std::lock_guard lock(catching_up_);
  if (parents_state_ != parents_state(of_parent))
    clear();
  else if (covered_ == count)
    return;
  covered_ = stale;
  parents_state_ = 0; // If memory runs out, the next call starts afresh.
  ids_ = dict.ids();
  parent_ = of_parent;
  nodes_.resize(std::max(nodes_.size(), kind_count + 1));
  for (; !moved_.empty(); moved_.pop_back())
    if (moved_.back().value < entries_.size())
      enter(dict.at(moved_.back()));
  if (arrays_change_ && moved_.capacity() < count)
    moved_.reserve(2 * count);
  while (entries_.size() < count)
    enter(dict.at(TypeIndex(entries_.size())));
  parents_state_ = parents_state(of_parent);
  covered_ = count;
}

void Derivations::forget_type(TypeIndex index) noexcept {
  if (index.value >= entries_.size())
    return;
  unlist(ids_.id_at(index));
  entries_.pop_back();
  covered_ = stale;
  version_ = new_version();
}

void Derivations::forget_array(TypeIndex index) noexcept {
  if (index.value >= entries_.size() || entries_[index].is_moved)
    return;
  if (!std::exchange(arrays_change_, true))
    return clear();
  unlist(ids_.id_at(index));
  entries_[index].node = 0;
  entries_[index].is_moved = true;
  moved_.push_back(index);
  covered_ = stale;
}

} // namespace ctf
