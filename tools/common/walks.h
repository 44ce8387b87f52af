// The library's iterators as ranges. A walk can stop early, so ask for its error afterwards:
//
//   auto members = members_of(dict, type);
//   for (const auto& [name, member_type, offset] : members)
//     ...
//   if (members.error())
#pragma once

#include "handles.h"

#include <array>
#include <string>
#include <vector>

namespace tools {

/// A range for one pass. `step` fills in the next item and returns true, or stores why it cannot.
template <class Item, class Step> class Walk {
public:
  explicit Walk(Step step) : step_(step) {}

  struct End {};
  struct Iterator {
    Walk* walk;
    Item& operator*() const { return walk->item_; }
    void operator++() { walk->advance(); }
    bool operator==(End) const { return !walk->has_item_; }
  };

  Iterator begin() {
    advance();
    return {this};
  }
  End end() const { return {}; }

  /// The code that cut the walk short, or 0.
  int error() const { return has_item_ || code_ == ECTF_NEXT_END ? 0 : code_; }

private:
  void advance() { has_item_ = step_(cursor_.get(), item_, code_); }

  Step step_;
  Cursor cursor_;
  Item item_{};
  bool has_item_ = false;
  int code_ = 0;
};

template <class Item, class Step> Walk<Item, Step> walk(Step step) {
  return Walk<Item, Step>(step);
}

/// For the iterators that leave their error on the dict.
template <class Item, class Step> auto walk_dict(ctf_dict_t* dict, Step step) {
  return walk<Item>([=](ctf_next_t** it, Item& item, int& code) {
    const bool has_item = step(it, item);
    if (!has_item)
      code = ctf_errno(dict);
    return has_item;
  });
}

struct ListedType {
  ctf_id_t id;
  int is_root;
};

/// Hidden types are included.
inline auto types_of(ctf_dict_t* dict) {
  return walk_dict<ListedType>(dict, [=](ctf_next_t** it, ListedType& type) {
    type.id = ctf_type_next(dict, it, &type.is_root, 1);
    return type.id != CTF_ERR;
  });
}

struct Member {
  const char* name;
  ctf_id_t type;
  ssize_t bit_offset;
};

inline auto members_of(ctf_dict_t* dict, ctf_id_t type) {
  return walk_dict<Member>(dict, [=](ctf_next_t** it, Member& member) {
    member.bit_offset = ctf_member_next(dict, type, it, &member.name, &member.type, 0);
    return member.bit_offset >= 0;
  });
}

struct Enumerator {
  const char* name;
  int64_t value;
  bool is_unsigned; ///< The value is then that of a uint64_t.

  std::string digits() const {
    return is_unsigned ? std::to_string(static_cast<uint64_t>(value)) : std::to_string(value);
  }
};

inline auto enumerators_of(ctf_dict_t* dict, ctf_id_t type) {
  return walk_dict<Enumerator>(dict, [=](ctf_next_t** it, Enumerator& enumerator) {
    if (!*it)
      enumerator.is_unsigned = ctf_ext_enum_unsigned(dict, type) == 1;
    enumerator.name = ctf_ext_enum_next(dict, type, it, &enumerator.value);
    return enumerator.name != nullptr;
  });
}

struct Binding {
  const char* name;
  ctf_id_t type;
};

/// One of the tables that give names their types, with what each command calls it.
struct Table {
  enum { variables, objects, functions } holds;
  const char* title;
  const char* json_key;
  const char* entry_noun;
};

inline constexpr std::array binding_tables{
    Table{Table::variables, "Variables", "variables", "variable"},
    Table{Table::objects, "Data objects", "objects", "data symbol"},
    Table{Table::functions, "Functions", "functions", "function symbol"},
};

inline auto bindings_of(ctf_dict_t* dict, const Table& table) {
  return walk_dict<Binding>(dict, [dict, holds = table.holds](ctf_next_t** it, Binding& binding) {
    binding.type = holds == Table::variables
                       ? ctf_variable_next(dict, it, &binding.name)
                       : ctf_symbol_next(dict, it, &binding.name, holds == Table::functions);
    return binding.type != CTF_ERR;
  });
}

/// The labels, each with its last type. They are gathered first, since ctf_label_next gives only
/// names, and those may repeat.
class Labels {
public:
  explicit Labels(ctf_dict_t* dict) {
    if (ctf_label_iter(dict, add, this) != 0 && ctf_errno(dict) != ECTF_NOLABELDATA)
      error_ = ctf_errno(dict);
  }

  auto begin() const { return labels_.begin(); }
  auto end() const { return labels_.end(); }
  int error() const { return error_; }

private:
  static int add(const char* name, const ctf_lblinfo_t* info, void* self) {
    static_cast<Labels*>(self)->labels_.push_back({name, info->ctb_type});
    return 0;
  }

  std::vector<Binding> labels_;
  int error_ = 0;
};

struct QueuedMessage {
  Malloced<char> text;
  int is_warning;
};

/// Takes them off the dict's queue, or off that of failed opens if it is null.
inline auto messages_of(ctf_dict_t* dict) {
  return walk<QueuedMessage>([=](ctf_next_t** it, QueuedMessage& message, int& code) {
    message.text.reset(ctf_errwarning_next(dict, it, &message.is_warning, &code));
    return message.text != nullptr;
  });
}

struct NamedDict {
  const char* name;
  Dict dict;
};

/// Stops at the first member that does not open.
inline auto dicts_of(ctf_archive_t* archive) {
  return walk<NamedDict>([=](ctf_next_t** it, NamedDict& member, int& code) {
    member.dict.reset(ctf_archive_next(archive, it, &member.name, 0, &code));
    return member.dict != nullptr;
  });
}

enum class Lookup { by_name, by_enumerator };

struct FoundType {
  Dict dict;
  ctf_id_t type;
};

/// The types in any member that have this name, or an enumerator of this name.
inline auto types_called(ctf_archive_t* archive, const char* name, Lookup lookup) {
  return walk<FoundType>([=](ctf_next_t** it, FoundType& found, int& code) {
    ctf_dict_t* dict = nullptr;
    found.type = lookup == Lookup::by_name
                     ? ctf_ext_arc_lookup_next(archive, name, it, &dict, &code)
                     : ctf_arc_lookup_enumerator_next(archive, name, it, nullptr, &dict, &code);
    found.dict.reset(dict);
    return found.type != CTF_ERR;
  });
}

} // namespace tools
