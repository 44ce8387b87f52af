// ctfdump: prints a dict as it is stored.
#include "call.h"
#include "command.h"
#include "formats.h"
#include "listing.h"
#include "opening.h"
#include "paths.h"

#include <algorithm>

namespace tools {
namespace {

using enum Meaning;

struct Part {
  Meaning meaning;
  const char* title;
  void (*print)(const Contents& contents, DumpStyle style);
};

constexpr Part parts[] = {
    {shows_header, "CTF Header", print_header},
    {shows_labels, "Label Table", print_labels},
    {shows_objects, "Data Objects", print_objects},
    {shows_functions, "Functions", print_functions},
    {shows_types, "Types", print_types},
    {shows_strings, "String Table", print_strings},
    {shows_statistics, "CTF Statistics", print_statistics},
};

std::string_view text_or_empty(const char* text) { return text ? text : ""; }

bool has_label_of(ctf_dict_t* child, ctf_dict_t* parent) {
  return !is_sun(child) ||
         text_or_empty(ctf_ext_parent_label(child)) == text_or_empty(ctf_label_topmost(parent));
}

class Dumper {
public:
  explicit Dumper(const Call& call)
      : call_(call), style_(call.family().dump_style), path_(call.operands().front()),
        has_choice_(
            std::ranges::any_of(parts, [&](const Part& part) { return call.has(part.meaning); })) {}

  int run() {
    if (call_.has(shows_source) && (has_choice_ || call_.has(output)))
      call_.refuse("-c goes with no other option but -p");
    const auto [archive, members] = open_any_dicts(path_);
    if (call_.has(output) && members.size() > 1)
      fail(path_, "-u writes one dict, and this is an archive of %zu", members.size());
    bool is_whole = true;
    for (const auto& [name, dict] : members) {
      if (members.size() > 1)
        print_title(style_, std::string("Archive Member ") + name);
      give_parent(dict.get());
      is_whole &= dump(Contents(dict.get(), path_));
    }
    return is_whole ? EXIT_SUCCESS : EXIT_FAILURE;
  }

private:
  bool shows(Meaning meaning) const {
    return call_.has(meaning) || (!has_choice_ && !call_.has(output));
  }

  bool dump(const Contents& contents) const {
    if (call_.has(shows_source)) {
      print_source(contents);
      return true;
    }
    for (const Part& part : parts)
      if (shows(part.meaning)) {
        print_title(style_, part.title);
        part.print(contents, style_);
      }
    if (call_.has(output))
      write_uncompressed(contents.layout());
    const bool misses_labels = style_ == DumpStyle::illumos &&
                               (shows(shows_labels) || shows(shows_statistics)) &&
                               is_sun(contents.dict()) && !ctf_label_topmost(contents.dict());
    if (misses_labels)
      report_error(path_, "failed to get labels: the dict has none");
    return !misses_labels;
  }

  void write_uncompressed(const ctf_ext_layout_t& layout) const {
    std::vector<unsigned char> bytes(layout.header, layout.header + layout.header_size);
    bytes[offsetof(ctf_preamble_t, ctp_flags)] &= ~CTF_F_COMPRESS;
    bytes.insert(bytes.end(), layout.body, layout.body + layout.body_size);
    const char* path = call_.argument(output);
    if (is_same_file(path, path_))
      fail(path, "the dict would replace the file that holds it");
    if (const int code = ctf_ext_replace_file(path, bytes.data(), bytes.size(), -1))
      fail_with_errno(path, code);
  }

  void give_parent(ctf_dict_t* dict) const {
    if (const char* path = call_.argument(parent))
      return import_given(dict, path);
    // The classic text gives a parent's types only by their IDs.
    if (!ctf_parent_name(dict) || ctf_parent_dict(dict) ||
        (is_sun(dict) && style_ == DumpStyle::classic))
      return;
    const std::string beside =
        std::string(directory_of(path_)).append(last_part(ctf_parent_name(dict)));
    if (import_if_it_fits(dict, beside.c_str()))
      report_warning(path_, "no parent is given, so %s is taken for it", beside.c_str());
    else
      report_warning(path_, "the parent %s is not given, so its types are unknown",
                     ctf_parent_name(dict));
  }

  void import_given(ctf_dict_t* dict, const char* path) const {
    if (!ctf_parent_name(dict))
      fail(path_, "-p is for a child, and this has no parent");
    const Dict given = std::move(open_any_dicts(path).members.front().dict);
    if (!has_label_of(dict, given.get()))
      fail(path, "its last label is '%s', but %s was made against '%s'",
           text_or_empty(ctf_label_topmost(given.get())).data(), path_,
           text_or_empty(ctf_ext_parent_label(dict)).data());
    if (ctf_import(dict, given.get()) < 0)
      fail_in_library(path, dict, ctf_errno(dict));
  }

  /// The user has not named this file, so its faults and warnings are not reported.
  static bool import_if_it_fits(ctf_dict_t* dict, const char* path) {
    int code = 0;
    const Archive archive(
        is_regular_file(path)
            ? ctf_ext_open(path, is_sun(dict) ? CTF_EXT_FROM_SUN : format_of(dict).from, &code)
            : nullptr);
    const Dict found(archive ? ctf_dict_open(archive.get(), nullptr, &code) : nullptr);
    const bool fits = found && !ctf_parent_name(found.get()) && has_label_of(dict, found.get()) &&
                      ctf_import(dict, found.get()) == 0;
    discard_queued(nullptr);
    discard_queued(dict);
    return fits;
  }

  const Call& call_;
  DumpStyle style_;
  const char* path_;
  /// Whether the options name any part.
  bool has_choice_;
};

int dump(const Call& call) {
  if (call.operands().size() != 1)
    call.refuse("exactly one file is needed");
  return Dumper(call).run();
}

} // namespace

int run_ctfdump(const System& system, int argc, char** argv) {
  constexpr SunCommand command{"ctfdump", &System::dump, "[OPTION]... FILE", dump};
  return Call(command, system).run(argc, argv);
}

} // namespace tools
