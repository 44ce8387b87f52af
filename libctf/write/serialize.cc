#include "write/serialize.h"

#include "write/compress.h"
#include "write/encode.h"
#include "write/sort_names.h"
#include "write/string_table.h"

namespace ctf {
namespace {

/// Without the symbol table, an unindexed section has no names and can only stay as it is.
SymbolSection symbol_section(const Dict& dict, const Bindings& bindings) {
  // A joined Sun container's slots describe nothing, so those are not worth keeping.
  const bool is_unnamed = dict.has_foreign_slots ? !dict.dialect->is_sun() : !dict.symbols.exists();
  if (!bindings.type_words().empty() && !bindings.is_indexed() && is_unnamed) {
    if (bindings.added().empty())
      return stored_slots(bindings);
    dict.messages.warn("stored symbol types are dropped: without the symbol table they have no "
                       "names, which they need beside the added ones");
  }
  return {sorted_by_name(bindings.read_all()), true};
}

/// Lays the dict out in the host's byte order.
class Serializer {
public:
  Serializer(const Dict& dict, const Contents& contents)
      : dict_(dict), contents_(contents), strings_(dict.strings, contents.external_strings),
        child_shift_(dict.is_child() ? wide_parent_max - dict.dialect->parent_max : 0) {}

  Header header;
  Buffer out;
  Buffer string_table;

  void run() {
    out = Buffer(size_before_strings());
    out.truncate(header_size);
    header.flags = contents_.flags;
    refer_to_names();
    put_pairs(contents_.labels);
    begin(object_section);
    put_symbol_types(contents_.objects);
    begin(function_section);
    put_symbol_types(contents_.functions);
    begin(object_index_section);
    put_symbol_names(contents_.objects);
    begin(function_index_section);
    put_symbol_names(contents_.functions);
    begin(variable_section);
    put_pairs(contents_.variables);
    begin(type_section);
    for (uint32_t index = 0; index < dict_.records.size(); ++index)
      put_record(dict_.at(index));
    begin(string_section);
    string_table = strings_.finish(out);
    header.offsets[section_count] = header.offsets[string_section] + string_table.size();
    header.parent_label = load<StringRef>(out.data() + offsetof(ctf_header_t, cth_parlabel));
    header.parent_name = load<StringRef>(out.data() + offsetof(ctf_header_t, cth_parname));
    header.cu_name = load<StringRef>(out.data() + offsetof(ctf_header_t, cth_cuname));
  }

private:
  static constexpr size_t header_size = gnu::v3.header.size();

  size_t size_before_strings() const {
    size_t size =
        header_size + 8 * (contents_.objects.entries.size() + contents_.functions.entries.size() +
                           contents_.variables.size());
    for (const Record record : dict_.records)
      size += record.length();
    return size;
  }

  void refer_to_names() {
    strings_.refer(out, offsetof(ctf_header_t, cth_parlabel), contents_.parent_label);
    strings_.refer(out, offsetof(ctf_header_t, cth_parname), contents_.parent_name);
    strings_.refer(out, offsetof(ctf_header_t, cth_cuname), contents_.cu_name);
  }

  void begin(Section section) { header.offsets[section] = out.size() - header_size; }

  /// Dialects with 16-bit IDs start their children lower. An ID beyond 16 bits must neither wrap
  /// round to a type, nor turn into or out of the mark that gives a record a long head.
  TypeId widened(TypeId id) const {
    if (child_shift_ == 0 || dict_.is_parent_id(id) || id == CTF_LSIZE_SENT)
      return id;
    return id > UINT16_MAX ? CTF_LSIZE_SENT - 1 : id + child_shift_;
  }

  void put_name(const char* name) {
    out.extend(4);
    strings_.refer(out, out.size() - 4, name);
  }
  void put_pairs(const std::vector<Binding>& pairs) {
    for (const Binding& pair : pairs) {
      put_name(pair.name);
      out.put(widened(pair.type));
    }
  }
  void put_symbol_types(const SymbolSection& section) {
    for (const Binding& symbol : section.entries)
      out.put(widened(symbol.type));
  }
  void put_symbol_names(const SymbolSection& section) {
    if (section.is_indexed)
      for (const Binding& symbol : section.entries)
        put_name(symbol.name);
  }

  void put_record(Type type) {
    const Record record = type.record();
    const size_t start = out.size();
    out.append({record.data(), record.length()});
    if (dict_.dialect->is_sun())
      store(out.data() + start + Record::info_field, type.info_for_gnu());
    record.for_each_name_field([&](size_t field) { strings_.translate(out, start + field); });
    if (child_shift_ != 0)
      record.for_each_id_field(
          [&](size_t field) { store(out.data() + start + field, widened(record.word(field))); });
  }

  const Dict& dict_;
  const Contents& contents_;
  StringTableWriter strings_;
  TypeId child_shift_;
};

} // namespace

std::vector<Binding> sorted_by_name(const std::vector<Binding>& bindings) {
  std::vector<Binding> sorted;
  sorted.reserve(bindings.size());
  for (const SortedName& name : sorted_names(bindings, [](Binding entry) { return entry.name; }))
    sorted.push_back(bindings[name.position]);
  return sorted;
}

const char* name_of_parent(const Dict& child) {
  return child.parent_name && *child.parent_name ? child.parent_name : placeholder_parent_name;
}

Contents bare_contents(const Dict& dict) {
  Contents contents;
  contents.parent_name = dict.is_child() ? name_of_parent(dict) : nullptr;
  contents.cu_name = dict.cu_name;
  return contents;
}

SymbolSection stored_slots(const Bindings& bindings) {
  const Bytes slots = bindings.type_words();
  SymbolSection section{{}, false};
  for (size_t at = 0; at + 4 <= slots.size(); at += 4)
    section.entries.push_back({"", load<TypeId>(&slots[at])});
  return section;
}

Contents plain_contents(const Dict& dict) {
  Contents contents = bare_contents(dict);
  contents.objects = symbol_section(dict, dict.objects);
  contents.functions = symbol_section(dict, dict.functions);
  contents.variables = sorted_by_name(dict.variables.read_all());
  if (!(contents.objects.is_indexed && contents.functions.is_indexed) &&
      !(dict.header.flags & CTF_F_DYNSTR))
    contents.flags &= ~CTF_F_DYNSTR;
  if (!settings().gnu_compatible)
    contents.flags |= dict.header.flags & CTF_F_ARRNELEMS;
  return contents;
}

endian default_write_order() {
  return std::getenv("LIBCTF_WRITE_FOREIGN_ENDIAN") ? foreign_endian : endian::native;
}

Buffer serialize(Dict& dict, const Contents& contents, endian order, const Dialect& dialect) {
  Serializer native(dict, contents);
  native.run();
  Header& header = native.header;
  header.order = order;
  Buffer out = order == endian::native && &dialect == &gnu::v3
                   ? std::move(native.out)
                   : transcode(native.out.bytes(), header, dialect, dict.is_from_openbsd);
  out.reserve(out.size() + native.string_table.size());
  out.append(native.string_table.bytes());
  encode_header(header, dialect.header, out.data());
  dict.strings.written = std::move(native.string_table);
  return out;
}

Buffer write_dict(Dict& dict, size_t threshold) {
  return compress_from(threshold, serialize(dict, plain_contents(dict), default_write_order()));
}

} // namespace ctf
