#pragma once

#include "model/ids.h"
#include "model/origin.h"

namespace ctf {

/// State that a higher layer keeps with a dict.
struct Attachment {
  virtual ~Attachment() = default;
};

class Dict;
struct DictParts;

/// The file's numbers for the first `count` of a dict's types.
struct FileIds {
  uint32_t first = 0;
  uint32_t count = 0;
};

struct FormatStamp {
  /// The number by which the C interface knows the format, and the file's version of it.
  int format_number = 0;
  int version = 0;
};

/// Where the parts of a file lie. The offsets are in the body, which is not compressed.
struct FileLayout {
  size_t header_size = 0;
  Bytes body;
  size_t labels = 0;
  size_t objects = 0;
  size_t functions = 0;
  size_t types = 0;
  size_t strings = 0;
  size_t strings_size = 0;
};

/// How an opened dict was stored. It describes the file, and its sizes scale the limits. No answer
/// about a type depends on it.
struct StoredForm : FormatStamp {
  endian order = endian::native;
  bool is_compressed = false;
  /// How much of `data` the dict takes up, and its size without header or compression.
  size_t length = 0;
  uint64_t body_size = 0;
  FileLayout layout;
  /// The symbol table is not the one that the dict asks for, which the file lacks.
  bool has_stand_in_symbols = false;
  /// The file has types for its function symbols, in a form that cannot be read.
  bool has_unread_functions = false;
  /// The data model comes from the file, and is no guess.
  bool knows_data_model = false;
  FileIds ids;
  /// Set for a child whose records cannot be read without its parent. It fills in the records,
  /// facts, strings, traits and file IDs, or throws a Failure. Without a parent there are no types.
  void (*read_against)(const Dict& child, const Dict* parent, DictParts& parts) = nullptr;

  StringRef cu_name;
  StringRef parent_name;
  StringRef parent_label;
  /// Whatever else its reader wants to remember.
  std::unique_ptr<const Attachment> header;

  ctf_sect_t data{"", nullptr, 0, 0};
  ctf_sect_t symbols{"", nullptr, 0, 0};
  ctf_sect_t strings{"", nullptr, 0, 0};
  /// May be null.
  std::shared_ptr<Origin> origin;

  void take_format_of(const FormatStamp& other) { FormatStamp::operator=(other); }
};

} // namespace ctf
