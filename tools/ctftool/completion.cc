#include "completion.h"

#include "option_table.h"

#include <algorithm>
#include <cstdio>

namespace tools {
namespace {

void append_word(std::string& list, std::string_view word, const char* separator = " ") {
  list.append(list.empty() ? "" : separator).append(word);
}

std::vector<std::string> spellings_of(const KnownOption& option) {
  std::vector<std::string> spellings{formatted("--%s", option.name)};
  if (option.letter)
    spellings.push_back(formatted("-%c", option.letter));
  return spellings;
}

std::string choices_of(const KnownOption& option) {
  std::string words;
  for (const Choice& choice : option.choices())
    append_word(words, choice.name);
  return words;
}

bool takes_file(const KnownOption& option) {
  constexpr std::string_view files[] = {"FILE", "OUT", "ELF", "INPUT=CHILD"};
  return std::ranges::count(files, std::string_view(option.value)) != 0;
}

/// Calls `visit` for the options of a command or, before any is given, for those of all.
template <class Visit> void for_each_option(unsigned set, Visit visit) {
  for (const KnownOption& option : known_options())
    if ((option.commands & set) == set)
      visit(option);
}

std::string bash_options(unsigned set) {
  std::string words;
  for_each_option(set,
                  [&](const KnownOption& option) { append_word(words, spellings_of(option)[0]); });
  return words;
}

/// The branches of a case statement on the word before the cursor.
void print_bash_values() {
  std::vector<std::string> printed;
  for (const KnownOption& option : known_options()) {
    std::string pattern;
    for (const std::string& spelling : spellings_of(option))
      append_word(pattern, spelling, " | ");
    if (!option.value || std::ranges::count(printed, pattern) != 0)
      continue;
    if (takes_file(option))
      printf("  %s) return ;;\n", pattern.c_str());
    else
      printf("  %s) words=\"%s\" ;;\n", pattern.c_str(),
             option.choices ? choices_of(option).c_str() : "");
    printed.push_back(pattern);
  }
}

/// It needs nothing of the bash-completion package. A bare return leaves bash to complete a file.
void print_bash() {
  std::string names;
  std::string pattern;
  for (const Command& command : commands) {
    append_word(names, command.name);
    append_word(pattern, command.name, " | ");
  }
  printf(R"(# Made by "ctftool --generate-completion bash".
_ctftool() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local word command="" lead="" words
  COMPREPLY=()
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in %s) command=${command:-$word} ;; esac
  done
  # bash makes three words of --option=value.
  if [[ $current == = ]]; then
    current=""
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  [[ $current != *,* ]] || lead=${current%%,*},

  case $previous in
)",
         pattern.c_str());
  print_bash_values();
  puts("  *)\n    case $command:$current in");
  for (const Command& command : commands)
    printf("    %s:-*) words=\"%s\" ;;\n", command.name, bash_options(command.bit).c_str());
  printf(R"script(    :-*) words="%s" ;;
    :*) words="%s" ;;
    *) return ;;
    esac
    ;;
  esac
  compopt +o default 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -P "$lead" -W "$words" -- "${current#"$lead"}")
}
complete -o default -F _ctftool ctftool
)script",
         bash_options(for_all).c_str(), names.c_str());
}

/// As one line, for single quotes, inside the brackets or after the colon of a specification.
std::string zsh_description(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    if (c == '\'')
      escaped += "'\\''";
    else if (c == '[' || c == ']' || c == ':')
      escaped += {'\\', c};
    else
      escaped += c == '\n' ? ' ' : c;
  return escaped;
}

std::string zsh_action(const KnownOption& option) {
  if (!option.choices)
    return takes_file(option) ? "_files" : " ";
  const bool is_list = std::string_view(option.value).ends_with(",...");
  return formatted(is_list ? "_values -s , kind %s" : "(%s)", choices_of(option).c_str());
}

void print_zsh_options(unsigned set) {
  for_each_option(set, [](const KnownOption& option) {
    for (const std::string& spelling : spellings_of(option)) {
      const char* joint = !option.value ? "" : spelling.starts_with("--") ? "=" : "+";
      printf("    '*%s%s[%s]", spelling.c_str(), joint, zsh_description(option.help).c_str());
      if (option.value)
        printf(":%s:%s", option.value, zsh_action(option).c_str());
      puts("' \\");
    }
  });
}

void print_zsh() {
  puts("#compdef ctftool\n# Made by \"ctftool --generate-completion zsh\".\nlocal -a "
       "_ctftool_commands=(");
  for (const Command& command : commands)
    printf("  '%s:%s'\n", command.name, zsh_description(command.summary).c_str());
  puts(R"script()
local -a before=(${words[2,CURRENT-1]}) names=(${_ctftool_commands%%:*})
case ${${before:*names}[1]} in)script");
  for (const Command& command : commands) {
    printf("%s)\n  _arguments -s -S \\\n", command.name);
    print_zsh_options(command.bit);
    puts("    '1:command:' '*:file:_files' ;;");
  }
  puts("*)\n  _arguments -s -S \\");
  print_zsh_options(for_all);
  puts("    '1:command:{_describe command _ctftool_commands}' ;;\nesac");
}

} // namespace

bool run_completion(const Options& options) {
  if (options.shell == Shell::bash)
    print_bash();
  else
    print_zsh();
  return true;
}

} // namespace tools
