#include "formats/btf/part.h"

#include "edit/renest.h"
#include "formats/btf/base_ids.h"
#include "formats/btf/btf.h"
#include "formats/btf/kernel.h"
#include "query/arrays.h"

#include <numeric>

namespace ctf::btf {
namespace {

/// Holding a dict does not change it.
DictRef reference_to(const Dict& dict) { return DictRef(const_cast<Dict*>(&dict)); }

bool has_additions(const Dict& dict) {
  return dict.types().has_added() || std::ranges::any_of(binding_kinds, [&](BindingKind kind) {
           return !dict.bindings(kind).added().empty();
         });
}

/// Whether the IDs and offsets in the dict's own file still hold.
bool can_keep_file(const Dict& dict) {
  const Dict* parent = dict.parent();
  if (!file_of(dict) || file_of(dict)->is_split() != dict.is_child())
    return false;
  return !parent || (!has_additions(*parent) && (!dict.outline() || dict.outline() == parent));
}

std::vector<uint32_t> stored_ids(const Dict& dict) {
  std::vector<uint32_t> ids(dict.stored_form().ids.count);
  std::iota(ids.begin(), ids.end(), dict.stored_form().ids.first);
  return ids;
}

/// Without a remark, a reader could take such an enum for a signed one from an old producer.
bool has_high_enumerator(const Dict& dict) {
  return std::ranges::any_of(dict.types().facts().details().all(), [](const Detail& detail) {
    return detail.subject == Subject::enumerator;
  });
}

} // namespace

std::unique_ptr<Part> Part::of(const Dict& dict, std::optional<bool> fits_kernel) {
  if (dict.lacks_parent())
    fail(ECTF_NOPARENT, "a child can become split BTF only when its parent is imported");
  if (dict.parent() && dict.parent()->is_child())
    fail(EINVAL, "a child cannot serve as the base of split BTF");
  auto part = std::make_unique<Part>();
  const bool is_fitted = fits_kernel.value_or(dict.traits().annotated != Annotated::all);
  const bool keeps_file = !is_fitted && can_keep_file(dict);
  part->dict_ = keeps_file ? reference_to(dict) : renested(*reference_to(dict));
  if (keeps_file)
    part->keep_file();
  if (!keeps_file || has_additions(dict)) {
    if (dict.parent())
      part->base_ = as_base(*dict.parent(), fits_kernel);
    part->lower(keeps_file ? stored_ids(dict) : std::vector<uint32_t>(), is_fitted);
  }
  part->add_remark();
  if (is_fitted)
    part->check_kernel_limits();
  if (part->base_)
    part->check_against_base();
  return part;
}

/// A base that was opened from BTF is taken as it lies there, since that is what readers will have.
std::unique_ptr<Part> Part::as_base(const Dict& base, std::optional<bool> fits_kernel) {
  std::unique_ptr<Part> part = of(base, file_of(base) ? false : fits_kernel);
  if (!part->lowering_) {
    part->lowering_.emplace(base, nullptr, stored_ids(base), Earlier{part->type_count_}, false,
                            part->losses_);
    part->strings_ = {};
  }
  return part;
}

/// Only what is written can be compared with what is written.
DictRef Part::reopened() const {
  if (kept_ && types_.size() == 0)
    return dict_;
  return opened_in(endian::native);
}

DictRef Part::opened_in(endian order) const {
  DictParts parts;
  parts.data_model = dict_->data_model();
  parts.form.knows_data_model = true;
  reader.read(parts.hold(encode(order)), parts);
  return DictRef::create(std::move(parts));
}

/// A damaged dict can give split BTF that readers would take to have the wrong base.
void Part::check_against_base() const {
  const DictRef base = base_->reopened();
  try {
    or_fail(opened_in(file_of(*base)->order)->import(base.get()));
  } catch (const Failure& failure) {
    fail(ECTF_CORRUPT, "the result would be refused: %s", failure.message.c_str());
  }
}

std::unique_ptr<Part> Part::beyond(const Dict& base, const Dict& dict,
                                   std::optional<bool> fits_kernel) {
  if (dict.is_child() || base.is_child())
    fail(EINVAL, "a child can neither be uniquified nor serve as the parent");
  auto part = std::make_unique<Part>();
  part->source_ = of(dict, fits_kernel);
  part->losses_ = part->source_->losses_;
  part->base_ = as_base(base, fits_kernel);
  part->dict_ = renested(*part->source_->reopened());
  part->lower(ids_in_base(*part->dict_, *part->base_->reopened(), file_of(base)), false);
  part->add_remark();
  part->check_against_base();
  return part;
}

void Part::keep_file() {
  kept_ = file_of(*dict_);
  const FileIds ids = dict_->stored_form().ids;
  type_count_ = ids.first + ids.count - 1;
}

/// All that later IDs and offsets go on from.
Earlier Part::with_base() const {
  Earlier all = base_ ? base_->with_base() : Earlier();
  all.types = std::max(all.types, type_count_);
  if (kept_)
    all.strings.push_back(kept_->strings);
  all.strings.push_back(strings_.bytes());
  return all;
}

void Part::lower(std::span<const uint32_t> given, bool fits_kernel) {
  const Plan* inherited = dict_->is_child() ? &base_->lowering_->plan() : nullptr;
  Output& out =
      lowering_.emplace(*dict_, inherited, given, with_base(), fits_kernel, losses_).output();
  type_count_ = out.type_count();
  types_ = out.take_types();
  strings_ = out.take_strings();
}

void Part::add_remark() {
  // A raw file's remark has said all that is known.
  if (kept_ && !lowering_ && kept_->remark != Remark() && dict_->provenance().elf_model == 0)
    return;
  Remark remark;
  if (kept_)
    remark = kept_->is_split() ? kept_->remark : kept_->habits.remark;
  if (lowering_ && has_uneven_arrays(*dict_)) {
    remark.arrays = dict_->traits().arrays.order;
    if (remark.arrays == ArrayOrder::unknown)
      losses_.note(Loss::array_order);
  } else if (lowering_ && !base_ && file_of(*opened_in(endian::native))->habits.remark.arrays) {
    // Only even arrays nest, or those that stand for numbers.
    remark.arrays = remark.arrays.value_or(ArrayOrder::outermost_first);
  }
  if (lowering_ && !remark.gives_signs && has_high_enumerator(*dict_))
    remark.gives_signs = true;
  // An added enum with a sign must not change what the others mean.
  if (kept_ && lowering_ && dict_->traits().has_guessed_signs)
    remark.gives_signs = false;
  else if (lowering_ && dict_->traits().has_guessed_signs)
    losses_.note(Loss::guessed_signs);

  if (remark != Remark() && !(kept_ && strings_.size() == 0 && remark == kept_->remark)) {
    const std::string text = remark.text();
    strings_.append(bytes_at(text.c_str(), text.size() + 1));
  }
}

void Part::check_kernel_limits() const {
  if (type_count_ > kernel::most_types)
    fail(ECTF_FULL, "%u types are too many: the limit of BTF for a kernel is %u", type_count_,
         kernel::most_types);
  if (const size_t size = short_header + types_.size() + strings_.size(); size > kernel::most_bytes)
    fail(ECTF_FULL, "%zu bytes are too many: the limit of BTF for a kernel is %u", size,
         kernel::most_bytes);
}

Buffer Part::encode(endian order) const {
  const File nothing{};
  const File& kept = kept_ ? *kept_ : nothing;
  const uint32_t header_length = std::max(kept.header_length, short_header);
  const uint32_t type_bytes = kept.types.size() + types_.size();
  const uint32_t layout_bytes = kept.layout.size();
  const uint32_t string_bytes = kept.strings.size() + strings_.size();

  Buffer out;
  out.reserve(size_t{header_length} + type_bytes + layout_bytes + string_bytes);
  out.put(magic, order);
  out.put(version);
  out.put<uint8_t>(0);
  for (const uint32_t word :
       {header_length, 0U, type_bytes, type_bytes + layout_bytes, string_bytes})
    out.put(word, order);
  if (layout_bytes != 0)
    for (const uint32_t word : {type_bytes, layout_bytes})
      out.put(word, order);
  out.pad_to(header_length);

  for (const Bytes words : {kept.types, types_.bytes()})
    for (size_t at = 0; at < words.size(); at += 4)
      out.put(load<uint32_t>(&words[at]), order);
  for (size_t at = 0; at < layout_bytes; at += layout_row) {
    out.append(kept.layout.subspan(at, 2));
    out.put(in_order(load<uint16_t>(&kept.layout[at + 2]), kept.order), order);
  }
  out.append(kept.strings);
  out.append(strings_.bytes());
  return out;
}

} // namespace ctf::btf
