// ctftool show: everything that has a given name.
#include "colour.h"
#include "commands.h"
#include "escape.h"
#include "finder.h"
#include "json.h"
#include "render.h"
#include "types.h"

#include <deque>

namespace tools {
namespace {

/// Matches that read the same.
struct Definition {
  Match first;
  const char* name;
  std::string text;
  std::vector<const char*> owners{};
};

class Definitions {
public:
  explicit Definitions(const Options& options) : renderer_(options_for(options)) {}

  void add(const Match& match, const char* name) {
    Rendered text = render(match, name);
    ok_ &= text.has_value();
    if (!text)
      return;
    auto found = by_text_.find(*text);
    if (found == by_text_.end()) {
      Definition& added = all_.emplace_back(Definition{match, name, std::move(*text)});
      found = by_text_.emplace(added.text, &added).first;
    }
    if (owned_.emplace(found->second, match.owner).second)
      found->second->owners.push_back(match.owner ? match.owner : "");
  }

  const std::deque<Definition>& all() const { return all_; }
  bool is_ok() const { return ok_; }

private:
  static ctf_ext_source_options_t options_for(const Options& options) {
    ctf_ext_source_options_t source = source_options(options);
    source.cache_line = std::min<uint64_t>(options.cache_line.value_or(64), SIZE_MAX);
    return source;
  }

  Rendered render(const Match& match, const char* name) const {
    const InputDict& dict = *match.viewer;
    if (match.annotation)
      return renderer_.annotation(dict, *match.annotation, match.section);
    if (!match.is_type)
      return renderer_.object(dict, name, match.type);
    const int kind = ctf_ext_type_kind_unsliced(dict.get(), match.type);
    const char* own_name = ctf_type_name_raw(dict.get(), match.type);
    if (kind == CTF_K_ENUM || (kind > CTF_K_FLOAT && (!own_name || *own_name)))
      return renderer_.type(dict, match.type);
    // C has no way to state such a type but to give it a name.
    const Rendered text =
        renderer_.object(dict, formatted("type_0x%lx", match.type).c_str(), match.type);
    constexpr std::string_view storage = "extern ";
    return text ? Rendered("typedef " +
                           text->substr(text->starts_with(storage) ? storage.size() : 0))
                : text;
  }

  Renderer renderer_;
  std::deque<Definition> all_;
  std::unordered_map<std::string_view, Definition*> by_text_;
  std::set<std::pair<const Definition*, const char*>> owned_;
  bool ok_ = true;
};

/// The struct, union or enum with a tag that a typedef or variable is.
std::optional<Match> tagged_behind(const Finder& finder, const Match& match) {
  ctf_dict_t* dict = match.viewer->get();
  const ctf_id_t type = ctf_type_resolve(dict, match.type);
  const int kind = ctf_ext_type_kind_unsliced(dict, type);
  const char* tag = is_tagged(kind) ? ctf_type_name_raw(dict, type) : nullptr;
  return tag && *tag ? finder.match_of_type(dict, type) : std::nullopt;
}

void print_owners(std::span<const char* const> owners) {
  constexpr size_t most = 8;
  std::string names;
  for (const char* owner : owners.first(std::min(owners.size(), most)))
    names += (names.empty() ? "" : ", ") + for_comment(owner);
  if (owners.size() > most)
    names += formatted(" and %zu more", owners.size() - most);
  {
    const Coloured comment(Colour::cyan);
    print("/* in %s */", names.c_str());
  }
  putchar('\n');
}

void print_definitions(const Input& input, const std::deque<Definition>& all) {
  for (const Definition& definition : all) {
    if (&definition != &all.front())
      putchar('\n');
    if (input.has_several_members() || ctf_parent_dict(input.dicts().front().get()) ||
        input.parent())
      print_owners(definition.owners);
    print_source(definition.text);
  }
}

void put_fields(JsonObject& out, ctf_dict_t* dict, ctf_id_t type) {
  uint64_t padding = 0;
  const int count = ctf_ext_type_fields(dict, type, nullptr, 0, &padding);
  if (count < 0)
    return;
  std::vector<ctf_ext_field_t> fields(count);
  if (ctf_ext_type_fields(dict, type, fields.data(), fields.size(), nullptr) < 0)
    throw std::bad_alloc();
  out.unsigned_number("padding_bits", padding);
  out.objects(
      "members", list_in_item, fields, [&](JsonObject& member, const ctf_ext_field_t& field) {
        member.text("name", field.name);
        member.number("type", field.type);
        member.text("c", Malloced<char>(ctf_ext_type_declaration(dict, field.type, nullptr)).get());
        member.unsigned_number("bit_offset", field.bit_offset);
        if (field.is_described)
          member.unsigned_number(field.is_bit_field ? "bit_width" : "size",
                                 field.is_bit_field ? field.bits : field.bits / 8);
        member.unsigned_number("hole_bits", field.hole_bits);
      });
}

const char* kind_of(const Match& match) {
  ctf_dict_t* dict = match.viewer->get();
  if (match.annotation)
    return annotation_kind_name(match.annotation->kind);
  if (match.is_type)
    return kind_name(ctf_ext_type_kind_unsliced(dict, match.type));
  return resolved_kind(dict, match.type) == CTF_K_FUNCTION ? "function" : "variable";
}

void put_definition(JsonObject& out, const Definition& definition) {
  const Match& match = definition.first;
  ctf_dict_t* dict = match.viewer->get();
  out.text("query", definition.name);
  out.text("name", match.annotation ? match.annotation->name
                   : match.is_type  ? ctf_type_name_raw(dict, match.type)
                                    : definition.name);
  out.text("kind", kind_of(match));
  out.number("type", match.type);
  out.texts("owners", definition.owners);
  out.text("c", definition.text.c_str());
  if (match.annotation && !match.annotation->is_declaration())
    return;
  if (const ssize_t size = ctf_type_size(dict, match.type);
      size >= 0 && resolved_kind(dict, match.type) != CTF_K_FUNCTION) {
    out.number("size", size);
    if (const ssize_t alignment = ctf_type_align(dict, match.type); alignment > 0)
      out.number("align", alignment);
  }
  put_fields(out, dict, match.type);
}

} // namespace

bool run_show(const Options& options) {
  Parents parents(options);
  const Input input(options.operands.front().c_str(), options, parents);
  input.warn_of_unknown_compiler();
  if (input.dicts().empty())
    return input.is_complete();
  Finder finder(input, options.operands_from(1));
  Definitions definitions(options);
  for (const std::string& name : options.operands_from(1))
    for (const Match& match : finder.find(name.c_str())) {
      if (const std::optional<Match> tagged =
              options.expands ? tagged_behind(finder, match) : std::nullopt)
        definitions.add(*tagged, name.c_str());
      definitions.add(match, name.c_str());
    }
  if (options.json)
    JsonObject::write_line([&](JsonObject& out) {
      out.text("file", input.path());
      out.objects("definitions", list_in_file, definitions.all(), put_definition);
    });
  else
    print_definitions(input, definitions.all());
  return input.is_complete() && finder.is_ok() && definitions.is_ok();
}

} // namespace tools
