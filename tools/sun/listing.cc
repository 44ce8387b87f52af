#include "listing.h"

#include "spelling.h"

#include <algorithm>
#include <array>

namespace tools {
namespace {

using enum DumpStyle;

const char* or_anonymous(const char* name) { return name && *name ? name : "(anon)"; }

std::string signature_text(const Signature& signature, DumpStyle style) {
  std::string list;
  for (const ctf_id_t argument : signature.arguments)
    list.append(list.empty() ? "" : ", ").append(std::to_string(argument));
  if (signature.is_variadic)
    list.append(list.empty() ? "" : ", ").append(style == illumos ? "..." : "0");
  return formatted("returns: %lu args: (%s)", signature.returns, list.c_str());
}

/// Such as "puts (12)". Formats that name their symbols give no index.
std::string symbol_text(const ctf_ext_entry_t& entry) {
  return entry.symbol != 0 ? formatted("%s (%lu)", entry.name, entry.symbol) : entry.name;
}

std::string integer_encoding(uint32_t format) {
  constexpr std::array words{"SIGNED", "CHAR", "BOOL", "VARARGS"};
  if (format == 0 || format >> words.size() != 0)
    return formatted("0x%x", format);
  std::string text;
  for (size_t bit = 0; bit < words.size(); ++bit)
    if (format >> bit & 1)
      text.append(text.empty() ? "" : " ").append(words[bit]);
  return text;
}

std::string float_encoding(uint32_t format) {
  constexpr std::array words{"SINGLE",     "DOUBLE",    "COMPLEX",    "DCOMPLEX",
                             "LDCOMPLEX",  "LDOUBLE",   "INTERVAL",   "DINTERVAL",
                             "LDINTERVAL", "IMAGINARY", "DIMAGINARY", "LDIMAGINARY"};
  return format - CTF_FP_SINGLE < words.size() ? words[format - CTF_FP_SINGLE]
                                               : std::to_string(format);
}

class TypePrinter {
public:
  TypePrinter(const Contents& contents, DumpStyle style, ctf_id_t id)
      : contents_(contents), dict_(contents.dict()), style_(style), id_(id),
        kind_(contents.kind_of(id)) {}

  void run(bool is_root) const {
    print(is_root ? "  <%lu> " : "  [%lu] ", id_);
    if (kind_ != CTF_K_UNKNOWN) {
      print("%s", (style_ == illumos ? spelled_head() : kind_and_name()).c_str());
      print_rest();
    }
    putchar('\n');
  }

private:
  std::string kind_and_name() const {
    std::string kind = kind_name(kind_);
    std::ranges::transform(kind, kind.begin(), [](char letter) { return letter - 'a' + 'A'; });
    return kind + ' ' + or_anonymous(contents_.name_of(id_).c_str());
  }

  std::string spelled_head() const {
    const std::string spelling =
        spelling_of(contents_, id_).value_or(formatted("(unknown %s)", kind_name(kind_)));
    return kind_ == CTF_K_TYPEDEF || kind_ == CTF_K_FORWARD ? kind_name(kind_) + (' ' + spelling)
                                                            : spelling;
  }

  void print_rest() const {
    if (kind_ == CTF_K_INTEGER || kind_ == CTF_K_FLOAT)
      print_encoding();
    else if (kind_ == CTF_K_ARRAY)
      print_array();
    else if (kind_ == CTF_K_FUNCTION)
      print(" %s", signature_text(contents_.signature_of(id_), style_).c_str());
    else if (kind_ == CTF_K_STRUCT || kind_ == CTF_K_UNION)
      print_members();
    else if (kind_ == CTF_K_ENUM)
      print_enumerators();
    else if (kind_ != CTF_K_FORWARD)
      print(" refers to %lu", contents_.checked(ctf_type_reference(dict_, id_)));
    else if (style_ == illumos)
      putchar('\n');
  }

  void print_encoding() const {
    ctf_encoding_t encoding;
    contents_.checked(ctf_type_encoding(dict_, id_, &encoding));
    const auto text_of = kind_ == CTF_K_FLOAT ? float_encoding : integer_encoding;
    print(" encoding=%s offset=%u bits=%u", text_of(encoding.cte_format).c_str(),
          encoding.cte_offset, encoding.cte_bits);
  }

  void print_array() const {
    ctf_arinfo_t array;
    contents_.checked(ctf_array_info(dict_, id_, &array));
    if (style_ == illumos)
      print(" contents: %lu, index: %lu", array.ctr_contents, array.ctr_index);
    else
      print_line(" content: %lu index: %lu nelems: %u", array.ctr_contents, array.ctr_index,
                 array.ctr_nelems);
  }

  void print_members() const {
    print_line(" (%zd bytes)", contents_.checked(ctf_type_size(dict_, id_)));
    contents_.for_each_member(id_, [&](const char* name, ctf_id_t type, unsigned long offset) {
      putchar('\t');
      print_line("%s type=%lu off=%lu", style_ == illumos ? name : or_anonymous(name), type,
                 offset);
    });
  }

  void print_enumerators() const {
    if (const ssize_t size = contents_.checked(ctf_type_size(dict_, id_));
        style_ == illumos && size != 4)
      print(" (%zd bytes)", size);
    putchar('\n');
    for (const Enumerator& enumerator : contents_.enumerators(id_)) {
      putchar('\t');
      print_line("%s = %s", enumerator.name, enumerator.digits().c_str());
    }
  }

  const Contents& contents_;
  ctf_dict_t* dict_;
  DumpStyle style_;
  ctf_id_t id_;
  int kind_;
};

} // namespace

void print_title(DumpStyle style, const std::string& title) {
  std::string line = "- " + title + ' ';
  line.resize(std::max<size_t>(line.size(), style == illumos ? 81 : 78), '-');
  putchar('\n');
  print_line("%s", line.c_str());
  putchar('\n');
}

void print_header(const Contents& contents, DumpStyle) {
  const ctf_ext_layout_t& layout = contents.layout();
  print_line("  cth_magic    = 0x%04x", layout.magic);
  print_line("  cth_version  = %u", layout.version);
  print_line("  cth_flags    = 0x%02x", layout.flags);
  print_line("  cth_parlabel = %s", or_anonymous(ctf_ext_parent_label(contents.dict())));
  print_line("  cth_parname  = %s", or_anonymous(ctf_parent_name(contents.dict())));
  print_line("  cth_lbloff   = %zu", layout.labels);
  print_line("  cth_objtoff  = %zu", layout.objects);
  print_line("  cth_funcoff  = %zu", layout.functions);
  print_line("  cth_typeoff  = %zu", layout.types);
  print_line("  cth_stroff   = %zu", layout.strings);
  print_line("  cth_strlen   = %zu", layout.strings_size);
}

void print_labels(const Contents& contents, DumpStyle) {
  const Labels labels(contents.dict());
  for (const auto& [name, last_type] : labels)
    print_line("  %5lu %s", last_type, name);
  if (labels.error())
    fail_in_library(contents.path(), contents.dict(), labels.error());
}

void print_objects(const Contents& contents, DumpStyle style) {
  constexpr int column = 15;
  for (size_t position = 0; const ctf_ext_entry_t& entry : contents.objects()) {
    const std::string start = formatted("  [%zu] %lu", position++, entry.type);
    const int room = column - static_cast<int>(start.size());
    if (entry.name)
      print_line("%s%*s%s", start.c_str(),
                 style == illumos ? std::max(room, 0) + 1 : std::abs(room), "",
                 symbol_text(entry).c_str());
    else
      print_line("%s", start.c_str());
  }
}

void print_functions(const Contents& contents, DumpStyle style) {
  for (size_t count = 0; const FunctionEntry& entry : contents.functions()) {
    if (style == illumos)
      print("  [%zu] %s", count++, entry.name ? (symbol_text(entry) + ' ').c_str() : "");
    else
      print("  [%zu] FUNC %s", entry.position,
            entry.name ? formatted("(%s) ", entry.name).c_str() : "");
    print_line("%s", signature_text(entry.signature, style).c_str());
  }
}

void print_types(const Contents& contents, DumpStyle style) {
  for (const auto [id, is_root] : contents.types())
    TypePrinter(contents, style, id).run(is_root);
}

void print_strings(const Contents& contents, DumpStyle) {
  contents.for_each_string([](size_t offset, std::string_view text) {
    print_line("  [%zu] %s", offset, text.empty() ? "\\0" : std::string(text).c_str());
  });
}

} // namespace tools
