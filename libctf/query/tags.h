// Tags and strings as C writes them.
#pragma once

#include "support/text.h"

namespace ctf {

/// The attributes by which C gives tags.
struct TagSpelling {
  ShortText declaration;
  ShortText type;
};

/// In ASCII, and fit to stand within a comment too.
void append_string_literal(std::string_view text, Text& out);

/// Appends `__attribute__((keyword("text")))`. With `is_attribute` the text is the whole attribute,
/// but it too is quoted if it could be read as anything more than that.
void append_tag(const ShortText& keyword, std::string_view text, bool is_attribute, Text& out);

} // namespace ctf
