// What a ctf_archive_t is: a CTF archive, or a bare dict posing as an archive of one member.
#pragma once

#include "container/archive_symbols.h"
#include "container/member_finder.h"
#include "container/open_dict.h"

#include <string>

namespace ctf {

class Archive {
public:
  /// Borrows `data` unless `origin` owns it.
  Archive(const ctf_sect_t& data, const SymbolSections& sections, std::shared_ptr<Origin> origin);
  /// Of a dict that was made in memory, and has an origin.
  explicit Archive(DictRef dict);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive();

  ctf_archive_t* handle() { return reinterpret_cast<ctf_archive_t*>(this); }
  bool is_bare() const { return static_cast<bool>(bare_); }
  bool has_symbols() const { return sections_.symbols.has_value(); }

  bool names_its_symbols() const { return has_symbols() || origin_->names_its_symbols; }
  int file_model() const { return origin_->file_model; }
  /// How much of the data the dict or archive takes up.
  size_t stored_length() const;

  size_t size() const { return is_bare() ? 1 : cache_.size(); }
  const char* name_at(size_t index) const;
  /// A real archive's member as it is stored.
  Bytes bytes_at(size_t index) const;
  std::optional<size_t> index_of(const char* name) const;

  /// The one dict that iterators, lookups and automatic imports share for that member.
  Dict& shared(size_t index) const;
  /// A dict of the caller's own, unless this is a bare dict. `sections` replace the archive's.
  DictRef open(size_t index, const SymbolSections* sections = nullptr) const;

  /// Every shared dict, the one named .ctf first.
  std::vector<DictRef> all_members() const;
  const MemberFinder& finder() const { return finder_; }

  std::optional<const Claim*> claim_on(size_t symbol) const { return symbols_.find(*this, symbol); }

  void flush();
  void set_symbol_order(endian order);

private:
  void read_directory();
  uint64_t entry_field(size_t index, size_t field) const;
  /// Where the last stored member starts, if that is inside the archive.
  std::optional<uint64_t> last_member() const;
  uint64_t length_word(uint64_t start) const;
  std::vector<bool> find_overlaps() const;
  DictRef open_alone(size_t index, const SymbolSections& sections) const;
  void import_parent(Dict& child) const;

  Bytes bytes_;
  SymbolSections sections_;
  std::string symbols_name_;
  std::string strings_name_;
  std::shared_ptr<Origin> origin_;
  MemberFinder finder_;
  DictRef bare_;
  ArchiveSymbols symbols_;
  uint64_t model_ = 0;
  uint64_t names_offset_ = 0;
  uint64_t dicts_offset_ = 0;
  /// How many bytes of its own each length word counts.
  uint64_t counted_length_size_ = 0;
  StringSection names_;
  /// Members that share bytes could make a small file inflate without bound.
  Lazy<std::vector<bool>> overlaps_;
  /// Each entry holds a reference.
  mutable std::vector<std::atomic<Dict*>> cache_;
  mutable RecursiveMutex opening_;
};

/// The bytes from the start of an archive's first stored member, or else all of them.
Bytes first_dict_in(Bytes data);

} // namespace ctf
