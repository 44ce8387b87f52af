// An array cannot simply trade bounds with its element: another type, perhaps of a child that is
// not at hand, may use that element for what it says.
//
//   stored:  1: short   2: 2 of 1   3: 3 of 2             type 3 is short[2][3]
//   copy:    1: short   2: 2 of 1   3: 2 of 4   4: 3 of 1
#include "edit/renest.h"

#include "edit/lookalike.h"
#include "query/arrays.h"
#include "query/loops.h"

#include <map>

namespace ctf {
namespace {

class Renester {
public:
  explicit Renester(const Dict& dict) : dict_(dict) {
    for (const Type type : dict.own_types())
      if (type.kind() == Kind::array && !inner_array_of(type))
        ids_.emplace(key_of(type.record().array()), type.id());
  }

  /// The outermost level of what the type declares.
  Array renest(Type type) {
    std::vector<Type> waiting;
    LoopWatch<Type> watch;
    for (std::optional<Type> level = type; level && !outermost_.contains(level->id());
         level = inner_array_of(*level)) {
      if (watch.returns_to(*level))
        fail(cycle_at(dict_, type.id()).code);
      waiting.push_back(*level);
    }
    for (; !waiting.empty(); waiting.pop_back()) {
      const Type level = waiting.back();
      Array array = level.record().array();
      if (inner_array_of(level))
        array = with_last_bound(outermost_.at(array.element), array);
      outermost_.emplace(level.id(), array);
    }
    return outermost_.at(type.id());
  }

  /// Their IDs follow the dict's own.
  const std::vector<Array>& new_rows() const { return new_rows_; }

private:
  using Key = std::tuple<TypeId, TypeId, uint32_t>;
  static Key key_of(Array array) { return {array.element, array.index, array.count}; }

  /// T[a][b] and [c] make T[a][b][c].
  Array with_last_bound(Array array, Array last) {
    std::vector<TypeId> rows;
    const auto longer_row = [&](TypeId row) -> TypeId& {
      return longer_rows_[{row, last.index, last.count}];
    };
    TypeId id = array.element;
    for (; rows_.contains(id) && !longer_row(id); id = rows_.at(id).element)
      rows.push_back(id);
    id = rows_.contains(id) ? longer_row(id) : id_of({id, last.index, last.count});
    for (; !rows.empty(); rows.pop_back()) {
      const Array row = rows_.at(rows.back());
      id = longer_row(rows.back()) = id_of({id, row.index, row.count});
    }
    return {id, array.index, array.count};
  }

  TypeId id_of(Array row) {
    TypeId& id = ids_[key_of(row)];
    if (!id) {
      const size_t index = dict_.types().size() + new_rows_.size();
      if (index >= dict_.ids().capacity())
        fail(ECTF_FULL);
      if (const size_t limit = dict_.types().size() + limits::renested_rows;
          new_rows_.size() == limit)
        fail(ECTF_FULL, "nesting the arrays outermost first passes the limit of %zu new types",
             limit);
      id = dict_.ids().id_at(TypeIndex(index));
      new_rows_.push_back(row);
    }
    rows_.emplace(id, row);
    return id;
  }

  const Dict& dict_;
  std::map<TypeId, Array> outermost_;
  /// The types that serve as rows, new or not, both ways round.
  std::map<Key, TypeId> ids_;
  std::map<TypeId, Array> rows_;
  /// What a row becomes with one more bound.
  std::map<Key, TypeId> longer_rows_;
  std::vector<Array> new_rows_;
};

void copy_records(const Dict& dict, DictParts& parts) {
  std::optional<Renester> renester;
  if (dict.has_inverted_arrays())
    renester.emplace(dict);
  const auto keep = [&](size_t length) {
    std::byte* to = parts.texts.allocate(length);
    parts.records.emplace_back(to);
    return to;
  };
  parts.records.reserve(dict.types().size());
  for (const Type type : dict.own_types()) {
    const Record record = type.record();
    if (renester && type.kind() == Kind::array &&
        type.follow(record.array().element).failed_with(ECTF_NOPARENT))
      fail(ECTF_NOPARENT, "the bounds of array 0x%x depend on the parent, which is not imported",
           type.id().value);
    const bool changes = type.kind() == Kind::array && inner_array_of(type);
    if (!changes && type.is_stored()) {
      parts.records.push_back(record);
      continue;
    }
    std::byte* to = keep(record.length());
    std::memcpy(to, record.data(), record.length());
    if (changes)
      store(to + record.head_size(), renester->renest(type));
  }
  if (renester)
    for (const Array& row : renester->new_rows()) {
      const RecordHead head{{}, Kind::array, true, 0, 0};
      std::byte* to = keep(head.length() + sizeof row);
      head.write(to);
      store(to + head.length(), row);
    }
}

} // namespace

DictRef renested_copy(Dict& dict, Dict* parent) {
  DictParts parts = parts_like(dict);
  copy_records(dict, parts);
  parts.facts = dict.types().facts();
  parts.labels = dict.labels();
  parts.data_model = parent ? parent->data_model() : dict.data_model();
  parts.form.ids = dict.stored_form().ids;

  Extension rest = extension_like(dict);
  for (const BindingKind kind : binding_kinds) {
    parts.bindings[kind] = dict.bindings(kind).stored();
    rest.bindings[kind] = dict.bindings(kind).added();
  }
  if (dict.has_inverted_arrays())
    rest.arrays = {.order = ArrayOrder::outermost_first, .is_noted = true};

  DictRef copy = DictRef::create(std::move(parts));
  copy->extend(std::move(rest));
  copy->set_parent_name(dict.parent_name());
  or_fail(copy->import(parent));
  return copy;
}

DictRef renested(Dict& dict) {
  const bool needs_copy =
      dict.has_inverted_arrays() && (dict.lacks_parent() || has_uneven_arrays(dict));
  return needs_copy ? renested_copy(dict, dict.parent()) : DictRef(&dict);
}

} // namespace ctf
