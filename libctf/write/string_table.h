#pragma once

#include "write/write.h"

namespace ctf {

/// Lays out the string table of a draft. Its kept strings stay as they are, and the others follow,
/// sorted and once each. Their offsets are known only at the end, so the words that refer to them
/// are filled in then.
class StringTableWriter {
public:
  StringTableWriter(const Draft& draft, endian order);

  /// Makes the word at `position` of `out` refer to that text, which may be null.
  void refer(Buffer& out, size_t position, const char* text);
  /// As refer, for a reference in one of the draft's records.
  void refer(Buffer& out, size_t position, StringRef ref);

  /// Completes those words, and returns the table.
  Buffer finish(Buffer& out);

private:
  uint32_t enlist(const char* text);
  void defer(Buffer& out, size_t position, uint32_t handle);
  NameMap index_kept_strings() const;

  const Strings& strings_;
  const NameMapTo<StringRef>* external_;
  StringSection kept_;
  const std::string& remark_;
  endian order_;
  unsigned workers_;
  /// Stored references below this stay valid.
  size_t unchanged_;
  /// A handle is one more than a position here.
  Table<const char*> texts_;
  Table<uint32_t> added_handles_;
  IntegerMap<StringRef> other_handles_;
  Table<uint32_t> deferred_;
};

} // namespace ctf
