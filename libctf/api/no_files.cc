// What libctf-nobfd has in place of open_file.cc.
#include "api/opener.h"

namespace ctf::api {

decltype(path_opener) path_opener = nullptr;

} // namespace ctf::api
