// What becomes of a unit, or of several that share types. Its texts lie in the file.
#pragma once

#include "elf/symbols.h"

#include <ctf-ext.h>

namespace ctf::dwarf {

/// What the result cannot hold.
enum class Loss : uint8_t {
  vectors,
  atomics,
  unsized_atomics,
  byte_order,
  odd_numbers,
  odd_pointers,
  huge_arrays,
  variable_sizes,
  other_types,
  wide_enumerators,
  signs,
  huge_enumerators,
};
inline constexpr size_t loss_count = static_cast<size_t>(Loss::huge_enumerators) + 1;

/// The first few names of each loss. A type without a name gives an empty one.
class Losses {
public:
  static constexpr size_t most_names = 6;

  void note(Loss loss, const char* name) {
    constexpr size_t longest = 200;
    add_to(names_[static_cast<size_t>(loss)], {name, strnlen(name, longest)});
  }
  void add(const Losses& more) {
    for (size_t loss = 0; loss < loss_count; ++loss)
      for (const std::string_view name : more.names_[loss])
        add_to(names_[loss], name);
  }
  const std::vector<std::string_view>& operator[](Loss loss) const {
    return names_[static_cast<size_t>(loss)];
  }

private:
  static void add_to(std::vector<std::string_view>& names, std::string_view name) {
    // One more shows that the list is cut.
    if (names.size() <= most_names && std::ranges::count(names, name) == 0)
      names.push_back(name);
  }

  std::array<std::vector<std::string_view>, loss_count> names_;
};

/// A function or variable that may have a symbol.
struct Candidate {
  enum class Standing : uint8_t {
    placed,
    /// A definition that does not say where it is.
    unplaced,
    declared,
  };

  /// That which its symbol starts out with, and that in the source.
  const char* name;
  const char* source_name;
  /// The last part of its unit's name.
  const char* file;
  Place place;
  /// Of a variable; 0 if it is not known.
  uint64_t size;
  uint32_t type;
  uint32_t first_tag;
  uint32_t tag_count;
  Standing standing;
  bool is_function;
  bool is_external;
  bool is_in_function;
  /// It has a size, or a prototype.
  bool is_complete;
  /// Clang leaves out the parameters of a function that has no code.
  bool may_lack_parameters;
  /// It ends in an array of no elements, to which an initialiser can give some.
  bool may_be_longer;
};

/// Memory for outputs. It grows to blocks of huge pages, since faults would cost more than the
/// copy.
class Store {
public:
  template <class T> std::span<const T> keep(std::span<const T> items) {
    const size_t size = round_up(items.size_bytes(), alignof(std::max_align_t));
    if (size == 0)
      return {};
    if (blocks_.empty() || size > blocks_.back().size() - used_) {
      const size_t usual = blocks_.empty() ? 0 : std::min(2 * blocks_.back().size(), 2 * huge_page);
      blocks_.emplace_back(std::max(size, usual));
      used_ = 0;
    }
    void* copy = blocks_.back().data() + std::exchange(used_, used_ + size);
    return {static_cast<const T*>(std::memcpy(copy, items.data(), items.size_bytes())),
            items.size()};
  }

private:
  std::vector<Buffer> blocks_;
  size_t used_ = 0;
};

struct UnitOutput {
  std::string name;
  Bytes types;
  std::string_view strings;
  Bytes more_strings;
  std::span<const ctf_ext_detail_t> details;
  std::span<const Candidate> candidates;
  /// Those of the candidates.
  std::vector<ctf_ext_detail_t> tags;
  Losses losses;
};

} // namespace ctf::dwarf
