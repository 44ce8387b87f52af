// Writing a result whole or not at all.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/// Writes the file at path, or standard output for "-". It gets the mode of original, if that is
/// given. Reports failure.
bool write_output(const char* path, const void* bytes, size_t size, const struct stat* original);
