#include "formats/btf/losses.h"

namespace ctf::btf {
namespace {

const char* text_of(Loss loss) {
  switch (loss) {
  case Loss::root_flags:
    return "hidden types become visible: BTF cannot hide any";
  case Loss::array_order:
    return "array bounds are written as stored, and may be reversed: the input does not say "
           "whether GCC before 14 made it";
  case Loss::guessed_signs:
    return "enumerators with the top bit set are written as negative: the input may be from a "
           "producer that calls every enum unsigned";
  case Loss::nameless_symbols:
    return "the types of symbols are dropped: without their symbol table they have no names";
  case Loss::namesakes:
    return "variables that describe no symbol are dropped where a symbol has their name";
  case Loss::unknown_types:
    return "types that the input could not describe are dropped, and pointers to them point to "
           "void";
  case Loss::unknown_records:
    return "records of unknown kinds are dropped: what they cite cannot be renumbered";
  case Loss::odd_numbers:
    return "numbers of unusual sizes become arrays";
  case Loss::bit_field_widths:
    return "enum bit-fields without a recorded width are given the room up to the next member";
  case Loss::names:
    return "names that a kernel would refuse are changed";
  case Loss::parameter_names:
    return "parameter names are invented: a kernel demands them of every function";
  case Loss::types:
    return "arrays and function types that a kernel would refuse are dropped, and pointers to them "
           "point to void";
  case Loss::members:
    return "members that a kernel would refuse are dropped, and leave holes";
  case Loss::misaligned_floats:
    return "floating-point members that are not aligned become arrays of one: a kernel would "
           "refuse them";
  case Loss::wide_enum_bit_fields:
    return "enum bit-fields of more than 32 bits become integers: a kernel would refuse them";
  case Loss::declarations:
    return "functions and variables whose types a kernel would refuse are dropped";
  case Loss::externs:
    return "extern functions and variables are dropped: a kernel would refuse them";
  case Loss::sections:
    return "data sections, or entries in them, that a kernel would refuse are dropped";
  case Loss::tags:
    break;
  }
  return "tags that a kernel would refuse are dropped";
}

} // namespace

void Losses::report(MessageQueue& messages) const {
  for (size_t loss = 0; loss < examples_.size(); ++loss)
    if (const char* example = examples_[loss])
      messages.warn("%s%s%s", text_of(Loss(loss)), *example ? "; the first is " : "", example);
}

} // namespace ctf::btf
