// Base types. printer_members.cc has the bodies of structs and unions.
#include "source/printer.h"

#include "query/declaration.h"
#include "query/details.h"
#include "query/number_names.h"
#include "query/scalars.h"

namespace ctf::source {
namespace {

/// The fewest bytes that hold all the values, as in a packed enum.
uint64_t least_size_of(const WholeEnumerators& all) {
  const bool is_signed = all.is_signed();
  bool has_negative = false;
  uint64_t magnitudes = 0;
  for (uint32_t at = 0; at < all.size(); ++at) {
    const int64_t value = all[at].value;
    has_negative |= is_signed && value < 0;
    magnitudes |= is_signed && value < 0 ? ~value : value;
  }
  return std::max(1U, size_for_bits(std::bit_width(magnitudes) + has_negative));
}

const char* attribute_for_size(uint64_t size, uint64_t least) {
  if (size == std::max<uint64_t>(least, 4))
    return "";
  if (size == least)
    return " __attribute__((packed))";
  return size == 2 ? " __attribute__((mode(HI)))" : size == 8 ? " __attribute__((mode(DI)))" : "";
}

} // namespace

Printer::Printer(const Dict& dict, Text& out, const Style& style, Identifiers& identifiers,
                 Naming& naming)
    : DeclarationWalk(dict, out, style.tags, limits::source_bytes), style_(style),
      identifiers_(identifiers), naming_(naming),
      planner_(dict, numbers_, style.writes_all || style.expands) {}

const ShortText& keyword_for(Type type) {
  const Namespace space = type.record().name_space();
  return keyword_of(space < Namespace::ordinary ? kind_of_tag(space) : Kind::structure);
}

Error source_too_long(const Dict& dict) {
  dict.messages().error("the C for these types passes the limit of %zu bytes",
                        limits::source_bytes);
  return {ECTF_CORRUPT};
}

void Printer::run(TypeId id, const char* name) {
  member_names_.clear();
  marked_line_ = 0;
  or_fail(start(dict(), id, name, style_.is_commented));
  or_fail(finish());
  names_parameters_ = may_be_void_ = false;
}

void Printer::define(Type type, const char* tag, const char* name) {
  subjects_tag_ = tag;
  run(type.id(), name);
}

void Printer::define_typedef(Type type, const char* name) {
  out() << "typedef ";
  run(type.record().reference(), name);
  put_tags(tags_of(type, Subject::declaration_tag), " ", "");
}

void Printer::declare(TypeId id, const char* name, bool names_parameters) {
  names_parameters_ = names_parameters;
  const Result<Type> found = find_annotation(dict(), id);
  if (!found || found->annotation().role != Role::variable)
    return run(open_annotation(id), name);
  may_be_void_ = found->annotation().value == CTF_EXT_LINKAGE_EXTERN;
  run(found->annotation().type, name);
  put_tags(tags_of(*found, Subject::declaration_tag), " ", "");
}

const char* Printer::name_of_parameter(Type function, uint32_t at) {
  return style_.is_commented || (names_parameters_ && unfinished().size() == 1)
             ? identifiers_.of(parameter_name(function, at))
             : "";
}

/// The kind behind any typedefs, with that of void being unknown.
Kind Printer::kind_behind(Type type) const {
  const Result<Type> resolved = resolve_in(dict(), *type.owner, type.id());
  return !resolved ? Kind::forward : is_void(*resolved) ? Kind::unknown : resolved->kind();
}

bool Printer::is_in_parameters() {
  const std::span<Unfinished> all = unfinished();
  return all.size() > 1 && !all[all.size() - 2].is_in_body;
}

/// A file may have void or an array for a vector, which cannot be passed as either.
bool Printer::can_be_parameter(Type base) const {
  const Kind kind = base.kind() == Kind::typedef_ || base.kind() == Kind::integer
                        ? kind_behind(base)
                        : base.kind();
  return kind != Kind::unknown &&
         (kind != Kind::array || base.owner->traits().annotated != Annotated::converted);
}

/// C has no array of what cannot be laid out, and no function that returns an array or function.
/// The shape is then cut where it stops being C, and what is left of it is not described.
bool Printer::has_usable_base(Shape& shape) {
  const std::span<const Step> steps = steps_of(shape);
  for (size_t at = 0; at <= steps.size(); ++at) {
    const Kind outer = at > 0 ? steps[at - 1].type.kind() : Kind::pointer;
    Kind kind = at < steps.size() ? steps[at].type.kind() : Kind::unknown;
    if (at == steps.size() && outer == Kind::function && shape.base &&
        shape.base->kind() == Kind::typedef_)
      kind = kind_behind(*shape.base);
    if (outer == Kind::function ? kind == Kind::array || kind == Kind::function
                                : kind == Kind::array && outer != Kind::array &&
                                      !contents_of(dict(), steps[at].type.id())) {
      shape.step_count = at;
      shape.qualifiers = 0;
      return false;
    }
  }
  if (shape.base)
    return shape.base->kind() != Kind::unknown &&
           (!steps.empty() || !is_in_parameters() || can_be_parameter(*shape.base));
  return !shape.lacks_parent && (!steps.empty() || (may_be_void_ && unfinished().size() == 1));
}

Use Printer::use_of_base() {
  const std::span<Unfinished> all = unfinished();
  const std::span<const Step> steps = steps_of(all.back().shape);
  // Whoever asks for a function or variable will need what it takes and gives.
  const Kind innermost = steps.empty() ? Kind::unknown : steps.back().type.kind();
  return {innermost == Kind::array || (steps.empty() && slot_in_hand()) ||
              (names_parameters_ && innermost != Kind::pointer),
          is_in_parameters(),
          std::ranges::any_of(steps, [](Step step) { return step.type.kind() != Kind::array; })};
}

void Printer::put_number(Type number, Use use) {
  if (is_void(number)) {
    out() << "void";
    return;
  }
  const Number& spelling = numbers_[number];
  if (const char* usual = style_.is_canonical ? short_spelling(number) : nullptr)
    out() << usual;
  else if (spelling.sort == Number::Sort::standard)
    out() << spelling.text;
  else if (spelling.sort == Number::Sort::extended)
    out() << naming_.refer_to(number, use).name;
  else
    out() << "struct { unsigned char bytes[" << Unsigned{spelling.size} << "]; }";
}

/// The struct or union that a member has by name, if it must be written out all the same.
std::optional<Type> Printer::body_in_place(const Shape& shape, Use use) {
  const Slot* slot = slot_in_hand();
  if (!slot || use.is_indirect || is_untagged(*shape.base) || (*slot->name && !style_.expands))
    return std::nullopt;
  const Result<Type> resolved = resolve(dict(), shape.base->id());
  return resolved && has_members(resolved->kind()) ? std::optional(*resolved) : std::nullopt;
}

Result<bool> Printer::put_base(Unfinished& current) {
  Shape& shape = current.shape;
  const bool is_usable = has_usable_base(shape);
  if (constexpr Qualifiers restricted = qualifier_of(Kind::restrict_);
      shape.qualifiers & restricted)
    if (!is_usable || !shape.base || kind_behind(*shape.base) != Kind::pointer)
      shape.qualifiers &= ~restricted;
  put_qualifiers(shape.qualifiers);
  if (!is_usable)
    naming_.note_undescribed();
  if (!is_usable || !shape.base) {
    out() << (is_usable ? "void" : undescribed_type);
    return false;
  }

  const Use use = use_of_base();
  Type base =
      shape.base->kind() == Kind::integer ? declared_base(dict(), *shape.base) : *shape.base;
  if (is_number(base.kind())) {
    put_number(base, use);
    return false;
  }
  if (const std::optional<Type> inner = body_in_place(shape, use)) {
    out() << keyword_of(inner->kind()) << "/* " << identifiers_.of(base.name()) << " */ ";
    open_body(*inner, use);
    return true;
  }
  const bool is_unnamed_member = slot_in_hand() && !*slot_in_hand()->name;
  const Reference reference =
      subjects_tag_ || is_unnamed_member
          ? Reference{subjects_tag_ ? subjects_tag_ : "", keyword_of(base.kind()), true}
          : naming_.refer_to(base, use);
  subjects_tag_ = nullptr;
  out() << reference.keyword << reference.name;
  if (!reference.has_body)
    return false;
  out() << (*reference.name ? " " : "");
  if (base.kind() == Kind::enumeration)
    put_enumerators(base);
  else
    open_body(base, use);
  return base.kind() != Kind::enumeration;
}

void Printer::put_enumerators(Type type) {
  const WholeEnumerators all(type);
  const uint64_t size = or_fail(own_size(type));
  uint64_t least = least_size_of(all);
  // A producer may have extended the values by their top bit, though the enum has no sign.
  const bool is_cut = least > size;
  const bool is_signed = !is_cut && all.is_signed();
  const uint64_t mask = is_cut && size < 8 ? (uint64_t{1} << size * 8) - 1 : UINT64_MAX;
  uint64_t used_bits = 0;
  out() << "{\n";
  for (uint32_t at = 0; at < all.size() && out().size() <= limits::source_bytes; ++at) {
    const auto [name, value] = all[at];
    used_bits |= value & mask;
    indented(bodies_.size() + 1) << naming_.name_of_enumerator(type, at, name) << " = ";
    append_constant(static_cast<int64_t>(value & mask), is_signed, out());
    out() << ",\n";
  }
  if (all.size() == 0)
    indented(bodies_.size() + 1) << naming_.name_of_enumerator(type, 0, "") << '\n';
  if (is_cut)
    least = std::max(1U, size_for_bits(std::bit_width(used_bits)));
  start_line() << '}' << attribute_for_size(size, least);
}

Text& Printer::indented(size_t depth) {
  out().indent(2 * depth);
  return out();
}

} // namespace ctf::source
