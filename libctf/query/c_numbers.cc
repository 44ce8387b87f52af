#include "query/c_numbers.h"

#include "query/lookup.h"

namespace ctf {
namespace {

enum Word : unsigned {
  signed_,
  unsigned_,
  short_,
  long_,
  int_,
  char_,
  int128,
  float_,
  double_,
  bool_,
  complex
};

constexpr uint64_t one(Word word) { return uint64_t{1} << 4 * word; }

constexpr uint64_t count_of(std::string_view word) {
  constexpr std::string_view words[] = {"signed", "unsigned", "short",    "long",
                                        "int",    "char",     "__int128", "float",
                                        "double", "_Bool",    "_Complex"};
  for (unsigned at = 0; at < std::size(words); ++at)
    if (word == words[at])
      return one(static_cast<Word>(at));
  return word == "complex" ? one(complex) : word == "bool" ? one(bool_) : 0;
}

/// Drops the words that change nothing.
constexpr uint64_t essence(uint64_t counts) {
  const auto has = [&](Word word) { return (counts >> 4 * word & 15) != 0; };
  if (has(signed_) && has(unsigned_))
    return counts;
  if (!has(int_) && !has(char_) && !has(int128) && !has(float_) && !has(double_) && !has(bool_))
    counts += one(int_);
  return has(signed_) && (has(int_) || has(int128)) ? counts - one(signed_) : counts;
}

struct Spelling {
  char text[24];
  uint64_t essence;

  constexpr Spelling(std::string_view words) : text{}, essence(0) {
    std::copy(words.begin(), words.end(), text);
    for (size_t at = 0; at < words.size();) {
      const size_t end = std::min(words.find(' ', at), words.size());
      essence += count_of(words.substr(at, end - at));
      at = end + 1;
    }
    essence = ctf::essence(essence);
  }
};

/// As compilers and converters write them.
constexpr Spelling spellings[] = {{"int"},
                                  {"signed int"},
                                  {"signed"},
                                  {"unsigned int"},
                                  {"unsigned"},
                                  {"long int"},
                                  {"long"},
                                  {"signed long"},
                                  {"long unsigned int"},
                                  {"unsigned long"},
                                  {"unsigned long int"},
                                  {"short int"},
                                  {"short"},
                                  {"signed short"},
                                  {"short unsigned int"},
                                  {"unsigned short"},
                                  {"unsigned short int"},
                                  {"long long int"},
                                  {"long long"},
                                  {"signed long long"},
                                  {"long long unsigned int"},
                                  {"unsigned long long"},
                                  {"unsigned long long int"},
                                  {"char"},
                                  {"signed char"},
                                  {"unsigned char"},
                                  {"__int128"},
                                  {"__int128 unsigned"},
                                  {"unsigned __int128"},
                                  {"_Bool"},
                                  {"bool"},
                                  {"float"},
                                  {"double"},
                                  {"long double"},
                                  {"complex float"},
                                  {"_Complex float"},
                                  {"float complex"},
                                  {"complex double"},
                                  {"_Complex double"},
                                  {"double complex"},
                                  {"complex long double"},
                                  {"_Complex long double"},
                                  {"long double complex"}};

constexpr Spelling short_spellings[] = {{"int"},
                                        {"unsigned int"},
                                        {"long"},
                                        {"unsigned long"},
                                        {"short"},
                                        {"unsigned short"},
                                        {"long long"},
                                        {"unsigned long long"},
                                        {"char"},
                                        {"signed char"},
                                        {"unsigned char"},
                                        {"__int128"},
                                        {"unsigned __int128"},
                                        {"_Bool"},
                                        {"float"},
                                        {"double"},
                                        {"long double"},
                                        {"complex float"},
                                        {"complex double"},
                                        {"complex long double"}};

constexpr unsigned longest = 4;

} // namespace

const char* NumberWords::short_spelling() const {
  const auto found = std::ranges::find(short_spellings, essence(counts_), &Spelling::essence);
  return found != std::end(short_spellings) && total_ <= longest ? found->text : nullptr;
}

bool NumberWords::add(std::string_view word) {
  const uint64_t count = count_of(word);
  counts_ += count;
  total_ += count != 0;
  return count != 0;
}

TypeId NumberWords::find(const Dict& dict) const {
  const uint64_t wanted = essence(counts_);
  for (const Spelling& spelling : spellings)
    if (spelling.essence == wanted && total_ <= longest)
      if (const TypeId id = find_name(dict, Namespace::ordinary, spelling.text))
        return id;
  return {};
}

} // namespace ctf
