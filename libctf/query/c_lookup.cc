// A C type name is a base type and steps outward from it. Several types can have one spelling, so
// each step leads from all the types spelled so far to all that derive from them.
#include "query/c_lookup.h"

#include "query/arrays.h"
#include "query/c_numbers.h"
#include "query/c_tokens.h"
#include "query/lookup.h"
#include "support/limits.h"

#include <charconv>

namespace ctf {
namespace {

/// Ascending.
using Types = std::vector<TypeId>;
using Node = Derivations::Node;

struct Step {
  Kind kind;
  Qualifiers qualifiers = 0;
  uint32_t count = 0;
  std::vector<Types> parameters{};
  bool is_variadic = false;
};

class TypeNameParser {
public:
  /// With `is_lenient`, qualifiers may be missing, as they may for GNU's simpler names.
  TypeNameParser(const Dict& dict, const char* text, bool is_lenient)
      : dict_(dict), tokens_(text), is_lenient_(is_lenient) {}

  TypeId run() {
    const Types types = read_type(0, false);
    return types.empty() || !tokens_.peek().empty() ? TypeId() : types.front();
  }
  bool leniency_may_help() const { return saw_qualifier_ && !is_too_deep_; }

private:
  Qualifiers read_qualifiers() {
    Qualifiers all = 0;
    for (; qualifier_of(tokens_.peek()) || is_storage_class(tokens_.peek()); tokens_.take())
      all |= qualifier_of(tokens_.peek());
    saw_qualifier_ |= all != 0;
    return all;
  }

  TypeId read_base(Qualifiers& qualifiers) {
    NumberWords number;
    for (qualifiers = read_qualifiers(); number.add(tokens_.peek());
         qualifiers |= read_qualifiers())
      tokens_.take();
    if (!number.empty())
      return number.find(dict_);
    const Namespace space = namespace_of_keyword(tokens_.peek());
    if (space != Namespace::ordinary)
      tokens_.take();
    const TypeId id = tokens_.at_word() ? find_name(dict_, space, tokens_.take()) : TypeId();
    qualifiers |= read_qualifiers();
    return id;
  }

  bool read_bound(Step& step) {
    std::string_view digits = tokens_.at_word() ? tokens_.take() : "0";
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    const int base = is_hex ? 16 : digits.starts_with('0') ? 8 : 10;
    digits.remove_prefix(is_hex ? 2 : 0);
    const char* end = digits.data() + digits.size();
    const auto [last, error] = std::from_chars(digits.data(), end, step.count, base);
    return error == std::errc() && last == end && tokens_.take("]");
  }

  bool read_parameters(Step& step, unsigned depth) {
    if (Tokens ahead = tokens_; ahead.take("void") && ahead.peek() == ")")
      tokens_ = ahead;
    if (tokens_.take(")"))
      return true;
    do {
      if ((step.is_variadic = tokens_.take("...")))
        break;
      if (step.parameters.emplace_back(read_type(depth + 1, true)).empty())
        return false;
    } while (tokens_.take(","));
    return tokens_.take(")");
  }

  /// Appends the steps from the base outward.
  bool read_declarator(std::vector<Step>& steps, unsigned depth, bool may_be_named) {
    if (depth > limits::spelling_depth) {
      dict_.messages().error("type name nests more parentheses than the limit of %u",
                             limits::spelling_depth);
      is_too_deep_ = true;
      return false;
    }
    while (tokens_.take("*"))
      steps.push_back({Kind::pointer, read_qualifiers()});
    std::vector<Step> outer;
    if (Tokens ahead = tokens_; ahead.take("(") && (ahead.peek() == "*" || ahead.peek() == "(")) {
      tokens_ = ahead;
      if (!read_declarator(outer, depth + 1, may_be_named) || !tokens_.take(")"))
        return false;
    } else if (may_be_named && tokens_.at_word()) {
      tokens_.take();
    }
    std::vector<Step> suffixes;
    while (tokens_.peek() == "[" || tokens_.peek() == "(") {
      Step& step =
          suffixes.emplace_back(Step{tokens_.take() == "[" ? Kind::array : Kind::function});
      if (!(step.kind == Kind::array ? read_bound(step) : read_parameters(step, depth)))
        return false;
    }
    std::move(suffixes.rbegin(), suffixes.rend(), std::back_inserter(steps));
    std::ranges::move(outer, std::back_inserter(steps));
    return true;
  }

  Types read_type(unsigned depth, bool is_parameter) {
    Qualifiers qualifiers = 0;
    const TypeId base = read_base(qualifiers);
    std::vector<Step> steps;
    if (!base || !read_declarator(steps, depth, is_parameter))
      return {};
    if (is_parameter && !steps.empty() && steps.back().kind == Kind::array)
      steps.back() = {Kind::pointer};
    else if (is_parameter && !steps.empty() && steps.back().kind == Kind::function)
      steps.push_back({Kind::pointer});

    Types types{base};
    // A function type can have a name, and a twin that stands for it.
    if (const TypeId twin = dict_.indexes().derivations().first_twin(base);
        twin != base && (is_parameter || !steps.empty()))
      types = {twin, base};
    const auto is_array = [](const Step& each) { return each.kind == Kind::array; };
    for (auto step = steps.begin(); step != steps.end();) {
      const auto next = is_array(*step) ? std::find_if_not(step, steps.end(), is_array) : step + 1;
      types = qualified(types, qualifiers, step != steps.begin() && is_array(step[-1]));
      types = is_array(*step) ? arrays_of(types, {step, next}) : derived(types, *step);
      qualifiers = step->qualifiers;
      step = next;
    }
    // A parameter's own qualifiers are no part of its function's type.
    return qualified(types, qualifiers, is_parameter);
  }

  /// Calls `visit(index, node)` where the types of that kind that derive from `id` begin.
  template <class Visit> void for_each_start(TypeId id, Kind kind, Visit visit) const {
    for (const Dict* scope : {&dict_, dict_.parent()}) {
      if (!scope || (scope != &dict_ && !dict_.ids().in_parent_range(id)))
        continue;
      const Derivations& index = scope->indexes().derivations();
      if (const Node node = index.step(Derivations::start(kind), id.value))
        visit(index, node);
    }
  }

  /// The types under exactly those qualifiers or, with `takes_any`, under any.
  Types qualified(const Types& types, Qualifiers wanted, bool takes_any) const {
    if (wanted == 0 && !takes_any)
      return types;
    std::vector<std::pair<TypeId, Qualifiers>> reached;
    for (const TypeId id : types)
      reached.emplace_back(id, 0);
    Types found;
    for (size_t next = 0; next < reached.size(); ++next) {
      const auto [id, held] = reached[next];
      if (takes_any || held == wanted || is_lenient_)
        found.push_back(id);
      for (const Kind kind : {Kind::const_, Kind::volatile_, Kind::restrict_})
        if (const Qualifiers more = held | qualifier_of(kind); takes_any || !(more & ~wanted))
          for_each_start(id, kind, [&](const Derivations& index, Node node) {
            index.for_each_type_at(node, [&](TypeId type) { reached.emplace_back(type, more); });
          });
    }
    std::ranges::sort(found);
    return found;
  }

  /// Where the paths of the types that fit the step end. Some may be 0.
  static std::vector<Node> ends_of(const Derivations& index, Node start, const Step& step) {
    if (step.kind != Kind::function)
      return {step.kind == Kind::array ? index.step(start, step.count) : start};
    constexpr uint32_t ellipsis = 0;
    // gcc records "()" as nothing but an ellipsis.
    if (step.parameters.empty())
      return {start, index.step(start, ellipsis)};
    std::vector<Node> nodes{start};
    for (const Types& parameter : step.parameters)
      for (const Node node : std::exchange(nodes, {}))
        index.step_by_any(node, parameter, nodes);
    if (step.is_variadic)
      for (Node& node : nodes)
        node = index.step(node, ellipsis);
    return nodes;
  }

  Types derived(const Types& types, const Step& step) const {
    Types found;
    for (const TypeId id : types)
      for_each_start(id, step.kind, [&](const Derivations& index, Node start) {
        for (const Node end : ends_of(index, start, step))
          index.for_each_type_at(end, [&](TypeId type) { found.push_back(type); });
      });
    std::ranges::sort(found);
    return found;
  }

  /// `bounds` run from the element outward.
  Types nested(Types types, std::span<const Step> bounds, bool is_inside_out) const {
    for (size_t at = 0; at < bounds.size(); ++at)
      types =
          derived(qualified(types, 0, at > 0), bounds[is_inside_out ? bounds.size() - 1 - at : at]);
    return types;
  }

  Types arrays_of(const Types& elements, std::span<const Step> bounds) const {
    const bool is_inside_out = dict_.has_inverted_arrays();
    Types found = nested(elements, bounds, is_inside_out);
    if (!dict_.parent() || dict_.parent()->has_inverted_arrays() == is_inside_out)
      return found;
    std::ranges::copy(nested(elements, bounds, !is_inside_out), std::back_inserter(found));
    std::erase_if(found, [&](TypeId id) {
      std::vector<Array> levels;
      const Result<Type> type = dict_.find(id);
      return !type || !list_declared_levels(dict_, *type, levels) ||
             !std::equal(levels.rbegin(), levels.rend(), bounds.begin(), bounds.end(),
                         [](Array level, const Step& step) { return level.count == step.count; });
    });
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

  const Dict& dict_;
  Tokens tokens_;
  bool is_lenient_;
  bool saw_qualifier_ = false;
  bool is_too_deep_ = false;
};

/// An ID would then stand for two types, and following what derives from it might never end.
bool shares_ids_with_parent(const Dict& dict) {
  const Dict* parent = dict.parent();
  return parent && (parent->is_child() || parent->types().count_without_unlisted_tail() >
                                              dict.ids().as_parent().capacity());
}

} // namespace

TypeId lookup_c_type(const Dict& dict, const char* text) {
  if (shares_ids_with_parent(dict))
    return {};
  TypeNameParser exact(dict, text, false);
  const TypeId id = exact.run();
  return id || !exact.leniency_may_help() ? id : TypeNameParser(dict, text, true).run();
}

} // namespace ctf
