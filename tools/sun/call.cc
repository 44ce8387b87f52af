#include "call.h"

#include "failure.h"
#include "program.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstring>
#include <getopt.h>

namespace tools {
namespace {

constexpr int most_threads = 1024;

/// The command has said why it ends, and has nothing more to do.
struct EarlyExit {
  int status;
};

void check_number(const Option& option, std::string_view text, int most) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < 1 || number > most)
    fail(nowhere, "invalid argument for -%c: '%s' is no number from 1 to %d", option.letter,
         text.data(), most);
}

} // namespace

std::vector<Option> Call::options() const {
  const auto& [common, family, own] = system_.*command_.syntax;
  std::vector<Option> all;
  for (const std::span<const Option> part : {common, family, own})
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

void Call::read_command_line(int argc, char** argv) {
  const std::vector<Option> known = options();
  // The dash has operands returned in their places, and the colon silences getopt.
  std::string letters = "-:";
  for (const Option& option : known)
    letters.append(1, option.letter).append(option.argument ? ":" : "");
  constexpr option no_long_options{};
  for (int letter = 0;
       (letter = getopt_long(argc, argv, letters.c_str(), &no_long_options, nullptr)) != -1;)
    if (const auto found = std::ranges::find(known, letter, &Option::letter); found != known.end())
      take(*found, optarg);
    else if (letter == 1)
      operands_.push_back(optarg);
    else
      refuse(formatted(letter == ':' ? "option -%c needs an argument" : "unknown option -%c",
                       optopt != 0 ? optopt : '-')
                 .c_str());
  operands_.insert(operands_.end(), argv + std::min(optind, argc), argv + argc);

  for (const Meaning meaning : family().implied)
    given_[meaning];
  if (obeys("STRIPSTABS_KEEP_STABS"))
    given_[Meaning::keeps_debug];
}

void Call::take(const Option& option, const char* argument) {
  if (option.meaning == Meaning::tuning)
    check_number(option, argument, INT_MAX);
  if (option.meaning == Meaning::threads) {
    check_number(option, argument, most_threads);
    setenv("LIBCTF_THREADS", argument, 1);
  }
  if (option.meaning == Meaning::label_variable) {
    const char* value = getenv(argument);
    given_[Meaning::label].push_back(value ? value : family().placeholder_label);
  }
  given_[option.meaning].push_back(option.argument ? argument : nullptr);
}

std::span<const char* const> Call::arguments(Meaning meaning) const {
  return has(meaning) ? given_.at(meaning) : std::span<const char* const>();
}

const char* Call::argument(Meaning meaning) const {
  return arguments(meaning).empty() ? nullptr : arguments(meaning).back();
}

const char* Call::label() const {
  if (family().placeholder_label && !has(Meaning::label))
    refuse("a label is required: give -l or -L");
  return argument(Meaning::label);
}

bool Call::obeys(const char* variable) const {
  return family().reads_environment && getenv(variable);
}

void Call::refuse(const char* problem) const {
  report_error(nowhere, "%s", problem);
  fprintf(stderr, "Usage: %s %s\n", command_.name, command_.synopsis);
  for (const Option& option : options())
    fprintf(stderr, "  -%c %-9s %s\n", option.letter, option.argument ? option.argument : "",
            option.help);
  throw EarlyExit{exit_usage};
}

void Call::doom(const char* path) const {
  arm_failure({path, obeys("CTF_ABORT_ON_TERMINATE"), family().catches_signals});
}

void Call::fail_for_nothing() const {
  finish_failure();
  throw EarlyExit{system_.status_for_nothing};
}

int Call::run(int argc, char** argv) {
  message_form = family().messages;
  message_form.program = command_.name;
  const std::optional<int> status = run_program([&] {
    try {
      read_command_line(argc, argv);
      return command_.work(*this);
    } catch (const EarlyExit& exit) {
      return exit.status;
    }
  });
  if (!status)
    finish_failure();
  return status.value_or(EXIT_FAILURE);
}

} // namespace tools
