#include "source/identifiers.h"

#include "support/utf8.h"

namespace ctf::source {
namespace {

constexpr char keywords[][20] = {"_Accum",
                                 "_Alignas",
                                 "_Alignof",
                                 "_Atomic",
                                 "_BitInt",
                                 "_Bool",
                                 "_Complex",
                                 "_Decimal128",
                                 "_Decimal32",
                                 "_Decimal64",
                                 "_ExtInt",
                                 "_Float128",
                                 "_Float128x",
                                 "_Float16",
                                 "_Float32",
                                 "_Float32x",
                                 "_Float64",
                                 "_Float64x",
                                 "_Fract",
                                 "_Generic",
                                 "_Imaginary",
                                 "_Nonnull",
                                 "_Noreturn",
                                 "_Null_unspecified",
                                 "_Nullable",
                                 "_Nullable_result",
                                 "_Pragma",
                                 "_Sat",
                                 "_Static_assert",
                                 "_Thread_local",
                                 "__FILE__",
                                 "__FUNCTION__",
                                 "__LINE__",
                                 "__PRETTY_FUNCTION__",
                                 "__alignof",
                                 "__alignof__",
                                 "__asm",
                                 "__asm__",
                                 "__attribute",
                                 "__attribute__",
                                 "__auto_type",
                                 "__bf16",
                                 "__cdecl",
                                 "__complex",
                                 "__complex__",
                                 "__const",
                                 "__const__",
                                 "__extension__",
                                 "__fastcall",
                                 "__float128",
                                 "__float80",
                                 "__fp16",
                                 "__func__",
                                 "__ibm128",
                                 "__imag",
                                 "__imag__",
                                 "__inline",
                                 "__inline__",
                                 "__int128",
                                 "__label__",
                                 "__module_private__",
                                 "__null",
                                 "__pascal",
                                 "__private_extern__",
                                 "__real",
                                 "__real__",
                                 "__regcall",
                                 "__restrict",
                                 "__restrict__",
                                 "__seg_fs",
                                 "__seg_gs",
                                 "__signed",
                                 "__signed__",
                                 "__stdcall",
                                 "__thiscall",
                                 "__thread",
                                 "__typeof",
                                 "__typeof__",
                                 "__vectorcall",
                                 "__volatile",
                                 "__volatile__",
                                 "asm",
                                 "auto",
                                 "break",
                                 "case",
                                 "char",
                                 "const",
                                 "continue",
                                 "default",
                                 "do",
                                 "double",
                                 "else",
                                 "enum",
                                 "extern",
                                 "float",
                                 "for",
                                 "goto",
                                 "if",
                                 "inline",
                                 "int",
                                 "long",
                                 "register",
                                 "restrict",
                                 "return",
                                 "short",
                                 "signed",
                                 "sizeof",
                                 "static",
                                 "struct",
                                 "switch",
                                 "typedef",
                                 "typeof",
                                 "union",
                                 "unsigned",
                                 "void",
                                 "volatile",
                                 "while"};

constexpr char new_keywords[][20] = {"alignas",      "alignof",      "bool", "constexpr",
                                     "false",        "nullptr",      "true", "static_assert",
                                     "thread_local", "typeof_unqual"};
constexpr char macros[][20] = {"i386", "linux", "mips", "powerpc", "sparc", "unix"};

constexpr size_t signature_of(std::string_view word) {
  return (word.front() * 131 + word[word.size() / 2] * 31 + word.back() * 7 + word.size()) % 4096;
}

/// Few names have the signature of any of those words.
constexpr auto special_signatures = [] {
  std::array<uint64_t, 64> set{};
  const auto add = [&](const auto& words) {
    for (const std::string_view word : words)
      set[signature_of(word) / 64] |= uint64_t{1} << signature_of(word) % 64;
  };
  add(keywords);
  add(new_keywords);
  add(macros);
  return set;
}();

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

constexpr auto ascii_letters = [] {
  std::array<bool, 256> letters{};
  for (char letter = 0; letter < 127; ++letter)
    letters[static_cast<unsigned char>(letter)] =
        ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || is_digit(letter) || letter == '_' ||
        letter == '$';
  return letters;
}();

/// By annex D of C11, less what is invisible or reorders text.
bool is_wide_letter(uint32_t code, bool is_first) {
  constexpr std::pair<uint32_t, uint32_t> ranges[] = {
      {0xaa, 0xaa},     {0xb5, 0xb5},     {0xba, 0xba},     {0xc0, 0xd6},       {0xd8, 0xf6},
      {0xf8, 0x167f},   {0x1681, 0x180d}, {0x180f, 0x1fff}, {0x2070, 0x218f},   {0x2c00, 0x2dff},
      {0x3004, 0x3007}, {0x3021, 0x302f}, {0x3031, 0xd7ff}, {0xf900, 0xfd3d},   {0xfd40, 0xfdcf},
      {0xfdf0, 0xfe44}, {0xfe47, 0xfefe}, {0xff00, 0xfffd}, {0x10000, 0x1fffd}, {0x20000, 0x2fffd}};
  constexpr std::pair<uint32_t, uint32_t> combining[] = {
      {0x300, 0x36f}, {0x1dc0, 0x1dff}, {0x20d0, 0x20ff}, {0xfe20, 0xfe2f}};
  const auto holds = [&](auto range) { return code >= range.first && code <= range.second; };
  return std::ranges::any_of(ranges, holds) && !reorders_text(code) &&
         !(is_first && std::ranges::any_of(combining, holds));
}

template <size_t count>
std::optional<size_t> position_in(const char (&words)[count][20], const char* name) {
  for (size_t at = 0; at < count; ++at)
    if (words[at][0] == name[0] && words[at][1] == name[1] && std::strcmp(words[at], name) == 0)
      return at;
  return std::nullopt;
}

template <class Visit> void for_each_shielded(uint64_t set, Visit visit) {
  for (size_t at = 0; set >> at != 0; ++at)
    if (const bool is_keyword = at < std::size(new_keywords); set >> at & 1)
      visit(std::string_view(is_keyword ? new_keywords[at] : macros[at - std::size(new_keywords)]),
            is_keyword);
}

} // namespace

const char* Identifiers::of(const char* name) {
  size_t length = 0;
  while (ascii_letters[static_cast<unsigned char>(name[length])])
    ++length;
  if (name[length] || is_digit(*name))
    return spell_out(name);
  if (const size_t signature = length != 0 ? signature_of({name, length}) : 0;
      length == 0 || !(special_signatures[signature / 64] >> signature % 64 & 1))
    return name;
  if (position_in(keywords, name))
    return keep(std::string(name) + '_');
  if (const std::optional<size_t> at = position_in(new_keywords, name))
    shielded_ |= uint64_t{1} << *at;
  if (const std::optional<size_t> at = position_in(macros, name))
    shielded_ |= uint64_t{1} << (std::size(new_keywords) + *at);
  return name;
}

const char* Identifiers::of_ordinary(const char* name) {
  const char* usable = of(name);
  constexpr char builtin[] = "__builtin_";
  return usable[0] == '_' && std::strncmp(usable, builtin, sizeof builtin - 1) == 0
             ? keep(std::string(own_prefix) + (usable + 1))
             : usable;
}

const char* Identifiers::spell_out(const char* whole) {
  Text text;
  if (is_digit(*whole))
    text << '_';
  for (std::string_view name = whole; !name.empty();) {
    const std::optional<Character> next = first_character(name);
    const auto byte = static_cast<unsigned char>(name.front());
    const bool is_wide = next && is_wide_letter(next->code, text.size() == 0);
    if (is_wide && keeps_utf8_)
      text << name.substr(0, next->length);
    else if (is_wide)
      text << "\\U" << HexDigits{next->code, 8};
    else if (byte >= ' ' && byte <= '~')
      text << (ascii_letters[byte] ? name.front() : '_');
    else
      text << "_x" << HexDigits{byte, 2};
    name.remove_prefix(is_wide ? next->length : 1);
  }
  if (text.view() == whole)
    return whole;
  const char* kept = keep(text.view());
  return position_in(keywords, kept) ? of(kept) : kept;
}

const char* Identifiers::numbered(std::string_view stem, uint64_t number) {
  Text text;
  return keep((text << stem << Unsigned{number}).view());
}

void Identifiers::append_shield(Text& out) const {
  for_each_shielded(shielded_, [&](std::string_view word, bool is_keyword) {
    out << "#pragma push_macro(\"" << word << "\")\n#undef " << word << '\n';
    if (is_keyword)
      out << "#if __STDC_VERSION__ > 201710L\n#define " << word << ' ' << word << "_\n#endif\n";
  });
  out << (shielded_ != 0 ? "\n" : "");
}

void Identifiers::append_end_of_shield(Text& out) const {
  for_each_shielded(shielded_, [&](std::string_view word, bool) {
    out << "#pragma pop_macro(\"" << word << "\")\n";
  });
  out << (shielded_ != 0 ? "\n" : "");
}

} // namespace ctf::source
