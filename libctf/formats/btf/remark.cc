#include "formats/btf/remark.h"

#include "formats/ctf/remark.h"

namespace ctf::btf {
namespace {

/// By ArrayOrder.
constexpr char array_phrases[][32] = {"arrays nest outermost first", "arrays nest innermost first",
                                      "arrays nest in an unknown order"};
constexpr char sign_phrases[][24] = {"enums lack their signs", "enums have their signs"};
constexpr char pointer_phrase[] = "pointers have 4 bytes";
constexpr char long_double_phrase[] = "long double has 12 bytes";

} // namespace

Remark Remark::in(Bytes strings) {
  constexpr size_t longest = 256;
  strings = strings.last(std::min(strings.size(), longest));
  std::string_view last(reinterpret_cast<const char*>(strings.data()), strings.size());
  last.remove_suffix(!last.empty());
  last.remove_prefix(last.rfind('\0') + 1);
  const auto says = [&](const char* phrase) {
    return last.starts_with(remark_mark) && last.find(phrase) != last.npos;
  };
  Remark remark{.has_short_pointers = says(pointer_phrase),
                .has_short_long_double = says(long_double_phrase)};
  for (size_t order = 0; order < std::size(array_phrases); ++order)
    if (says(array_phrases[order]))
      remark.arrays = static_cast<ArrayOrder>(order);
  for (const bool gives_signs : {false, true})
    if (says(sign_phrases[gives_signs]))
      remark.gives_signs = gives_signs;
  return remark;
}

std::string Remark::text() const {
  std::string text;
  const auto say = [&](const char* phrase) {
    text.append(text.empty() ? remark_mark : "; ").append(phrase);
  };
  if (arrays)
    say(array_phrases[static_cast<size_t>(*arrays)]);
  if (gives_signs)
    say(sign_phrases[*gives_signs]);
  if (has_short_pointers)
    say(pointer_phrase);
  if (has_short_long_double)
    say(long_double_phrase);
  return text;
}

} // namespace ctf::btf
