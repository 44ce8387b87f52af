#include "command_line.h"

#include "formats.h"
#include "from_dwarf.h"
#include "help.h"
#include "report.h"

#include <bitset>
#include <getopt.h>
#include <span>
#include <utility>

namespace ctftool {
namespace {

/// The entry whose name is word.
template <class Entries>
const auto& choose(const char* what, const Entries& entries, const char* word) {
  std::string names;
  for (const auto& entry : entries) {
    if (std::string_view(entry.name) == word)
      return entry;
    names.append(names.empty() ? "" : ", ").append(entry.name);
  }
  fail(nowhere, "unknown %s '%s'; choose from %s", what, word, names.c_str());
}

struct Choice {
  const char* name;
  int value;
};

constexpr Choice sources[] = {
    {"ctf", CTF_EXT_FROM_CTF}, {"btf", CTF_EXT_FROM_BTF}, {"dwarf", from_dwarf}};
constexpr Choice pointer_sizes[] = {{"4", CTF_MODEL_ILP32}, {"8", CTF_MODEL_LP64}};
constexpr Choice sharing_modes[] = {{"unconflicted", CTF_LINK_SHARE_UNCONFLICTED},
                                    {"duplicated", CTF_LINK_SHARE_DUPLICATED}};
constexpr Choice byte_orders[] = {
    {"little", CTF_EXT_ORDER_LITTLE}, {"big", CTF_EXT_ORDER_BIG}, {"host", CTF_EXT_ORDER_HOST}};

void choose_source(Invocation& to, const char* word) {
  to.options.from = choose("source", sources, word).value;
}

void choose_model(Invocation& to, const char* word) {
  to.options.model = choose("pointer size", pointer_sizes, word).value;
}

void choose_sharing(Invocation& to, const char* word) {
  to.options.sharing = choose("sharing mode", sharing_modes, word).value;
}

void choose_byte_order(Invocation& to, const char* word) {
  to.options.byte_order = choose("byte order", byte_orders, word).value;
}

void choose_format(Invocation& to, const char* word) {
  std::vector<Choice> names;
  for (const Format* format : all_formats())
    names.push_back({format->name, static_cast<int>(names.size())});
  to.options.format = choose("format", names, word).value;
}

template <auto field> void store(Invocation& to, const char* value) { to.options.*field = value; }

template <auto field> void append(Invocation& to, const char* value) {
  (to.options.*field).emplace_back(value);
}

template <auto field, bool value> void set_flag(Invocation& to, const char*) {
  to.options.*field = value;
}

template <Action* action> void run_instead(Invocation& to, const char*) { to.run = action; }

struct KnownOption {
  const char* name;
  char letter;
  int has_argument;
  unsigned commands;
  void (*apply)(Invocation& to, const char* value);
};

constexpr KnownOption known_options[] = {
    {"help", 'h', no_argument, for_all, run_instead<run_help>},
    {"version", 'V', no_argument, for_all, run_instead<run_version>},
    {"from", 0, required_argument, for_all, choose_source},
    {"parent", 'p', required_argument, for_all, store<&Options::parent>},
    {"member", 'm', required_argument, for_all & ~for_link, store<&Options::member>},
    {"pointer-size", 0, required_argument, for_all, choose_model},
    {"json", 0, no_argument, for_dump, set_flag<&Options::json, true>},
    {"output", 'o', required_argument, for_writers, store<&Options::output>},
    {"into", 0, required_argument, for_writers, store<&Options::into>},
    {"compress", 0, no_argument, for_writers, set_flag<&Options::compress, true>},
    {"no-compress", 0, no_argument, for_writers, set_flag<&Options::compress, false>},
    {"share", 0, required_argument, for_link, choose_sharing},
    {"map", 0, required_argument, for_link, append<&Options::mappings>},
    {"no-variables", 0, no_argument, for_link, set_flag<&Options::omits_variables, true>},
    {"format", 0, required_argument, for_convert, choose_format},
    {"byte-order", 0, required_argument, for_convert, choose_byte_order},
    {"for-kernel", 0, no_argument, for_convert, set_flag<&Options::fits_kernel, true>},
    {"no-for-kernel", 0, no_argument, for_convert, set_flag<&Options::fits_kernel, false>},
    {"label", 0, required_argument, for_convert, append<&Options::labels>},
    {"no-labels", 0, no_argument, for_convert, set_flag<&Options::drops_labels, true>},
    {"uniquify", 0, required_argument, for_convert, store<&Options::uniquify>},
    {"parent-name", 0, required_argument, for_convert, store<&Options::parent_name>},
    {"parent-label", 0, required_argument, for_convert, store<&Options::parent_label>},
};

/// One bit for each of known_options.
using GivenOptions = std::bitset<std::size(known_options)>;

/// getopt_long over known_options.
class OptionReader {
public:
  OptionReader(int argc, char** argv) : argc_(argc), argv_(argv) {
    for (const KnownOption& known : known_options) {
      const int key = known.letter ? known.letter : first_long_key + static_cast<int>(long_.size());
      long_.push_back({known.name, known.has_argument, nullptr, key});
      if (known.letter)
        letters_.append(1, known.letter).append(known.has_argument ? ":" : "");
    }
    long_.push_back({});
  }

  /// The index of the next option, whose value is then in optarg.
  std::optional<size_t> next() {
    int key = 0;
    while ((key = getopt_long(argc_, argv_, letters_.c_str(), long_.data(), nullptr)) == operand)
      words_.push_back(optarg);
    if (key == -1)
      return std::nullopt;
    for (size_t at = 0; at < std::size(known_options); ++at)
      if (long_[at].val == key)
        return at;
    const char* word = argv_[optind - 1];
    if (key == ':')
      fail(nowhere, "%s needs a value", word);
    if (optopt != 0 && !std::string_view(word).starts_with("--"))
      fail(nowhere, "unknown option -%c", optopt);
    fail(nowhere, "unknown option %s", word);
  }

  /// After the last option.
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
  std::vector<option> long_;
};

void check_usage(const Command& command, const Options& options, GivenOptions given) {
  for (size_t at = 0; at < given.size(); ++at)
    if (given[at] && !(known_options[at].commands & command.bit))
      fail(nowhere, "%s does not take --%s", command.name, known_options[at].name);
  const std::vector<std::string>& operands = options.operands;
  if (operands.empty())
    fail(nowhere, "%s needs a file", command.name);
  if (command.operands == Operands::file_and_names && operands.size() == 1)
    fail(nowhere, "%s needs a name after the file", command.name);
  if (command.operands == Operands::one_file && operands.size() > 1)
    fail(nowhere, "%s takes one file, but '%s' follows it", command.name, operands[1].c_str());
  if (command.bit & for_writers && !(options.output && *options.output))
    fail(nowhere, "%s needs -o OUT", command.name);
  if (options.drops_labels && !options.labels.empty())
    fail(nowhere, "--label and --no-labels contradict each other");
  if (options.uniquify && options.parent)
    fail(nowhere, "--uniquify makes a child and --parent reads one; give only one of them");
  if (options.from == from_dwarf && dwarf_obstacle)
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
  GivenOptions given;
  OptionReader reader(argc, argv);
  while (const std::optional<size_t> index = reader.next()) {
    given[*index] = true;
    known_options[*index].apply(invocation, optarg);
    if (invocation.run)
      return invocation;
  }

  const std::span<char*> words = reader.other_words();
  if (words.empty())
    fail(nowhere, "no command given");
  const Command& command = choose("command", commands, words.front());
  invocation.run = command.run;
  invocation.options.operands.assign(words.begin() + 1, words.end());
  check_usage(command, invocation.options, given);
  return invocation;
}

} // namespace ctftool
