// Printing text that came from a file, which may hold any bytes.
#pragma once

#include <stdio.h>

/// Writes text with \xNN for each byte that a terminal would not simply display.
void put_escaped(FILE* stream, const char* text);

/// Writes a JSON string in ASCII to standard output, or null. Invalid UTF-8 becomes U+FFFD.
void put_json_string(const char* text);
