#pragma once

#include "container/link_archives.h"

namespace ctf::api {

/// Opens a file by its path and BFD target. Each flavour defines this; libctf-nobfd's is null.
extern PathOpener* const path_opener;

} // namespace ctf::api
