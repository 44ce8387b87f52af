// The two policies by which a link shares types out, and what either gives.
#pragma once

#include "dedup/output.h"
#include "link/deduplicate.h"

namespace ctf {

struct LinkOutputs {
  struct Part {
    /// For a child, also its name in the archive, once made unique. The parent's may be null.
    const char* cu_name;
    Extension extension;
  };

  OutputFiller filler;
  Part parent;
  std::vector<Part> children{};
};

/// In exact_link.cc and gnu/link.cc. Neither changes `output`, but for its messages.
using LinkPolicy = LinkOutputs(std::span<const LinkInput> inputs, const LinkOptions& options,
                               Dict& output);
LinkPolicy link_exactly, link_like_gnu;

inline const char* name_for_child(const SourceDict& input) {
  return input.cu_name ? input.cu_name : "unnamed-CU";
}

/// For a child that is made only for a variable or symbol.
inline const char* name_for_spill(const SourceDict& input, const LinkOptions& options) {
  return options.spill_name ? options.spill_name(name_for_child(input)) : name_for_child(input);
}

} // namespace ctf
