// Single values as C or JSON writes them, in ASCII.
#pragma once

#include "source/identifiers.h"
#include "values/scalars.h"

namespace ctf::values {

class Literals {
public:
  Literals(const Memory& memory, bool is_json, bool is_hex, Text& out)
      : memory_(memory), is_json_(is_json), is_hex_(is_hex), out_(out) {}

  /// Each returns false, with nothing printed, if it cannot decode the value.
  bool put_scalar(const Place& place);
  bool put_string(std::string_view text);
  void put_undecoded(const Place& place, uint64_t most_bytes);
  /// With what stands between it and the value.
  void put_member_name(const char* name);

private:
  struct Enumerators {
    /// By one more than the value's bits, which is 0 for all ones.
    IntegerMap<uint64_t, const char*> names;
    const char* all_ones = nullptr;
  };

  const char* enumerator_for(Type type, const Integer& number);
  void put_integer(const Integer& number, Type type);
  void put_real(long double value, Real::Precision precision);

  const Memory& memory_;
  bool is_json_;
  bool is_hex_;
  Text& out_;
  source::Identifiers identifiers_{false};
  /// One more than positions in enums_.
  IntegerMap<TypeId> enum_ordinals_;
  std::vector<Enumerators> enums_;
};

} // namespace ctf::values
