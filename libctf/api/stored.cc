// A file's parts and entries as they are stored.
#include "api/guard.h"

#include <ctf-ext.h>

using namespace ctf;
using namespace ctf::api;

namespace {

const unsigned char* for_caller(const void* bytes) {
  return static_cast<const unsigned char*>(bytes);
}

bool may_pair_by_counting(const Dict& dict) {
  const SymbolTraits& traits = dict.traits().symbols;
  if (!dict.symbols().exists() || traits.meaning == SymbolTraits::Meaning::another_table)
    return false;
  dict.symbols().check_long_names();
  if (traits.meaning == SymbolTraits::Meaning::none || !traits.checksum ||
      *traits.checksum == dict.symbols().checksum())
    return true;
  dict.messages().warn("entries get no names: they follow the order of a symbol table, which has "
                       "changed since they were written");
  return false;
}

std::vector<ctf_ext_entry_t> stored_entries_of(const Dict& dict, BindingKind kind) {
  const Bindings& bindings = dict.bindings(kind);
  std::vector<ctf_ext_entry_t> entries;
  if (!bindings.is_positional()) {
    for (const Binding& entry : bindings.read_all())
      entries.push_back({entry.type.value, entry.name, 0});
    entries.resize(entries.size() - bindings.added().size());
    return entries;
  }
  for (size_t at = 0; at < bindings.stored().types.size(); ++at)
    entries.push_back({bindings.stored().types[at].value, nullptr, 0});
  const uint32_t wanted = kind == BindingKind::object ? STT_OBJECT : STT_FUNC;
  const size_t symbols = !entries.empty() && may_pair_by_counting(dict) ? dict.symbols().size() : 0;
  for (size_t index = 0, at = 0; index < symbols && at < entries.size(); ++index)
    if (const ElfSymbol symbol = dict.symbols()[index];
        symbol.type == wanted && symbol.is_counted()) {
      entries[at].name = symbol.name;
      entries[at++].symbol = index;
    }
  return entries;
}

} // namespace

CTF_API int ctf_ext_name_is_missing(const char* name) { return name == missing_name; }

CTF_API int ctf_ext_stored_layout(ctf_dict_t* handle, ctf_ext_layout_t* given) {
  return on_dict<int>(handle, [&](const Dict& dict) -> Result<int> {
    const StoredForm& form = dict.stored_form();
    const FileLayout& layout = form.layout;
    if (layout.header_size == 0)
      return Error{ECTF_NOCTFDATA};
    const auto preamble = load<ctf_preamble_t>(bytes_of(form.data).data());
    give(given,
         ctf_ext_layout_t{in_order(preamble.ctp_magic, form.order), preamble.ctp_version,
                          preamble.ctp_flags, for_caller(form.data.cts_data), layout.header_size,
                          for_caller(layout.body.data()), layout.body.size(), layout.labels,
                          layout.objects, layout.functions, layout.types, layout.strings,
                          layout.strings_size});
    return 0;
  });
}

CTF_API ssize_t ctf_ext_stored_entries(ctf_dict_t* handle, int functions, ctf_ext_entry_t* entries,
                                       size_t room) {
  return on_dict<ssize_t>(handle, [&](const Dict& dict) -> Result<ssize_t> {
    if (room != 0 && !entries)
      return Error{EINVAL};
    const std::vector<ctf_ext_entry_t> all =
        stored_entries_of(dict, functions ? BindingKind::function : BindingKind::object);
    std::copy_n(all.begin(), std::min(room, all.size()), entries);
    return static_cast<ssize_t>(all.size());
  });
}
