#include "container/section.h"

#include "container/archive_layout.h"
#include "container/assemble_archive.h"
#include "container/elf_compression.h"
#include "container/link_archives.h"
#include "formats/table.h"

namespace ctf {
namespace {

ctf_sect_t holding(ctf_sect_t section, Bytes bytes) {
  section.cts_data = bytes.data();
  section.cts_size = bytes.size();
  return section;
}

/// Calls `visit(bytes, archive)` for each piece. A damaged one fails the whole.
template <class Visit>
void for_each_piece(const ctf_sect_t& data, const SymbolSections& sections,
                    const Provenance& provenance, Visit visit) {
  for (Bytes rest = bytes_of(data); !rest.empty();) {
    const auto origin = std::make_shared<Origin>();
    origin->provenance = provenance;
    auto piece = std::make_unique<Archive>(holding(data, rest), sections, origin);
    const size_t length = piece->stored_length();
    visit(rest.first(length), std::move(piece));
    rest = following_container(rest, length);
  }
}

/// Empty if no piece but the first has types.
Buffer gather_pieces(const ctf_sect_t& data, const SymbolSections& sections, const Origin& origin) {
  Arena names;
  std::vector<ArchiveMember> members;
  for_each_piece(data, sections, origin.provenance,
                 [&](Bytes bytes, std::unique_ptr<Archive> piece) {
                   if (!members.empty() && piece->is_bare() && piece->shared(0).types().size() == 0)
                     return;
                   Text name;
                   name << archive_layout::default_member;
                   if (!members.empty())
                     name << '#' << Decimal{static_cast<int64_t>(members.size())};
                   members.push_back({names.keep(name.view()), bytes});
                 });
  return members.size() > 1 ? assemble_archive(members, 0) : Buffer();
}

Buffer link_pieces(const ctf_sect_t& data, const SymbolSections& sections, const Origin& origin) {
  ArchiveLink link;
  for_each_piece(
      data, sections, origin.provenance, [&](Bytes bytes, std::unique_ptr<Archive> piece) {
        Text name;
        name << "at offset " << Hex{static_cast<uint64_t>(bytes.data() - bytes_of(data).data())}
             << " of the section" << '\0';
        link.add(name.data(), std::move(piece));
      });
  return link.finish();
}

} // namespace

std::unique_ptr<Archive> open_section(ctf_sect_t data, const SymbolsFor& symbols_for,
                                      const std::shared_ptr<Origin>& origin) {
  if (std::optional<Buffer> expanded = expand_elf_section(bytes_of(data)))
    data = holding(data, origin->keep(std::move(*expanded)));
  SymbolSections sections = symbols_for(bytes_of(data));
  auto first = std::make_unique<Archive>(data, sections, origin);
  if (following_container(bytes_of(data), first->stored_length()).empty())
    return first;

  const Format* format = recognise_format(bytes_of(data));
  const bool stay_apart = format && format->reader->joining == Joining::as_members;
  Buffer whole =
      stay_apart ? gather_pieces(data, sections, *origin) : link_pieces(data, sections, *origin);
  if (whole.size() == 0)
    return first;
  first.reset();
  origin->names_its_symbols = true;
  const Bytes bytes = origin->keep(std::move(whole));
  if (stay_apart)
    sections.fit = SymbolFit::joined;
  return std::make_unique<Archive>(holding(data, bytes), stay_apart ? sections : symbols_for(bytes),
                                   origin);
}

DictRef open_section_as_dict(const ctf_sect_t& data, const SymbolSections& sections) {
  const Bytes bytes = bytes_of(data);
  if (!is_compressed_elf_section(bytes)) {
    DictRef dict = open_dict(data, sections, nullptr);
    if (following_container(bytes, dict->stored_form().length).empty())
      return dict;
  }
  const std::unique_ptr<Archive> archive = open_section(
      data, [&](Bytes) { return sections; }, std::make_shared<Origin>());
  const std::optional<size_t> parent = archive->index_of(archive_layout::default_member);
  if (!parent)
    fail(ECTF_NOCTFBUF);
  DictRef dict = archive->open(*parent);
  if (archive->size() > 1)
    dict->messages().warn("the section holds %zu more dicts, which ctf_arc_bufopen would give",
                          archive->size() - 1);
  return dict;
}

} // namespace ctf
