#include "formats/btf/btf.h"
#include "formats/btf/decode.h"
#include "formats/btf/split.h"

namespace ctf::btf {
namespace {

void read(Bytes bytes, DictParts& parts) {
  auto file = std::make_unique<File>(read_file(bytes, parts));
  StoredForm& form = parts.form;
  form.format_number = CTF_EXT_FORMAT_BTF;
  form.version = version;
  form.order = file->order;
  form.length = file->length;
  form.body_size = file->length - file->header_length;
  for (StoredBindings& table : parts.bindings)
    table.are_annotations = true;

  if (file->is_split()) {
    parts.ids = wide_ids.as_child();
    parts.strings = Strings();
    parts.traits.annotated = Annotated::all;
    // Nothing names the base, and it is nearly always this.
    parts.parent_name = "vmlinux";
    form.read_against = read_against;
  } else {
    parts.strings = Strings(StringSection(file->strings), {});
    file->habits = decode(*file, {}, parts);
  }
  form.header = std::move(file);
}

std::vector<std::string> describe_header(const Dict& dict) {
  Text item;
  std::vector<std::string> items;
  const auto end_item = [&] {
    items.emplace_back((item << '\n').view());
    item.truncate(0);
  };
  item << "Magic number: " << Hex{magic};
  end_item();
  const File* file = file_of(dict);
  item << "Version: " << Decimal{version} << (file && file->is_split() ? " (split BTF)" : " (BTF)");
  end_item();
  if (file)
    for (const auto& [title, section] :
         {std::pair("Type", file->types), std::pair("Layout", file->layout),
          std::pair("String", file->strings)})
      if (!section.empty()) {
        item << title << " section:\t" << Hex{section.size()} << " bytes";
        end_item();
      }
  return items;
}

} // namespace

// A link of joined pieces would lose their IDs and annotations.
constinit const FormatReader reader{
    .recognises = [](Bytes start) { return order_of(start).has_value(); },
    .read = read,
    .names_parent = looks_split,
    .symbol_source = [](Bytes) { return SymbolSource::full_table; },
    .joining = Joining::as_members,
    .describe_header = describe_header};

} // namespace ctf::btf
