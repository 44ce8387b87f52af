// C declarations, and lookup across an archive.
#include "api/iterator.h"
#include "query/c_tokens.h"
#include "query/declaration.h"
#include "query/lookup.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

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

  /// The dict's next own match after `position`, which starts at 0 and is moved on; else 0.
  TypeId next(const Dict& dict, size_t& position) const {
    constexpr size_t spelled_out = SIZE_MAX;
    if (position == spelled_out || position > dict.records.size())
      return 0;
    const uint32_t first = word_ ? dict.indexes.catalog().first_named(*word_) : 0;
    if (first == 0) {
      // One word can still be a spelling of another name, as "unsigned" is.
      position = spelled_out;
      const TypeId id = space_ && word_ ? 0 : lookup_by_name(dict, text_).value_or(0);
      return dict.owns(id) ? id : 0;
    }
    const Catalog& catalog = dict.indexes.catalog();
    while ((position = position == 0 ? first : catalog.next_named(position)) != 0)
      if (!space_ || dict.records[position - 1].name_space() == *space_)
        return dict.id_at(position - 1);
    return 0;
  }

private:
  const char* text_;
  std::optional<Namespace> space_;
  std::optional<HashedName> word_;
};

} // namespace

CTF_API char* ctf_ext_type_declaration(ctf_dict_t* handle, ctf_id_t id, const char* name) {
  return on_dict<char*>(handle, [&](const Dict& dict) -> Result<char*> {
    Text text;
    CTF_TRY(append_declaration(dict, id, name ? name : "", text));
    return malloc_copy(text.view());
  });
}

CTF_API ctf_id_t ctf_ext_arc_lookup_next(ctf_archive_t* handle, const char* name,
                                         ctf_next_t** iterator, ctf_dict_t** owner, int* error) {
  return on_archive<ctf_id_t>(handle, error, [&](const Archive& archive) -> Result<ctf_id_t> {
    if (!name)
      return Error{EINVAL};
    const NameSearch search(name);
    return search_members(
        archive, Iteration::archive_names, iterator, owner,
        [&](const Dict& dict, size_t& position) { return search.next(dict, position); });
  });
}
