// The start of a copy of a dict that has other records. It borrows the original's strings.
#pragma once

#include "model/dict.h"

namespace ctf {

/// All but the records, facts, labels and bindings.
inline DictParts parts_like(const Dict& dict) {
  DictParts parts;
  parts.ids = dict.ids();
  parts.strings = dict.strings().borrowed();
  parts.symbols = dict.symbols();
  parts.traits = dict.traits();
  parts.data_model = dict.data_model();
  const StoredForm& form = dict.stored_form();
  parts.form.has_unread_functions = form.has_unread_functions;
  parts.form.knows_data_model = form.knows_data_model;
  if (dict.is_annotated())
    parts.form.take_format_of(form);
  parts.form.order = form.order;
  parts.form.parent_label = form.parent_label;
  parts.form.symbols = form.symbols;
  parts.form.strings = form.strings;
  return parts;
}

/// What the copy is then extended by. It keeps the original in being.
inline Extension extension_like(Dict& dict) {
  Extension rest;
  rest.names_owner = std::make_shared<DictRef>(&dict);
  rest.cu_name = dict.cu_name();
  rest.provenance = dict.provenance();
  rest.arrays = dict.traits().arrays;
  return rest;
}

} // namespace ctf
