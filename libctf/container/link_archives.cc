#include "container/link_archives.h"

#include "container/assemble_archive.h"
#include "convert/merge.h"
#include "formats/table.h"

namespace ctf {

Buffer write_link(Dict& output, size_t threshold) {
  std::vector<NamedOutput> dicts = Linker::of(output).write(*default_format().writer, threshold);
  if (dicts.size() == 1)
    return dicts[0].written.confirm();
  Buffer archive = assemble_archive(dicts, output.data_model());
  for (NamedOutput& dict : dicts)
    dict.written.confirm();
  return archive;
}

void ArchiveLink::add(const char* name, std::unique_ptr<Archive> archive) {
  if (archive->size() > 0 && std::exchange(is_empty_, false))
    output_->set_data_model(archive->shared(0).data_model());
  if (are_all_annotated_ && archive->size() > 0)
    are_all_annotated_ = archive->shared(0).is_annotated();
  if (are_all_annotated_)
    append_all(annotated_, archive->all_members());
  or_fail(Linker::of(*output_).add_file(
      name, std::make_unique<ArchiveFile>(archive.get(), name, nullptr)));
  std::ignore = archive.release();
}

Buffer ArchiveLink::merge_annotated() {
  std::vector<Dict*> dicts;
  for (const DictRef& dict : annotated_)
    dicts.push_back(dict.get());
  merged_ = merge(dicts);
  Buffer bytes = Written(*merged_, *format_of(*merged_).writer, {}).confirm();
  merged_->messages().move_to(open_messages());
  return bytes;
}

Buffer ArchiveLink::finish() {
  if (are_all_annotated_ && !annotated_.empty())
    return merge_annotated();
  try {
    Linker::of(*output_).link(CTF_LINK_NO_FILTER_REPORTED_SYMS);
  } catch (const Failure&) {
    output_->messages().move_to(open_messages());
    throw;
  }
  Buffer bytes = write_link(*output_, SIZE_MAX);
  output_->messages().move_to(open_messages());
  return bytes;
}

} // namespace ctf
