#include "source/header_names.h"

#include "query/details.h"
#include "query/scalars.h"

namespace ctf::source {
namespace {

size_t tag_number(Type type) {
  const Namespace space = type.record().name_space();
  return space < Namespace::ordinary ? static_cast<size_t>(space) : 0;
}

} // namespace

Census::Census(const survey::Program& program) {
  for (const Dict* layer : program.layers())
    for (const Type type : layer->own_types()) {
      const Record record = type.record();
      const Kind kind = record.kind();
      if (!is_tagged(kind) && kind != Kind::typedef_ && kind != Kind::forward)
        continue;
      types.push_back(type);
      tags += kind != Kind::typedef_ && record.name();
      ordinary += kind == Kind::enumeration ? record.vlen() : kind == Kind::typedef_;
      members += has_members(kind) ? record.vlen() : 0;
    }
}

const char* HeaderNames::claim(NameMap& space, const char* wanted) {
  for (const char* name = wanted;;) {
    if (uint32_t& uses = space[name]; uses == 0) {
      uses = 1;
      return name;
    }
    name = identifiers_.twin(wanted, ++space.existing(wanted));
  }
}

// Twins wait, so that none takes a name that some type has in the file.
void HeaderNames::ask(NameMap& space, const char* wanted, Table<const char*>& names,
                      size_t position) {
  if (uint32_t& uses = space[wanted]; uses == 0) {
    uses = 1;
    names[position] = wanted;
  } else {
    twins_.push_back({&space, wanted, &names, position});
  }
}

void HeaderNames::name_definition(Type type) {
  if (const char* name = type.name(); *name && type.kind() == Kind::typedef_) {
    ask(ordinary_, identifiers_.of_ordinary(name), of_types_, program_.number_of(type));
  } else if (*name) {
    TagUse& use = tag_uses_[tag_number(type)][name];
    (type.kind() == Kind::forward ? use.forward : use.definition) = type.id();
    use.definitions += type.kind() != Kind::forward;
    ask(tags_, identifiers_.of(name), of_types_, program_.number_of(type));
  }
  if (type.kind() != Kind::enumeration)
    return;
  const WholeEnumerators all(type);
  first_enumerators_[type.id()] = of_enumerators_.size();
  for (uint32_t at = 0; at < std::max(all.size(), 1U); ++at) {
    const char* name = at < all.size() ? all[at].name : "";
    of_enumerators_.emplace_back();
    ask(ordinary_, *name ? identifiers_.of_ordinary(name) : anonymous(), of_enumerators_,
        of_enumerators_.size() - 1);
  }
}

void HeaderNames::name_forward(Type type) {
  TagUse use = tag_uses_[tag_number(type)].find(type.name());
  for (size_t other = 0; use.definitions == 0 && type.has(Flag::implied_tag) && other < 3; ++other)
    if (const TagUse found = tag_uses_[other].find(type.name()); found.definitions != 0)
      use = found;
  // Nothing tells which of several it is, so it stays incomplete under a name of its own.
  TypeId meant = use.definitions == 1 ? use.definition : use.forward;
  // An empty enum can be held, and must then keep its size.
  if (meant && type.kind() == Kind::enumeration &&
      own_size(type).value_or(0) != own_size(or_fail(program_.dict().find(meant))).value_or(0))
    meant = {};
  if (meant)
    meanings_[type.id()] = meant;
  else if (*type.name())
    name_definition(type);
  else
    of_types_[program_.number_of(type)] = new_tag(anonymous());
}

void HeaderNames::name_types(const Census& census) {
  of_types_.resize(program_.size());
  tags_.reserve(census.tags);
  tag_uses_[0].reserve(census.tags);
  ordinary_.reserve(census.ordinary);
  of_enumerators_.reserve(census.ordinary);
  std::vector<Type> hidden;
  std::vector<Type> empty_enums;
  std::vector<Type> forwards;
  for (const Type type : census.types)
    if (may_be_forward(type))
      (type.kind() == Kind::forward ? forwards : empty_enums).push_back(type);
    // Where the file marks no roots, the first of a name is one, and it comes first anyway.
    else if (type.owner->traits().first_is_root || type.acts_as_root())
      name_definition(type);
    else
      hidden.push_back(type);
  for (const Type type : hidden)
    name_definition(type);
  for (const std::vector<Type>* types : {&empty_enums, &forwards})
    for (const Type type : *types)
      name_forward(type);
  for (const auto& [space, wanted, names, position] : twins_)
    (*names)[position] = claim(*space, wanted);
}

Type HeaderNames::meaning_of(Type type) const {
  const TypeId meant = has_members(type.kind()) || type.kind() == Kind::typedef_
                           ? TypeId()
                           : meanings_.find(type.id());
  return meant ? or_fail(program_.dict().find(meant)) : type;
}

} // namespace ctf::source
