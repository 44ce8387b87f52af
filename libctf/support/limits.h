// Every bound on the work, memory and stack that a file can demand.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ctf::limits {

/// Slices within each other, which C cannot express, aliases that GNU mode sizes, and the links of
/// a chain of references that a converter follows.
inline constexpr unsigned depth = 1024;
/// Pointers, qualifiers, arrays and functions in one declarator; C promises 12.
inline constexpr unsigned declarator_links = 16384;
/// Bounds of one array that ctf_add_type copies to a dict that nests them the other way.
inline constexpr unsigned turned_bounds = 256;
/// Types added to make a dict's arrays nest outermost first, beyond as many as it had.
inline constexpr size_t renested_rows = size_t{1} << 18;
/// Members that a link in GNU mode looks at, to learn whether GNU could align one member.
inline constexpr unsigned gnu_alignment_steps = 384;
/// Levels of parentheses in a C type name that is looked up; C promises 63. These recurse.
inline constexpr unsigned spelling_depth = 128;
/// Nested members reached by one walk or search.
inline constexpr uint32_t members_walked = 1U << 22;
/// Bytes in the printed name of one type, and types passed through to print it.
inline constexpr size_t name_bytes = size_t{1} << 20;
/// Bytes in one item of a dump.
inline constexpr size_t dump_item_bytes = size_t{1} << 27;
/// Bytes in one definition, header or printed value.
inline constexpr size_t source_bytes = size_t{1} << 28;
/// Bits in an integer whose value is read. Its digits take quadratic time.
inline constexpr uint64_t integer_bits = 4096;
/// Types passed through by one search or comparison, beyond a multiple of its dicts' sizes.
inline constexpr uint64_t surveyed_types = uint64_t{1} << 24;
inline constexpr uint64_t surveyed_types_per_item = 64;
/// Bytes of type descriptions that a dump remembers.
inline constexpr size_t dump_cache_bytes = size_t{1} << 26;
/// Bytes in one dict after inflation.
inline constexpr size_t inflated_bytes = size_t{1} << 29;
/// Type tags in a row. Each type that cites them has its own copy.
inline constexpr unsigned type_tags = 64;
/// Bytes in a section of types or strings that is decoded without inflation.
inline constexpr size_t decoded_bytes = size_t{1} << 30;
/// Bytes read from a pipe or a file of unknown length, all of which stay in memory.
inline constexpr size_t piped_bytes = size_t{1} << 30;
/// Static libraries within each other. These recurse.
inline constexpr unsigned library_depth = 16;
/// Bytes of a file's notes that are searched for its build ID.
inline constexpr uint64_t note_bytes = uint64_t{1} << 24;
/// Bytes in all uses of names by one dict or symbol table, beyond a multiple of its size.
inline constexpr uint64_t used_name_bytes = uint64_t{1} << 28;
inline constexpr uint64_t used_name_bytes_per_input_byte = 16;
/// Bytes after the last NUL of a string table. Every member of an archive may have to search them.
inline constexpr size_t unterminated_bytes = size_t{1} << 20;
/// Bytes that one conversion reads, inflates and writes, beyond a multiple of the size of its
/// files. What is shared, such as a type that many units reach, counts each time.
inline constexpr uint64_t converted_bytes = uint64_t{1} << 28;
inline constexpr uint64_t converted_bytes_per_input_byte = 512;
/// Bytes in one unit that is converted.
inline constexpr uint64_t unit_bytes = INT32_MAX;
/// Unread messages on one queue. The oldest make way.
inline constexpr size_t queued_messages = 16384;

} // namespace ctf::limits
