#include "write/write.h"

#include "write/sort_names.h"

namespace ctf {

WriteRequest WriteRequest::plain() {
  WriteRequest request;
  request.order = std::getenv("LIBCTF_WRITE_FOREIGN_ENDIAN") ? foreign_endian : endian::native;
  request.keeps_layout = true;
  request.labels.emplace();
  request.parent_label = "";
  return request;
}

Written::Written(Dict& dict, const FormatWriter& writer, WriteRequest&& request)
    : writer_(&writer), extended_(request.keeps_layout ? &dict : nullptr) {
  dict.check_readable();
  encoded_ = writer.encode(writer.lower(dict, request), request.order);
}

void Written::compress(size_t threshold, Deflater* deflate) {
  if (bytes().size() >= threshold)
    encoded_.bytes = writer_->compress(bytes(), deflate);
}

Buffer Written::confirm() noexcept {
  if (extended_)
    std::exchange(extended_, nullptr)->remember_written_strings(std::move(encoded_.string_table));
  return std::move(encoded_.bytes);
}

std::vector<Binding> sorted_by_name(const std::vector<Binding>& bindings) {
  std::vector<Binding> sorted;
  sorted.reserve(bindings.size());
  for (const SortedName& name : sorted_names(bindings, [](Binding entry) { return entry.name; }))
    sorted.push_back(bindings[name.position]);
  return sorted;
}

} // namespace ctf
