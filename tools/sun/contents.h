// What ctfdump's parts read of a dict. Each function ends the command if the dict is damaged.
#pragma once

#include "types.h"
#include "walks.h"

#include <functional>

namespace tools {

struct FunctionEntry : ctf_ext_entry_t {
  /// Among all the entries, with or without a type.
  size_t position;
  Signature signature;
};

class Contents {
public:
  /// The dict must outlive this. `path` is for messages.
  Contents(ctf_dict_t* dict, const char* path);

  /// Its arrays nest outermost first.
  ctf_dict_t* dict() const { return dict_.get(); }
  const char* path() const { return path_; }
  const ctf_ext_layout_t& layout() const { return layout_; }

  /// Passes on the result of a call on the dict, unless that has failed.
  template <class Number> Number checked(Number result) const {
    if (result == static_cast<Number>(-1))
      fail_for_dict();
    return result;
  }

  std::vector<ListedType> types() const;
  /// To these two, a bit-field of another format is an integer such as "int:3", as in Sun's.
  int kind_of(ctf_id_t type) const;
  std::string name_of(ctf_id_t type) const;
  Signature signature_of(ctf_id_t type) const;
  /// The offsets are unsigned: some producers fill their upper halves with ones.
  void
  for_each_member(ctf_id_t type,
                  const std::function<void(const char*, ctf_id_t, unsigned long)>& visit) const;
  std::vector<Enumerator> enumerators(ctf_id_t type) const;

  /// Each is read, and gives its warnings, at its first use.
  const std::vector<ctf_ext_entry_t>& objects() const;
  /// Those that have types.
  const std::vector<FunctionEntry>& functions() const;
  /// Calls `visit(offset, text)`.
  void for_each_string(const std::function<void(size_t, std::string_view)>& visit) const;

private:
  [[noreturn]] void fail_for_dict() const;
  template <class Item, class Step> std::vector<Item> all_of(Walk<Item, Step> walk) const;
  std::vector<ctf_ext_entry_t> entries(bool are_functions) const;

  Dict dict_;
  const char* path_;
  ctf_ext_layout_t layout_{};
  mutable std::optional<std::vector<ctf_ext_entry_t>> objects_;
  mutable std::optional<std::vector<FunctionEntry>> functions_;
};

} // namespace tools
