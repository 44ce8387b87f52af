#include "container/merge.h"

namespace ctf {

void Merger::add(const char* name, std::unique_ptr<Archive> archive) {
  if (archive->size() > 0 && std::exchange(is_empty_, false))
    output_->set_data_model(archive->shared(0).data_model());
  or_fail(Linker::of(*output_).add_file(
      name, std::make_unique<ArchiveFile>(archive.get(), name, nullptr)));
  std::ignore = archive.release();
}

Buffer Merger::finish() {
  Linker& linker = Linker::of(*output_);
  try {
    linker.link(CTF_LINK_NO_FILTER_REPORTED_SYMS);
  } catch (const Failure&) {
    output_->messages.move_to(open_messages());
    throw;
  }
  Buffer bytes = linker.write(SIZE_MAX);
  output_->messages.move_to(open_messages());
  return bytes;
}

} // namespace ctf
