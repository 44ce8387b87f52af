#include "query/declaration.h"

#include "query/declaration_walk.h"
#include "query/details.h"
#include "query/lookup.h"
#include "query/number_names.h"

namespace ctf {
namespace {

class DeclarationPrinter final : DeclarationWalk {
public:
  enum class Style : bool { whole, brief };

  DeclarationPrinter(const Dict& dict, Text& out, const TagSpelling* spelling, Style style)
      : DeclarationWalk(dict, out, spelling, limits::name_bytes), is_annotated_(spelling),
        is_brief_(style == Style::brief) {}

  Status print(TypeId id, const char* name) {
    CTF_TRY(start(dict(), is_annotated_ ? open_annotation(id) : id, name, true));
    return finish();
  }

private:
  void put_number(Type number) {
    const std::string_view name = unmarked_name(number.name());
    // An enum's bit-field is an integer named after the tag.
    if (is_integer_bit_field(number) && !short_spelling(number) &&
        find_name(dict(), Namespace::enums, name))
      out() << keyword_of(Kind::enumeration);
    const char* usual = is_brief_ ? short_spelling(number) : nullptr;
    // GCC uses a macro's name for _Complex.
    if (const std::string_view text = usual ? usual : name; text.starts_with("complex "))
      out() << "_C" << text.substr(1);
    else
      out() << text;
  }

  Result<bool> put_base(Unfinished& current) override {
    const std::optional<Type> base = current.shape.base;
    put_qualifiers(current.shape.qualifiers);
    if (current.shape.lacks_parent || (base && base->kind() == Kind::unknown)) {
      if (!is_brief_)
        return Error{base ? ECTF_NONREPRESENTABLE : ECTF_NOPARENT};
      out() << undescribed_type;
      return false;
    }
    if (!base) {
      out() << "void";
      return false;
    }
    const Kind kind = base->kind();
    const Namespace space = base->record().name_space();
    if (space < Namespace::ordinary)
      out() << keyword_of(kind_of_tag(space));
    if (!*base->name() && !is_tagged(kind))
      return Error{ECTF_CORRUPT};
    if (!*base->name())
      out() << (is_brief_ ? "{...}" : "{");
    else if (is_number(kind))
      put_number(*base);
    else
      out() << (kind == Kind::forward && space == Namespace::ordinary ? "struct " : "")
            << base->name();
    return !*base->name() && !is_brief_;
  }

  Status continue_body() override {
    Unfinished& current = unfinished().back();
    const Type type = *current.shape.base;
    const Record record = type.record();
    const uint32_t at = current.next_item++;
    if (at > 0 && has_members(type.kind()))
      out() << ';';
    if (at == (has_members(type.kind()) ? record.vlen() : WholeEnumerators(type).size())) {
      out() << " }";
      put_tags(tags_of(type, Subject::declaration_tag), " ", "");
      end_body();
      return Done{};
    }
    if (type.kind() == Kind::enumeration) {
      out() << (at > 0 ? ", " : " ");
      put_enumerator(type, at);
      return Done{};
    }
    const Member member = record.member(at);
    const bool is_flexible = type.kind() == Kind::structure && at > 0 && at + 1 == record.vlen();
    out() << ' ';
    return start(*type.owner, member.type, type.owner->strings()[member.name], is_flexible,
                 tags_of(type, Subject::declaration_tag, at));
  }

  void put_enumerator(Type type, uint32_t at) {
    const auto [name, value] = WholeEnumerators(type)[at];
    const DetailList sign = type.details().about(Subject::sign);
    out() << name << " = ";
    if (value < 0 && !sign.empty() && sign[0].value == 0)
      out() << Hex{static_cast<uint64_t>(value)};
    else
      append_constant(value, true, out());
  }

  void put_width(const Unfinished& current) override {
    const Shape& shape = current.shape;
    if (shape.step_count != 0 || !*current.name)
      return;
    if (shape.width)
      out() << " : " << Decimal{*shape.width};
    else if (shape.base && is_integer_bit_field(*shape.base) && !is_whole_boolean(*shape.base))
      out() << " : " << Decimal{shape.base->record().encoding().cte_bits};
  }

  const char* name_of_parameter(Type function, uint32_t at) override {
    return is_annotated_ ? parameter_name(function, at) : "";
  }

  bool is_annotated_;
  bool is_brief_;
};

} // namespace

Status append_declaration(const Dict& dict, TypeId id, const char* name, Text& out,
                          const TagSpelling* tags) {
  return DeclarationPrinter(dict, out, tags, DeclarationPrinter::Style::whole).print(id, name);
}

std::string brief_declaration(const Dict& dict, TypeId id, const char* name) {
  Text text;
  or_fail(
      DeclarationPrinter(dict, text, nullptr, DeclarationPrinter::Style::brief).print(id, name));
  return std::string(text.view());
}

std::string brief_definition(const Dict& dict, Type type) {
  return type.kind() == Kind::typedef_
             ? "typedef " + brief_declaration(dict, type.record().reference(), type.name())
             : brief_declaration(dict, type.id());
}

void append_constant(int64_t value, bool is_signed, Text& out) {
  if (value < 0 && !is_signed)
    out << Unsigned{static_cast<uint64_t>(value)} << "ULL";
  else if (value == INT64_MIN) // C has no such literal.
    out << Decimal{value + 1} << " - 1";
  else
    out << Decimal{value};
}

} // namespace ctf
