#include "dump/dump.h"

#include "formats/table.h"
#include "query/labels.h"
#include "support/callback.h"

namespace ctf {
namespace {

/// What GNU 2.47 says before the entries of a table of symbols, if anything.
const char* note_on(const Bindings& table, const Dict& dict) {
  if (!table.is_positional())
    return "  (Section is indexed.)\n";
  const bool has_symbols = dict.symbols().exists() && !dict.stored_form().has_stand_in_symbols;
  return has_symbols ? nullptr : "  (No symbol table.)\n";
}

} // namespace

Dump::Dump(const Dict& dict, ctf_sect_names_t section)
    : dict_(dict), section_(section), types_(dict) {
  if (section == CTF_SECT_HEADER)
    header_items_ = format_of(dict).reader->describe_header(dict);
  else if (settings().is_gnu_2_47 && (section == CTF_SECT_OBJT || section == CTF_SECT_FUNC))
    note_ = note_on(bindings(), dict);
}

const Bindings& Dump::bindings() const {
  if (section_ == CTF_SECT_VAR)
    return dict_.variables();
  return section_ == CTF_SECT_FUNC ? dict_.functions() : dict_.objects();
}

size_t Dump::end() const {
  switch (section_) {
  case CTF_SECT_HEADER:
    return header_items_.size();
  case CTF_SECT_LABEL:
    return label_count(dict_);
  case CTF_SECT_TYPE:
    return dict_.types().size();
  case CTF_SECT_STR:
    return dict_.strings().latest_table().size();
  case CTF_SECT_VAR:
  case CTF_SECT_OBJT:
  case CTF_SECT_FUNC:
    break;
  }
  return section_ == CTF_SECT_VAR && dict_.lacks_parent() ? 0 : bindings().size();
}

bool Dump::append_binding(const Binding& binding) {
  item_ << binding.name << " -> ";
  types_.append_chain(binding.type, false, item_);
  return true;
}

/// Moves `position` past the item. False if there is nothing to show for it.
bool Dump::append_item(size_t& position) {
  const size_t at = position++;
  switch (section_) {
  case CTF_SECT_HEADER:
    item_ << header_items_[at];
    return true;
  case CTF_SECT_LABEL: {
    const Result<Binding> label = label_at(dict_, at);
    return label && append_binding(*label);
  }
  case CTF_SECT_TYPE: {
    const Type type = dict_.at(TypeIndex(at));
    return type.is_listed() && types_.append_item(type, item_);
  }
  case CTF_SECT_STR: {
    const std::string_view text = dict_.strings().latest_table().find(at);
    item_ << Hex{at} << ": " << text;
    position += text.size();
    return true;
  }
  case CTF_SECT_VAR:
  case CTF_SECT_OBJT:
  case CTF_SECT_FUNC:
    break;
  }
  return append_binding(bindings()[at]);
}

char* Dump::decorated(ctf_dump_decorate_f* decorate, void* argument) {
  decorated_.truncate(0);
  item_ << '\0';
  for (char* line = item_.data(); *line;) {
    char* end = strchrnul(line, '\n');
    char* following = end + (*end == '\n');
    *end = '\0';
    char* result = call_back(decorate, section_, line, argument);
    const MallocText owner(result != line ? result : nullptr);
    decorated_ << (result ? result : "");
    line = following;
    if (*line)
      decorated_ << '\n';
  }
  return malloc_copy(decorated_.view());
}

char* Dump::next(ctf_dump_decorate_f* decorate, void* argument) {
  types_.forget_if_stale();
  while (note_ || position_ < end()) {
    item_.truncate(0);
    if (note_)
      item_ << std::exchange(note_, nullptr);
    else if (!append_item(position_))
      continue;
    return decorate ? decorated(decorate, argument) : malloc_copy(item_.view());
  }
  return nullptr;
}

} // namespace ctf
