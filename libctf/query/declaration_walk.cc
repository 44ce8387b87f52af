#include "query/declaration_walk.h"

#include "query/arrays.h"
#include "query/details.h"
#include "query/type_name.h"
#include "support/limits.h"

namespace ctf {

Error DeclarationWalk::too_long() const { return name_too_long(dict_); }

Status DeclarationWalk::start(const Dict& scope, TypeId id, const char* name, bool may_be_open,
                              Tags tags) {
  // It is filled in place, since a copy would stall the processor.
  Unfinished& started = unfinished_.emplace_back();
  if (unfinished_.size() > 1)
    started.watch = (&started)[-1].watch;
  if (started.watch.returns_to({&scope, id}))
    return cycle_at(dict_, id);
  started.name = name;
  started.may_be_open = may_be_open;
  started.tags = tags;
  CTF_TRY(find_shape(scope, id, started.shape));
  started.is_in_body = CTF_TRY(put_base(started));
  if (!started.is_in_body)
    put_up_to_name(started);
  return Done{};
}

void DeclarationWalk::end_body() {
  Unfinished& current = unfinished_.back();
  current.is_in_body = false;
  current.next_item = 0;
  put_up_to_name(current);
}

Status DeclarationWalk::finish() {
  while (!unfinished_.empty()) {
    CTF_TRY(unfinished_.back().is_in_body ? continue_body() : continue_right_side());
    if (out_.size() > end_)
      return too_long();
  }
  return Done{};
}

TypeId DeclarationWalk::open_annotation(TypeId id) {
  const Result<Type> found = find_annotation(dict_, id);
  if (!found || !found->annotation().declares())
    return id;
  declared_ = *found;
  // After a function's parameters they would do too, but not in its definition.
  put_tags(tags_of(*found, Subject::declaration_tag), "", " ");
  return found->annotation().type;
}

// C has type tags innermost first.
void DeclarationWalk::put_tags(Tags tags, const char* before, const char* after) {
  for (size_t at = 0; at < tags.list.size() && out_.size() <= end_; ++at) {
    const bool is_of_type = tags.list[at].subject == Subject::type_tag;
    const Detail& tag = tags.list[is_of_type ? tags.list.size() - 1 - at : at];
    append_tag(is_of_type ? spelling_->type : spelling_->declaration,
               tags.owner->strings()[tag.name], tag.is_attribute, out_ << before);
    out_ << after;
  }
}

void DeclarationWalk::put_qualifiers(Qualifiers qualifiers) {
  for (const Kind kind : {Kind::const_, Kind::volatile_, Kind::restrict_})
    if (qualifiers & qualifier_of(kind))
      out_ << keyword_of(kind) << ' ';
}

// An array's qualifiers pass to its elements, and a function has none.
Status DeclarationWalk::find_shape(const Dict& scope, TypeId id, Shape& shape) {
  shape.first_step = steps_.size();
  const Dict* owner = &scope;
  const TypeId outermost = id;
  for (LoopWatch<Type> watch; id && !shape.base;) {
    if (watch.steps() > limits::declarator_links)
      return declarator_too_long(dict_, outermost);
    if (steps_left_-- == 0)
      return too_long();
    const Result<Type> found = owner->find(id);
    shape.lacks_parent = found.failed_with(ECTF_NOPARENT);
    if (shape.lacks_parent)
      break;
    const Type type = CTF_TRY(found);
    if (watch.returns_to(type))
      return cycle_at(dict_, id);
    const Record record = type.record();
    const Kind kind = record.kind();
    owner = type.owner;
    id = record.reference();
    if (is_qualifier(kind)) {
      shape.qualifiers |= qualifier_of(kind);
    } else if (kind == Kind::pointer || kind == Kind::function) {
      steps_.emplace_back(type, std::exchange(shape.qualifiers, 0));
    } else if (kind == Kind::array) {
      steps_.emplace_back(type, 0);
      id = record.array().element;
    } else if (kind == Kind::slice) {
      shape.width = shape.width.value_or(record.slice().bits);
      id = record.slice().base;
    } else if (kind != Kind::typedef_ || *type.name()) {
      shape.base.emplace(type.owner, type.index);
    }
  }
  shape.step_count = steps_.size() - shape.first_step;
  if (std::span<Step> own = std::span(steps_).subspan(shape.first_step); own.size() > 1)
    reverse_runs(own, [](const Step& step) {
      return step.type.kind() == Kind::array && step.type.owner->has_inverted_arrays();
    });
  return Done{};
}

bool DeclarationWalk::needs_parentheses(const Shape& shape, size_t at) const {
  const std::span<const Step> steps = steps_of(shape);
  return at > 0 && steps[at].type.kind() != Kind::pointer &&
         steps[at - 1].type.kind() == Kind::pointer;
}

void DeclarationWalk::put_up_to_name(const Unfinished& current) {
  const std::span<const Step> steps = steps_of(current.shape);
  if (*current.name || !steps.empty())
    out_ << ' ';
  for (size_t at = steps.size(); at-- > 0;) {
    if (needs_parentheses(current.shape, at))
      out_ << '(';
    if (steps[at].type.kind() != Kind::pointer)
      continue;
    put_tags(tags_of(steps[at].type, Subject::type_tag), "", " ");
    out_ << '*';
    put_qualifiers(steps[at].qualifiers);
    if (at == 0 && steps[at].qualifiers != 0 && !*current.name)
      out_.truncate(out_.size() - 1);
  }
  out_ << current.name;
}

// Prints as far as the next parameter, or else to the end of the declaration.
Status DeclarationWalk::continue_right_side() {
  Unfinished& current = unfinished_.back();
  const Shape& shape = current.shape;
  for (; current.step < shape.step_count; ++current.step, current.next_item = 0) {
    const size_t at = current.step;
    const Type type = steps_of(shape)[at].type;
    if (needs_parentheses(shape, at) && current.next_item == 0)
      out_ << ')';
    if (type.kind() == Kind::function) {
      const uint32_t position = current.next_item++;
      const bool is_declared = declared_ && unfinished_.size() == 1 && at == 0;
      if (const std::optional<TypeId> parameter = put_up_to_parameter(type, position))
        return start(*type.owner, *parameter, name_of_parameter(type, position), true,
                     is_declared ? tags_of(*declared_, Subject::declaration_tag, position)
                                 : Tags{});
    } else if (type.kind() == Kind::array) {
      const uint32_t count = type.record().array().count;
      out_ << '[';
      if (count != 0 || !(at == 0 ? current.may_be_open : needs_parentheses(shape, at)))
        out_ << Decimal{count};
      out_ << ']';
    }
  }
  put_width(current);
  put_tags(current.tags, " ", "");
  while (steps_.size() > shape.first_step)
    steps_.pop_back();
  unfinished_.pop_back();
  return Done{};
}

// Returns the parameter's type. After the last, closes the list instead.
std::optional<TypeId> DeclarationWalk::put_up_to_parameter(Type function, uint32_t at) {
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

} // namespace ctf
