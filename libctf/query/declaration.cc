// C declares inside out: from the base type outward, each pointer goes to the left of the name,
// and from the name outward each bound or parameter list goes to its right.
#include "query/declaration.h"

#include "query/c_tokens.h"
#include "query/details.h"
#include "query/lookup.h"
#include "query/number_names.h"
#include "query/type_name.h"
#include "query/types.h"

namespace ctf {
namespace {

class DeclarationPrinter {
public:
  DeclarationPrinter(const Dict& dict, Text& out, const TagSpelling* spelling)
      : dict_(dict), out_(out), spelling_(spelling), limit_(out.size() + limits::name_bytes) {}

  Status print(TypeId id, const char* name) {
    if (const Result<Type> found = find_annotation(dict_, id);
        spelling_ && found && found->annotation().declares()) {
      declared_ = *found;
      id = found->annotation().type;
      // After a function's parameters they would do too, but not in its definition.
      put_tags(tags_of(*found, Subject::declaration_tag, Detail::whole_type), "", " ");
    }
    CTF_TRY(start(dict_, id, name, true, {}));
    while (!unfinished_.empty()) {
      CTF_TRY(unfinished_.back().is_in_body ? continue_body() : continue_right_side());
      if (out_.size() > limit_)
        return name_too_long(dict_);
    }
    return Done{};
  }

private:
  struct Tags {
    const Dict* owner = nullptr;
    DetailList list{};
  };
  struct Step {
    Type type;
    Qualifiers qualifiers; ///< Of a pointer.
  };
  struct Shape {
    std::vector<Step> steps; ///< Outermost first.
    std::optional<Type> base;
    Qualifiers qualifiers = 0;
    std::optional<uint32_t> width;

    bool needs_parentheses(size_t at) const {
      return at > 0 && steps[at].type.kind() != Kind::pointer &&
             steps[at - 1].type.kind() == Kind::pointer;
    }
  };

  /// A declaration that waits for those of its members or parameters.
  struct Unfinished {
    Shape shape;
    const char* name;
    bool may_be_open; ///< Allows the empty brackets of an array of no elements.
    LoopWatch<std::pair<const Dict*, TypeId>> watch;
    Tags tags; ///< Of the member or parameter.
    bool is_in_body = false;
    size_t step = 0;
    uint32_t next_item = 0; ///< Of the body, or of the parameters of that step.
  };

  Tags tags_of(Type type, Subject subject, uint32_t item) const {
    return spelling_ ? Tags{type.owner, type.details().about(subject, item)} : Tags();
  }

  /// C has type tags innermost first.
  void put_tags(Tags tags, const char* before, const char* after) {
    for (size_t at = 0; at < tags.list.size() && out_.size() <= limit_; ++at) {
      const bool is_of_type = tags.list[at].subject == Subject::type_tag;
      const Detail& tag = tags.list[is_of_type ? tags.list.size() - 1 - at : at];
      append_tag(is_of_type ? spelling_->type : spelling_->declaration,
                 tags.owner->strings()[tag.name], tag.is_attribute, out_ << before);
      out_ << after;
    }
  }

  /// Prints as far as the members of an untagged base, or else as far as the name.
  Status start(const Dict& scope, TypeId id, const char* name, bool may_be_open, Tags tags) {
    auto watch = unfinished_.empty() ? decltype(Unfinished::watch)() : unfinished_.back().watch;
    if (watch.returns_to({&scope, id}))
      return cycle_at(dict_, id);
    unfinished_.push_back({CTF_TRY(shape_of(scope, id)), name, may_be_open, watch, tags});
    Unfinished& started = unfinished_.back();
    const std::optional<Type> base = started.shape.base;
    put_qualifiers(started.shape.qualifiers);
    CTF_TRY(put_base(base));
    started.is_in_body = base && !*base->name();
    if (!started.is_in_body)
      put_up_to_name(started);
    return Done{};
  }

  /// An array's qualifiers pass to its elements, and a function has none.
  Result<Shape> shape_of(const Dict& scope, TypeId id) {
    Shape shape;
    const Dict* owner = &scope;
    const TypeId outermost = id;
    for (LoopWatch<Type> watch; id && !shape.base;) {
      if (watch.steps() > limits::declarator_links)
        return declarator_too_long(dict_, outermost);
      if (++types_passed_ > limits::name_bytes)
        return name_too_long(dict_);
      const Type type = CTF_TRY(owner->find(id));
      if (watch.returns_to(type))
        return cycle_at(dict_, id);
      const Record record = type.record();
      owner = type.owner;
      id = record.reference();
      if (is_qualifier(type.kind())) {
        shape.qualifiers |= qualifier_of(type.kind());
      } else if (type.kind() == Kind::pointer || type.kind() == Kind::function) {
        shape.steps.push_back({type, std::exchange(shape.qualifiers, 0)});
      } else if (type.kind() == Kind::array) {
        shape.steps.push_back({type, 0});
        id = record.array().element;
      } else if (type.kind() == Kind::slice) {
        shape.width = shape.width.value_or(record.slice().bits);
        id = record.slice().base;
      } else if (type.kind() != Kind::typedef_ || *type.name()) {
        shape.base = type;
      }
    }
    if (shape.base && is_integer_bit_field(*shape.base) && !shape.width &&
        !is_whole_boolean(*shape.base))
      shape.width = shape.base->record().encoding().cte_bits;
    if (!shape.steps.empty())
      shape.width.reset();
    restore_bounds(shape.steps);
    return shape;
  }

  /// Some producers give a plain _Bool one bit.
  static bool is_whole_boolean(Type integer) {
    const std::string_view name = integer.name();
    return (integer.record().encoding().cte_format & CTF_INT_BOOL) &&
           name.find_first_of(": ") == name.npos;
  }

  static void restore_bounds(std::vector<Step>& steps) {
    reverse_runs(steps, [](const Step& step) {
      return step.type.kind() == Kind::array && step.type.owner->has_inverted_arrays();
    });
  }

  void put_qualifiers(Qualifiers qualifiers) {
    for (const Kind kind : {Kind::const_, Kind::volatile_, Kind::restrict_})
      if (qualifiers & qualifier_of(kind))
        out_ << keyword_of(kind) << ' ';
  }

  void put_number(Type number) {
    const std::string_view name = unmarked_name(number.name());
    // An enum's bit-field is an integer named after the tag.
    if (is_integer_bit_field(number) && !short_spelling(number) &&
        find_name(dict_, Namespace::enums, name))
      out_ << keyword_of(Kind::enumeration);
    // GCC uses a macro's name for _Complex.
    if (name.starts_with("complex "))
      out_ << "_C" << name.substr(1);
    else
      out_ << name;
  }

  Status put_base(std::optional<Type> base) {
    if (!base) {
      out_ << "void";
      return Done{};
    }
    const Kind kind = base->kind();
    const Namespace space = base->record().name_space();
    if (kind == Kind::unknown)
      return Error{ECTF_NONREPRESENTABLE};
    if (space < Namespace::ordinary)
      out_ << keyword_of(kind_of_tag(space));
    if (!*base->name() && !is_tagged(kind))
      return Error{ECTF_CORRUPT};
    if (!*base->name())
      out_ << '{';
    else if (is_number(kind))
      put_number(*base);
    else
      out_ << (kind == Kind::forward && space == Namespace::ordinary ? "struct " : "")
           << base->name();
    return Done{};
  }

  /// Prints one member or enumerator, or the end of the body.
  Status continue_body() {
    Unfinished& current = unfinished_.back();
    const Type type = *current.shape.base;
    const Record record = type.record();
    const Strings& strings = type.owner->strings();
    const uint32_t at = current.next_item++;
    if (at > 0 && has_members(type.kind()))
      out_ << ';';
    if (at == (has_members(type.kind()) ? record.vlen() : WholeEnumerators(type).size())) {
      out_ << " }";
      put_tags(tags_of(type, Subject::declaration_tag, Detail::whole_type), " ", "");
      current.is_in_body = false;
      current.next_item = 0;
      put_up_to_name(current);
      return Done{};
    }
    if (type.kind() == Kind::enumeration) {
      out_ << (at > 0 ? ", " : " ");
      put_enumerator(type, at);
      return Done{};
    }
    const Member member = record.member(at);
    const bool is_flexible = type.kind() == Kind::structure && at > 0 && at + 1 == record.vlen();
    out_ << ' ';
    return start(*type.owner, member.type, strings[member.name], is_flexible,
                 tags_of(type, Subject::declaration_tag, at));
  }

  void put_enumerator(Type type, uint32_t at) {
    const auto [name, value] = WholeEnumerators(type)[at];
    const DetailList sign = type.details().about(Subject::sign);
    out_ << name << " = ";
    if (value < 0 && !sign.empty() && sign[0].value == 0)
      out_ << Hex{static_cast<uint64_t>(value)};
    else if (value == INT64_MIN) // C has no such literal.
      out_ << Decimal{value + 1} << " - 1";
    else
      out_ << Decimal{value};
  }

  void put_up_to_name(const Unfinished& current) {
    if (*current.name || !current.shape.steps.empty())
      out_ << ' ';
    put_left_side(current.shape, *current.name != '\0');
    out_ << current.name;
  }

  void put_left_side(const Shape& shape, bool is_named) {
    for (size_t at = shape.steps.size(); at-- > 0;) {
      if (shape.needs_parentheses(at))
        out_ << '(';
      if (shape.steps[at].type.kind() != Kind::pointer)
        continue;
      put_tags(tags_of(shape.steps[at].type, Subject::type_tag, Detail::whole_type), "", " ");
      out_ << '*';
      put_qualifiers(shape.steps[at].qualifiers);
      if (at == 0 && shape.steps[at].qualifiers != 0 && !is_named)
        out_.truncate(out_.size() - 1);
    }
  }

  /// Prints as far as the next parameter, or else to the end of the declaration.
  Status continue_right_side() {
    Unfinished& current = unfinished_.back();
    const Shape& shape = current.shape;
    for (; current.step < shape.steps.size(); ++current.step, current.next_item = 0) {
      const size_t at = current.step;
      const Type type = shape.steps[at].type;
      if (shape.needs_parentheses(at) && current.next_item == 0)
        out_ << ')';
      if (type.kind() == Kind::function) {
        const uint32_t position = current.next_item++;
        const bool is_declared = declared_ && unfinished_.size() == 1 && at == 0;
        if (const std::optional<TypeId> parameter = put_up_to_parameter(type, position))
          return start(
              *type.owner, *parameter, spelling_ ? parameter_name(type, position) : "", true,
              is_declared ? tags_of(*declared_, Subject::declaration_tag, position) : Tags());
      } else if (type.kind() == Kind::array) {
        const uint32_t count = type.record().array().count;
        out_ << '[';
        if (count != 0 || !(at == 0 ? current.may_be_open : shape.needs_parentheses(at)))
          out_ << Decimal{count};
        out_ << ']';
      }
    }
    if (shape.width && *current.name)
      out_ << " : " << Decimal{*shape.width};
    put_tags(current.tags, " ", "");
    unfinished_.pop_back();
    return Done{};
  }

  /// Returns the parameter's type. After the last, closes the list instead.
  std::optional<TypeId> put_up_to_parameter(Type function, uint32_t at) {
    const Record record = function.record();
    const uint32_t count = record.vlen() - record.is_variadic();
    if (at == 0)
      out_ << (record.vlen() == 0 ? "(void" : "(");
    if (at == count) {
      out_ << (count > 0 && record.is_variadic() ? ", ...)" : ")");
      return std::nullopt;
    }
    out_ << (at > 0 ? ", " : "");
    return record.argument(at);
  }

  const Dict& dict_;
  Text& out_;
  const TagSpelling* spelling_;
  /// The annotation that is being declared.
  std::optional<Type> declared_;
  size_t limit_;
  size_t types_passed_ = 0;
  std::vector<Unfinished> unfinished_;
};

} // namespace

Status append_declaration(const Dict& dict, TypeId id, const char* name, Text& out,
                          const TagSpelling* tags) {
  return DeclarationPrinter(dict, out, tags).print(id, name);
}

} // namespace ctf
