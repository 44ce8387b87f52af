#include "support/settings.h"

#include <sys/random.h>

#include <atomic>
#include <cstdlib>
#include <cstring>

namespace ctf {
namespace {

constexpr int not_yet_read = -1;
constinit std::atomic<int> debug_state = not_yet_read;

uint64_t random_seed() {
  uint64_t seed = 0;
  if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) != sizeof seed)
    seed = reinterpret_cast<uintptr_t>(&seed) * 0x9e3779b97f4a7c15U;
  return seed;
}

} // namespace

Settings read_settings() noexcept {
  const char* compat = std::getenv("LIBCTF_COMPAT");
  const bool is_gnu_2_47 = compat && std::strcmp(compat, "gnu-2.47") == 0;
  return {.gnu_compatible = is_gnu_2_47 || (compat && std::strcmp(compat, "gnu") == 0),
          .is_gnu_2_47 = is_gnu_2_47,
          .hash_seed = random_seed()};
}

bool debugging() noexcept {
  if (int state = debug_state; state == not_yet_read)
    debug_state.compare_exchange_strong(state, std::getenv("LIBCTF_DEBUG") != nullptr);
  return debug_state != 0;
}

void set_debugging(bool on) noexcept { debug_state = on; }

} // namespace ctf
