#include "query/compare.h"

#include "query/arrays.h"
#include "query/types.h"
#include "support/small_stack.h"

#include <functional>

namespace ctf {
namespace {

const Dict* owner_of(const Dict& dict, TypeId id) {
  return dict.parent() && dict.ids().in_parent_range(id) ? dict.parent() : &dict;
}

class Comparison {
public:
  Comparison(const Dict& left, const Dict& right) : left_(left), right_(right) {}

  Result<bool> compatible(TypeId left_id, TypeId right_id) {
    pending_.push({left_id, right_id, {}});
    while (!pending_.empty()) {
      if (budget_-- == 0)
        return beyond_limit(left_, left_id, "pointers and arrays", limits::members_walked);
      const Pair pair = pending_.top();
      pending_.pop();
      if (!CTF_TRY(matches_so_far(pair)))
        return false;
    }
    return true;
  }

private:
  struct Pair {
    TypeId left;
    TypeId right;
    LoopWatch<std::pair<TypeId, TypeId>> watch;
  };

  /// Leaves the types that these refer to pending.
  Result<bool> matches_so_far(Pair pair) {
    if (compare_types(left_, pair.left, right_, pair.right) == 0)
      return true;
    if (pair.watch.returns_to({pair.left, pair.right}))
      return cycle_at(left_, pair.left);
    const Result<Type> left = resolve(left_, pair.left);
    const Result<Type> right = resolve(right_, pair.right);
    if (!left || !right)
      return false;
    if (left->kind() == Kind::pointer && right->kind() == Kind::pointer) {
      pending_.push({left->record().reference(), right->record().reference(), pair.watch});
      return true;
    }
    if (left->kind() == Kind::array && right->kind() == Kind::array) {
      if ((inner_array_of(*left) || inner_array_of(*right)) && !settings().gnu_compatible)
        return bounds_match(*left, *right, pair);
      const Array one = left->record().array();
      const Array other = right->record().array();
      pending_.push({one.element, other.element, pair.watch});
      pending_.push({one.index, other.index, pair.watch});
      return one.count == other.count;
    }
    return leaves_match(*left, *right);
  }

  /// Every bound in the order of C, those behind typedefs included.
  static Result<std::vector<Array>> all_levels(const Dict& dict, Type array) {
    std::vector<Array> levels;
    for (Result<Type> type = array; type && type->kind() == Kind::array;
         type = resolve(dict, levels.back().element)) {
      if (levels.size() >= limits::declarator_links)
        return beyond_limit(dict, array.id(), "arrays", limits::declarator_links);
      CTF_TRY(list_declared_levels(dict, *type, levels));
    }
    return levels;
  }

  Result<bool> bounds_match(Type left, Type right, const Pair& pair) {
    const std::vector<Array> one = CTF_TRY(all_levels(left_, left));
    const std::vector<Array> other = CTF_TRY(all_levels(right_, right));
    budget_ -= std::min(budget_, one.size() + other.size());
    pending_.push({one.back().element, other.back().element, pair.watch});
    pending_.push({one.back().index, other.back().index, pair.watch});
    return std::ranges::equal(one, other, {}, &Array::count, &Array::count);
  }

  bool same_encoding(Type left, Type right) const {
    const Result<ctf_encoding_t> one = encoding_of(left_, left);
    const Result<ctf_encoding_t> other = encoding_of(right_, right);
    return one && other && std::memcmp(&*one, &*other, sizeof *one) == 0;
  }

  bool leaves_match(Type left, Type right) const {
    if (left.owner == right.owner && left.id() == right.id())
      return true;
    const Kind kind = apparent_kind(left).value_or(Kind::unknown);
    const Kind other = apparent_kind(right).value_or(Kind::unknown);
    if (kind != other)
      return std::min(kind, other) == Kind::integer && std::max(kind, other) == Kind::enumeration;
    if (is_number(kind))
      return same_encoding(left, right);
    if (std::strcmp(left.name(), right.name()) != 0)
      return false;
    if (has_members(kind))
      return left.record().size() == right.record().size();
    return kind == Kind::forward || (kind == Kind::enumeration && same_encoding(left, right));
  }

  const Dict& left_;
  const Dict& right_;
  SmallStack<Pair, 4> pending_;
  size_t budget_ = limits::members_walked;
};

} // namespace

int compare_types(const Dict& left_dict, TypeId left, const Dict& right_dict, TypeId right) {
  const Dict* left_owner = owner_of(left_dict, left);
  const Dict* right_owner = owner_of(right_dict, right);
  if (&left_dict != &right_dict && left_owner != right_owner)
    return std::less<>()(left_owner, right_owner) ? -1 : 1;
  return (left > right) - (left < right);
}

Result<bool> compatible(const Dict& left_dict, TypeId left, const Dict& right_dict, TypeId right) {
  return Comparison(left_dict, right_dict).compatible(left, right);
}

} // namespace ctf
