#include "program/report.h"

#include <dwarf.h>

namespace ctf::dwarf {
namespace {

struct LossText {
  char text[88];
  /// What leads to the names.
  char lead[24] = ": ";
};

/// By Loss.
constexpr LossText loss_texts[loss_count] = {
    {"vectors become arrays of the same size", "; they are of "},
    {"_Atomic is dropped, which keeps each size", "; it is on "},
    {"atomic types that clang may have padded become unknown types", "; they hold "},
    {"nothing marks the numbers, and the bit-fields, that are stored in the other byte order"},
    {"numbers that no format has become arrays of the same size"},
    {"pointers of an unusual size become arrays of that size", "; they point to "},
    {"arrays of 2^32 elements or more become empty structs of the same size", "; they are of "},
    {"structs and unions whose size is worked out at run time become unknown types"},
    {"types that C lacks keep only their names and sizes"},
    {"enumerators that do not fit 32 bits are dropped, since CTF has no place for them"},
    {"large unsigned enumerators read as negative, since CTF has no place for the sign"},
    {"enumerators that do not fit 64 bits are dropped"}};

const char* language_name(uint64_t number) {
  constexpr uint64_t cpp_17 = 0x2a;
  constexpr uint64_t cpp_20 = 0x2b;
  constexpr uint64_t cpp_23 = 0x3a;
  switch (number) {
  case DW_LANG_C_plus_plus:
  case DW_LANG_C_plus_plus_03:
  case DW_LANG_C_plus_plus_11:
  case DW_LANG_C_plus_plus_14:
  case cpp_17:
  case cpp_20:
  case cpp_23:
    return "C++";
  case DW_LANG_Mips_Assembler:
    return "assembler";
  case DW_LANG_Rust:
    return "Rust";
  case DW_LANG_Go:
    return "Go";
  default:
    return "other languages";
  }
}

std::string counted(size_t count, const char* noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

/// Such as "3 units (2 in C++, 1 in Rust)".
std::string skipped_units(const std::map<std::string, size_t>& skipped) {
  size_t total = 0;
  std::string parts;
  for (const auto& [language, count] : skipped) {
    total += count;
    parts += (parts.empty() ? "" : ", ") + std::to_string(count) + " in " + language;
  }
  return counted(total, "unit") + " (" + parts + ')';
}

std::string listed(const char* lead, const std::vector<std::string_view>& names) {
  std::string list;
  for (size_t at = 0; at < std::min(names.size(), Losses::most_names); ++at)
    if (!names[at].empty())
      list.append(list.empty() ? lead : ", ").append(names[at]);
  return names.size() > Losses::most_names ? list + " and more" : list;
}

void warn(const std::string& text) { ctf_ext_queue_message(nullptr, true, text.c_str()); }

} // namespace

void Report::note_language(uint64_t number) { ++skipped[language_name(number)]; }

void Report::queue_warnings() const {
  if (!skipped.empty())
    warn("only C is converted: skipped " + skipped_units(skipped));
  if (bitcode_files != 0)
    warn("skipped " + counted(bitcode_files, "member") + " of LLVM bitcode, which has no DWARF");
  if (missing_split_units != 0)
    warn("skipped " + counted(missing_split_units, "unit") +
         " of split DWARF that no .dwo or .dwp file has; the first is " + first_missing);
  for (size_t loss = 0; loss < loss_count; ++loss)
    if (const auto& names = losses[static_cast<Loss>(loss)]; !names.empty())
      warn(loss_texts[loss].text + listed(loss_texts[loss].lead, names));
}

void Report::fail_for_lack_of_types(const char* path) const {
  const std::string ignored = refusal.empty() ? "" : "; ignored " + refusal;
  if (missing_split_units != 0)
    fail(ENOENT,
         "%s: the DWARF is split, and %s is not found: put the .dwo files beside this file, or "
         "pack them into one of its name and .dwp%s",
         path, first_missing.c_str(), ignored.c_str());
  if (has_c_units)
    fail(ECTF_NOCTFDATA,
         "%s: the DWARF has no types, as after -g1 or -gline-tables-only: compile with -g", path);
  if (!skipped.empty())
    fail(ECTF_NOCTFDATA,
         "%s: the DWARF has no C, only %s: compile the C files with -g, if there are any", path,
         skipped_units(skipped).c_str());
  if (has_dwarf && !has_compile_units)
    fail(ECTF_NOCTFDATA,
         "%s: the DWARF has no source file of its own, as in the second file of dwz: convert a "
         "file that uses it",
         path);
  if (bitcode_files != 0)
    fail(ECTF_NOCTFDATA,
         "%s: LLVM bitcode has no DWARF yet: convert the linked file, or compile without -flto",
         path);
  if (is_library)
    fail(ECTF_NOCTFDATA, "%s: no member has DWARF: compile with -g, and do not strip", path);
  fail(ECTF_NOCTFDATA,
       "%s: there is no DWARF, and no debug file is found: compile with -g, or install the "
       "file's debug package%s",
       path, ignored.c_str());
}

} // namespace ctf::dwarf
