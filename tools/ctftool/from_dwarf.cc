#include "from_dwarf.h"

namespace tools {

const char* const dwarf_obstacle = nullptr;

Archive convert_dwarf(int descriptor, const char* path, DwarfForm form, LateProgress& progress,
                      int& code) {
  ctf_dwarf_options_t options{};
  options.size = sizeof options;
  options.form = static_cast<size_t>(form);
  options.progress = [](uint64_t done, uint64_t total, void* line) {
    static_cast<LateProgress*>(line)->show("converting DWARF", done, total);
    return 0;
  };
  options.progress_arg = &progress;
  return Archive(ctf_dwarf_fdopen(descriptor, path, &options, &code));
}

} // namespace tools
