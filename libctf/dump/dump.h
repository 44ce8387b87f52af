#pragma once

#include "dump/type_text.h"

#include <string>

namespace ctf {

/// Yields the items of one section of a dump, each made when it is asked for.
class Dump {
public:
  Dump(const Dict& dict, ctf_sect_names_t section);

  const Dict& dict() const { return dict_; }
  ctf_sect_names_t section() const { return section_; }

  /// The next item, for the caller to free, or null after the last. `decorate` may be null.
  char* next(ctf_dump_decorate_f* decorate, void* argument);

private:
  size_t end() const;
  const Bindings& bindings() const;
  bool append_item(size_t& position);
  bool append_binding(const Binding& binding);
  char* decorated(ctf_dump_decorate_f* decorate, void* argument);

  const Dict& dict_;
  ctf_sect_names_t section_;
  size_t position_ = 0;
  /// An item that comes before the others, until it has been given.
  const char* note_ = nullptr;
  std::vector<std::string> header_items_;
  TypeText types_;
  Text item_;
  Text decorated_;
};

} // namespace ctf
