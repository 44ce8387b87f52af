// What a caller's callback throws belongs to the caller, even if it is of a kind that the C
// surface would turn into ENOMEM had we thrown it.
#pragma once

#include <exception>

namespace ctf {

/// Set while a callback's exception unwinds through our frames.
inline constinit thread_local bool callback_threw = false;

template <class Function, class... Arguments>
auto call_back(Function* function, Arguments... arguments) {
  try {
    return function(arguments...);
  } catch (const std::exception&) {
    callback_threw = true;
    throw;
  }
}

} // namespace ctf
