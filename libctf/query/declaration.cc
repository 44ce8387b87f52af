// C declares inside out: from the base type outward, each pointer goes to the left of the name,
// and from the name outward each bound or parameter list goes to its right.
#include "query/declaration.h"

#include "query/c_tokens.h"
#include "query/type_name.h"
#include "query/types.h"

namespace ctf {
namespace {

constexpr std::string_view bit_field_mark = " bitfield";

class DeclarationPrinter {
public:
  DeclarationPrinter(const Dict& dict, Text& out)
      : dict_(dict), out_(out), limit_(out.size() + limits::name_bytes) {}

  /// `may_be_open` allows the empty brackets of an array of no elements.
  Status declare(const Dict& scope, TypeId id, const char* name, bool may_be_open) {
    if (depth_ == limits::spelling_depth)
      return too_deep(dict_, id);
    if (out_.size() > limit_)
      return name_too_long(dict_);
    ++depth_;
    const Shape shape = CTF_TRY(shape_of(scope, id));
    put_qualifiers(shape.qualifiers);
    CTF_TRY(put_base(shape.base));
    if (*name || !shape.steps.empty())
      out_ << ' ';
    put_left_side(shape, *name != '\0');
    out_ << name;
    CTF_TRY(put_right_side(shape, may_be_open));
    if (shape.width && *name)
      out_ << " : " << Decimal{*shape.width};
    --depth_;
    if (out_.size() > limit_)
      return name_too_long(dict_);
    return Done{};
  }

private:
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

  /// An array's qualifiers pass to its elements, and a function has none.
  Result<Shape> shape_of(const Dict& scope, TypeId id) const {
    Shape shape;
    const Dict* owner = &scope;
    for (unsigned links = 0; id && !shape.base; ++links) {
      if (links == limits::depth)
        return too_deep(dict_, id);
      const Type type = CTF_TRY(owner->find(id));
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
    if (shape.base && shape.base->record().is_bit_field() && !shape.width &&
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

  void put_number(std::string_view name) {
    // Some producers mark a bit-field in its name, and GCC uses a macro's name for _Complex.
    name = name.substr(0, std::min(name.find(':'), name.rfind(bit_field_mark)));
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
    if (!*base->name())
      return is_tagged(kind) ? put_body(*base) : Error{ECTF_CORRUPT};
    if (is_number(kind))
      put_number(base->name());
    else
      out_ << (kind == Kind::forward && space == Namespace::ordinary ? "struct " : "")
           << base->name();
    return Done{};
  }

  [[gnu::noinline]] Status put_body(Type type) {
    const Record record = type.record();
    const Strings& strings = type.owner->strings();
    out_ << '{';
    for (uint32_t at = 0; at < record.vlen(); ++at) {
      if (type.kind() == Kind::enumeration) {
        const Enumerator enumerator = record.enumerator(at);
        out_ << (at > 0 ? ", " : " ") << strings[enumerator.name] << " = "
             << Decimal{enumerator.value};
        if (out_.size() > limit_)
          return name_too_long(dict_);
        continue;
      }
      const Member member = record.member(at);
      const bool is_flexible = type.kind() == Kind::structure && at > 0 && at + 1 == record.vlen();
      out_ << ' ';
      CTF_TRY(declare(*type.owner, member.type, strings[member.name], is_flexible));
      out_ << ';';
    }
    out_ << " }";
    return Done{};
  }

  void put_left_side(const Shape& shape, bool is_named) {
    for (size_t at = shape.steps.size(); at-- > 0;) {
      if (shape.needs_parentheses(at))
        out_ << '(';
      if (shape.steps[at].type.kind() != Kind::pointer)
        continue;
      out_ << '*';
      put_qualifiers(shape.steps[at].qualifiers);
      if (at == 0 && shape.steps[at].qualifiers != 0 && !is_named)
        out_.truncate(out_.size() - 1);
    }
  }

  Status put_right_side(const Shape& shape, bool may_be_open) {
    for (size_t at = 0; at < shape.steps.size(); ++at) {
      const Type type = shape.steps[at].type;
      if (shape.needs_parentheses(at))
        out_ << ')';
      if (type.kind() == Kind::function) {
        CTF_TRY(put_parameters(type));
      } else if (type.kind() == Kind::array) {
        const uint32_t count = type.record().array().count;
        out_ << '[';
        if (count != 0 || !(at == 0 ? may_be_open : shape.needs_parentheses(at)))
          out_ << Decimal{count};
        out_ << ']';
      }
    }
    return Done{};
  }

  Status put_parameters(Type function) {
    const Record record = function.record();
    const uint32_t count = record.vlen() - record.is_variadic();
    out_ << (record.vlen() == 0 ? "(void" : "(");
    for (uint32_t at = 0; at < count; ++at) {
      out_ << (at > 0 ? ", " : "");
      CTF_TRY(declare(*function.owner, record.argument(at), "", true));
    }
    out_ << (count > 0 && record.is_variadic() ? ", ...)" : ")");
    return Done{};
  }

  const Dict& dict_;
  Text& out_;
  size_t limit_;
  unsigned depth_ = 0;
};

} // namespace

Status append_declaration(const Dict& dict, TypeId id, const char* name, Text& out) {
  return DeclarationPrinter(dict, out).declare(dict, id, name, true);
}

} // namespace ctf
