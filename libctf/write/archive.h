#pragma once

#include "support/bytes.h"

namespace ctf {

struct ArchiveMember {
  const char* name;
  Buffer bytes;
};

/// A CTF archive with the members stored in the order given.
Buffer assemble_archive(std::span<const ArchiveMember> members, int data_model);

} // namespace ctf
