// ctfmerge: gives a linked file the types of the objects that it was made from.
#include "command.h"
#include "opening.h"
#include "paths.h"
#include "target.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>

namespace tools {
namespace {

using enum Meaning;

void check_command_line(const Call& call) {
  const auto has_any = [&](std::initializer_list<Meaning> meanings) {
    return std::ranges::any_of(meanings, [&](Meaning meaning) { return call.has(meaning); });
  };
  if (call.has(copies)) {
    if (call.operands().size() != 2 ||
        has_any({parent, parent_label, label, output, uses_dynsym, appends}))
      call.refuse("-c takes a source and a target, and none of -d, -D, -l, -L, -o, -s and -w");
    return;
  }
  if (!call.has(output) || call.operands().empty())
    call.refuse("a target and at least one input are needed");
  if (call.has(appends) && call.has(parent))
    call.refuse("-w and -d exclude each other");
  if (call.has(parent) && is_same_file(call.argument(parent), call.argument(output)))
    call.refuse("the target would replace the parent that it needs");
  if (call.has(parent_label) && !call.has(parent))
    call.refuse("-D needs -d");
}

/// An object keeps its types even if objcopy has moved its symbols since ctfconvert saw them.
Dict without_stale_symbols(Dict dict, const char* path, std::vector<Dict>& lenders) {
  const auto is_stale = [&](int functions) {
    Cursor cursor;
    return ctf_symbol_next(dict.get(), cursor.get(), nullptr, functions) == CTF_ERR &&
           ctf_errno(dict.get()) == ECTF_SYMTAB;
  };
  const bool has_stale = is_stale(0) || is_stale(1);
  if (!has_stale) {
    report_queued(path, dict.get());
    return dict;
  }
  report_warning(path,
                 "its symbols get no types: the symbol table has changed since ctfconvert ran");
  const ctf_sect_t data = ctf_getdatasect(lenders.emplace_back(std::move(dict)).get());
  int code = 0;
  Dict bare(ctf_bufopen(&data, nullptr, nullptr, &code));
  if (!bare)
    fail_in_library(path, nullptr, code);
  return bare;
}

class Merger {
public:
  Merger(const Call& call, const OpenFile& file, const ElfFile& elf)
      : call_(call), path_(file.path()), target_(call, file, elf) {}

  void copy_from(const char* source) {
    const Dict dict = open_checked(source);
    ctf_ext_write_options_t options = target_.default_options(nullptr, true);
    // Its parent stays as it is.
    if (ctf_parent_name(dict.get()))
      options.format = ctf_ext_format(dict.get());
    target_.write(dict.get(), options, path_);
  }

  void merge(const char* label) {
    ctf_ext_write_options_t options = target_.default_options(label, true);
    choose_parent(options);
    for (const char* path : input_paths())
      OpenFile(path).for_each_object([&](const ElfFile& object) { add(object); });
    if (inputs_.empty() && call_.has(requires_ctf))
      return;
    if (inputs_.empty()) {
      report_error(nowhere, "No ctf sections found to merge");
      call_.fail_for_nothing();
    }

    std::vector<ctf_dict_t*> dicts;
    std::ranges::transform(inputs_, std::back_inserter(dicts), &Dict::get);
    int code = 0;
    const Dict merged(ctf_ext_merge(dicts.data(), dicts.size(), &code));
    if (!merged)
      fail_in_library(path_, nullptr, code);
    target_.write(merged.get(), options, path_);
  }

private:
  Dict open_checked(const char* path) const {
    Dict dict = open_sun_dict(path);
    target_.elf().require_model_of(dict.get(), path);
    return dict;
  }

  static void require_no_child(ctf_dict_t* dict, const char* path) {
    if (const char* name = ctf_parent_name(dict))
      fail(path, "this is a child of %s, and lacks the types that it shares with that", name);
  }

  std::vector<const char*> input_paths() const {
    if (!call_.family().sorts_inputs)
      return call_.operands();
    const std::set<std::string_view> sorted(call_.operands().begin(), call_.operands().end());
    std::vector<const char*> paths;
    std::ranges::transform(sorted, std::back_inserter(paths),
                           [](std::string_view path) { return path.data(); });
    return paths;
  }

  void add(const ElfFile& object) {
    std::vector<NamedDict> dicts = sun_dicts_in(object).members;
    if (dicts.empty() && call_.has(requires_ctf) && !call_.has(allows_missing) &&
        !Sources(object).c_files.empty())
      fail(object.path(), "File does not contain CTF data, though it is made from C");
    for (auto& [name, dict] : dicts) {
      target_.elf().require_model_of(dict.get(), object.path());
      require_no_child(dict.get(), object.path());
      inputs_.push_back(dicts.size() == 1
                            ? without_stale_symbols(std::move(dict), object.path(), lenders_)
                            : std::move(dict));
    }
  }

  void choose_parent(ctf_ext_write_options_t& options) {
    const char* path = call_.argument(call_.has(appends) ? appends : parent);
    if (!path)
      return;
    if (call_.has(parent) && !call_.family().needs_readable_parent && access(path, R_OK) != 0)
      return report_warning(path, "%s, so no types are left out", strerror(errno));
    parent_ = open_checked(path);
    require_no_child(parent_.get(), path);
    if (call_.has(appends)) {
      parent_ = without_stale_symbols(std::move(parent_), path, lenders_);
      options.flags |= CTF_EXT_WRITE_APPEND;
    } else {
      // A child and its parent must have IDs of one width.
      options.format = ctf_ext_format(parent_.get());
    }
    options.parent = parent_.get();
    options.parent_name = last_part(path).data();
    if (call_.has(parent_label) && (options.parent_label = label_to_stop_at(path)))
      options.flags |= CTF_EXT_WRITE_UP_TO_LABEL;
  }

  /// Null if the parent has none.
  const char* label_to_stop_at(const char* path) const {
    const char* wanted = call_.argument(parent_label);
    const bool is_base = std::string_view(wanted) == "BASE";
    if (ctf_lblinfo_t info; !is_base && ctf_label_info(parent_.get(), wanted, &info) == 0)
      return wanted;
    const Labels labels(parent_.get());
    const char* first = labels.begin() != labels.end() ? labels.begin()->name : nullptr;
    if (!first)
      report_warning(path, "there are no labels, so all of its types are used");
    else if (!is_base)
      report_warning(path, "there is no label '%s', so the first, '%s', is used", wanted, first);
    return first;
  }

  const Call& call_;
  const char* path_;
  Target target_;
  /// Dicts whose bytes others borrow.
  std::vector<Dict> lenders_;
  Dict parent_;
  std::vector<Dict> inputs_;
};

int merge(const Call& call) {
  check_command_line(call);
  const bool is_copy = call.has(copies);
  const char* label = is_copy ? nullptr : call.label();
  const char* path = is_copy ? call.operands().back() : call.argument(output);
  if (access(path, R_OK | W_OK) != 0)
    fail_with_errno(path, errno);
  const bool deletes = call.system().deletion != Deletion::never && !is_copy &&
                       !call.obeys("CTFMERGE_TERMINATE_NO_UNLINK");
  call.doom(deletes ? path : nullptr);

  const OpenFile file(path);
  const std::optional<ElfFile> elf = file.object();
  if (!elf)
    fail(path, "the target is LLVM's bitcode, which cannot hold CTF");
  Merger merger(call, file, *elf);
  is_copy ? merger.copy_from(call.operands().front()) : merger.merge(label);
  return EXIT_SUCCESS;
}

} // namespace

int run_ctfmerge(const System& system, int argc, char** argv) {
  constexpr SunCommand command{"ctfmerge", &System::merge, "[OPTION]... -o TARGET INPUT...", merge};
  return Call(command, system).run(argc, argv);
}

} // namespace tools
