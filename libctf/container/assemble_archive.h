#pragma once

#include "write/write.h"

namespace ctf {

struct ArchiveMember {
  const char* name;
  Bytes bytes;
};

/// A CTF archive with the members stored in the order given.
Buffer assemble_archive(std::span<const ArchiveMember> members, int data_model);
Buffer assemble_archive(std::span<const NamedOutput> outputs, int data_model);

} // namespace ctf
