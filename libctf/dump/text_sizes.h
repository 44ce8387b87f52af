// How much text a chain or a nest of members would make, found without making it. An item grows
// with the square of its depth, so finding out by trying would take hours on a small file.
#pragma once

#include "query/types.h"

#include <functional>

namespace ctf {

class TextSizes {
public:
  enum class Shape : uint8_t { chain, nest };
  enum class Verdict : uint8_t { unmeasured, being_measured, may_fit, too_long, loops, damaged };
  /// The length of one type's description, or nothing if it has none.
  using Describe = std::function<std::optional<size_t>(TypeId)>;

  /// Spaces for each level of a nest.
  static constexpr size_t indent_step = 4;

  TextSizes(const Dict& dict, Shape shape) : dict_(dict), shape_(shape) {}

  /// Each type is measured once, however many lead to it.
  Verdict measure(Type type, const Describe& describe);
  /// For a type that failed when it was tried. Whatever leads to it then fails too.
  void refuse(TypeId id, Verdict verdict) { sizes_[id].verdict = verdict; }
  bool is_empty() const { return sizes_.size() == 0; }
  void forget() { sizes_ = {}; }

private:
  /// Leaves out the offsets, so the real text is a little longer.
  struct Size {
    uint32_t parts;
    uint32_t bytes;
    Verdict verdict;
  };
  /// A link of a chain, or a line for a member.
  struct Part {
    TypeId described;
    size_t other_bytes;
    std::optional<Type> followed_by;
  };
  struct Level {
    Type type;
    uint32_t next_part;
    Size size;
  };

  uint32_t part_count(Type type) const;
  Result<Part> part_of(Type type, uint32_t at) const;
  Verdict add(Size& total, const Part& part, Size following, const Describe& describe) const;
  Verdict measure_levels(std::vector<Level>& levels, const Describe& describe);

  const Dict& dict_;
  Shape shape_;
  IntegerMap<TypeId, Size> sizes_;
};

/// The type that a dump shows after this one's arrow.
inline std::optional<TypeId> next_in_chain(Type type) {
  if (type.kind() == Kind::array)
    return type.record().array().element;
  const Result<TypeId> reference = reference_of(type);
  return reference ? std::optional(*reference) : std::nullopt;
}

} // namespace ctf
