#include "write/string_table.h"

#include "support/result.h"
#include "write/sort_names.h"

namespace ctf {

StringTableWriter::StringTableWriter(const Draft& draft, endian order)
    : strings_(draft.types->strings()), external_(draft.external_strings),
      kept_(draft.kept_strings), remark_(draft.remark), order_(order), workers_(draft.workers),
      unchanged_(std::min(strings_.stored().size(), kept_.size())),
      added_handles_(strings_.added_count()) {
  texts_.reserve(strings_.added_count());
  deferred_.reserve(strings_.added_count());
}

uint32_t StringTableWriter::enlist(const char* text) {
  texts_.push_back(text);
  return texts_.size();
}

void StringTableWriter::defer(Buffer& out, size_t position, uint32_t handle) {
  if (position > UINT32_MAX)
    fail(EOVERFLOW, "the dict is too large for the format's 32-bit offsets");
  store(out.data() + position, handle);
  deferred_.push_back(position);
}

void StringTableWriter::refer(Buffer& out, size_t position, const char* text) {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(text) -
                           reinterpret_cast<uintptr_t>(strings_.stored().view().data());
  if (!text || !*text)
    store(out.data() + position, StringRef());
  else if (offset != 0 && offset < unchanged_)
    store(out.data() + position, in_order<uint32_t>(offset, order_));
  else
    defer(out, position, enlist(text));
}

void StringTableWriter::refer(Buffer& out, size_t position, StringRef ref) {
  if (!ref || ref.value < unchanged_)
    return store(out.data() + position, in_order(ref.value, order_));
  const uint32_t added = Strings::added_position(ref);
  uint32_t& handle = added < added_handles_.size() ? added_handles_[added] : other_handles_[ref];
  if (handle == 0)
    handle = enlist(strings_[ref]);
  defer(out, position, handle);
}

NameMap StringTableWriter::index_kept_strings() const {
  NameMap offsets;
  for (size_t offset = 0; offset < kept_.size() && !texts_.empty();) {
    const HashedName name = kept_.find(offset);
    if (uint32_t& known = offsets[name]; known == 0)
      known = offset;
    offset += name.text.size() + 1;
  }
  return offsets;
}

Buffer StringTableWriter::finish(Buffer& out) {
  Buffer table;
  table.append(bytes_at(kept_.view().data(), kept_.size()));
  if (table.size() == 0)
    table.put('\0');
  if (table.size() == 1 && !remark_.empty())
    table.append(bytes_at(remark_.c_str(), remark_.size() + 1));

  const NameMap kept = index_kept_strings();
  const auto place = [&](std::string_view text) -> uint32_t {
    if (text.empty())
      return 0;
    if (external_ || kept.size() > 0) {
      const HashedName name = text;
      if (const StringRef ref = external_ ? external_->find(name) : StringRef())
        return ref.value;
      if (const uint32_t offset = kept.find(name))
        return offset;
    }
    const size_t offset = table.size();
    if (offset + text.size() >= CTF_MAX_NAME)
      fail(EOVERFLOW, "the string table is too large for the format's 31-bit offsets");
    table.append(bytes_at(text.data(), text.size() + 1));
    return offset;
  };

  Table<uint32_t> refs(texts_.size());
  uint32_t last = 0;
  for (const SortedName& name : sorted_names(texts_, std::identity(), workers_))
    refs[name.position] = last =
        name.repeats ? last : in_order(place({name.text, name.length}), order_);
  for (const uint32_t position : deferred_)
    store(out.data() + position, refs[load<uint32_t>(out.data() + position) - 1]);
  return table;
}

} // namespace ctf
