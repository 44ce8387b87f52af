#include "colour.h"

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <unistd.h>

namespace tools {

bool has_colour() {
  static const bool answer = [] {
    const char* terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !getenv("NO_COLOR") &&
           !(terminal && std::string_view(terminal) == "dumb");
  }();
  return answer;
}

Coloured::Coloured(Colour colour) {
  if (has_colour())
    printf("\033[%dm", static_cast<int>(colour));
}

Coloured::~Coloured() {
  if (has_colour())
    fputs("\033[0m", stdout);
}

} // namespace tools
