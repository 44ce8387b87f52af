// Archives as the inputs of a link.
#pragma once

#include "container/archive.h"
#include "link/linker.h"

namespace ctf {

using PathOpener = std::unique_ptr<Archive>(const char* path, const char* target, int from);

/// An archive that is open already, or else a path to open when the link starts.
class ArchiveFile final : public LinkFile {
public:
  /// Borrows the archive until take_ownership.
  ArchiveFile(Archive* archive, const char* path, PathOpener* opener)
      : given_(archive), path_(path), opener_(opener) {}

  void take_ownership() override { owned_.reset(given_); }
  const void* identity() const override { return given_; }

  std::vector<DictRef> open() override {
    if (!owned_)
      owned_ = opener_(path_.c_str(), nullptr, CTF_EXT_FROM_ANY);
    return owned_ ? owned_->all_members() : std::vector<DictRef>();
  }

private:
  Archive* given_;
  std::string path_;
  PathOpener* opener_;
  std::unique_ptr<Archive> owned_;
};

/// What ctf_link_write gives: a dict, or an archive if the link made children.
Buffer write_link(Dict& output, size_t threshold);

/// Links archives in memory, keeping all their variables and symbols. Where a link would drop the
/// annotations that they all have, it merges them instead.
class ArchiveLink {
public:
  void add(const char* name, std::unique_ptr<Archive> archive);
  bool empty() const { return is_empty_; }

  /// An uncompressed dict or archive.
  Buffer finish();
  /// That of the first input.
  int data_model() const { return output_->data_model(); }
  /// After finish: what all the inputs had in common.
  const Provenance& provenance() const { return (merged_ ? merged_ : output_)->provenance(); }

private:
  Buffer merge_annotated();

  DictRef output_ = DictRef::create();
  std::vector<DictRef> annotated_;
  bool are_all_annotated_ = true;
  DictRef merged_;
  bool is_empty_ = true;
};

} // namespace ctf
