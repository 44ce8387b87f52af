// ctftool diff: how the types and symbols of two files differ.
#include "colour.h"
#include "commands.h"
#include "escape.h"
#include "input.h"
#include "json.h"
#include "selection.h"

namespace tools {
namespace {

/// Each by its CTF_EXT_EFFECT_ value.
constexpr std::array effect_names{"addition", "source", "break"};
constexpr std::array effect_titles{"addition", "source change", "break"};
constexpr std::array effect_colours{Colour::green, Colour::yellow, Colour::red};
using Counts = std::array<size_t, effect_names.size()>;

/// One of the two files.
struct Version {
  Version(const Options& given, size_t operand, std::vector<std::string> names)
      : options(given), parents(options),
        input(options.operands[operand].c_str(), options, parents),
        selection(std::move(names), options.exported) {
    input.require_complete();
    input.warn_of_unknown_compiler();
    selection.set_dicts(input.handles());
    selection.read_symbols(options.operands_from(operand).first(1));
  }

  Options options;
  Parents parents;
  Input input;
  Selection selection;
};

void print_words(std::span<const char* const> words, size_t total) {
  for (const char* const& word : words)
    print("%s%s", &word == &words.front() ? " " : ", ", word);
  if (total > words.size())
    print(" and %zu more", total - words.size());
  putchar('\n');
}

void print_cause(const ctf_ext_cause_t& cause, size_t limit) {
  {
    const Coloured title(effect_colours.at(cause.effect));
    print("%s:", effect_titles.at(cause.effect));
  }
  print_line(" %s %s", cause.kind, cause.name);
  for (const ctf_ext_change_t& change : std::span(cause.changes, cause.change_count))
    print_line("  %s", change.text);
  if (cause.holder_count != 0) {
    print("  so the layout also changes in:");
    print_words(
        {cause.holders, limit != 0 ? std::min(cause.holder_count, limit) : cause.holder_count},
        cause.holder_count);
  }
  const std::string_view kind = cause.kind;
  if (cause.reach != 0 && kind != "function" && kind != "variable" && kind != "symbol") {
    print("  reached by %zu exported symbol%s:", cause.reach, plural(cause.reach));
    print_words({cause.symbols, cause.symbol_count}, cause.reach);
  }
}

void print_summary(const Counts& counts) {
  const char* separator = "\n";
  for (size_t effect = counts.size(); effect-- > 0;)
    if (counts.at(effect) != 0)
      printf("%s%zu %s%s", std::exchange(separator, ", "), counts.at(effect),
             effect_titles.at(effect), plural(counts.at(effect)));
  if (*separator == ',')
    putchar('\n');
}

void put_cause(JsonObject& out, const ctf_ext_cause_t& cause) {
  out.text("kind", cause.kind);
  out.text("name", cause.name);
  out.text("effect", effect_names.at(cause.effect));
  out.texts("holders", std::span(cause.holders, cause.holder_count));
  out.unsigned_number("reach", cause.reach);
  out.texts("symbols", std::span(cause.symbols, cause.symbol_count));
  const std::span changes(cause.changes, cause.change_count);
  out.objects("changes", list_in_item, changes,
              [](JsonObject& object, const ctf_ext_change_t& change) {
                object.text("what", change.what);
                object.text("effect", effect_names.at(change.effect));
                object.text("part", change.part);
                object.text("before", change.before);
                object.text("after", change.after);
                object.text("text", change.text);
              });
}

/// The list of JSON is opened only when it is sure that there is no trouble.
void start_json(const Options& options) {
  fputs("{\"old\": ", stdout);
  put_json_string(options.operands[0]);
  fputs(", \"new\": ", stdout);
  put_json_string(options.operands[1]);
  fputs(", \"causes\": [", stdout);
}

} // namespace

bool run_diff(const Options& options) {
  const std::vector<std::string> names = names_in(options.operands_from(2));
  Options for_new = options;
  for_new.from = options.new_from.value_or(options.from);
  for_new.parent = options.new_parent ? options.new_parent : options.parent;
  Version before(options, 0, names);
  Version after(for_new, 1, names);

  const size_t limit =
      std::min<uint64_t>(options.limit.value_or(options.json ? 100 : 10), SIZE_MAX);
  const ctf_ext_diff_options_t comparing{sizeof comparing,
                                         options.all_types ? CTF_EXT_DIFF_ALL_TYPES : 0U, limit};
  Counts counts{};
  auto visit = [&](const ctf_ext_cause_t& cause) {
    const bool is_first = counts == Counts{};
    ++counts.at(cause.effect);
    if (!options.json)
      return print_cause(cause, limit);
    if (is_first)
      start_json(options);
    fputs(is_first ? "\n" : ",\n", stdout);
    JsonObject::write([&](JsonObject& out) { put_cause(out, cause); });
  };
  int code = 0;
  if (ctf_ext_diff(before.selection.get(), after.selection.get(), &comparing,
                   call_visit<decltype(visit)>, &visit, &code) < 0) {
    if (code == ECTF_NOTYPE)
      after.selection.fail_for_missing(after.input.path(), after.input.handles());
    fail_in_library(formatted("%s or %s", before.input.path(), after.input.path()), nullptr, code);
  }
  const bool is_same = counts == Counts{};
  if (options.json && is_same)
    start_json(options);
  if (options.json)
    printf("], \"breaks\": %zu, \"source_changes\": %zu, \"additions\": %zu}\n",
           counts[CTF_EXT_EFFECT_BREAK], counts[CTF_EXT_EFFECT_SOURCE],
           counts[CTF_EXT_EFFECT_ADDITION]);
  else
    print_summary(counts);
  return is_same;
}

} // namespace tools
