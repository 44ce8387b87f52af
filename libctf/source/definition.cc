#include "source/definition.h"

#include "query/details.h"
#include "query/layout.h"

namespace ctf::source {
namespace {

/// An enum without a tag cannot be written twice. Those that are found to be get a tag, and the
/// definition is then printed again.
class LoneNaming final : public Naming {
public:
  LoneNaming(Identifiers& identifiers, bool warns) : identifiers_(identifiers), warns_(warns) {}

  Reference refer_to(Type type, Use) override {
    if (is_number(type.kind()))
      return {identifiers_.keep(spell_number(type).text)};
    if (type.kind() == Kind::typedef_)
      return {identifiers_.of(type.name())};
    if (!is_untagged(type))
      return {tag_of(type), keyword_for(type)};
    if (type.kind() != Kind::enumeration)
      return {"", keyword_for(type), true};
    Uses& uses = enums_[type.id()];
    const bool is_first = std::exchange(uses.last_round, round_) != round_;
    must_repeat_ |= !is_first && !std::exchange(uses.needs_tag, true);
    return {uses.needs_tag ? tag_of(type) : "", keyword_for(type), is_first};
  }

  const char* name_of_enumerator(Type type, uint32_t at, const char* name) override {
    return *name ? identifiers_.of(name)
                 : identifiers_.numbered(std::string(invented_name(type)) + '_', at);
  }

  bool wants_warning() override { return warns_ && round_ == 1; }

  const char* tag_of(Type type) {
    return *type.name() ? identifiers_.of(type.name()) : invented_name(type);
  }

  bool starts_again() {
    ++round_;
    return std::exchange(must_repeat_, false);
  }

private:
  struct Uses {
    uint32_t last_round = 0;
    bool needs_tag = false;
  };

  const char* invented_name(Type type) {
    return identifiers_.numbered(anonymous_stem, type.id().value);
  }

  Identifiers& identifiers_;
  bool warns_;
  IntegerMap<TypeId, Uses> enums_;
  uint32_t round_ = 1;
  bool must_repeat_ = false;
};

class Definition {
public:
  Definition(const Dict& dict, const DefinitionRequest& request, Text& out)
      : dict_(dict), request_(request), out_(out), identifiers_(request.keeps_utf8),
        naming_(identifiers_, request.style.is_commented),
        printer_(dict, out, request.style, identifiers_, naming_) {}

  void print(TypeId id) {
    const size_t start = out_.size();
    const Result<Type> annotation = find_annotation(dict_, id);
    if (annotation && !annotation->annotation().declares())
      fail(ECTF_NOTYPEDAT);
    do {
      out_.truncate(start);
      if (annotation)
        put_annotation(*annotation);
      else if (request_.name)
        put_object(id);
      else
        put_type(or_fail(dict_.find(id)));
    } while (naming_.starts_again());
    if (request_.section)
      append_tag("section", request_.section, false, out_ << ' ');
    out_ << ';';
    if (request_.style.is_commented)
      put_comment(annotation ? annotation->annotation().type : id);
    out_ << '\n';
  }

private:
  const char* own_name(const char* name) {
    const char* written = identifiers_.of_ordinary(name);
    true_name_ = written != name ? name : nullptr;
    return written;
  }

  /// A variable of an incomplete type can only be declared.
  bool must_be_extern(TypeId id) const {
    return !contents_of(dict_, id) && !resolve_function(dict_, id);
  }

  void put_object(TypeId id) {
    out_ << (*request_.name && must_be_extern(id) ? "extern " : "");
    printer_.declare(id, own_name(request_.name), true);
  }

  void put_annotation(Type annotation) {
    const Detail& head = annotation.annotation();
    if (head.value == CTF_EXT_LINKAGE_EXTERN || must_be_extern(head.type))
      out_ << "extern ";
    else if (head.value == CTF_EXT_LINKAGE_STATIC)
      out_ << "static ";
    printer_.declare(
        annotation.id(),
        own_name(request_.name ? request_.name : annotation.owner->strings()[head.name]), true);
  }

  void put_type(Type type) {
    if (!type.owner->strings().find(type.record().name()))
      fail(ECTF_BADNAME);
    if (is_tagged(type.kind()))
      printer_.define(type, own_name(type.name()));
    else if (type.kind() == Kind::typedef_ && *type.name())
      printer_.define_typedef(type, own_name(type.name()));
    else
      printer_.declare(type.id(), type.kind() == Kind::function ? own_name(type.name()) : "", true);
  }

  void put_comment(TypeId id) {
    const char* separator = " /* ";
    const Result<Type> type = resolve(dict_, id);
    const Result<uint64_t> size = type ? size_of(dict_, *type) : type.error();
    if (size && type->kind() != Kind::function && !is_void(*type)) {
      out_ << std::exchange(separator, ", ") << "size " << Unsigned{*size} << ", align ";
      if (const Result<uint64_t> alignment = alignment_of(dict_, *type))
        out_ << Unsigned{*alignment};
      else
        out_ << "unknown";
    }
    if (true_name_)
      append_string_literal(true_name_, out_ << std::exchange(separator, ", ") << "called ");
    out_ << (*separator == ',' ? " */" : "");
  }

  const Dict& dict_;
  const DefinitionRequest& request_;
  Text& out_;
  Identifiers identifiers_;
  LoneNaming naming_;
  Printer printer_;
  /// If it is not the one that is written.
  const char* true_name_ = nullptr;
};

} // namespace

void append_definition(const Dict& dict, TypeId id, const DefinitionRequest& request, Text& out) {
  Definition(dict, request, out).print(id);
}

} // namespace ctf::source
