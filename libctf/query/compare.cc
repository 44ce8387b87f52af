#include "query/compare.h"

#include "query/layout.h"

#include <functional>

namespace ctf {
namespace {

const Dict* owner_of(const Dict& dict, TypeId id) {
  return dict.parent() && dict.ids().in_parent_range(id) ? dict.parent() : &dict;
}

class Comparison {
public:
  Comparison(const Dict& left, const Dict& right) : left_(left), right_(right) {}

  bool compatible(TypeId left_id, TypeId right_id, unsigned depth) {
    if (compare_types(left_, left_id, right_, right_id) == 0)
      return true;
    if (depth == limits::nesting || budget_ == 0)
      return false;
    --budget_;
    const Result<Type> left = resolve(left_, left_id);
    const Result<Type> right = resolve(right_, right_id);
    if (!left || !right)
      return false;
    if (left->kind() == Kind::pointer && right->kind() == Kind::pointer)
      return compatible(left->record().reference(), right->record().reference(), depth + 1);
    if (left->kind() == Kind::array && right->kind() == Kind::array) {
      const Array one = left->record().array();
      const Array other = right->record().array();
      return one.count == other.count && compatible(one.element, other.element, depth + 1) &&
             compatible(one.index, other.index, depth + 1);
    }
    return leaves_match(*left, *right);
  }

private:
  bool same_encoding(Type left, Type right) const {
    const Result<ctf_encoding_t> one = encoding_of(left_, left);
    const Result<ctf_encoding_t> other = encoding_of(right_, right);
    return one && other && std::memcmp(&*one, &*other, sizeof *one) == 0;
  }

  [[gnu::noinline]] bool leaves_match(Type left, Type right) const {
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
  uint32_t budget_ = limits::members_walked;
};

} // namespace

int compare_types(const Dict& left_dict, TypeId left, const Dict& right_dict, TypeId right) {
  const Dict* left_owner = owner_of(left_dict, left);
  const Dict* right_owner = owner_of(right_dict, right);
  if (&left_dict != &right_dict && left_owner != right_owner)
    return std::less<>()(left_owner, right_owner) ? -1 : 1;
  return (left > right) - (left < right);
}

bool compatible(const Dict& left_dict, TypeId left, const Dict& right_dict, TypeId right) {
  return Comparison(left_dict, right_dict).compatible(left, right, 0);
}

} // namespace ctf
