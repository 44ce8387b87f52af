#pragma once

#include "container/archive.h"

namespace ctf::api {

/// Opens a file by its path and BFD target. Each flavour defines this; libctf-nobfd's is null.
extern std::unique_ptr<Archive> (*const path_opener)(const char*, const char*);

} // namespace ctf::api
