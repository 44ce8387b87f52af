// What the process asks of the library. Read on first use, so that loading costs nothing.
#pragma once

#include <cstdint>

namespace ctf {

struct Settings {
  bool gnu_compatible; ///< LIBCTF_COMPAT=gnu: GNU's numbers where they are not the compiler's.
  uint64_t hash_seed;  ///< Secret, so that no file can be built to collide in our tables.
};

Settings read_settings() noexcept;

inline const Settings& settings() noexcept {
  static const Settings once = read_settings();
  return once;
}

bool debugging() noexcept;
void set_debugging(bool on) noexcept;

} // namespace ctf
