// Finding symbols, enumerators and types in all the members of an archive.
#include "api/iterator.h"
#include "query/c_numbers.h"
#include "query/c_tokens.h"
#include "query/lookup.h"
#include "query/symbols.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

using Subject = MemberFinder::Subject;

HashedName name_of(const Dict&, const HashedName& name) { return name; }
HashedName name_of(const Dict& dict, size_t index) {
  return index < dict.symbols().size() ? dict.symbols()[index].name : "";
}

Dict& readable_member(const Archive& archive, size_t index) {
  Dict& dict = archive.shared(index);
  dict.check_readable();
  return dict;
}

/// The first member that knows the symbol, which is an index or a name.
template <class Symbol>
Result<ctf_dict_t*> find_symbol(const Archive& archive, const Symbol& symbol, ctf_id_t* type) {
  if (!archive.is_bare()) {
    if (!(std::is_same_v<Symbol, HashedName> ? archive.names_its_symbols() : archive.has_symbols()))
      return Error{ECTF_NOSYMTAB};
    give(type, CTF_ERR);
  }
  std::optional<HashedName> name;
  for (size_t index = 0; index < archive.size();) {
    Dict& dict = readable_member(archive, index);
    const Result<TypeId> found = type_of_symbol(dict, symbol);
    if (found.failed_with(ECTF_NOTYPEDAT)) {
      if (!name)
        name = name_of(dict, symbol);
      index = archive.finder().next(archive, Subject::symbols, *name, index + 1);
      continue;
    }
    give(type, CTF_TRY(found).value);
    return hand_over(DictRef(&dict));
  }
  return Error{ECTF_NOTYPEDAT};
}

/// One step of a search through every member. `find(dict, position)` gives a member's next match,
/// or 0 when it has no more. With `name`, only a member that has a type or enumerator so called can
/// have one.
template <class Find>
Result<ctf_id_t> search_archive(const Archive& archive, Iteration iteration, ctf_next_t** handle,
                                ctf_dict_t** owner, const std::optional<HashedName>& name,
                                Find find) {
  return iterate(handle, iteration, &archive, [&](ctf_next& state) -> Result<ctf_id_t> {
    for (; state.member < archive.size(); ++state.member, state.position = 0) {
      if (name && state.position == 0)
        state.member =
            archive.finder().next(archive, Subject::types_and_enumerators, *name, state.member);
      if (state.member == archive.size())
        break;
      Dict& dict =
          *passing_damage(state.member, [&](size_t at) { return &readable_member(archive, at); });
      if (const TypeId id = find(dict, state.position)) {
        if (owner)
          *owner = hand_over(DictRef(&dict));
        return ctf_id_t{id.value};
      }
    }
    return Error{ECTF_NEXT_END};
  });
}

class NameSearch {
public:
  explicit NameSearch(const char* text) : text_(text) {
    Tokens tokens(text);
    if (const Namespace space = namespace_of_keyword(tokens.peek()); space != Namespace::ordinary) {
      space_ = space;
      tokens.take();
    }
    const std::string_view word = tokens.at_word() ? tokens.take() : "";
    if (!word.empty() && tokens.peek().empty())
      word_ = word;
  }

  /// The name that every match has, or has an enumerator of, if there is one.
  std::optional<HashedName> required_name() const {
    return word_ && !NumberWords().add(word_->text) ? word_ : std::nullopt;
  }

  /// The dict's next own match, or 0. `position` starts at 0, and counts the types passed.
  TypeId next(const Dict& dict, size_t& position) const {
    constexpr size_t finished = SIZE_MAX;
    if (position > dict.types().size())
      return {};
    TypeId id = word_ ? dict.indexes().catalog().first_named(*word_) : TypeId();
    if (!id) {
      // One word can still be a spelling of another name, as "unsigned" is.
      id = space_ && word_ ? TypeId() : lookup_by_name(dict, text_).value_or(TypeId());
      position = finished;
      return dict.owns(id) ? id : TypeId();
    }
    const Catalog& catalog = dict.indexes().catalog();
    if (position != 0)
      id = catalog.next_named(TypeIndex(position - 1));
    while (id && space_ && dict.own(id).record().name_space() != *space_)
      id = catalog.next_named(dict.own(id).index);
    position = id ? dict.own(id).index.value + 1 : finished;
    return id;
  }

private:
  const char* text_;
  std::optional<Namespace> space_;
  std::optional<HashedName> word_;
};

} // namespace

CTF_API ctf_dict_t* ctf_arc_lookup_symbol(ctf_archive_t* handle, unsigned long symbol_index,
                                          ctf_id_t* type, int* error) {
  return on_archive<ctf_dict_t*>(handle, error, [&](const Archive& archive) {
    const std::optional<const Claim*> claim = archive.claim_on(symbol_index);
    if (!claim)
      return find_symbol(archive, size_t{symbol_index}, type);
    give(type, *claim ? (*claim)->type.value : CTF_ERR);
    if (!*claim)
      return Result<ctf_dict_t*>(Error{ECTF_NOTYPEDAT});
    return Result<ctf_dict_t*>(hand_over(DictRef(const_cast<Dict*>((*claim)->dict))));
  });
}

CTF_API ctf_dict_t* ctf_arc_lookup_symbol_name(ctf_archive_t* handle, const char* name,
                                               ctf_id_t* type, int* error) {
  return on_archive<ctf_dict_t*>(handle, error, [&](const Archive& archive) {
    return name ? find_symbol(archive, HashedName(name), type) : Error{EINVAL};
  });
}

CTF_API ctf_id_t ctf_arc_lookup_enumerator_next(ctf_archive_t* handle, const char* name,
                                                ctf_next_t** iterator, int64_t* value,
                                                ctf_dict_t** owner, int* error) {
  return on_archive<ctf_id_t>(handle, error, [&](const Archive& archive) {
    const auto find = [&](const Dict& dict, size_t& position) -> TypeId {
      TypeIndex from(position);
      const std::optional<EnumeratorMatch> match = next_enumerator(dict, name, from);
      position = from.value;
      if (match)
        give(value, match->value);
      return match ? match->type : TypeId();
    };
    return name ? search_archive(archive, Iteration::archive_enumerators, iterator, owner, name,
                                 find)
                : Error{EINVAL};
  });
}

CTF_API ctf_id_t ctf_ext_arc_lookup_next(ctf_archive_t* handle, const char* name,
                                         ctf_next_t** iterator, ctf_dict_t** owner, int* error) {
  return on_archive<ctf_id_t>(handle, error, [&](const Archive& archive) -> Result<ctf_id_t> {
    if (!name)
      return Error{EINVAL};
    const NameSearch search(name);
    return search_archive(
        archive, Iteration::archive_names, iterator, owner, search.required_name(),
        [&](const Dict& dict, size_t& position) { return search.next(dict, position); });
  });
}
