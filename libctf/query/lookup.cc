#include "query/lookup.h"

#include "query/c_lookup.h"
#include "query/c_tokens.h"
#include "query/details.h"
#include "query/members.h"

namespace ctf {
namespace {

std::string_view first_word(const char* text) {
  const char* end = text;
  while (*end && *end != '*' && !is_space(*end))
    ++end;
  return {text, end};
}

bool is_ignored(std::string_view word) { return qualifier_of(word) != 0 || is_storage_class(word); }

/// One dict's pointer to the type, or else to what that resolves to.
TypeId pointer_in(const Dict& holder, const Dict& dict, TypeId target) {
  if (!target)
    return {};
  if (const TypeId pointer = holder.indexes().pointers().find(target))
    return pointer;
  const Result<Type> resolved = resolve_unsliced(dict, dict, target);
  return resolved ? holder.indexes().pointers().find(resolved->id()) : TypeId();
}

/// The type named so far. A child's pointers are preferred, but its parent's are followed
/// alongside, since the next star may exist only for them.
struct Named {
  TypeId type;
  TypeId through_parent;

  void add_star(const Dict& dict) {
    const TypeId own = pointer_in(dict, dict, type);
    type = own ? own : pointer_in(dict, dict, through_parent);
    through_parent = dict.parent() ? pointer_in(*dict.parent(), dict, through_parent) : TypeId();
    if (!type)
      type = through_parent;
  }
};

/// gcc's CTF names a function's type after it. Where functions are annotations, it is as if so.
TypeId type_of_annotated_function(const Dict& dict, const HashedName& name) {
  for (const Dict* scope : {&dict, dict.parent()})
    if (const TypeId type =
            scope && scope->is_annotated() ? scope->functions().find(name) : TypeId())
      if (scope->indexes().details().find_annotation(Role::function, name))
        return type;
  return {};
}

/// A name runs to the next star, spaces within it included. Moves `text` there.
TypeId read_name(const Dict& dict, std::string_view word, const char*& text) {
  const Namespace space = is_space(*word.end()) ? namespace_of_keyword(word) : Namespace::ordinary;
  const char* first = space == Namespace::ordinary ? text : skip_spaces(word.end());
  text = strchrnul(first, '*');
  const char* last = text;
  while (last > first && is_space(last[-1]))
    --last;
  if (first == last)
    return {};
  const HashedName name = std::string_view(first, last);
  const TypeId type = find_name(dict, space, name);
  return type || space != Namespace::ordinary ? type : type_of_annotated_function(dict, name);
}

/// Takes a name and stars, and throws qualifiers away.
Result<TypeId> lookup_like_gnu(const Dict& dict, const char* text) {
  Named named;
  for (text = skip_spaces(text); *text; text = skip_spaces(text)) {
    if (*text == '*') {
      named.add_star(dict);
      ++text;
    } else if (const std::string_view word = first_word(text); is_ignored(word)) {
      text = word.end();
      continue;
    } else {
      named.type = named.through_parent = read_name(dict, word, text);
    }
    if (!named.type)
      return Error{ECTF_NOTYPE};
  }
  if (!named.type)
    return Error{ECTF_SYNTAX};
  return named.type;
}

[[gnu::noinline]] Result<TypeId> parse_and_look_up(const Dict& dict, const char* text) {
  const Result<TypeId> simple = lookup_like_gnu(dict, text);
  if (simple.failed_with(ECTF_NOTYPE))
    if (const TypeId spelled = lookup_c_type(dict, text))
      return spelled;
  return simple;
}

} // namespace

TypeId find_own_name(const Dict& dict, Namespace space, const HashedName& name) {
  const TypeId type = dict.indexes().find_name(space, name);
  if (type || space != Namespace::ordinary)
    return type;
  return dict.indexes().enumerators().first_enum.find(name);
}

TypeId find_name(const Dict& dict, Namespace space, const HashedName& name) {
  const TypeId own = find_own_name(dict, space, name);
  // A child's integer bit-field bears the name of a full type that its parent may have.
  const bool yields =
      !own || (dict.traits().has_integer_bit_fields && dict.own(own).record().is_bit_field());
  const TypeId inherited =
      yields && dict.parent() ? find_own_name(*dict.parent(), space, name) : TypeId();
  // A parent can outgrow a 16-bit child after it is imported.
  return inherited && (dict.ids().in_parent_range(inherited) || dict.parent()->is_child())
             ? inherited
             : own;
}

Result<TypeId> lookup_by_name(const Dict& dict, const char* text) {
  // Most lookups are of a plain struct, which needs no parsing. No tag holds a star.
  constexpr std::string_view keyword = "struct ";
  if (const std::string_view whole = text; whole.starts_with(keyword))
    if (const TypeId type =
            dict.indexes().find_name(Namespace::structs, whole.substr(keyword.size()))) {
      // The next call will look up where the record lies.
      __builtin_prefetch(&dict.types().records()[dict.own(type).index.value]);
      return type;
    }
  return parse_and_look_up(dict, text);
}

Result<TypeId> pointer_to(const Dict& dict, TypeId id) {
  const Type type = CTF_TRY(dict.find(id));
  if (const TypeId pointer = type.owner->indexes().pointers().find(type.id()))
    return pointer;
  if (const Result<Type> resolved = resolve(dict, id))
    if (const TypeId pointer = resolved->owner->indexes().pointers().find(resolved->id()))
      return pointer;
  return Error{ECTF_NOTYPE};
}

Result<EnumeratorMatch> lookup_enumerator(const Dict& dict, const char* name) {
  const HashedName hashed = name;
  for (const Dict* scope : {&dict, dict.parent()}) {
    const TypeId id = scope ? scope->indexes().enumerators().first_enum.find(hashed) : TypeId();
    if (!id)
      continue;
    if (scope->indexes().enumerators().repeated.find(hashed) ||
        scope->indexes().names(Namespace::ordinary).find(hashed))
      return Error{ECTF_DUPLICATE};
    const Type type = scope->own(id);
    return EnumeratorMatch{id, WholeEnumerators(type).value_in_record(*position_of(type, name))};
  }
  return Error{ECTF_NOENUMNAM};
}

std::optional<EnumeratorMatch> next_enumerator(const Dict& dict, std::string_view name,
                                               TypeIndex& from) {
  std::optional<EnumeratorMatch> match;
  const auto look_at = [&](TypeIndex index) {
    from.value = index.value + 1;
    if (const Type type = dict.at(index); type.kind() == Kind::enumeration)
      if (const std::optional<uint32_t> position = position_of(type, name))
        match = {type.id(), WholeEnumerators(type).value_in_record(*position)};
  };
  const size_t count = dict.types().size();
  if (const EnumLists* lists = dict.indexes().enum_lists()) {
    const std::span<const TypeIndex> enums = lists->find(name);
    for (auto next = std::ranges::lower_bound(enums, from);
         !match && next != enums.end() && next->value < count; ++next)
      look_at(*next);
  } else {
    while (!match && from.value < count)
      look_at(from);
  }
  return match;
}

} // namespace ctf
