#include "write/serialize.h"

#include "write/compress.h"
#include "write/encode.h"
#include "write/sort_names.h"
#include "write/string_table.h"

namespace ctf {
namespace {

/// Without the symbol table, an unindexed section has no names and can only stay as it is.
SymbolSection symbol_section(const Dict& dict, const Bindings& bindings, Section section) {
  const Bytes slots = dict.sections[section];
  if (slots.empty() || bindings.is_indexed() || dict.symbols.exists())
    return {sorted_by_name(bindings.read_all()), true};
  if (!bindings.added().empty()) {
    dict.messages.warn("stored symbol types are dropped: without the symbol table they have no "
                       "names, which they need beside the added ones");
    return {sorted_by_name(bindings.read_all()), true};
  }
  SymbolSection kept{{}, false};
  for (size_t at = 0; at + 4 <= slots.size(); at += 4)
    kept.entries.push_back({"", load<TypeId>(&slots[at])});
  return kept;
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
    begin(object_section);
    put_symbol_types(contents_.objects);
    begin(function_section);
    put_symbol_types(contents_.functions);
    begin(object_index_section);
    put_symbol_names(contents_.objects);
    begin(function_index_section);
    put_symbol_names(contents_.functions);
    begin(variable_section);
    for (const Binding& variable : contents_.variables) {
      put_name(variable.name);
      out.put(widened(variable.type));
    }
    begin(type_section);
    for (const Record record : dict_.records)
      put_record(record);
    begin(string_section);
    string_table = strings_.finish(out);
    header.offsets[section_count] = header.offsets[string_section] + string_table.size();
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
    // A dict is a child exactly when it names a parent.
    const char* parent = dict_.parent_name;
    if (!parent || !*parent)
      parent = placeholder_parent_name;
    strings_.refer(out, offsetof(ctf_header_t, cth_parname), dict_.is_child() ? parent : nullptr);
    strings_.refer(out, offsetof(ctf_header_t, cth_cuname), dict_.cu_name);
  }

  void begin(Section section) { header.offsets[section] = out.size() - header_size; }

  /// Dialects with 16-bit IDs start their children lower.
  TypeId widened(TypeId id) const { return dict_.is_parent_id(id) ? id : id + child_shift_; }

  void put_name(const char* name) {
    out.extend(4);
    strings_.refer(out, out.size() - 4, name);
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

  void put_record(Record record) {
    const size_t start = out.size();
    out.append({record.data(), record.length()});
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

Buffer in_other_order(const Buffer& native, Header& header) {
  constexpr size_t header_size = gnu::v3.header.size();
  Buffer swapped(header_size);
  const size_t types = header_size + header.offsets[type_section];
  for (size_t at = header_size; at < types; at += 4)
    swapped.put(load<uint32_t>(native.data() + at), header.order);
  for (size_t at = types; at < native.size(); at += Record(native.data() + at).length())
    encode_record(Record(native.data() + at), gnu::v3.records, header.order, swapped);
  const uint64_t strings_size = header.size_of(string_section);
  header.offsets[string_section] = swapped.size() - header_size;
  header.offsets[section_count] = header.offsets[string_section] + strings_size;
  return swapped;
}

} // namespace

std::vector<Binding> sorted_by_name(const std::vector<Binding>& bindings) {
  std::vector<Binding> sorted;
  sorted.reserve(bindings.size());
  for (const SortedName& name : sorted_names(bindings, [](Binding entry) { return entry.name; }))
    sorted.push_back(bindings[name.position]);
  return sorted;
}

Contents plain_contents(const Dict& dict) {
  Contents contents{.objects = symbol_section(dict, dict.objects, object_section),
                    .functions = symbol_section(dict, dict.functions, function_section),
                    .variables = sorted_by_name(dict.variables.read_all())};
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

Buffer serialize(Dict& dict, const Contents& contents, endian order) {
  Serializer native(dict, contents);
  native.run();
  Header& header = native.header;
  header.order = order;
  Buffer out = order == endian::native ? std::move(native.out) : in_other_order(native.out, header);
  out.reserve(out.size() + native.string_table.size());
  out.append(native.string_table.bytes());
  encode_header(header, gnu::v3.header, out.data());
  dict.strings.written = std::move(native.string_table);
  return out;
}

Buffer write_dict(Dict& dict, size_t threshold) {
  return compress_from(threshold, serialize(dict, plain_contents(dict), default_write_order()));
}

} // namespace ctf
