#include "survey/patterns.h"

#include "query/c_tokens.h"
#include "query/number_names.h"

#include <fnmatch.h>

namespace ctf::survey {

std::pair<const char*, Namespace> split_keyword(const char* text) {
  const std::string_view word = Tokens(text).peek();
  const Namespace space = namespace_of_keyword(word);
  const char* rest = word.data() + word.size();
  if (space == Namespace::ordinary || !is_space(*rest))
    return {text, Namespace::ordinary};
  return {skip_spaces(rest), space};
}

void Patterns::add(const char* whole) {
  const auto [text, space] = split_keyword(whole);
  all_.push_back({text, space, 0, false});
  if (const char* usual = short_spelling(text))
    numbers_.emplace_back(usual, all_.size() - 1);
  if (std::strpbrk(text, "*?[\\"))
    wild_.push_back(all_.size() - 1);
  else
    all_.back().next = std::exchange(plain_[text], all_.size());
}

bool Patterns::match(Namespace space, const char* name) {
  if (!*name)
    return false;
  bool is_match = false;
  const auto suits = [&](const Pattern& pattern) {
    return pattern.space == Namespace::ordinary || pattern.space == space;
  };
  for (uint32_t at = plain_.size() != 0 ? plain_.find(name) : 0; at != 0; at = all_[at - 1].next)
    if (suits(all_[at - 1]))
      is_match = all_[at - 1].has_matched = true;
  for (const uint32_t at : wild_)
    if (suits(all_[at]) && fnmatch(all_[at].text, name, 0) == 0)
      is_match = all_[at].has_matched = true;
  return is_match;
}

bool Patterns::match(Type type) {
  if (!row_of(type.kind()).layout.has_own_name || type.kind() == Kind::unknown)
    return false;
  const char* usual = is_number(type.kind()) ? short_spelling(type) : nullptr;
  bool is_match = match(type.record().name_space(), type.name());
  for (const auto& [spelling, at] : usual ? std::span(numbers_) : std::span(numbers_).first(0))
    if (spelling == usual)
      is_match = all_[at].has_matched = true;
  return (usual && match(Namespace::ordinary, usual)) || is_match;
}

} // namespace ctf::survey
