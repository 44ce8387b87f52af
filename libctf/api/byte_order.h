#pragma once

#include "api/guard.h"

#include <ctf-ext.h>

namespace ctf::api {

/// From a CTF_EXT_ORDER_ value.
inline Result<endian> order_named(int order) {
  if (order == CTF_EXT_ORDER_HOST)
    return endian::native;
  if (order != CTF_EXT_ORDER_LITTLE && order != CTF_EXT_ORDER_BIG)
    return Error{EINVAL};
  return order == CTF_EXT_ORDER_LITTLE ? endian::little : endian::big;
}

} // namespace ctf::api
