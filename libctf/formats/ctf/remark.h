// What these formats have no field for is said in a remark: the first string after the empty one,
// to which nothing refers. Other readers pass over it, whereas they refuse an unknown flag.
#pragma once

#include "model/strings.h"

namespace ctf {

inline constexpr std::string_view remark_mark = "libctf: ";

/// The whole string, or "" if the table has no remark.
inline std::string_view remark_in(const StringSection& strings) {
  return strings.view().substr(!strings.view().empty()).starts_with(remark_mark) ? strings.find(1)
                                                                                 : "";
}

} // namespace ctf
