#pragma once

#include "survey/selection.h"

namespace ctf::source {

struct HeaderRequest {
  /// What is only pointed to is defined too.
  bool expands = false;
  bool keeps_utf8 = false;
  bool is_for_bpf = false;
};

/// The text, and a NUL after it.
Buffer make_header(survey::Selection& selection, const HeaderRequest& request);

} // namespace ctf::source
