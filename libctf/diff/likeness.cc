#include "diff/likeness.h"

#include "query/arrays.h"
#include "query/details.h"
#include "query/fields.h"
#include "query/number_names.h"
#include "query/scalars.h"
#include "source/numbers.h"

#include <numeric>

namespace ctf::diff {
namespace {

bool is_tag(Type type) { return is_tagged(type.kind()) || type.kind() == Kind::forward; }

uint64_t elements_in(std::span<const uint32_t> bounds) {
  return std::accumulate(bounds.begin(), bounds.end(), uint64_t{1}, std::multiplies());
}

/// A file that has been fitted to a kernel has an array for a number that the kernel would refuse:
/// one that is not aligned, is complex, or has an odd size.
bool stands_for_number(const Side& side, Type array, const Side& other, Type numbers) {
  if (side.source().traits().annotated != Annotated::all || array.kind() != Kind::array)
    return false;
  const std::optional<Contents> stand_in = contents_of(side.dict(), array.id());
  const std::optional<Contents> real = contents_of(other.dict(), numbers.id());
  if (!stand_in || !real || stand_in->size != real->size || !is_number(real->element.kind()))
    return false;
  const uint64_t size = or_fail(own_size(real->element));
  if (source::is_complex(real->element) || !std::has_single_bit(size) || size > 16)
    return or_fail(own_size(stand_in->element)) < size;
  return !real->is_array && source::is_floating(real->element) &&
         stand_in->element.kind() == Kind::floating && array.record().array().count == 1;
}

} // namespace

uint32_t parameter_count(Type function) {
  const uint32_t all = function.record().vlen();
  return all - (function.record().is_variadic() && !*parameter_name(function, all - 1));
}

bool has_same_arity(Type one, Type other) {
  const uint32_t count = parameter_count(one);
  return count == parameter_count(other) &&
         (one.record().vlen() == other.record().vlen() || count == 0);
}

Likeness TypeComparer::compare(TypeId before, TypeId after, const Citation& citation) {
  citation_ = citation;
  found_ = Likeness::same;
  const bool has_lost_qualifiers =
      citation.is_bit_field &&
      (subjects_.before().has_plain_bit_fields() || subjects_.after().has_plain_bit_fields());
  Task task{{&subjects_.before(), before},
            {&subjects_.after(), after},
            !citation.is_passed,
            citation.is_passed || has_lost_qualifiers};
  for (;; waiting_.pop_back()) {
    while (step(task)) {
    }
    if (waiting_.empty())
      return found_;
    task = waiting_.back();
  }
}

void TypeComparer::peel(Cursor& cursor) {
  for (cursor.type.reset(); cursor.id;) {
    subjects_.budget().spend();
    const Type type = or_fail(cursor.side->dict().find(cursor.id));
    const Record record = type.record();
    const Kind kind = record.kind();
    if (is_qualifier(kind)) {
      cursor.qualifiers |= qualifier_of(kind);
    } else if (kind != Kind::slice && (kind != Kind::typedef_ || record.name())) {
      if (kind != Kind::unknown)
        cursor.type = kind == Kind::integer ? declared_base(cursor.side->dict(), type) : type;
      return;
    }
    cursor.id = kind == Kind::slice ? record.slice().base : record.reference();
  }
}

void TypeComparer::pass_typedef(Cursor& cursor) {
  cursor.id = cursor.type->record().reference();
  peel(cursor);
}

bool TypeComparer::leads_to_typedef(Cursor cursor, const char* name) {
  constexpr unsigned most_links = 16;
  for (unsigned link = 0; link < most_links && cursor.type && cursor.type->kind() == Kind::typedef_;
       ++link, pass_typedef(cursor))
    if (std::strcmp(cursor.type->name(), name) == 0)
      return true;
  return false;
}

// Those of an array's elements are the array's, and producers put them on either or both.
Qualifiers TypeComparer::all_qualifiers(Cursor cursor) {
  while (cursor.type &&
         (cursor.type->kind() == Kind::typedef_ || cursor.type->kind() == Kind::array)) {
    const Record record = cursor.type->record();
    cursor.id = record.kind() == Kind::array ? record.array().element : record.reference();
    peel(cursor);
  }
  return cursor.qualifiers;
}

void TypeComparer::compare_qualifiers(const Task& task) {
  if (!task.ignores_qualifiers && task.before.qualifiers != task.after.qualifiers &&
      all_qualifiers(task.before) != all_qualifiers(task.after))
    note(Likeness::compatible);
}

void TypeComparer::link(const Task& task, Type before, Type after) {
  if (citation_.from != 0)
    subjects_.link({citation_.from, subjects_.pair(before, after, citation_.from, citation_.member),
                    task.is_held});
}

bool TypeComparer::step_past_typedef(Task& task) {
  const Type before = *task.before.type;
  const Type after = *task.after.type;
  const bool are_both = before.kind() == after.kind();
  if (are_both && std::strcmp(before.name(), after.name()) == 0) {
    compare_qualifiers(task);
    link(task, before, after);
    return false;
  }
  const bool passes_after =
      before.kind() != Kind::typedef_ || (are_both && leads_to_typedef(task.after, before.name()));
  Cursor& passed = passes_after ? task.after : task.before;
  passed.id = passed.type->record().reference();
  return true;
}

std::vector<uint32_t> TypeComparer::take_bounds(Cursor& cursor, bool passes_typedefs) {
  std::vector<uint32_t> bounds;
  while (cursor.type && cursor.type->kind() == Kind::array) {
    std::vector<Array> levels;
    or_fail(list_declared_levels(cursor.side->dict(), *cursor.type, levels));
    subjects_.budget().spend(levels.size());
    for (const Array& level : levels)
      bounds.push_back(level.count);
    cursor.id = levels[0].element;
    peel(cursor);
    if (Cursor inner = cursor; passes_typedefs) {
      while (inner.type && inner.type->kind() == Kind::typedef_)
        pass_typedef(inner);
      cursor = inner.type && inner.type->kind() == Kind::array ? inner : cursor;
    }
  }
  return bounds;
}

bool TypeComparer::step_past_arrays(Task& task) {
  const Task outer = task;
  std::vector<uint32_t> before;
  std::vector<uint32_t> after;
  for (const bool passes_typedefs : {false, true}) {
    task = outer;
    before = take_bounds(task.before, passes_typedefs);
    after = take_bounds(task.after, passes_typedefs);
    if (before == after)
      return true;
  }
  const Side& flatter = before.size() < after.size() ? subjects_.before() : subjects_.after();
  const bool may_be_same =
      before.size() != after.size()
          ? flatter.may_flatten_arrays() && elements_in(before) == elements_in(after)
          : (subjects_.before().may_reverse_bounds() || subjects_.after().may_reverse_bounds()) &&
                !(subjects_.before().may_reverse_bounds() &&
                  subjects_.after().may_reverse_bounds()) &&
                std::ranges::is_permutation(before, after);
  // An array of what one file cannot describe may be that of a vector's elements in the other.
  if (!may_be_same && task.before.type && task.after.type)
    note(Likeness::different);
  return true;
}

void TypeComparer::compare_functions(Type before_type, Type after_type) {
  const Record before = before_type.record();
  const Record after = after_type.record();
  if (!has_same_arity(before_type, after_type))
    return note(Likeness::different);
  const auto postpone = [&](TypeId one, TypeId other) {
    waiting_.push_back({{&subjects_.before(), one}, {&subjects_.after(), other}, false, true});
  };
  // These wait in memory, so they count for more than a step.
  subjects_.budget().spend(uint64_t{16} * (before.vlen() + 1));
  postpone(before.reference(), after.reference());
  for (uint32_t at = 0; at < parameter_count(before_type); ++at)
    postpone(before.argument(at), after.argument(at));
}

void TypeComparer::compare_tagged(const Task& task, Type before, Type after) {
  const bool are_named = *before.name() && *after.name();
  if (are_named && std::strcmp(plain_name(before), plain_name(after)) != 0)
    return note(Likeness::different);
  const std::optional<Type> one = subjects_.before().definition_of(before);
  const std::optional<Type> other = subjects_.after().definition_of(after);
  if (one && other)
    link(task, *one, *other);
  else if (before.record().name_space() != after.record().name_space() &&
           !before.has(Flag::implied_tag) && !after.has(Flag::implied_tag))
    note(Likeness::different);
  else if (citation_.from != 0 && are_named && subjects_.before().defines_tag(plain_name(before)))
    subjects_.link({citation_.from, subjects_.any_with_tag(plain_name(before)), false});
}

void TypeComparer::compare_numbers(Type before, Type after) {
  const Record one = before.record();
  const Record other = after.record();
  if (one.size() == other.size() && std::strcmp(before.name(), after.name()) == 0)
    return;
  if (is_void(before) || is_void(after))
    return note(is_void(before) == is_void(after) ? Likeness::same : Likeness::different);
  const source::Number first = source::spell_number(before);
  const source::Number second = source::spell_number(after);
  const char* first_words = short_spelling(before);
  const char* second_words = short_spelling(after);
  const bool are_spelt = first_words && second_words;
  if (source::is_floating(before) != source::is_floating(after) ||
      (first.size != second.size && (are_spelt || !citation_.is_bit_field)))
    return note(Likeness::different);
  if (are_spelt && first_words == second_words)
    return;
  const bool is_laid_out_alike =
      !source::is_floating(before)
          ? source::is_signed_integer(before) == source::is_signed_integer(after)
          : source::is_complex(before) == source::is_complex(after) &&
                (first.size <= 8 || first.text == second.text || first.text.empty() ||
                 second.text.empty());
  const auto is_named = [](const source::Number& number, const char* words) {
    return words || number.sort == source::Number::Sort::extended;
  };
  if (!is_laid_out_alike)
    note(Likeness::different);
  else if (is_named(first, first_words) && is_named(second, second_words) &&
           first.text != second.text)
    note(Likeness::compatible);
}

bool TypeComparer::step(Task& task) {
  peel(task.before);
  peel(task.after);
  if (!task.before.type || !task.after.type)
    return false;
  const Type before = *task.before.type;
  const Type after = *task.after.type;
  if (before.kind() == Kind::typedef_ || after.kind() == Kind::typedef_)
    return step_past_typedef(task);
  if (stands_for_number(*task.before.side, before, *task.after.side, after) ||
      stands_for_number(*task.after.side, after, *task.before.side, before))
    return false;
  if (before.kind() == Kind::array && after.kind() == Kind::array)
    return step_past_arrays(task);
  if (before.kind() != Kind::function)
    compare_qualifiers(task);

  if (is_tag(before) && is_tag(after)) {
    compare_tagged(task, before, after);
  } else if (is_number(before.kind()) && is_number(after.kind())) {
    compare_numbers(before, after);
  } else if (before.kind() != after.kind()) {
    const bool has_lost_enum =
        citation_.is_bit_field && (is_integer_bit_field(before) || is_integer_bit_field(after));
    note(has_lost_enum ? Likeness::same : Likeness::different);
  } else if (before.kind() == Kind::function) {
    compare_functions(before, after);
  } else {
    task = {{task.before.side, before.record().reference()},
            {task.after.side, after.record().reference()},
            false,
            false};
    return true;
  }
  return false;
}

} // namespace ctf::diff
