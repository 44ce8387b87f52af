// What the process asks of the library. Read on first use, so that loading costs nothing.
#pragma once

#include "support/mutex.h"

#include <cstdint>

namespace ctf {

struct Settings {
  bool gnu_compatible; ///< LIBCTF_COMPAT=gnu: GNU's numbers where they are not the compiler's.
  bool is_gnu_2_47; ///< LIBCTF_COMPAT=gnu-2.47: the same, but that release's in place of 2.46.1's.
  uint64_t hash_seed; ///< Secret, so that no file can be built to collide in our tables.
};

Settings read_settings() noexcept;

inline const Settings& settings() noexcept {
  static constinit Settings values{};
  static constinit Once read;
  read.run([] { values = read_settings(); });
  return values;
}

bool debugging() noexcept;
void set_debugging(bool on) noexcept;

} // namespace ctf
