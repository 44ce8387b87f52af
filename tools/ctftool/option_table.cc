#include "option_table.h"

#include "formats.h"

#include <charconv>

namespace tools {
namespace {

constexpr Choice sources[] = {
    {"ctf", CTF_EXT_FROM_CTF}, {"btf", CTF_EXT_FROM_BTF}, {"dwarf", from_dwarf}};
constexpr Choice pointer_sizes[] = {{"4", CTF_MODEL_ILP32}, {"8", CTF_MODEL_LP64}};
constexpr Choice sharing_modes[] = {{"unconflicted", CTF_LINK_SHARE_UNCONFLICTED},
                                    {"duplicated", CTF_LINK_SHARE_DUPLICATED}};
constexpr Choice byte_orders[] = {
    {"little", CTF_EXT_ORDER_LITTLE}, {"big", CTF_EXT_ORDER_BIG}, {"host", CTF_EXT_ORDER_HOST}};
/// In the orders of SortKey and Shell.
constexpr Choice sort_keys[] = {{"name", 0}, {"kind", 1}, {"size", 2}, {"padding", 3}};
constexpr Choice shells[] = {{"bash", 0}, {"zsh", 1}};

template <const auto& choices> std::span<const Choice> one_of() { return choices; }

std::span<const Choice> format_names() {
  static const std::vector<Choice> names = [] {
    std::vector<Choice> made;
    for (const Format* format : all_formats())
      made.push_back({format->name, static_cast<int>(made.size())});
    return made;
  }();
  return names;
}

template <auto field> void choose_source(Options& to, const char* word) {
  to.*field = choose("source", sources, word).value;
}

void choose_model(Options& to, const char* word) {
  to.model = choose("pointer size", pointer_sizes, word).value;
}

void choose_sharing(Options& to, const char* word) {
  to.sharing = choose("sharing mode", sharing_modes, word).value;
}

void choose_byte_order(Options& to, const char* word) {
  to.byte_order = choose("byte order", byte_orders, word).value;
}

void choose_sort_key(Options& to, const char* word) {
  to.sort_key = static_cast<SortKey>(choose("key", sort_keys, word).value);
}

void choose_format(Options& to, const char* word) {
  to.format = choose("format", format_names(), word).value;
}

void choose_shell(Options& to, const char* word) {
  to.shell = static_cast<Shell>(choose("shell", shells, word).value);
}

void choose_kinds(Options& to, const char* words) {
  for (std::string_view rest = words;; rest.remove_prefix(rest.find(',') + 1)) {
    to.kinds |= choose("kind", item_kinds, rest.substr(0, rest.find(','))).value;
    if (rest.find(',') == rest.npos)
      break;
  }
}

template <auto field> void store(Options& to, const char* value) { to.*field = value; }

template <auto field> void store_number(Options& to, const char* word) {
  to.*field = number_in(word);
  if (!(to.*field) || to.*field > INT64_MAX)
    fail(nowhere, "'%s' is no number such as 16 or 0x10, or is too large", word);
}

void store_count(Options& to, const char* word) {
  if (std::string_view(word) == "all")
    to.count = UINT64_MAX;
  else
    store_number<&Options::count>(to, word);
}

template <auto field> void append(Options& to, const char* value) {
  (to.*field).emplace_back(value);
}

template <auto field, bool value = true> void set_flag(Options& to, const char*) {
  to.*field = value;
}

constexpr KnownOption rows[] = {
    {"from", 0, "ctf|btf|dwarf", for_all, choose_source<&Options::from>,
     "read only that; otherwise the first that the file has", one_of<sources>},
    {"parent", 'p', "FILE", for_all, store<&Options::parent>,
     "the parent of a child dict, or the base of split BTF,\n"
     "which is otherwise the file vmlinux beside it"},
    {"pointer-size", 0, "4|8", for_all, choose_model, "for raw dicts, which do not record it",
     one_of<pointer_sizes>},
    {"json", 0, nullptr, for_all, set_flag<&Options::json>, "print JSON, as ctftool(1) describes"},
    {"help", 'h', nullptr, for_all, nullptr, "print the help for all commands, or for one"},
    {"version", 'V', nullptr, for_all, nullptr, "print the version"},
    {"generate-completion", 0, "SHELL", for_all, choose_shell,
     "print the completion script for bash or zsh", one_of<shells>},
    {"member", 'm', "NAME", for_all & ~for_link, store<&Options::member>,
     "only this member of an archive"},

    {"expand", 0, nullptr, for_show, set_flag<&Options::expands>,
     "write out the structs and unions that it holds"},
    {"cache-line", 0, "BYTES", for_show, store_number<&Options::cache_line>,
     "mark lines of this size; the default is 64, and 0 is off"},

    {"kind", 0, "KIND,...", for_list, choose_kinds,
     "struct, union, enum, typedef, number, forward, function,\n"
     "variable or enumerator; type is the first five",
     one_of<item_kinds>},
    {"holds", 0, "TYPE", for_list, store<&Options::holds>, "only what holds or takes such a type"},
    {"points-to", 0, "TYPE", for_list, store<&Options::points_to>,
     "only what has a pointer to such a type"},
    {"has-member", 0, "NAME", for_list, store<&Options::has_member>, "only what has such a member"},
    {"conflicts", 0, nullptr, for_list, set_flag<&Options::conflicts>,
     "only names with several definitions, and their files"},
    {"exported", 0, nullptr, for_list, set_flag<&Options::exported>,
     "only exported functions and variables"},
    {"sort", 0, "KEY", for_list, choose_sort_key,
     "name (default), kind, or the largest size or padding first", one_of<sort_keys>},
    {"reverse", 0, nullptr, for_list, set_flag<&Options::reverses>, "reverse the order"},
    {"limit", 0, "N", for_list, store_number<&Options::limit>, "only the first N"},

    {"expand", 0, nullptr, for_header, set_flag<&Options::expands>,
     "also define what is only pointed to"},
    {"exported", 0, nullptr, for_header, set_flag<&Options::exported>,
     "declare the exported functions and variables"},
    {"bpf", 0, nullptr, for_header, set_flag<&Options::is_for_bpf>,
     "make a vmlinux.h, for CO-RE; the default for BTF"},
    {"no-bpf", 0, nullptr, for_header, set_flag<&Options::is_for_bpf, false>,
     "make a plain header"},

    {"exported", 0, nullptr, for_diff, set_flag<&Options::exported>,
     "only what exported functions and variables reach"},
    {"all-types", 0, nullptr, for_diff, set_flag<&Options::all_types>,
     "also types that only one file has"},
    {"limit", 0, "N", for_diff, store_number<&Options::limit>,
     "name N symbols for each cause, or all for 0;\nthe default is 10, and 100 in JSON"},
    {"new-from", 0, "ctf|btf|dwarf", for_diff, choose_source<&Options::new_from>,
     "as --from, for NEW alone", one_of<sources>},
    {"new-parent", 0, "FILE", for_diff, store<&Options::new_parent>, "as --parent, for NEW alone"},

    {"offset", 0, "BYTES", for_print, store_number<&Options::offset>, "where in DATA to start"},
    {"count", 0, "N|all", for_print, store_count, "an array of that many records"},
    {"path", 0, "PATH", for_print, store<&Options::path>, "only a part of each, such as a.b[2].c"},
    {"depth", 0, "N", for_print, store_number<&Options::depth>, "at most N levels of braces"},
    {"length", 0, "N", for_print, store_number<&Options::length>,
     "at most N elements of an array or string"},
    {"hex", 0, nullptr, for_print, set_flag<&Options::hex>, "integers in hexadecimal"},
    {"byte-order", 0, "ORDER", for_print, choose_byte_order,
     "little, big or host; the default is that of FILE", one_of<byte_orders>},

    {"output", 'o', "OUT", for_writers, store<&Options::output>,
     "the file to write, or - for standard output"},
    {"into", 0, "ELF", for_writers, store<&Options::into>,
     "write a copy of ELF with the result as its CTF or BTF"},
    {"compress", 0, nullptr, for_writers, set_flag<&Options::compress>, "compress the result"},
    {"no-compress", 0, nullptr, for_writers, set_flag<&Options::compress, false>, "do not"},
    {"keep", 0, "NAME", for_writers, append<&Options::kept_names>,
     "keep only what such types and symbols reach; or @LIST"},
    {"keep-exported", 0, nullptr, for_writers, set_flag<&Options::keeps_exported>,
     "keep only what exported symbols reach"},

    {"share", 0, "MODE", for_link, choose_sharing, "unconflicted (default) or duplicated",
     one_of<sharing_modes>},
    {"map", 0, "INPUT=CHILD", for_link, append<&Options::mappings>,
     "put INPUT's unshared types in CHILD; or --map @LIST"},
    {"no-variables", 0, nullptr, for_link, set_flag<&Options::omits_variables>,
     "leave variables out, as ld does"},
    {"parent-name", 0, "NAME", for_link, store<&Options::parent_name>,
     "the name of an archive's parent, in place of .ctf"},

    {"format", 0, "FORMAT", for_convert, choose_format,
     "gnu, sun (version 2), freebsd (version 3) or btf;\n"
     "the default is the input's, and gnu for DWARF",
     format_names},
    {"byte-order", 0, "ORDER", for_convert, choose_byte_order, "little, big or host",
     one_of<byte_orders>},
    {"for-kernel", 0, nullptr, for_convert, set_flag<&Options::fits_kernel>,
     "fit BTF to what Linux loads; default unless from BTF"},
    {"no-for-kernel", 0, nullptr, for_convert, set_flag<&Options::fits_kernel, false>, "do not"},
    {"label", 0, "NAME[=ID]", for_convert, append<&Options::labels>,
     "label the types up to ID, or all; replaces old labels"},
    {"no-labels", 0, nullptr, for_convert, set_flag<&Options::drops_labels>, "drop the labels"},
    {"uniquify", 0, "FILE", for_convert, store<&Options::uniquify>,
     "write a child of FILE, without the types that FILE has"},
    {"parent-name", 0, "NAME", for_convert, store<&Options::parent_name>,
     "the name that a child records for its parent"},
    {"parent-label", 0, "LABEL", for_convert, store<&Options::parent_label>,
     "the label that a child records for its parent"},
};

} // namespace

std::span<const KnownOption> known_options() { return rows; }

std::optional<uint64_t> number_in(std::string_view word) {
  const bool is_hex = word.starts_with("0x") || word.starts_with("0X");
  word.remove_prefix(is_hex ? 2 : 0);
  uint64_t value = 0;
  const char* last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data(), last, value, is_hex ? 16 : 10);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

} // namespace tools
