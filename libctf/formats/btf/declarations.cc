// The entries of functions, variables and data sections.
#include "convert/merge.h"
#include "formats/btf/lower.h"
#include "query/claims.h"
#include "query/details.h"
#include "query/types.h"

#include <set>

namespace ctf::btf {
namespace {

uint32_t linkage_for(Linkage linkage) {
  if (linkage == Linkage::declared || linkage == Linkage::superseded)
    return CTF_EXT_LINKAGE_EXTERN;
  return linkage >= Linkage::local ? CTF_EXT_LINKAGE_STATIC : CTF_EXT_LINKAGE_GLOBAL;
}

/// The symbols and variables that may have no annotation.
std::vector<Binding> loose_bindings(const Dict& dict, Losses& losses) {
  std::vector<Binding> bindings;
  if (dict.traits().annotated >= Annotated::converted) {
    if (has_callers_bindings(dict))
      for (const BindingKind kind : binding_kinds)
        append_all(bindings, dict.bindings(kind).added());
    return bindings;
  }
  // Readers take each for a symbol, so one that may be none must not stand beside one that is.
  const std::vector<Claim> claims = claims_of(std::array{&dict}, true);
  NameMapTo<bool> is_overridden;
  for (const Claim& claim : claims)
    if (claim.linkage == Linkage::strong)
      is_overridden[claim.name] = true;
  const auto is_symbol = [&](const Claim& claim) {
    const bool gives_way = claim.linkage >= Linkage::weak && claim.linkage <= Linkage::superseded;
    if (gives_way && is_overridden.find(claim.name))
      return false;
    return claim.address || (!claim.is_variable && claim.linkage != Linkage::absent);
  };
  NameMapTo<TypeId> symbols;
  for (const Claim& claim : claims)
    if (is_symbol(claim))
      symbols[claim.name] = claim.type;
  for (const Claim& claim : claims)
    if (const TypeId rival = is_symbol(claim) ? TypeId() : symbols.find(claim.name); !rival)
      bindings.push_back(claim);
    else if (rival != claim.type)
      losses.note(Loss::namesakes, claim.name);
  // Readers take the first of a name.
  std::ranges::stable_sort(bindings, {}, &Binding::linkage);
  return bindings;
}

bool has_nameless_entries(const Dict& dict, const Bindings& table) {
  const bool has_names =
      dict.symbols().exists() && dict.traits().symbols.meaning == SymbolTraits::Meaning::this_table;
  for (size_t at = 0; table.is_positional() && !has_names && at < table.stored().types.size(); ++at)
    if (table.stored().types[at])
      return true;
  return false;
}

} // namespace

std::vector<Lowering::Declaration> Lowering::gather_declarations() const {
  std::vector<Declaration> declarations;
  for (const Type type : dict_.own_types())
    if (type.is_annotation() && plan_[type.id()].fate != Fate::given)
      if (const Detail& head = type.annotation(); head.declares())
        declarations.push_back(
            {head.role, dict_.strings()[head.name], head.type, head.value, type});
  add_bindings(declarations);
  return declarations;
}

void Lowering::add_bindings(std::vector<Declaration>& declarations) const {
  if (has_nameless_entries(dict_, dict_.objects()) ||
      has_nameless_entries(dict_, dict_.functions()))
    losses_.note(Loss::nameless_symbols);
  const std::vector<Binding> bindings = loose_bindings(dict_, losses_);
  if (bindings.empty())
    return;
  std::set<std::pair<TypeId, std::string_view>> known;
  for (const Detail& detail : dict_.types().facts().details().all())
    if (detail.declares())
      known.emplace(detail.type, dict_.strings()[detail.name]);
  for (const auto& [name, type, linkage] : bindings)
    if (*name && known.emplace(type, name).second)
      declarations.push_back({resolve_function(dict_, type) ? Role::function : Role::variable, name,
                              type, linkage_for(linkage), std::nullopt});
}

bool Lowering::kernel_takes(const Declaration& declaration) {
  const Planned& type = plan_[declaration.type];
  const bool has_usable_type = declaration.role == Role::function
                                   ? type.id != 0 && resolve_function(dict_, declaration.type)
                                   : type.size.has_value();
  // GCC 12 makes a nameless function of each function pointer.
  if (!*declaration.name)
    return false;
  if (declaration.linkage >= CTF_EXT_LINKAGE_EXTERN || !has_usable_type) {
    losses_.note(has_usable_type ? Loss::externs : Loss::declarations, declaration.name);
    return false;
  }
  return true;
}

uint32_t Lowering::named_prototype(Type function) {
  const Planned& planned = plan_[function.id()];
  bool has_names = function.owner == &dict_ && planned.fate == Fate::written &&
                   is_declared_[function.index.value];
  uint32_t& id = named_prototypes_[function.id()];
  if (id == 0 && !has_names) {
    has_names = true;
    for (uint32_t at = 0; at < function_info(function).ctc_argc; ++at)
      has_names &= *parameter_name(function, at) != '\0';
  }
  if (id == 0)
    id = has_names ? planned.id : out_.put_extra(prototype_entry(function, true));
  return id;
}

uint32_t Lowering::put_declaration(const Declaration& declaration) {
  const auto& [role, name, type, linkage, annotation] = declaration;
  const Result<Type> function = resolve_function(dict_, type);
  const bool is_function = role == Role::function;
  uint32_t cited = 0;
  if (is_function && function)
    cited = fits_kernel_ ? named_prototype(*function) : plan_[function->id()].id;
  else if (!is_function)
    cited = annotation ? cite(*annotation, type) : id_of_type(type);
  if (is_function && cited == 0) {
    losses_.note(Loss::unknown_types, name);
    return 0;
  }

  Words entry = new_entry(out_.identifier(name, true), static_cast<Code>(role), cited,
                          is_function ? linkage : 0);
  if (!is_function)
    entry.push_back(linkage);
  const uint32_t id = out_.put_extra(entry);
  const uint32_t parameters = is_function && function ? function_info(*function).ctc_argc : 0;
  if (annotation)
    put_declaration_tags(*annotation, id, [&](uint32_t item) {
      return item < parameters ? std::optional(item) : std::nullopt;
    });
  return id;
}

uint32_t Lowering::id_of_annotation(TypeId id) const {
  const uint32_t own = id ? declaration_ids_.find(id) : 0;
  return own != 0 ? own : plan_[id].id;
}

/// Tags that are details of their targets have gone with those.
void Lowering::put_other_annotations() {
  for (const Type type : dict_.own_types()) {
    if (!type.is_annotation() || plan_[type.id()].fate == Fate::given)
      continue;
    const Detail& head = type.annotation();
    const char* name = dict_.strings()[head.name];
    if (head.role == Role::section) {
      put_section(type);
    } else if (head.role == Role::declaration_tag && head.value != 0) {
      Words entry = new_entry(out_.text(name), Code::declaration_tag, id_of_annotation(head.type),
                              0, head.is_attribute);
      entry.push_back(head.item);
      if (fits_kernel_)
        losses_.note(Loss::tags, name);
      else
        out_.put_extra(entry);
    } else if (head.role > Role::type_tag) {
      losses_.note(Loss::unknown_records, name);
    }
  }
}

void Lowering::put_section(Type section) {
  const Detail& head = section.annotation();
  const char* name = dict_.strings()[head.name];
  const DetailList all = section.details().about(Subject::entry);
  std::vector<Detail> entries(all.begin(), all.end());
  std::erase_if(entries, [&](const Detail& entry) {
    const Result<Type> listed = find_annotation(dict_, entry.type);
    return !listed || !listed->annotation().declares() || id_of_annotation(entry.type) == 0;
  });
  if (fits_kernel_) {
    std::ranges::stable_sort(entries, {}, &Detail::offset);
    uint64_t end = 0;
    std::erase_if(entries, [&](const Detail& entry) {
      const Result<Type> variable = dict_.find(entry.type);
      const bool is_taken =
          variable->annotation().role == Role::variable && entry.offset() >= end &&
          entry.size() >= plan_[variable->annotation().type].size.value_or(0) &&
          entry.size() != 0 && uint64_t{entry.offset()} + entry.size() <= head.value;
      end = is_taken ? uint64_t{entry.offset()} + entry.size() : end;
      return !is_taken;
    });
  }
  const bool is_dropped = fits_kernel_ && head.value == 0;
  if (is_dropped || entries.size() < all.size())
    losses_.note(fits_kernel_ ? Loss::sections : Loss::unknown_types, name);
  if (is_dropped)
    return;
  Words entry = new_entry(out_.identifier(name, true), Code::section, head.value,
                          checked_count(section, entries.size()));
  for (const Detail& each : entries)
    entry.insert(entry.end(), {id_of_annotation(each.type), each.offset(), each.size()});
  out_.put_extra(entry);
}

} // namespace ctf::btf
