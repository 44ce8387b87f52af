// The members of static libraries. libelf does not read thin ones.
#pragma once

#include "container/source.h"

#include <functional>
#include <string_view>

namespace ctf {

struct LibraryMember {
  const Source& source;
  uint64_t size;
  /// Such as "lib.a(x.o)".
  const char* label;
  /// Of the file that holds its bytes.
  std::string_view directory;
};
using MemberVisitor = std::function<void(const LibraryMember&)>;

bool has_static_library_magic(Bytes start);

/// Libraries among the members are entered. A thin library's members are sought beside `path`.
void for_each_library_member(const Source& library, const char* path, const MemberVisitor& visit);

} // namespace ctf
