// One pass over a unit, which notes where the DIEs that matter are, and reads none of their values.
#pragma once

#include "die/abbreviations.h"

namespace ctf::dwarf {

struct Unit;

/// A DIE that matters. Its children are those that lie in it, with no other node between.
struct Node {
  /// Of its values, in the unit.
  uint32_t values;
  /// The first node that does not lie in it.
  uint32_t end;
  uint32_t abbreviation;
  Tag tag;
  /// It lies in a function.
  bool is_local;
};

/// What the first DIE of a unit says. A missing text is null.
struct Root {
  const char* name = nullptr;
  const char* comp_dir = nullptr;
  const char* dwo_name = nullptr;
  std::optional<uint64_t> dwo_id;
  /// 0 for a partial unit, which takes that of its importers.
  uint64_t language = 0;
  /// The major one, or 0 for another compiler.
  unsigned clang_version = 0;
  bool has_children = false;
  uint64_t str_offsets_base = 0;
  uint64_t addr_base = 0;
  uint64_t rnglists_base = 0;
  uint64_t ranges_base = 0;
  Place base_address{};

  bool is_c() const;
};

/// It can be used for one unit after another.
class Scan {
public:
  /// Reads the first DIE. A unit that has none gets no nodes.
  void start(const Unit& unit, Expenses& expenses);
  /// Reads the rest.
  void finish(Expenses& expenses);
  /// A scan that any thread may use, for as long as the unit exists.
  static const Scan& shared(const Unit& unit, Budget& budget);

  const Unit& unit() const { return *unit_; }
  const Root& root() const { return root_; }
  const Abbreviations& abbreviations() const { return *abbreviations_; }
  std::span<const Node> nodes() const { return {nodes_.data(), count_}; }
  const Node& operator[](uint32_t node) const { return nodes_[node]; }
  const Abbreviation& abbreviation_of(uint32_t node) const {
    return abbreviations_->all()[nodes_[node].abbreviation];
  }
  bool has_types() const { return tags_seen_ & (bit_of(Tag::member) - 1); }
  bool has_imports() const { return tags_seen_ & bit_of(Tag::import); }
  bool has_tags() const {
    // What is imported can have the chains that this unit cites.
    return tags_seen_ &
           (bit_of(Tag::child_annotation) | bit_of(Tag::chained_annotation) | bit_of(Tag::import));
  }

  /// The nodes that have one of those tags. They lie in `room`.
  std::span<const uint32_t> select(uint32_t tags, std::vector<uint32_t>& room) const;

  /// The node of the DIE that starts at that offset of the unit, or 0.
  uint32_t node_at(uint64_t offset) const {
    if (offset / 32 >= starts_.size())
      return 0;
    const auto [bits, before] = starts_[offset / 32];
    const uint32_t bit = 1U << offset % 32;
    return bits & bit ? before + count_ones(bits & (bit - 1)) : 0;
  }

private:
  /// Of 32 bytes of the unit: which ones start a node, and how many nodes come earlier.
  struct Starts {
    uint32_t bits;
    uint32_t before;
  };
  /// A DIE whose children are being read.
  struct Parent {
    /// 0 if it is no node.
    uint32_t node;
    /// The tags that matter there.
    uint32_t wanted;
    bool is_local;
  };

  /// Without the instruction, std::popcount is a call.
  static constexpr uint32_t count_ones(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
  }
  Stride pass_die(Cursor& cursor, uint64_t code) const;
  void read_root();

  const Unit* unit_ = nullptr;
  Root root_;
  const Abbreviations* abbreviations_ = nullptr;
  std::unique_ptr<Abbreviations> own_abbreviations_;
  std::vector<Node> nodes_;
  uint32_t count_ = 0;
  std::vector<Starts> starts_;
  std::vector<Parent> parents_;
  uint32_t tags_seen_ = 0;
  /// Null if the first DIE has no children.
  const std::byte* after_root_ = nullptr;
};

} // namespace ctf::dwarf
