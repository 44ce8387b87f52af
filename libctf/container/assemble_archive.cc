#include "container/assemble_archive.h"

#include "container/archive_layout.h"
#include "write/sort_names.h"

namespace ctf {

using namespace archive_layout;

Buffer assemble_archive(std::span<const ArchiveMember> members, int data_model) {
  std::vector<ctf_archive_modent_t> entries;
  uint64_t names_size = 0;
  uint64_t dicts_size = 0;
  for (const ArchiveMember& member : members) {
    entries.push_back({names_size, dicts_size});
    names_size += std::strlen(member.name) + 1;
    dicts_size += round_up(length_size + member.bytes.size(), 8);
  }

  const uint64_t dicts_offset = header_size + members.size() * entry_size;
  Buffer out(dicts_offset + dicts_size + names_size);
  out.truncate(0);
  const auto put = [&](uint64_t value) { out.put(value, endian::little); };
  put(CTFA_MAGIC);
  put(data_model);
  put(members.size());
  put(dicts_offset + dicts_size);
  put(dicts_offset);
  for (const SortedName& name : sorted_names(members, [](auto& member) { return member.name; })) {
    put(entries[name.position].name_offset);
    put(entries[name.position].ctf_offset);
  }
  for (const ArchiveMember& member : members) {
    put(length_size + member.bytes.size());
    out.append(member.bytes);
    out.pad_to(8);
  }
  for (const ArchiveMember& member : members)
    out.append(bytes_at(member.name, std::strlen(member.name) + 1));
  return out;
}

Buffer assemble_archive(std::span<const NamedOutput> outputs, int data_model) {
  std::vector<ArchiveMember> members;
  members.reserve(outputs.size());
  for (const NamedOutput& output : outputs)
    members.push_back({output.name, output.written.bytes()});
  return assemble_archive(members, data_model);
}

} // namespace ctf
