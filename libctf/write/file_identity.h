// What ties a file to its inode, and would be lost if another file took its name.
#pragma once

#include <sys/stat.h>

namespace ctf {

/// Whether someone would go on seeing the old contents: through a hard link, a descriptor of this
/// process other than `ignored`, or any process's descriptor for writing. Other processes that only
/// read are better off with the old file. The caller must not have it open itself.
/// Only Linux tells of other processes.
bool is_reached_otherwise(const char* path, const struct stat& file, int ignored);

/// Extended attributes, which include access control lists and security labels.
bool have_same_attributes(const char* path, const char* other_path);

} // namespace ctf
