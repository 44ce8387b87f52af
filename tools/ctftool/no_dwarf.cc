#include "from_dwarf.h"

namespace tools {

const char* const dwarf_obstacle =
    "this ctftool cannot read DWARF: it was built without libctf-dwarf, which needs libdw";

Archive convert_dwarf(int, const char*, DwarfForm, LateProgress&, int& code) {
  code = ECTF_NOCTFDATA;
  return nullptr;
}

} // namespace tools
