// ctfconvert: gives a file the types of its own DWARF.
#include "command.h"
#include "cpu_fix.h"
#include "lines.h"
#include "paths.h"
#include "target.h"

#include <cerrno>
#include <climits>
#include <cstring>
#include <ctf-dwarf.h>
#include <set>

namespace tools {
namespace {

using Names = std::set<std::string, std::less<>>;

/// The files that -M allows to have no DWARF.
Names read_excuses(const Call& call) {
  Names names;
  for (const char* path : call.arguments(Meaning::missing_list)) {
    const Stream file(fopen(path, "r"));
    if (!file)
      fail_with_errno(path, errno);
    for (std::string& line : read_lines(file.get(), path)) {
      if (line.starts_with('#'))
        continue;
      if (line.find('/') != line.npos)
        fail(path, "'%s' is a path: the list takes only base names", line.c_str());
      names.insert(std::move(line));
    }
  }
  return names;
}

/// These come with the compiler or the C library, without DWARF.
bool is_start_up_file(std::string_view name) {
  return name.starts_with("crt") || name.starts_with("values-") || name == "common-crt.c" ||
         name == "ssp_ns.c";
}

const char* doomed_input(const Call& call, const char* input) {
  const char* output = call.argument(Meaning::output);
  const Deletion deletion =
      call.has(Meaning::keeps_input) ? Deletion::never : call.system().deletion;
  const bool is_in_place =
      !output || (deletion == Deletion::in_place && is_same_file(input, output));
  return deletion != Deletion::never && is_in_place ? input : nullptr;
}

[[noreturn]] void fail_for_lack_of_types(const Call& call, const char* path) {
  report_error(nowhere, "%s doesn't have type data to convert", path);
  call.fail_for_nothing();
}

class Converter {
public:
  Converter(const Call& call, const OpenFile& file, const ElfFile& elf)
      : call_(call), file_(file), elf_(elf), path_(file.path()), sources_(elf) {}

  void run(const char* label, const Names& excuses) {
    if (!is_wanted())
      return;
    Dict dict = read_dwarf();
    if (checks_each_file() && !has_enough_units(excuses))
      return;
    if (!checks_each_file() && !dict && lacks_dwarf())
      fail_for_lack_of_types(call_, path_);
    if (!dict)
      dict = empty_dict();

    Target target(call_, file_, elf_);
    ctf_ext_write_options_t options =
        target.default_options(label, call_.family().compresses_objects);
    std::optional<ctf_ext_member_t> member;
    if (call_.has(Meaning::fixes_cpu) && (member = missing_cpu_member(call_, dict.get(), path_)))
      options.extra_member = &*member;
    const char* output = call_.argument(Meaning::output);
    target.write(dict.get(), options, output ? output : path_);
  }

private:
  bool checks_each_file() const { return call_.system().source_rule == SourceRule::each_c_file; }

  bool is_wanted() const {
    const bool is_ignorable = call_.has(Meaning::ignores_other_sources);
    const bool has_c = !sources_.c_files.empty() || call_.has(Meaning::forces);
    if (!checks_each_file())
      return !is_ignorable || (has_c && !sources_.has_foreign_files);
    if (!has_c && !is_ignorable)
      fail(path_, "CTF conversion failed: No C source to convert from");
    return has_c;
  }

  /// Null if there is no DWARF with C's types.
  Dict read_dwarf() {
    ctf_dwarf_options_t options{};
    options.size = sizeof options;
    options.form = CTF_DWARF_MERGED;
    options.unit = [](const char* name, void* units) {
      static_cast<Names*>(units)->emplace(last_part({name, strnlen(name, PATH_MAX)}));
    };
    options.unit_arg = &units_;
    int code = 0;
    const Archive archive(ctf_dwarf_fdopen(file_.descriptor(), path_, &options, &code));
    Dict dict(archive ? ctf_dict_open(archive.get(), nullptr, &code) : nullptr);
    if (!dict && code != ECTF_NOCTFDATA) {
      const std::string reason = take_queued_error(path_);
      fail(path_, "CTF conversion failed: %s", reason.empty() ? ctf_errmsg(code) : reason.c_str());
    }
    dict ? report_losses(call_, path_, nullptr) : discard_queued(nullptr);
    return dict;
  }

  /// False if nothing is to be written.
  bool has_enough_units(const Names& excuses) const {
    if (call_.has(Meaning::allows_missing))
      return !units_.empty();
    bool is_excused = false;
    bool is_missing = false;
    for (const std::string_view name : sources_.c_files) {
      if (units_.contains(name) || is_start_up_file(name))
        continue;
      (excuses.contains(name) ? is_excused : is_missing) = true;
      if (!excuses.contains(name))
        report_warning(path_, "file %s is missing debug information", std::string(name).c_str());
    }
    if (is_missing || (units_.empty() && !is_excused))
      fail(path_, "CTF conversion failed due to missing debug data; use -m to override");
    return !units_.empty();
  }

  bool lacks_dwarf() const {
    const bool is_spared =
        call_.system().source_rule == SourceRule::symbols_from_c && sources_.c_files.empty();
    return sources_.has_symbols && !is_spared && !elf_.section(".debug_info") &&
           !elf_.section(".zdebug_info");
  }

  Dict empty_dict() const {
    int code = 0;
    Dict dict(ctf_create(&code));
    if (!dict)
      fail_in_library(path_, nullptr, code);
    return dict;
  }

  const Call& call_;
  const OpenFile& file_;
  const ElfFile& elf_;
  const char* path_;
  Sources sources_;
  /// The base names of the units that describe anything.
  Names units_;
};

int convert(const Call& call) {
  if (call.operands().size() != 1)
    call.refuse("exactly one file is needed");
  const char* label = call.label();
  const Names excuses = read_excuses(call);
  const char* path = call.operands().front();
  call.doom(doomed_input(call, path));

  const OpenFile file(path);
  if (call.has(Meaning::ignores_other_sources) && !file.is_elf())
    return EXIT_SUCCESS;
  const std::optional<ElfFile> elf = file.object();
  if (!elf)
    fail_for_lack_of_types(call, path);
  Converter(call, file, *elf).run(label, excuses);
  return EXIT_SUCCESS;
}

} // namespace

int run_ctfconvert(const System& system, int argc, char** argv) {
  constexpr SunCommand command{"ctfconvert", &System::convert, "[OPTION]... FILE", convert};
  return Call(command, system).run(argc, argv);
}

} // namespace tools
