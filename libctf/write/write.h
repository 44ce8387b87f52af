// The way out. Every write is a lowering, which fits a dict to what a format can hold and names
// what is lost, and then an encoder, which turns the result into bytes.
#pragma once

#include "model/dict.h"
#include "write/compress.h"

#include <optional>
#include <string>

namespace ctf {

struct SymbolEntries {
  /// In file order. Positional entries have no use for their names.
  std::vector<Binding> entries;
  bool is_positional = false;
};

/// The symbols and variables to be written.
struct WrittenBindings {
  SymbolEntries objects;
  SymbolEntries functions;
  std::vector<Binding> variables;
  bool follow_dynamic_table = true;
  /// Readers are told that the named entries are sorted.
  bool promise_order = false;
};

/// What only some writers do. <ctf-ext.h> describes each.
struct Refinements {
  bool is_lean = false;
  bool empties_enums = false;
  bool cuts_enums = false;
  bool stops_at_label = false;
  bool appends = false;

  struct ExtraMember {
    TypeId container;
    const char* name;
    TypeId type;
    uint64_t bit_offset;
  };
  std::optional<ExtraMember> extra_member{};
};

struct WriteRequest {
  endian order = endian::native;
  /// Types keep their places and the string table is extended, as ctf_write and a link do it. The
  /// IDs in the records are not checked. Otherwise all is laid out afresh.
  bool keeps_layout = false;
  /// Whether to pass on a flag that gives the order of the dict's arrays.
  bool keeps_array_flag = !settings().gnu_compatible;

  /// Whether to keep to the rules of the kernel that loads the format. The writer has a default.
  std::optional<bool> fits_kernel;

  /// How many threads may share the work.
  unsigned workers = 1;

  /// In place of the dict's own. A label of type 0 covers all the types.
  std::optional<std::vector<Binding>> labels;
  std::optional<WrittenBindings> bindings;
  /// The table whose order the symbols are to follow, and whether it is the dynamic one.
  std::optional<SymbolTable> symbols;
  bool symbols_are_dynamic = false;
  /// A format that can name its symbols does so, and readers will have that table or, if it is said
  /// to be dynamic, only its globals.
  bool names_symbols = false;
  /// References to the strings that the ELF file holds, which are then left out.
  const NameMapTo<StringRef>* external_strings = nullptr;

  /// What to leave out the types of.
  const Dict* parent = nullptr;
  /// How many of its types a child may cite. Any others are not in the parent's own file.
  size_t citable_types = SIZE_MAX;
  const char* parent_name = nullptr;
  const char* parent_label = nullptr;

  Refinements refinements;

  /// As ctf_write does it: in the host's byte order unless LIBCTF_WRITE_FOREIGN_ENDIAN is set, and
  /// with no labels.
  static WriteRequest plain();
};

/// A lowered dict. All of it fits the format, and has the IDs that the file will have.
struct Draft {
  /// Only its records, facts, traits and strings count. It is the dict itself, or else `copy`.
  const Dict* types = nullptr;
  DictRef copy;
  /// Another dict whose strings the copy may borrow.
  DictRef lender;
  WrittenBindings bindings;
  /// For a format that spells out each function symbol's signature: the entries lead here.
  DictRef signatures;
  std::vector<Binding> labels;
  /// All that there is, for a format whose records are unlike the model's.
  std::unique_ptr<Attachment> own_form;
  /// Null for what is not written.
  const char* parent_name = nullptr;
  const char* parent_label = nullptr;
  const char* cu_name = nullptr;
  bool flags_array_order = false;
  /// To be the first string, unless there is a table to extend.
  std::string remark;

  /// The string table to extend, if any.
  StringSection kept_strings;
  const NameMapTo<StringRef>* external_strings = nullptr;
  unsigned workers = 1;
};

struct Encoded {
  Buffer bytes;
  Buffer string_table;
};

struct FormatWriter {
  /// What is dropped by design is a warning on the dict. What does not fit is a Failure.
  /// It may move from the request.
  Draft (*lower)(const Dict& dict, WriteRequest& request);
  Encoded (*encode)(const Draft& draft, endian order);
  /// Null if the format has no compression.
  Buffer (*compress)(Bytes encoded, Deflater* deflate);
  /// It takes dicts whose arrays nest in any order. Others are given them outermost first.
  bool nests_arrays_itself = false;
  bool takes_refinements = false;
};

/// A dict's bytes on their way out. The dict is as it was until they are confirmed.
class Written {
public:
  Written() = default;
  Written(Dict& dict, const FormatWriter& writer, WriteRequest&& request);

  /// Leaves a dict of fewer than `threshold` bytes as it is.
  void compress(size_t threshold, Deflater* deflate = deflate_whole);

  Bytes bytes() const { return encoded_.bytes.bytes(); }
  /// The write has succeeded, so the next one that keeps the layout extends its strings.
  Buffer confirm() noexcept;

private:
  const FormatWriter* writer_ = nullptr;
  Dict* extended_ = nullptr;
  Encoded encoded_;
};

/// One of several dicts that are written together.
struct NamedOutput {
  const char* name;
  Written written;
};

/// Never empty, since a file holds a child exactly when it names a parent.
inline const char* written_parent_name(const char* name) {
  return name && *name ? name : placeholder_parent_name;
}

std::vector<Binding> sorted_by_name(const std::vector<Binding>& bindings);

} // namespace ctf
