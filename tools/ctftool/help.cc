#include "help.h"

#include "option_table.h"

#include <bit>
#include <cstdio>
#include <utility>

namespace tools {
namespace {

constexpr const char* about_files =
    "A file may be a pipe, - for standard input, or gzip, xz or zstd data.";

void print_option(const KnownOption& option) {
  constexpr int column = 22;
  std::string spelling = option.letter ? formatted("  -%c, ", option.letter) : "      ";
  spelling +=
      formatted("--%s%s%s", option.name, option.value ? " " : "", option.value ? option.value : "");
  if (spelling.size() >= column)
    puts(std::exchange(spelling, "").c_str());
  for (std::string_view rest = option.help; !rest.empty(); spelling.clear()) {
    const std::string line(rest.substr(0, rest.find('\n')));
    printf("%-*s%s\n", column, spelling.c_str(), line.c_str());
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
}

bool is_common(unsigned set) { return std::popcount(set) > std::ssize(commands) / 2; }

std::string title_of(unsigned set) {
  const bool is_most = is_common(set);
  std::string names;
  for (const Command& command : commands)
    if (((set & command.bit) != 0) != is_most)
      names.append(names.empty() ? "" : " and ").append(command.name);
  return !is_most ? names : names.empty() ? "all commands" : "all but " + names;
}

void print_overview() {
  const char* lead = "Usage:";
  for (const Command& command : commands)
    printf("%-6s ctftool %s [OPTION]... %s\n", std::exchange(lead, ""), command.name,
           command.synopsis);
  putchar('\n');
  for (const Command& command : commands)
    printf("  %-8s %s\n", command.name, command.summary);
  printf("\n%s\n", about_files);
  unsigned set = 0;
  for (const KnownOption& option : known_options()) {
    if (std::exchange(set, option.commands) != option.commands)
      printf("\nFor %s:\n", title_of(set).c_str());
    print_option(option);
  }
  puts("\nExit status: 0 for success, 1 for failure, 2 for a wrong command line.\n"
       "For an example of a command, try 'ctftool COMMAND --help'.");
}

void print_help_for(const Command& command) {
  printf("Usage: ctftool %s [OPTION]... %s\n%c%s.\n\n%s\n%s\n\nOptions:\n", command.name,
         command.synopsis, *command.summary - 'a' + 'A', command.summary + 1, command.explanation,
         about_files);
  for (const bool takes_common : {false, true})
    for (const KnownOption& option : known_options())
      if ((option.commands & command.bit) && is_common(option.commands) == takes_common)
        print_option(option);
  printf("\nExample:\n%s", command.examples);
}

} // namespace

bool run_help(const Options& options) {
  if (options.command)
    print_help_for(*options.command);
  else
    print_overview();
  return true;
}

bool run_version(const Options&) {
  puts("ctftool " CTF_EXT_VERSION_STRING);
  return true;
}

} // namespace tools
