// Renaming inputs, and gathering several under one name, before a link.
#pragma once

#include "link/deduplicate.h"

namespace ctf {

/// The dicts that were added to a link under one name.
struct InputGroup {
  const char* name;
  std::vector<LinkInput> dicts;
};

class CuMappings {
public:
  /// Mapping a source again replaces its target.
  void add(const char* source, const char* target);
  bool empty() const { return targets_.empty(); }

  /// The name itself if it is not mapped.
  const char* translate(const char* name) const;
  /// In GNU's table order.
  std::vector<const char*> targets() const;

  /// The inputs of the final link.
  std::vector<LinkInput> apply(std::vector<InputGroup> groups, bool omit_variables,
                               int data_model) const;

private:
  Arena names_;
  std::vector<const char*> targets_;
  /// Both hold one more than a position in targets_.
  NameMap by_target_;
  NameMap by_source_;
};

} // namespace ctf
