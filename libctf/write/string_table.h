#pragma once

#include "model/strings.h"
#include "support/flat_table.h"

namespace ctf {

/// Lays out the string table of a dict that is being written. The dict's last table is kept as
/// it is, and other strings follow it, sorted and once each. Their offsets are known only at the
/// end, so the words that refer to them are filled in then.
class StringTableWriter {
public:
  /// `external` gives the references of strings that the ELF file holds; it may be null.
  StringTableWriter(const Strings& strings, const NameMap* external);

  /// Makes the word at `position` of `out` refer to that text.
  void refer(Buffer& out, size_t position, const char* text);
  /// As refer, for a word that holds one of the dict's own references.
  void translate(Buffer& out, size_t position);

  /// Completes those words, and returns the table.
  Buffer finish(Buffer& out);

private:
  uint32_t enlist(const char* text);
  void defer(Buffer& out, size_t position, uint32_t handle);
  NameMap index_kept_strings() const;

  const Strings& strings_;
  const NameMap* external_;
  StringSection kept_;
  /// Stored references below this stay valid.
  size_t unchanged_;
  /// A handle is one more than a position here.
  Table<const char*> texts_;
  Table<uint32_t> added_handles_;
  IntegerMap<StringRef> other_handles_;
  Table<uint32_t> deferred_;
};

} // namespace ctf
