#include "open.h"

namespace tools {

Archive TypeFile::stored(int from) const {
  int code = 0;
  Archive archive(ctf_ext_fdopen(file_.contents(), path_, from, &code));
  if (!archive && code != ECTF_NOCTFDATA)
    fail_in_library(path_, nullptr, code);
  report_queued(path_, nullptr);
  return archive;
}

Archive TypeFile::converted(DwarfForm form, bool is_optional) {
  int code = 0;
  Archive archive = convert_dwarf(file_.contents(), path_, form, progress_, code);
  progress_.erase();
  std::string reason = archive ? "" : take_queued_error(path_);
  if (const std::string place = formatted("%s: ", path_); reason.starts_with(place))
    reason.erase(0, place.size());
  report_queued(path_, nullptr);
  // The texts of the codes speak of CTF, so they serve only where there is no other.
  if (!archive && code != ECTF_NOCTFDATA && reason.empty())
    reason = ctf_errmsg(code);
  if (!archive && code != ECTF_NOCTFDATA && (!is_optional || code == ENOMEM))
    fail(path_, "%s", reason.c_str());
  why_no_dwarf_ = dwarf_obstacle ? dwarf_obstacle : reason;
  return archive;
}

FileTypes TypeFile::open_if_present(int from, DwarfForm form, bool is_skippable) {
  if (from != from_dwarf)
    if (Archive archive = stored(from); archive || from != CTF_EXT_FROM_ANY)
      return {std::move(archive), false};
  return {converted(form, is_skippable && from != from_dwarf), true};
}

FileTypes TypeFile::open(int from, DwarfForm form) {
  if (FileTypes types = open_if_present(from, form))
    return types;
  if (from == CTF_EXT_FROM_ANY)
    report_error(path_, "File does not contain CTF data, nor BTF.");
  if (!why_no_dwarf_.empty())
    fail(path_, "%s", why_no_dwarf_.c_str());
  if (from == CTF_EXT_FROM_ANY)
    throw Reported();
  fail(path_, "File does not contain %s data.", title_of_from(from));
}

FileTypes TypeFile::open_unless_empty(int from, DwarfForm form) {
  FileTypes types = open_if_present(from, form, true);
  if (!types)
    report_warning(path_, "skipped, since it has no %s%s%s", title_of_from(from),
                   why_no_dwarf_.empty() ? "" : "; ", why_no_dwarf_.c_str());
  return types;
}

} // namespace tools
