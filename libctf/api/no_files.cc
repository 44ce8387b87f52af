// What libctf-nobfd has in place of open_file.cc.
#include "api/opener.h"

namespace ctf::api {

PathOpener* const path_opener = nullptr;

} // namespace ctf::api
