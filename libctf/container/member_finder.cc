#include "container/member_finder.h"

#include "container/archive.h"

namespace ctf {
namespace {

/// Null if the member is damaged.
const Dict* member_at(const Archive& archive, size_t number) {
  try {
    return &archive.shared(number);
  } catch (const Failure&) {
    return nullptr;
  }
}

template <class Visit> void for_each_type_name(const Dict& dict, Visit visit) {
  for (const Type type : dict.own_types()) {
    const Record record = type.record();
    if (record.name_space() != Namespace::none && *type.name())
      visit(type.name());
    for (uint32_t at = 0; record.kind() == Kind::enumeration && at < record.vlen(); ++at)
      visit(dict.strings()[record.enumerator(at).name]);
  }
}

template <class Visit> void for_each_symbol_name(const Dict& dict, Visit visit) {
  for (const Bindings* table : {&dict.objects(), &dict.functions()})
    for (size_t at = 0; !table->is_positional() && at < table->size(); ++at)
      visit((*table)[at].name);
}

/// Whether the names of its entries tell which symbols of `first`'s table the dict has types for.
bool names_tell(const Dict& dict, const Dict& first) {
  for (const Bindings* table : {&dict.objects(), &dict.functions()})
    if (table->is_positional() && !(table->stored().types.empty() && table->added().empty()))
      return false;
  return dict.symbols().size() == first.symbols().size() &&
         dict.symbols().order == first.symbols().order;
}

uint64_t key_of(const Dict* dict) { return reinterpret_cast<uintptr_t>(dict); }

} // namespace

void MemberFinder::build(const Archive& archive, Subject subject, Index& into) const {
  has_changed_.get([&](std::shared_ptr<std::atomic<bool>>& flag) {
    flag = std::make_shared<std::atomic<bool>>();
    for (size_t number = 0; number < archive.size(); ++number)
      if (const Dict* dict = member_at(archive, number))
        dict->indexes().watch(flag);
  });
  const Dict* first = member_at(archive, 0);
  // A child answers for its parent's symbols, which matters only if it is asked before that.
  IntegerMap<uint64_t, bool> is_passed;
  for (size_t number = 0; number < archive.size(); ++number) {
    const Dict* dict = member_at(archive, number);
    const auto note = [&](const HashedName& name) {
      into.holders.push_back(uint64_t{name.hash} << 32 | number);
    };
    bool is_always_asked = !dict;
    if (dict && subject == Subject::symbols) {
      for_each_symbol_name(*dict, note);
      is_always_asked = number == 0 || !first || !names_tell(*dict, *first);
      if (dict->parent())
        is_always_asked |= !std::exchange(is_passed[key_of(dict->parent())], true);
      is_passed[key_of(dict)] = true;
    } else if (dict) {
      for_each_type_name(*dict, note);
    }
    if (is_always_asked)
      into.always_asked.push_back(number);
  }
  into.always_asked.push_back(archive.size());
  std::ranges::sort(into.holders);
}

size_t MemberFinder::next(const Archive& archive, Subject subject, const HashedName& name,
                          size_t from) const {
  constexpr size_t few_members = 16;
  constexpr size_t scans_worth_an_index = 4;
  const size_t count = archive.size();
  if (from >= count || count <= few_members || count > UINT32_MAX)
    return from;
  const Lazy<Index>& lazy = indexes_[static_cast<size_t>(subject)];
  if (!lazy.peek() && members_asked_++ < scans_worth_an_index * count)
    return from;
  const Index& index = lazy.get([&](Index& into) { build(archive, subject, into); });
  if (**has_changed_.peek())
    return from;
  const size_t certain = *std::ranges::lower_bound(index.always_asked, from);
  const auto holder = std::ranges::lower_bound(index.holders, uint64_t{name.hash} << 32 | from);
  if (holder == index.holders.end() || *holder >> 32 != name.hash)
    return certain;
  return std::min<size_t>(certain, static_cast<uint32_t>(*holder));
}

void MemberFinder::forget() {
  for (Lazy<Index>& index : indexes_)
    index.reset();
  members_asked_ = 0;
  has_changed_.reset();
}

} // namespace ctf
