// Every bound on the work, memory and stack that a file can demand.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ctf::limits {

/// Links in a type's name or a nest of arrays.
inline constexpr unsigned depth = 1024;
/// Levels of nested members or parameters; C promises 63. A dump recurses this deep twice over, at
/// up to 1 KiB a level on s390x, and must fit a stack of 256 KiB.
inline constexpr unsigned nesting = 192;
/// Members that a link in GNU mode looks at, to learn whether GNU could align one member.
inline constexpr unsigned gnu_alignment_steps = 384;
/// Levels of parentheses and bodies in a C type name that is read or written.
inline constexpr unsigned spelling_depth = 128;
/// Nested members reached by one walk or search.
inline constexpr uint32_t members_walked = 1U << 22;
/// Bytes in the printed name of one type.
inline constexpr size_t name_bytes = size_t{1} << 20;
/// Bytes in one item of a dump.
inline constexpr size_t dump_item_bytes = size_t{1} << 27;
/// Bytes of type descriptions that a dump remembers.
inline constexpr size_t dump_cache_bytes = size_t{1} << 26;
/// Bytes in one dict after inflation.
inline constexpr size_t inflated_bytes = size_t{1} << 29;
/// Bytes in all uses of names by one dict or symbol table, beyond a multiple of its size.
inline constexpr uint64_t used_name_bytes = uint64_t{1} << 28;
inline constexpr uint64_t used_name_bytes_per_input_byte = 16;
/// Bytes after the last NUL of a string table. Every member of an archive may have to search them.
inline constexpr size_t unterminated_bytes = size_t{1} << 20;
/// Unread messages on one queue. The oldest make way.
inline constexpr size_t queued_messages = 16384;

} // namespace ctf::limits
