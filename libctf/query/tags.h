// Tags as C writes them.
#pragma once

#include "support/text.h"

namespace ctf {

/// The attributes by which C gives tags.
struct TagSpelling {
  ShortText declaration;
  ShortText type;
};

/// Appends `__attribute__((keyword("text")))`. With `is_attribute` the text is the whole attribute,
/// but it too is quoted if it could be read as anything more than that.
void append_tag(const ShortText& keyword, std::string_view text, bool is_attribute, Text& out);

} // namespace ctf
