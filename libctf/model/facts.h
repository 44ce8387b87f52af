// What a file says of a type and a record has no room for. Readers note it, copies for writing
// carry it along, and whoever can use it asks. Most dicts have none, and pay nothing.
#pragma once

#include "model/details.h"
#include "support/lazy.h"

namespace ctf {

/// What is true or false of a whole type.
enum class Flag : uint8_t {
  /// Iteration passes over it: the reader made it, or the file does not count it as a type.
  unlisted,
  /// A forward whose file does not say what it stands for, so it is taken for a struct.
  implied_tag,
  /// An unlisted type that its file marks as root.
  marked_root,
  /// The library has placed its members, and added no padding after them. It is not packed.
  laid_out_here,
};

/// Details that a reader decodes at their first use, since most programs ask for none.
struct DeferredDetails {
  virtual ~DeferredDetails() = default;
  virtual void decode(Details& into) const = 0;

  Lazy<Details> decoded;
};

class Facts {
public:
  bool has(TypeIndex type, Flag flag) const { return flags_of(type) & bit_of(flag); }
  const Details& details() const;

  void set(TypeIndex type, Flag flag, bool value = true);
  /// For a reader's loop: after `expect(count)`, it can set the flags of any type below that.
  void expect(size_t count) { flags_.resize(count); }
  std::span<uint8_t> flags_from(TypeIndex type) { return std::span(flags_).subspan(type.value); }
  static constexpr uint8_t bit_of(Flag flag) { return 1U << static_cast<unsigned>(flag); }

  /// A dict's details are either all added or all deferred.
  void add(TypeIndex type, const Detail& detail) { details_.add(type, detail); }
  void reserve_details(size_t types, size_t details) { details_.reserve(types, details); }
  void defer(std::shared_ptr<const DeferredDetails> details) { deferred_ = std::move(details); }
  /// Gives `type` all the facts of another dict's type. The two dicts must share their strings.
  void copy(TypeIndex type, const Facts& source, TypeIndex source_type);
  void copy_flags(TypeIndex type, const Facts& source, TypeIndex source_type) {
    set_flags(type, source.flags_of(source_type));
  }

private:
  uint8_t flags_of(TypeIndex type) const { return type.value < flags_.size() ? flags_[type] : 0; }
  void set_flags(TypeIndex type, uint8_t flags);

  /// Ends at the last type that has had a flag.
  ByIndex<std::vector<uint8_t>> flags_;
  Details details_;
  std::shared_ptr<const DeferredDetails> deferred_;
};

} // namespace ctf
