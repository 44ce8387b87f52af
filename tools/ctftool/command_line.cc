#include "command_line.h"

#include "completion.h"
#include "from_dwarf.h"
#include "help.h"
#include "input_file.h"
#include "option_table.h"

#include <algorithm>
#include <getopt.h>
#include <span>
#include <utility>

namespace tools {
namespace {

bool is_alike(const KnownOption& one, const KnownOption& other) {
  return std::string_view(one.name) == other.name;
}

/// getopt_long over known_options.
class OptionReader {
public:
  OptionReader(int argc, char** argv) : argc_(argc), argv_(argv) {
    for (const KnownOption& known : known_options()) {
      if (std::ranges::any_of(rows_, [&](const KnownOption* row) { return is_alike(*row, known); }))
        continue;
      const int key = known.letter ? known.letter : first_long_key + static_cast<int>(long_.size());
      rows_.push_back(&known);
      long_.push_back({known.name, known.value ? required_argument : no_argument, nullptr, key});
      if (known.letter)
        letters_.append(1, known.letter).append(known.value ? ":" : "");
    }
    long_.push_back({});
  }

  /// The first row of the next option, whose value is then in optarg. Null after the last.
  const KnownOption* next() {
    int key = 0;
    while ((key = getopt_long(argc_, argv_, letters_.c_str(), long_.data(), nullptr)) == operand)
      words_.push_back(optarg);
    if (key == -1)
      return nullptr;
    for (size_t at = 0; at < rows_.size(); ++at)
      if (long_[at].val == key)
        return rows_[at];
    const char* word = argv_[optind - 1];
    if (key == ':')
      fail(nowhere, "%s needs a value", word);
    if (optopt != 0 && !std::string_view(word).starts_with("--"))
      fail(nowhere, "unknown option -%c", optopt);
    fail(nowhere, "unknown option %s", word);
  }

  /// This ends the reading of options.
  std::span<char*> other_words() {
    words_.insert(words_.end(), argv_ + std::exchange(optind, argc_), argv_ + argc_);
    return words_;
  }

private:
  static constexpr int first_long_key = 256;
  static constexpr int operand = 1;

  int argc_;
  char** argv_;
  // With the dash getopt gives operands as they come, since moving them to the end is quadratic.
  // The colon keeps it quiet, and marks a missing value.
  std::string letters_ = "-:";
  std::vector<char*> words_;
  std::vector<const KnownOption*> rows_;
  std::vector<option> long_;
};

void check_operands(const Command& command, std::span<const std::string> operands) {
  const auto needed =
      static_cast<size_t>(std::ranges::find(command.needs, nullptr) - command.needs.begin());
  if (operands.size() < needed)
    fail(nowhere, "%s needs %s", command.name, command.needs[operands.size()]);
  if (command.takes && operands.size() > needed)
    fail(nowhere, "%s takes %s, but '%s' follows it", command.name, command.takes,
         operands[needed].c_str());
  if (command.bit == for_print && is_standard_input(operands[0]) && is_standard_input(operands[2]))
    fail(nowhere, "the types and the data cannot both come from standard input");
}

void check_usage(const Command& command, const Options& options,
                 std::span<const KnownOption* const> given) {
  for (const KnownOption* option : given)
    if (std::ranges::none_of(known_options(), [&](const KnownOption& row) {
          return (row.commands & command.bit) && is_alike(row, *option);
        }))
      fail(nowhere, "%s does not take --%s", command.name, option->name);
  check_operands(command, options.operands);
  if (command.bit & for_writers && !(options.output && *options.output))
    fail(nowhere, "%s needs -o OUT", command.name);
  if (options.json && options.output && std::string_view(options.output) == "-")
    fail(nowhere, "--json and -o - both need standard output");
  if (options.drops_labels && !options.labels.empty())
    fail(nowhere, "--label and --no-labels contradict each other");
  if (options.uniquify && options.parent)
    fail(nowhere, "--uniquify makes a child and --parent reads one; give only one of them");
  if ((options.from == from_dwarf || options.new_from == from_dwarf) && dwarf_obstacle)
    fail(nowhere, "%s", dwarf_obstacle);
  if (options.format)
    require_options_suit(*ctf_ext_format_info(*options.format), options);
}

} // namespace

void require_options_suit(const Format& format, const Options& options) {
  if (options.compress.value_or(false) && !format.has_compression)
    fail(nowhere, "--compress does not apply to %s, which has no compression",
         format.dialect_title);
  if (options.fits_kernel && !is_btf(format))
    fail(nowhere, "--%sfor-kernel applies only to BTF; see --format",
         *options.fits_kernel ? "" : "no-");
  if (is_btf(format) && !options.labels.empty())
    fail(nowhere, "--label does not apply to BTF, which has no labels");
  if (is_btf(format) && (options.parent_name || options.parent_label))
    fail(nowhere, "--parent-%s does not apply to BTF, which records nothing about its base",
         options.parent_name ? "name" : "label");
}

Invocation parse_command_line(int argc, char** argv) {
  Invocation invocation;
  Options& options = invocation.options;
  std::vector<const KnownOption*> given;
  OptionReader reader(argc, argv);
  const KnownOption* option = nullptr;
  while ((option = reader.next()) && option->apply) {
    given.push_back(option);
    option->apply(options, optarg);
  }

  const std::span<char*> words = reader.other_words();
  if (option) {
    for (const Command& command : commands)
      if (!words.empty() && std::string_view(command.name) == words.front())
        options.command = &command;
    invocation.run = option->letter == 'h' ? run_help : run_version;
    return invocation;
  }
  if (options.shell) {
    invocation.run = run_completion;
    return invocation;
  }
  if (words.empty())
    fail(nowhere, "no command given");
  options.command = &choose("command", commands, words.front());
  invocation.run = options.command->run;
  options.operands.assign(words.begin() + 1, words.end());
  check_usage(*options.command, options, given);
  return invocation;
}

} // namespace tools
