// The sections of ctfdump's text.
#pragma once

#include "contents.h"
#include "systems.h"

namespace tools {

void print_title(DumpStyle style, const std::string& title);

/// Each prints what follows its title.
void print_header(const Contents& contents, DumpStyle style);
void print_labels(const Contents& contents, DumpStyle style);
void print_objects(const Contents& contents, DumpStyle style);
void print_functions(const Contents& contents, DumpStyle style);
void print_types(const Contents& contents, DumpStyle style);
void print_strings(const Contents& contents, DumpStyle style);
void print_statistics(const Contents& contents, DumpStyle style);

/// All that illumos prints for -c.
void print_source(const Contents& contents);

} // namespace tools
