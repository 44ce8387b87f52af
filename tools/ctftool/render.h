// Types, variables and functions as C, in lines that are safe to print as they are.
#pragma once

#include "annotations.h"
#include "input.h"

namespace tools {

/// Nothing, once a failure has been reported.
using Rendered = std::optional<std::string>;

/// The library's options for C that goes to standard output, or into JSON.
ctf_ext_source_options_t source_options(const Options& options);

class Renderer {
public:
  explicit Renderer(const ctf_ext_source_options_t& options) : options_(options) {}

  /// With the layout of its members.
  Rendered type(const InputDict& dict, ctf_id_t id) const { return define(dict, id, nullptr); }
  Rendered object(const InputDict& dict, const char* name, ctf_id_t type) const {
    return define(dict, type, name);
  }
  /// A function or variable is its declaration, and any other annotation a comment. The name of
  /// its section may be null.
  Rendered annotation(const InputDict& dict, const Annotation& annotation,
                      const char* section) const;

private:
  Rendered define(const InputDict& dict, ctf_id_t id, const char* name,
                  const char* section = nullptr) const;

  ctf_ext_source_options_t options_;
};

/// Colours the comments, and ends the line even if there is no text. Returns whether there is.
bool print_source(const Rendered& text);

} // namespace tools
