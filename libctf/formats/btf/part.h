// One dict as BTF: a whole file, or the split part that goes on from a base.
#pragma once

#include "formats/btf/file.h"
#include "formats/btf/lower.h"

namespace ctf::btf {

class Part final : public Attachment {
public:
  /// A child goes on from its parent as that is written alone.
  static std::unique_ptr<Part> of(const Dict& dict, std::optional<bool> fits_kernel);
  /// The types of a dict that `base` lacks. Neither is a child.
  static std::unique_ptr<Part> beyond(const Dict& base, const Dict& dict,
                                      std::optional<bool> fits_kernel);

  Buffer encode(endian order) const;
  void report_losses(MessageQueue& messages) const { losses_.report(messages); }

private:
  static std::unique_ptr<Part> as_base(const Dict& base, std::optional<bool> fits_kernel);
  DictRef reopened() const;
  DictRef opened_in(endian order) const;

  void keep_file();
  void lower(std::span<const uint32_t> given, bool fits_kernel);
  void add_remark();
  void check_kernel_limits() const;
  void check_against_base() const;
  Earlier with_base() const;

  /// What the entries are made from, in which arrays nest as they are written.
  DictRef dict_;
  std::unique_ptr<Part> base_;
  /// Where dict_ is BTF that was made on the way, what it was made from.
  std::unique_ptr<Part> source_;
  /// If set, its entries and strings come first, as they are.
  const File* kept_ = nullptr;
  Losses losses_;
  std::optional<Lowering> lowering_;

  /// With those of the base.
  uint32_t type_count_ = 0;
  Buffer types_;
  Buffer strings_;
};

} // namespace ctf::btf
