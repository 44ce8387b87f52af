#include "diff/side.h"

#include "query/details.h"
#include "query/number_names.h"
#include "query/types.h"

namespace ctf::diff {

const char* plain_name(Type type) {
  const char* name = type.name();
  return std::strncmp(name, "typedef ", 8) == 0 ? std::strrchr(name, ' ') + 1 : name;
}

bool is_only_declared(Type type) {
  return may_be_forward(type) || (type.owner->traits().is_outline && is_tagged(type.kind()) &&
                                  type.record().vlen() == 0 && *type.name());
}

Side::Side(survey::Selection& selection) : program_(selection) {
  if (dict().lacks_parent())
    fail(ECTF_NOPARENT);
  for (const Dict* layer : program_.layers())
    for (const Type type : layer->own_types())
      add(type);
}

void Side::add(Type type) {
  const Record record = type.record();
  const Kind kind = record.kind();
  if (kind == Kind::array && !has_rows_)
    if (const Result<Type> element = type.follow(record.array().element))
      has_rows_ = element->kind() == Kind::array;
  if (kind == Kind::slice)
    if (const Result<Type> base = resolve_unsliced(dict(), *type.owner, record.slice().base))
      is_sliced_[base->id()] = true;
  has_plain_bit_fields_ |= is_integer_bit_field(type);
  has_odd_enum_ |= kind == Kind::enumeration && record.size() != 4 && record.size() != 0;
  if ((!is_tagged(kind) && kind != Kind::typedef_) || is_only_declared(type))
    return;
  if (const char* name = plain_name(type); *name) {
    const uint32_t earlier = std::exchange(latest_[is_tagged(kind)][name], definitions_.size());
    if (earlier == 0)
      names_.push_back({name, is_tagged(kind)});
    definitions_.push_back({type, earlier});
  }
  if (kind == Kind::enumeration)
    enums_.push_back(type);
}

bool Side::is_stored_like(const Side& other) const {
  return source().stored_form().format_number == other.source().stored_form().format_number &&
         is_converted() == other.is_converted();
}

bool Side::is_made_like(const Side& other) const {
  const auto maker = [](const Dict& dict) {
    return std::pair(dict.traits().arrays.is_noted,
                     std::strcmp(dict.stored_form().symbols.cts_name, ".dynsym") == 0);
  };
  return is_stored_like(other) && maker(source()) == maker(other.source());
}

bool Side::may_lack_enum_sizes(const Side& other) const {
  const Dict& own = source();
  const bool is_from_compiler = !own.traits().names_repeat && own.cu_name() &&
                                std::strcmp(own.stored_form().symbols.cts_name, ".symtab") == 0;
  return !has_odd_enum_ && !own.is_annotated() && !is_from_compiler && !is_made_like(other);
}

bool Side::has_nameless_symbols() const {
  return std::ranges::any_of(selection().dicts(), [](const Dict* dict) {
    const auto is_nameless = [&](const Bindings& table) {
      return table.is_positional() && !table.stored().types.empty() && table.size() == 0;
    };
    return is_nameless(dict->objects()) || is_nameless(dict->functions());
  });
}

std::vector<Type> Side::definitions(bool is_tag, const HashedName& name) const {
  std::vector<Type> found;
  for (uint32_t at = latest_[is_tag].find(name); at != 0; at = definitions_[at].next)
    found.push_back(definitions_[at].type);
  std::ranges::reverse(found);
  return found;
}

std::optional<Type> Side::definition_of(Type type) const {
  if (!is_only_declared(type))
    return type;
  const uint32_t at = latest_[true].find(plain_name(type));
  const Definition& latest = definitions_[at];
  if (at == 0 || latest.next != 0 ||
      (latest.type.record().name_space() != type.record().name_space() &&
       !type.has(Flag::implied_tag)))
    return std::nullopt;
  return latest.type;
}

} // namespace ctf::diff
