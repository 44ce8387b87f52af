#include "systems.h"

#include "command.h"

#include <ctf-ext.h>

namespace tools {
namespace {

using enum Meaning;

constexpr Option label_option{'l', label, "LABEL", "label the types"};
constexpr Option label_variable_option{'L', label_variable, "VARIABLE",
                                       "take the label from the environment"};
constexpr Option threads_option{'j', threads, "N", "use at most N threads"};
constexpr Option debug_option{'g', keeps_debug, nullptr, "keep the debug sections"};
constexpr Option dynsym_option{'s', uses_dynsym, nullptr, "follow .dynsym, and remove .symtab"};
constexpr Option verbose_option{'v', verbose, nullptr,
                                "print counts, and what the format cannot hold"};

constexpr Option convert_options[] = {
    label_option,
    label_variable_option,
    {'o', output, "OUTPUT", "write a copy of FILE there"},
    {'i', ignores_other_sources, nullptr, "pass over a file that is not made from C"},
};
constexpr Option classic_convert_options[] = {debug_option, dynsym_option, verbose_option};
constexpr Option illumos_convert_options[] = {
    {'f', forces, nullptr, "convert a file that names no C source"},
    {'k', keeps_input, nullptr, "keep FILE after a failure"},
    {'m', allows_missing, nullptr, "allow C files without DWARF"},
    {'M', missing_list, "LIST", "allow it for the files in this list"},
    {'s', cuts_enums, nullptr, "cut an enum that is too long, instead of failing"},
    {'X', fixes_cpu, nullptr, "give struct cpu its member cpu_m"},
    threads_option,
    {'b', tuning, "N", "has no effect"},
};

constexpr Option merge_options[] = {
    {'o', output, "TARGET", "the linked file that gets the types"},
    label_option,
    label_variable_option,
    {'d', parent, "PARENT", "leave out the types that PARENT has"},
    {'t', requires_ctf, nullptr, "fail if an input made from C has no CTF"},
    {'f', nothing, nullptr, "type the globals that the linker made local, as is always done"},
};
constexpr Option classic_merge_options[] = {
    {'D', parent_label, "LABEL", "use PARENT up to this label"},
    {'w', appends, "OLD", "keep the types, IDs and labels of OLD"},
    {'c', copies, nullptr, "with two files and no -o: copy the types of the first into the second"},
    debug_option,
    dynsym_option,
    verbose_option,
};
constexpr Option netbsd_merge_options[] = {{'S', tuning, "N", "has no effect"}};
constexpr Option illumos_merge_options[] = {
    {'m', allows_missing, nullptr, "skip the inputs made from C that have no CTF"},
    {'g', nothing, nullptr, "has no effect"},
    threads_option,
};

constexpr Option dump_options[] = {
    {'h', shows_header, nullptr, "print the header"},
    {'l', shows_labels, nullptr, "print the labels"},
    {'d', shows_objects, nullptr, "print the data objects"},
    {'f', shows_functions, nullptr, "print the functions"},
    {'t', shows_types, nullptr, "print the types"},
    {'s', shows_strings, nullptr, "print the strings"},
    {'S', shows_statistics, nullptr, "print statistics"},
    {'u', output, "OUTPUT", "write the dict there, uncompressed"},
};
constexpr Option illumos_dump_options[] = {
    {'c', shows_source, nullptr, "print the types and symbols in the manner of C"},
    {'p', parent, "PARENT", "the file that has the parent's types"},
};

constexpr Meaning implied_by_classic[] = {cuts_enums, fixes_cpu};
constexpr Family classic_family{
    .messages = {.error_lead = "ERROR: ", .warning_lead = "WARNING: "},
    .implied = implied_by_classic,
    .placeholder_label = "*** No Label Provided ***",
    .write_flags = CTF_EXT_WRITE_LEAN,
    .compresses_objects = false,
    .sorts_inputs = true,
    .needs_readable_parent = false,
    .requires_cpu_pad = true,
    .reads_environment = true,
    .catches_signals = true,
    .dump_style = DumpStyle::classic,
};

constexpr Meaning implied_by_illumos[] = {keeps_debug, requires_ctf};
constexpr Family illumos_family{
    .messages = {.early_warning_mark = "WARNING: "},
    .implied = implied_by_illumos,
    .placeholder_label = nullptr,
    .write_flags = CTF_EXT_WRITE_LEAN | CTF_EXT_WRITE_EMPTY_ENUMS,
    .compresses_objects = true,
    .sorts_inputs = false,
    .needs_readable_parent = true,
    .requires_cpu_pad = false,
    .reads_environment = false,
    .catches_signals = false,
    .dump_style = DumpStyle::illumos,
};

} // namespace

constinit const System illumos_system{
    .family = illumos_family,
    .format = CTF_EXT_FORMAT_SUN_V2,
    .convert = {convert_options, illumos_convert_options},
    .merge = {merge_options, illumos_merge_options},
    .dump = {dump_options, illumos_dump_options},
    .source_rule = SourceRule::each_c_file,
    .status_for_nothing = 1,
    .deletion = Deletion::in_place,
};

constinit const System freebsd_system{
    .family = classic_family,
    .format = CTF_EXT_FORMAT_FREEBSD_V3,
    .convert = {convert_options, classic_convert_options},
    .merge = {merge_options, classic_merge_options},
    .dump = {dump_options, {}},
    .source_rule = SourceRule::any_symbols,
    .status_for_nothing = 0,
    .deletion = Deletion::never,
};

constinit const System netbsd_system{
    .family = classic_family,
    .format = CTF_EXT_FORMAT_SUN_V2,
    .convert = {convert_options, classic_convert_options},
    .merge = {merge_options, classic_merge_options, netbsd_merge_options},
    .dump = {dump_options, {}},
    .source_rule = SourceRule::symbols_from_c,
    .status_for_nothing = 1,
    .deletion = Deletion::without_output,
};

} // namespace tools
