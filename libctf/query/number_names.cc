#include "query/number_names.h"

#include "query/c_numbers.h"

namespace ctf {

std::string_view unmarked_name(std::string_view name) {
  constexpr std::string_view word = " bitfield";
  if (name.ends_with(word))
    return name.substr(0, name.size() - word.size());
  const size_t colon = name.find_last_not_of("0123456789");
  return colon != name.npos && colon + 1 < name.size() && name[colon] == ':' ? name.substr(0, colon)
                                                                             : name;
}

bool is_bit_int(Type type) {
  return type.kind() == Kind::integer && std::strstr(type.name(), "_BitInt(");
}

bool is_integer_bit_field(Type type) {
  if (type.kind() != Kind::integer)
    return false;
  const std::string_view name = type.name();
  return (type.record().is_bit_field() && !is_bit_int(type)) ||
         unmarked_name(name).size() < name.size();
}

bool is_whole_boolean(Type type) {
  return type.kind() == Kind::integer && (type.record().encoding().cte_format & CTF_INT_BOOL) &&
         !std::strpbrk(type.name(), ": ");
}

const char* short_spelling(Type number) {
  const std::string_view name = unmarked_name(number.name());
  // Some producers have only these two names, for integers of every size.
  if ((name == "signed" || name == "unsigned") && number.record().size() != 4)
    return nullptr;
  return short_spelling(name);
}

const char* short_spelling(std::string_view name) {
  NumberWords words;
  while (!name.empty()) {
    const size_t end = std::min(name.find(' '), name.size());
    if (!words.add(name.substr(0, end)))
      return nullptr;
    name.remove_prefix(std::min(end + 1, name.size()));
  }
  return words.empty() ? nullptr : words.short_spelling();
}

} // namespace ctf
