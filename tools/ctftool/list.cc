// ctftool list: the types, functions, variables and enumerators that pass some tests.
#include "colour.h"
#include "input.h"
#include "json.h"
#include "option_table.h"
#include "selection.h"

#include <algorithm>
#include <unordered_map>

namespace tools {
namespace {

struct Item {
  int kind;
  std::string name;
  std::string declaration;
  ctf_dict_t* dict;
  ctf_id_t type;
  int64_t size;
  uint64_t padding_bits;
  bool is_exported;
  std::vector<std::string> members;
  std::vector<std::string> files;

  const char* kind_name() const {
    return std::ranges::find(item_kinds, kind, &Choice::value)->name;
  }
  bool is_symbol() const { return kind & (CTF_EXT_ITEM_FUNCTION | CTF_EXT_ITEM_VARIABLE); }
};

/// They come by name, which settles ties.
void put_in_order(std::vector<Item>& items, const Options& options) {
  if (options.sort_key == SortKey::kind)
    std::ranges::stable_sort(items, {}, &Item::kind);
  else if (options.sort_key == SortKey::size)
    std::ranges::stable_sort(items, std::greater(), &Item::size);
  else if (options.sort_key == SortKey::padding)
    std::ranges::stable_sort(items, std::greater(), &Item::padding_bits);
  if (options.reverses)
    std::ranges::reverse(items);
  if (options.limit.value_or(0) != 0 && *options.limit < items.size())
    items.resize(*options.limit);
}

void print_note(const char* title, std::span<const std::string> words) {
  if (words.empty())
    return;
  const Coloured note(Colour::cyan);
  print("  %s", title);
  for (const std::string& word : words)
    print("%s%s", &word == &words.front() ? " " : ", ", word.c_str());
}

void print_items(std::span<const Item> items, const Input& input, const Options& options) {
  if (!items.empty() && isatty(STDOUT_FILENO))
    printf("%-10s %8s %7s  %s\n", "KIND", "SIZE", "PADDING", "DECLARATION");
  const std::array<std::string, 1> shared{"the parent, which names no files"};
  for (const Item& item : items) {
    const bool has_padding = item.kind <= CTF_EXT_ITEM_UNION || item.padding_bits != 0;
    print("%-10s %8s %7s  %s", item.kind_name(),
          item.size < 0 ? "-" : std::to_string(item.size).c_str(),
          has_padding ? std::to_string(item.padding_bits / 8).c_str() : "-",
          item.declaration.c_str());
    print_note("members:", item.members);
    if (options.conflicts)
      print_note("in:", item.files.empty() && input.has_several_members()
                            ? std::span<const std::string>(shared)
                            : item.files);
    putchar('\n');
  }
}

void put_items(std::span<const Item> items, const Input& input) {
  std::unordered_map<ctf_dict_t*, const char*> owners;
  for (const InputDict& dict : input.dicts())
    owners[dict.get()] = dict.name;
  JsonObject::write_line([&](JsonObject& file) {
    file.text("file", input.path());
    file.objects("items", list_in_file, items, [&](JsonObject& out, const Item& item) {
      out.text("name", item.name.c_str());
      out.text("kind", item.kind_name());
      out.text("c", item.declaration.c_str());
      out.text("owner", owners[item.dict]);
      out.number("type", item.type);
      if (item.size >= 0)
        out.number("size", item.size);
      out.unsigned_number("padding_bits", item.padding_bits);
      if (item.is_symbol())
        out.flag("exported", item.is_exported);
      out.texts("members", item.members);
      out.texts("files", item.files);
    });
  });
}

} // namespace

bool run_list(const Options& options) {
  Selection selection(names_in(options.operands_from(1)), false);
  Parents parents(options);
  // Only a link of DWARF's units keeps their files apart.
  const Input input(options.operands.front().c_str(), options, parents, Input::Role::alone,
                    options.conflicts ? DwarfForm::separated : DwarfForm::annotated);
  input.require_complete();
  input.warn_of_unknown_compiler();
  selection.set_dicts(input.handles());
  if (options.exported || options.json)
    selection.read_symbols(std::span(options.operands).first(1));

  const ctf_ext_query_t query{
      sizeof query,       options.kinds,     options.holds, options.points_to,
      options.has_member, options.conflicts, nullptr};
  std::vector<Item> items;
  auto collect = [&](const ctf_ext_item_t& item) {
    if (item.is_exported || !options.exported)
      items.push_back({item.kind,
                       item.name,
                       item.declaration,
                       item.dict,
                       item.type,
                       item.size,
                       item.padding_bits,
                       item.is_exported != 0,
                       {item.members, item.members + item.member_count},
                       {item.files, item.files + item.file_count}});
  };
  int code = 0;
  if (ctf_ext_search(selection.get(), &query, call_visit<decltype(collect)>, &collect, &code) < 0)
    fail_in_library(input.path(), input.dicts().front().get(), code);
  put_in_order(items, options);
  if (options.json)
    put_items(items, input);
  else
    print_items(items, input, options);
  return true;
}

} // namespace tools
