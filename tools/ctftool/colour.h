// Colour on standard output: only on a terminal, and never under NO_COLOR.
#pragma once

namespace tools {

enum class Colour { red = 31, green = 32, yellow = 33, cyan = 36 };

/// What is printed while it exists has the colour.
class Coloured {
public:
  explicit Coloured(Colour colour);
  Coloured(const Coloured&) = delete;
  Coloured& operator=(const Coloured&) = delete;
  ~Coloured();
};

bool has_colour();

} // namespace tools
