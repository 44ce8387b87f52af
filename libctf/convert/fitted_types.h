// The part of a lowering that every format shares: which types are written, and under what IDs.
#pragma once

#include "convert/rewrite.h"
#include "convert/uniquify.h"
#include "write/write.h"

namespace ctf {

/// References to `type` lead to `other`, which has no stand-in itself.
struct StandIn {
  TypeIndex type;
  TypeIndex other;
};

/// What a format can hold of types.
struct Fitting {
  /// As in "the limit of CTF version 2".
  const char* title;
  IdSpace ids;
  /// How its readers will take the dict.
  Traits traits;
  /// The types to be written, in their order.
  std::vector<TypeIndex> (*order)(const Dict& dict);
  /// Adds exactly one type that stands for this one.
  std::function<void(Type type, Rewriter& out)> put;
  /// Types that are not written, since others say the same, in ascending order. May be null.
  std::vector<StandIn> (*stand_ins)(const Dict& dict) = nullptr;
};

std::vector<TypeIndex> own_order(const Dict& dict);

/// Fails with a message that names the type and the limit of the format with that title.
[[noreturn]] void refuse_type(int code, const Dict& dict, Type type, const char* problem,
                              const char* title, uint64_t limit);

/// A dict's types as the request wants them written.
class FittedTypes {
public:
  FittedTypes(const Dict& dict, const WriteRequest& request, const Fitting& fitting);

  const Dict& types() const { return copy_ ? *copy_ : dict_; }
  /// Both need a request that does not keep the layout.
  Type source_of(Type written) const;
  [[noreturn]] void refuse(int code, Type source, const char* problem, uint64_t limit) const;

  TypeId new_id(TypeId id) const;
  void renumber(std::vector<Binding>& bindings) const;

  /// With the labels, and the names of the unit and the parent.
  Draft draft(WrittenBindings bindings) const;

private:
  /// One dict's types in the format's order, and so with the IDs of a dict that stands alone.
  class Ordered {
  public:
    /// Annotations are left out, unless the types must keep their places.
    Ordered(const Dict& dict, const Fitting& fitting, bool keeps_places, size_t most = SIZE_MAX);
    size_t size() const { return order_.size(); }
    std::vector<TypeIndex> sorted_sources() const;
    Type source_at(TypeIndex place) const { return dict_.at(order_[place]); }
    /// Fails if the type is not written.
    TypeIndex place_of(TypeIndex index) const;
    TypeId standalone_id(TypeId id) const;
    DictRef copy(IdMap new_id, IdSpace ids) const;
    DictRef standalone_copy() const;

  private:
    const Dict& dict_;
    const Fitting& fitting_;
    ByIndex<std::vector<TypeIndex>> order_;
    ByIndex<std::vector<std::optional<TypeIndex>>> places_;
  };

  TypeId widened(TypeId id) const;
  TypeId parents_id(TypeId id) const;
  size_t usable_parent_types() const;
  /// Of the dict's own type at that position of kept_.
  TypeId kept_id(size_t position) const { return ids_.id_at(TypeIndex(adopted_ + position)); }
  void check_count() const;
  DictRef with_all_types();
  DictRef without_parents_types();
  std::vector<Binding> labels() const;
  const char* parent_label() const;

  const Dict& dict_;
  const WriteRequest& request_;
  const Fitting& fitting_;
  bool uniquifies_;
  IdSpace ids_;
  std::optional<Ordered> own_;
  std::optional<Ordered> parent_;
  /// How many of the parent's types are written too, before the dict's own.
  size_t adopted_ = 0;
  /// The places in own_ of the types that are written, ascending.
  ByIndex<std::vector<TypeIndex>> kept_;
  /// When uniquifying, the written ID for each place in own_.
  Matches final_ids_;
  /// When uniquifying, all the types. The copy borrows its strings.
  DictRef whole_;
  DictRef copy_;
};

} // namespace ctf
