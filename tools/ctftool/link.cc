// ctftool link: deduplication outside ld.
#include "commands.h"
#include "input.h"
#include "link_symbols.h"
#include "open.h"
#include "output.h"
#include "selection.h"
#include "word_list.h"

#include <cstring>
#include <set>
#include <sys/stat.h>
#include <tuple>

namespace tools {
namespace {

/// Whether linking these takes long enough to show progress.
bool is_long_link(std::span<const std::string> paths) {
  constexpr size_t many_inputs = 100;
  constexpr off_t many_bytes = 4 << 20;
  if (paths.size() >= many_inputs)
    return true;
  off_t bytes = 0;
  for (const std::string& path : paths)
    if (struct stat status{}; stat(path.c_str(), &status) == 0)
      bytes += status.st_size;
  return bytes >= many_bytes;
}

size_t compression_threshold(std::optional<bool> compress) {
  constexpr size_t that_of_ld = 4096;
  return !compress ? that_of_ld : *compress ? 0 : SIZE_MAX;
}

/// A file's only dict is open already, so asking costs nothing.
bool is_lone_btf(ctf_archive_t* archive) {
  int code = 0;
  const Dict dict(ctf_archive_count(archive) == 1
                      ? ctf_archive_next(archive, Cursor().get(), nullptr, 0, &code)
                      : nullptr);
  return dict && is_btf(dict.get());
}

char* rename_parent(ctf_dict_t*, const char* member, void* name) {
  return std::string_view(member) == ".ctf" ? strdup(static_cast<const char*>(name)) : nullptr;
}

class Link {
public:
  explicit Link(const Options& options)
      : options_(options), paths_(with_lists_expanded(options.operands)),
        progress_(isatty(STDERR_FILENO) && is_long_link(paths_)), parents_(options),
        model_(options.model) {
    int code = 0;
    output_.reset(ctf_create(&code));
    if (!output_)
      fail_in_library(options.output, nullptr, code);
    if (options.into)
      require_model(options.into, target_.emplace(options.into).model());
    parents_.given();
  }

  Written run() {
    add_inputs();
    const std::set<std::string_view> paths(paths_.begin(), paths_.end());
    for (const std::string& mapping : with_lists_expanded(options_.mappings))
      add_mapping(mapping, paths);
    deduplicate();
    return write();
  }

private:
  [[noreturn]] void fail_in_output() const {
    fail_in_library(options_.output, output_.get(), ctf_errno(output_.get()));
  }

  /// For the files that know their data model, which overrides any that was only assumed.
  void require_model(const char* path, int model) {
    known_model_.require(path, model);
    model_ = model;
  }

  /// Reports every input that fails, not only the first.
  void add_inputs() {
    bool ok = true;
    for (size_t at = 0; at < paths_.size(); ++at) {
      if (at % 16 == 0)
        progress_.show("reading input %zu of %zu", at + 1, paths_.size());
      ok &= succeeds([&] { add_input(paths_[at].c_str()); });
    }
    if (!ok)
      throw Reported();
    if (added_ == 0)
      fail(options_.output, "no input has any %s", title_of_from(options_.from));
  }

  void add_input(const char* path) {
    Archive archive = TypeFile(path).open_unless_empty(options_.from, DwarfForm::linked).archive;
    if (!archive)
      return;
    if (const int model = ctf_ext_arc_file_model(archive.get()))
      require_model(path, model);
    // Opening a dict of every input here would undo the library's parallelism.
    if (options_.parent || !model_ || is_lone_btf(archive.get()))
      prepare_first_dict(archive.get(), path);
    if (ctf_link_add_ctf(output_.get(), archive.get(), path) != 0)
      fail_in_output();
    std::ignore = archive.release(); // The output owns it now.
    ++added_;
  }

  /// Gives the input its parent, and takes the data model from it if nothing else has told that.
  void prepare_first_dict(ctf_archive_t* archive, const char* path) {
    int code = 0;
    const Dict dict(ctf_archive_next(archive, Cursor().get(), nullptr, 0, &code));
    if (!dict && code != ECTF_NEXT_END)
      fail_in_library(path, nullptr, code);
    if (!dict)
      return;
    const bool is_adopted = succeeds([&] { parents_.adopt(dict.get(), path, path); });
    model_ = model_.value_or(ctf_getmodel(dict.get()));
    if (!is_adopted)
      throw Reported();
  }

  void add_mapping(const std::string& mapping, const std::set<std::string_view>& paths) const {
    // Either name may hold an equals sign, so the inputs decide which one divides them.
    for (size_t at = mapping.find('='); at < mapping.size() - 1; at = mapping.find('=', at + 1)) {
      const std::string path = mapping.substr(0, at);
      if (!paths.contains(path))
        continue;
      if (ctf_link_add_cu_mapping(output_.get(), path.c_str(), &mapping[at + 1]) != 0)
        fail_in_output();
      return;
    }
    fail(nowhere, "--map '%s': expected INPUT=CHILD, with INPUT spelled as among the inputs",
         mapping.c_str());
  }

  void deduplicate() {
    if (model_)
      ctf_setmodel(output_.get(), *model_);
    if (Elf_Scn* table = target_ ? target_->fullest_table() : nullptr) {
      const auto [symbols, strings] = target_->symbols_in(table);
      if (ctf_ext_link_set_symbols(output_.get(), &symbols, &strings, target_->byte_order()) < 0)
        fail_in_output();
    }
    Elf_Scn* dynamic = target_ ? target_->section(SHT_DYNSYM) : nullptr;
    const int flags = options_.sharing | CTF_EXT_LINK_RENEST_ARRAYS |
                      (dynamic ? 0 : CTF_LINK_NO_FILTER_REPORTED_SYMS) |
                      (options_.omits_variables ? CTF_LINK_OMIT_VARIABLES_SECTION : 0);
    progress_.show("deduplicating %zu input%s", added_, plural(added_));
    Selection kept = Selection::to_keep(options_, paths_);
    if (options_.keeps_part() && ctf_ext_link_set_selection(output_.get(), kept.get()) < 0)
      fail_in_output();
    if (ctf_link(output_.get(), flags) < 0) {
      if (ctf_errno(output_.get()) == ECTF_NOTYPE && options_.keeps_part())
        kept.fail_for_missing(nowhere, {});
      fail_in_output();
    }
    if (target_)
      warn_of_unknown_order(output_.get(), options_.output);
    if (dynamic)
      add_dynamic_symbols(output_.get(), options_.output, *target_, dynamic);
  }

  Written write() {
    progress_.show("writing");
    if (options_.parent_name)
      ctf_link_set_memb_name_changer(output_.get(), rename_parent,
                                     const_cast<char*>(options_.parent_name));
    size_t size = 0;
    const Malloced<unsigned char> bytes(
        ctf_link_write(output_.get(), &size, compression_threshold(options_.compress)));
    if (!bytes)
      fail_in_output();
    report_queued(options_.output, output_.get());
    return write_output(options_.output, {format_of(output_.get()), {bytes.get(), size}}, target_);
  }

  const Options& options_;
  std::vector<std::string> paths_;
  Progress progress_;
  std::optional<TargetFile> target_;
  Parents parents_;
  /// It may point into the members above, so it comes after them.
  Dict output_;
  std::optional<int> model_;
  CommonModel known_model_;
  size_t added_ = 0;
};

} // namespace

bool run_link(const Options& options) {
  return run_writer(options, [&] { return Link(options).run(); });
}

} // namespace tools
