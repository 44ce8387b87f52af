// The text that a dump gives for a type.
#pragma once

#include "dump/text_sizes.h"
#include "query/member_walk.h"

namespace ctf {

class TypeText {
public:
  explicit TypeText(const Dict& dict) : dict_(dict) {}

  /// Call before each item: the dict may have changed since the last.
  void forget_if_stale();
  /// The type and then each that it refers to. With `braces`, each is wrapped in them.
  bool append_chain(TypeId id, bool braces, Text& out);
  /// An item of the type section: the chain, then a line for each member or enumerator.
  bool append_item(Type type, Text& out);

private:
  /// One type's text in pool_. Member lines insert the width of a bit-field after the name.
  struct Entry {
    uint32_t start;
    uint32_t name_end;
    uint32_t end;
    uint32_t bit_width; ///< One more than the width, or 0 if lines show none.
  };

  void forget_entries();
  bool is_oversized(const Text& item) const;
  void warn_of_length() const;
  bool may_fit(TextSizes& sizes, Type type);
  bool is_long_chain(TypeId id) const;
  Entry& cell_of(TypeId id);
  Result<Entry> entry_of(TypeId id);
  Result<Entry> describe(TypeId id);
  std::string_view pooled(uint32_t first, uint32_t last) const {
    return {pool_.view().data() + first, last - first};
  }
  bool append_member(const NamedMember& member, size_t indent, Text& out);
  bool append_members(Type type, size_t indent, Text& out);
  bool append_enumerators(Type type, size_t indent, Text& out);

  const Dict& dict_;
  uint64_t epoch_ = 0;
  // A few types make up most member lines, so each is described once.
  Text pool_;
  // A child reaches few of its parent's types, so only the dict's own have a cell each.
  ByIndex<std::vector<Entry>> own_entries_;
  IntegerMap<TypeId, Entry> inherited_entries_;
  // Measuring starts with the first item that is deep or fails, so most dumps never pay for it.
  TextSizes chains_{dict_, TextSizes::Shape::chain};
  TextSizes nests_{dict_, TextSizes::Shape::nest};
};

} // namespace ctf
