#include "contents.h"

#include "report.h"

namespace tools {

Contents::Contents(ctf_dict_t* dict, const char* path)
    : dict_(ctf_ext_renest_arrays(dict)), path_(path) {
  if (!dict_ || ctf_ext_stored_layout(dict, &layout_) < 0)
    fail_in_library(path, dict, ctf_errno(dict));
}

void Contents::fail_for_dict() const { fail_in_library(path_, dict(), ctf_errno(dict())); }

template <class Item, class Step> std::vector<Item> Contents::all_of(Walk<Item, Step> walk) const {
  std::vector<Item> all;
  for (const Item& item : walk)
    all.push_back(item);
  if (walk.error())
    fail_for_dict();
  return all;
}

std::vector<ListedType> Contents::types() const { return all_of(types_of(dict())); }

int Contents::kind_of(ctf_id_t type) const {
  const int kind = checked(ctf_ext_type_kind_unsliced(dict(), type));
  return kind == CTF_K_SLICE ? CTF_K_INTEGER : kind;
}

std::string Contents::name_of(ctf_id_t type) const {
  const bool is_slice = ctf_ext_type_kind_unsliced(dict(), type) == CTF_K_SLICE;
  const char* name = ctf_type_name_raw(
      dict(), is_slice ? ctf_type_resolve(dict(), ctf_type_reference(dict(), type)) : type);
  if (is_slice)
    return formatted("%s:%" PRIu64, name && *name ? name : "int", extent_of(dict(), type).bits);
  return name ? name : "(?)";
}

Signature Contents::signature_of(ctf_id_t type) const {
  std::optional<Signature> signature = tools::signature_of(dict(), type);
  if (!signature)
    fail_for_dict();
  return std::move(*signature);
}

void Contents::for_each_member(
    ctf_id_t type, const std::function<void(const char*, ctf_id_t, unsigned long)>& visit) const {
  using Visit = std::remove_cvref_t<decltype(visit)>;
  const auto pass_on = [](const char* name, ctf_id_t member, unsigned long offset, void* to) {
    (*static_cast<Visit*>(to))(name, member, offset);
    return 0;
  };
  checked(ctf_member_iter(dict(), type, pass_on, const_cast<Visit*>(&visit)));
}

std::vector<Enumerator> Contents::enumerators(ctf_id_t type) const {
  return all_of(enumerators_of(dict(), type));
}

std::vector<ctf_ext_entry_t> Contents::entries(bool are_functions) const {
  std::vector<ctf_ext_entry_t> all(
      checked(ctf_ext_stored_entries(dict(), are_functions, nullptr, 0)));
  // Both calls give the same warnings.
  discard_queued(dict());
  checked(ctf_ext_stored_entries(dict(), are_functions, all.data(), all.size()));
  report_queued(path_, dict());
  return all;
}

const std::vector<ctf_ext_entry_t>& Contents::objects() const {
  return objects_ ? *objects_ : objects_.emplace(entries(false));
}

const std::vector<FunctionEntry>& Contents::functions() const {
  if (functions_)
    return *functions_;
  std::vector<FunctionEntry> typed;
  for (size_t position = 0; const ctf_ext_entry_t& entry : entries(true)) {
    if (entry.type != 0)
      typed.push_back({entry, position, signature_of(entry.type)});
    ++position;
  }
  return functions_.emplace(std::move(typed));
}

void Contents::for_each_string(const std::function<void(size_t, std::string_view)>& visit) const {
  const std::string_view all(reinterpret_cast<const char*>(layout_.body) + layout_.strings,
                             layout_.strings_size);
  for (size_t offset = 0; offset < all.size();) {
    const std::string_view text = all.substr(offset, all.find('\0', offset) - offset);
    visit(offset, text);
    offset += text.size() + 1;
  }
}

} // namespace tools
