// What a dict can lose on its way to BTF. Each is one warning, however often it happens.
#pragma once

#include "support/messages.h"

#include <array>

namespace ctf::btf {

enum class Loss : uint8_t {
  root_flags,
  array_order,
  guessed_signs,
  nameless_symbols,
  namesakes,
  unknown_types,
  unknown_records,
  odd_numbers,
  bit_field_widths,
  // The rest are for the kernel's sake.
  names,
  parameter_names,
  types,
  members,
  misaligned_floats,
  wide_enum_bit_fields,
  declarations,
  externs,
  sections,
  tags,
};

class Losses {
public:
  /// `example` is a name, or "". It must last until the losses are reported.
  void note(Loss loss, const char* example = "") {
    const char*& held = examples_[static_cast<size_t>(loss)];
    if (!held || !*held)
      held = example;
  }
  void report(MessageQueue& messages) const;

private:
  std::array<const char*, static_cast<size_t>(Loss::tags) + 1> examples_{};
};

} // namespace ctf::btf
