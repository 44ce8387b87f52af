#pragma once

#include "model/dict.h"

namespace ctf {

/// Makes the arrays of a link's or merge's inputs nest in one order, so that equal types look
/// equal.
class CommonArrayOrder {
public:
  /// With `keeps_inside_out`, inputs that all nest inside out stay so.
  CommonArrayOrder(std::span<Dict* const> dicts, bool keeps_inside_out, MessageQueue& messages);

  /// The output's.
  const ArrayTraits& traits() const { return traits_; }
  /// The dict and its parent in that order, under the same IDs.
  DictRef conform(Dict& dict);
  /// The way back.
  const Dict& source_of(const Dict& conformed) const {
    const Dict* source = sources_.find(conformed.identity());
    return source ? *source : conformed;
  }

private:
  DictRef conform_under(Dict& dict, Dict* parent);

  ArrayTraits traits_;
  bool renests_ = false;
  /// Both are by identity.
  IntegerMap<uint32_t, Dict*> copies_;
  IntegerMap<uint32_t, const Dict*> sources_;
  std::vector<DictRef> held_;
};

} // namespace ctf
