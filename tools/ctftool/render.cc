#include "render.h"

#include "colour.h"
#include "escape.h"

namespace tools {
namespace {

Rendered describe_section(const InputDict& dict, const Annotation& section) {
  std::string text =
      formatted("/* section %s, size %" PRIu64, c_string(section.name).c_str(), section.size);
  auto entries = entries_of(dict.get(), section.id);
  for (const auto& [id, size, offset] : entries) {
    const std::optional<Annotation> entry = annotation_at(dict.get(), id);
    text += formatted("\n     0x%lx %s: offset %zu, size %zu", id,
                      c_string(entry ? entry->name : "").c_str(), offset, size);
  }
  return dict.reached_end(entries) ? Rendered(text + " */\n") : std::nullopt;
}

std::string describe_tag(const Annotation& tag) {
  const std::string item = tag.item >= 0 ? formatted("item %ld of ", tag.item) : "";
  return formatted("/* %s %s%s on %s0x%lx */\n", annotation_kind_name(tag.kind),
                   tag.is_attribute ? "attribute " : "", c_string(tag.name).c_str(), item.c_str(),
                   tag.type);
}

} // namespace

ctf_ext_source_options_t source_options(const Options& options) {
  ctf_ext_source_options_t source{};
  source.size = sizeof source;
  source.flags = (options.expands ? CTF_EXT_SOURCE_EXPAND : 0) |
                 (is_utf8_locale() && !options.json ? CTF_EXT_SOURCE_UTF8 : 0);
  return source;
}

Rendered Renderer::define(const InputDict& dict, ctf_id_t id, const char* name,
                          const char* section) const {
  ctf_ext_source_options_t options = options_;
  options.section = section;
  if (const Malloced<char> text{ctf_ext_type_definition(dict.get(), id, name, &options)})
    return text.get();
  const int code = ctf_errno(dict.get());
  report_queued(dict.place, dict.get());
  report_error(dict.place, "type 0x%lx: %s", id, ctf_errmsg(code));
  return std::nullopt;
}

Rendered Renderer::annotation(const InputDict& dict, const Annotation& annotation,
                              const char* section) const {
  if (annotation.is_declaration())
    return define(dict, annotation.id, nullptr, section);
  if (annotation.kind == CTF_EXT_K_DATASEC)
    return describe_section(dict, annotation);
  if (annotation.is_tag())
    return describe_tag(annotation);
  return formatted("/* a record of kind %d, called %s */\n", annotation.kind,
                   c_string(annotation.name).c_str());
}

bool print_source(const Rendered& text) {
  const auto put = [](std::string_view part) { fwrite(part.data(), 1, part.size(), stdout); };
  std::string_view rest = text ? std::string_view(*text) : "\n";
  for (size_t start = 0; has_colour() && (start = rest.find("/*")) != rest.npos;) {
    const size_t end = std::min(rest.find("*/", start), rest.size() - 2) + 2;
    put(rest.substr(0, start));
    const Coloured comment(Colour::cyan);
    put(rest.substr(start, end - start));
    rest.remove_prefix(end);
  }
  put(rest);
  return text.has_value();
}

} // namespace tools
