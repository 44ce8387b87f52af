// The state behind the ctf_link functions, kept with the output dict.
#pragma once

#include "link/cu_mappings.h"
#include "link/reported.h"

namespace ctf {

/// A file that has been added to a link.
class LinkFile {
public:
  virtual ~LinkFile() = default;
  /// Its dicts, the one named .ctf first. None if it has no CTF.
  virtual std::vector<DictRef> open() = 0;
  /// Called once the link has accepted the file.
  virtual void take_ownership() = 0;
  /// Tells one archive from another.
  virtual const void* identity() const = 0;
};

class Linker final : public Attachment {
public:
  static Linker& of(Dict& dict) {
    std::unique_ptr<Attachment>& attached = dict.attached().linker;
    if (!attached)
      attached = std::make_unique<Linker>(dict);
    return static_cast<Linker&>(*attached);
  }
  explicit Linker(Dict& output) : output_(output) {}

  /// Adding a file again does nothing.
  Status add_file(const char* name, std::unique_ptr<LinkFile> file);
  Status add_mapping(const char* source, const char* target);
  /// The table is borrowed until the link is done.
  Status set_symbols(const SymbolTable& table);
  /// It may replace the dicts of the inputs, once they are open.
  using Narrowing = std::function<void(std::span<InputGroup>)>;
  Status set_narrowing(Narrowing narrowing);
  void link(int flags);
  /// The parent, then the children. Those of `threshold` bytes or more are compressed.
  std::vector<NamedOutput> write(const FormatWriter& writer, size_t threshold);

  Reported reported;
  /// Children made later do not refer to the strings reported so far.
  void note_strings_reported() { children_sharing_strings_ = children_.size(); }

private:
  struct NamedFile {
    const char* name;
    std::unique_ptr<LinkFile> file;
  };

  std::vector<InputGroup> open_files();
  LinkOptions options_for(int flags) const;
  WriteRequest request_for(const Dict& dict, bool shares_strings) const;
  const char* changed_name(const char* name);

  Dict& output_;
  Arena names_;
  std::vector<NamedFile> files_;
  /// One more than a position in files_.
  NameMap by_name_;
  IntegerMap<uint64_t, bool> owned_;
  CuMappings mappings_;
  std::optional<OutputSymbols> symbols_;
  Narrowing narrowing_;
  bool has_linked_ = false;
  bool keeps_all_symbols_ = false;
  std::vector<LinkedChild> children_;
  size_t children_sharing_strings_ = 0;
};

} // namespace ctf
