// Any file that the command line names, as plain bytes that can be read in any order.
#pragma once

#include "handles.h"
#include "paths.h"

#include <string_view>
#include <sys/types.h>

namespace tools {

/// Whether path names standard input, and so no place in a directory.
bool is_standard_input(std::string_view path);

/// The same for every name of a file.
using FileIdentity = std::pair<dev_t, ino_t>;
FileIdentity identity_of(const char* path);

class InputFile {
public:
  /// "-" is standard input. A pipe, or a file compressed with gzip, xz or zstd, is copied to
  /// memory. A pipe gives the same bytes each time that it is named.
  explicit InputFile(const char* path);

  /// The contents start at offset 0, wherever the descriptor stands.
  int contents() const { return copy_ ? copy_.get() : original_.get(); }
  /// The file itself, or -1 if it is not a regular one.
  int original() const { return original_.get(); }
  /// Such as "xz", or null.
  const char* compression() const { return compression_; }

private:
  Descriptor original_{-1};
  Descriptor copy_{-1};
  const char* compression_ = nullptr;
};

} // namespace tools
