#include "formats/btf/output.h"

#include "formats/btf/kernel.h"
#include "support/limits.h"
#include "support/result.h"

namespace ctf::btf {
namespace {

void append_within_limit(Buffer& section, Bytes more) {
  if (section.size() + more.size() > limits::decoded_bytes)
    fail(EOVERFLOW, "a BTF section would pass the limit of %zu bytes", limits::decoded_bytes);
  section.append(more);
}

} // namespace

Output::Output(const Earlier& earlier, uint32_t planned, bool fits_kernel, Losses& losses)
    : fits_kernel_(fits_kernel), losses_(losses), next_id_(earlier.types + planned + 1) {
  // A type has about this many names of its own, and its functions'.
  offsets_.reserve(size_t{3} * planned);
  for (const Bytes table : earlier.strings) {
    for (size_t at = 0; at < table.size();) {
      const HashedName name = reinterpret_cast<const char*>(&table[at]);
      if (uint32_t& offset = offsets_[name]; offset == 0)
        offset = earlier_bytes_ + at;
      at += name.text.size() + 1;
    }
    earlier_bytes_ += table.size();
  }
  if (earlier_bytes_ == 0)
    strings_.put('\0');
}

// No string is the tail of another, since that would defeat a reader's check of the base.
uint32_t Output::text(const char* text) {
  if (!*text)
    return 0;
  const HashedName name = text;
  uint32_t& offset = offsets_[name];
  if (offset == 0) {
    offset = earlier_bytes_ + strings_.size();
    append_within_limit(strings_, bytes_at(text, name.text.size() + 1));
  }
  return offset;
}

uint32_t Output::own_text(std::string_view text) {
  const uint32_t known = offsets_.find(text);
  return known != 0 ? known : this->text(texts_.keep(text));
}

uint32_t Output::identifier(const char* name, bool is_needed) {
  if (!fits_kernel_ || (*name ? kernel::takes_name(name) : !is_needed))
    return text(name);
  losses_.note(Loss::names, name);
  return own_text(kernel::nearest_name(name));
}

void Output::put_planned(const Words& entry) {
  append_within_limit(planned_, std::as_bytes(std::span(entry)));
}

uint32_t Output::put_extra(const Words& entry) {
  append_within_limit(extra_, std::as_bytes(std::span(entry)));
  return next_id_++;
}

uint32_t Output::put_once(const Words& entry) {
  uint32_t& id = known_[entry];
  if (id == 0)
    id = put_extra(entry);
  return id;
}

Buffer Output::take_types() {
  append_within_limit(planned_, extra_.bytes());
  return std::move(planned_);
}

} // namespace ctf::btf
