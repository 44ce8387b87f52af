// illumos's ctfdump -c. The text is sorted by name, so that two builds can be compared by diff.
#include "listing.h"
#include "spelling.h"

#include <algorithm>

namespace tools {
namespace {

/// From `lead` to the closing brace.
void print_body(const Contents& contents, ctf_id_t type, const std::string& lead) {
  const auto size = static_cast<size_t>(contents.checked(ctf_type_size(contents.dict(), type)));
  if (contents.kind_of(type) == CTF_K_ENUM) {
    print_line("%s{", lead.c_str());
    for (const Enumerator& enumerator : contents.enumerators(type)) {
      putchar('\t');
      print_line("%s = %s,", enumerator.name, enumerator.digits().c_str());
    }
    print("}%s", size != 4 ? formatted(" /* 0x%zx bytes */", size).c_str() : "");
    return;
  }
  print_line("%s{ /* 0x%zx bytes */", lead.c_str(), size);
  contents.for_each_member(type, [&](const char* name, ctf_id_t member, unsigned long offset) {
    putchar('\t');
    print_line("%s; /* offset: %lu bytes%s */", declaration_of(contents, member, name).c_str(),
               offset / 8, offset % 8 != 0 ? formatted(" (%lu bits)", offset).c_str() : "");
  });
  putchar('}');
}

void print_typedef(const Contents& contents, ctf_id_t type, const std::string& name) {
  const ctf_id_t target = contents.checked(ctf_type_reference(contents.dict(), type));
  const int kind = ctf_ext_type_kind_unsliced(contents.dict(), target);
  if (is_tagged(kind) && contents.name_of(target).empty()) {
    print_body(contents, target, formatted("typedef %s ", kind_name(kind)));
    print(" %s", name.c_str());
  } else {
    print("typedef %s", declaration_of(contents, target, name).c_str());
  }
}

void print_definitions(const Contents& contents) {
  std::vector<std::pair<std::string, ctf_id_t>> named;
  for (const ListedType& type : contents.types())
    if (const int kind = contents.kind_of(type.id);
        (is_tagged(kind) || kind == CTF_K_TYPEDEF || kind == CTF_K_FORWARD) &&
        !contents.name_of(type.id).empty())
      named.emplace_back(spelling_of(contents, type.id).value_or(unknown_type), type.id);
  std::ranges::sort(named);
  for (const auto& [spelling, type] : named) {
    if (const int kind = contents.kind_of(type); kind == CTF_K_TYPEDEF)
      print_typedef(contents, type, spelling);
    else if (kind == CTF_K_FORWARD)
      print("%s", spelling.c_str());
    else
      print_body(contents, type, spelling + ' ');
    fputs(";\n\n", stdout);
  }
}

/// Those that have a name and a type.
template <class Entry> std::vector<Entry> sorted_by_name(std::vector<Entry> entries) {
  std::erase_if(entries, [](const Entry& entry) { return !entry.name || entry.type == 0; });
  std::ranges::stable_sort(entries, {},
                           [](const Entry& entry) { return std::string_view(entry.name); });
  return entries;
}

} // namespace

void print_source(const Contents& contents) {
  fputs("/* Types */\n\n", stdout);
  print_definitions(contents);
  fputs("\n\n/* Data Objects */\n\n", stdout);
  for (const ctf_ext_entry_t& object : sorted_by_name(contents.objects()))
    print_line("extern %s;", declaration_of(contents, object.type, object.name).c_str());
  fputs("\n\n/* Functions */\n\n", stdout);
  for (const FunctionEntry& function : sorted_by_name(contents.functions()))
    print_line("extern %s %s(%s);",
               spelling_of(contents, function.signature.returns).value_or(unknown_type).c_str(),
               function.name, parameters_of(contents, function.signature).c_str());
}

} // namespace tools
