#include "write/string_table.h"

#include "support/result.h"
#include "write/sort_names.h"

namespace ctf {

StringTableWriter::StringTableWriter(const Strings& strings, const NameMap* external)
    : strings_(strings), external_(external), kept_(strings.latest_table()),
      unchanged_(strings.stored.size()), added_handles_(strings.added.size()) {
  texts_.reserve(strings.added.size());
  deferred_.reserve(strings.added.size());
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
                           reinterpret_cast<uintptr_t>(strings_.stored.view().data());
  if (!text || !*text)
    store<StringRef>(out.data() + position, 0);
  else if (offset != 0 && offset < unchanged_)
    store<StringRef>(out.data() + position, offset);
  else
    defer(out, position, enlist(text));
}

void StringTableWriter::translate(Buffer& out, size_t position) {
  const auto ref = load<StringRef>(out.data() + position);
  if (ref == 0 || ref < unchanged_)
    return;
  const StringRef added = CTF_MAX_NAME - ref;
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

  const NameMap kept = index_kept_strings();
  const auto place = [&](std::string_view text) -> StringRef {
    if (text.empty())
      return 0;
    if (external_ || kept.size() > 0) {
      const HashedName name = text;
      if (const StringRef ref = external_ ? external_->find(name) : 0)
        return ref;
      if (const StringRef ref = kept.find(name))
        return ref;
    }
    const size_t offset = table.size();
    if (offset + text.size() >= CTF_MAX_NAME)
      fail(EOVERFLOW, "the string table is too large for the format's 31-bit offsets");
    table.append(bytes_at(text.data(), text.size() + 1));
    return offset;
  };

  Table<StringRef> refs(texts_.size());
  StringRef last = 0;
  for (const SortedName& name : sorted_names(texts_, std::identity()))
    refs[name.position] = last = name.repeats ? last : place({name.text, name.length});
  for (const uint32_t position : deferred_)
    store(out.data() + position, refs[load<uint32_t>(out.data() + position) - 1]);
  return table;
}

} // namespace ctf
