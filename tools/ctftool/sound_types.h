#pragma once

#include "handles.h"

#include <vector>

namespace tools {

/// The types for which a query meets no loop and no limit. The query follows a chain of types, so
/// the first of each chain vouches for the others, which are not asked again.
class SoundTypes {
public:
  static SoundTypes for_names(ctf_dict_t* dict);
  static SoundTypes for_sizes(ctf_dict_t* dict);

  /// If not, the dict's last message says why.
  bool has(ctf_id_t type) const {
    return (type - first_ < known_.size() && known_[type - first_]) || query_(dict_, type) ||
           ctf_errno(dict_) != ECTF_CORRUPT;
  }

private:
  /// Returns false if it failed, and leaves the error on the dict.
  using Query = bool(ctf_dict_t* dict, ctf_id_t type);
  /// The type that the query goes on to, or CTF_ERR.
  using Next = ctf_id_t(ctf_dict_t* dict, ctf_id_t type);

  SoundTypes(ctf_dict_t* dict, Query* query, Next* next);

  ctf_dict_t* dict_;
  Query* query_;
  ctf_id_t first_ = 0;
  /// By the distance from the first ID.
  std::vector<bool> known_;
};

} // namespace tools
