// ctftool convert: a dict, or a merge of several, in another format or byte order, or as a child.
#include "command_line.h"
#include "input.h"
#include "option_table.h"
#include "output.h"
#include "paths.h"
#include "selection.h"
#include "word_list.h"

#include <cstring>
#include <deque>

namespace tools {
namespace {

struct GivenLabel {
  std::string name;
  ctf_id_t last_type = 0;
};

GivenLabel parse_label(const std::string& text) {
  const size_t equals = text.rfind('=');
  GivenLabel label{text.substr(0, equals)};
  bool is_valid = !label.name.empty();
  if (equals != text.npos) {
    const std::optional<uint64_t> id = number_in(text.substr(equals + 1));
    label.last_type = id.value_or(0);
    is_valid &= id == label.last_type;
  }
  if (!is_valid)
    fail(nowhere, "--label '%s': expected NAME or NAME=ID", text.c_str());
  return label;
}

const InputDict& only_dict(const Input& input, const Options& options) {
  if (input.dicts().size() != 1)
    fail(input.path(),
         "this is an archive of %zu dicts; choose one with --member (.ctf is the parent, and dump "
         "lists the others)",
         input.dicts().size());
  const InputDict& dict = input.dicts().front();
  if (options.into && input.has_several_members())
    report_warning(input.path(), "only the member '%s' goes into %s", dict.name, options.output);
  return dict;
}

/// Gathers the options of ctf_ext_write, and owns what they point to.
class Conversion {
public:
  /// `like` gives the format, byte order and compression that the options leave open.
  Conversion(const InputDict& source, ctf_dict_t* like, const Options& options, Parents& parents)
      : options_(options), parents_(parents), place_(source.place), dict_(source.get()) {
    writing_.size = sizeof writing_;
    writing_.format = options.format.value_or(ctf_ext_format(like));
    require_options_suit(new_format(), options);
    writing_.byte_order = ctf_ext_byte_order(like);
    writing_.compress =
        options.compress.value_or(new_format().has_compression && ctf_ext_is_compressed(like));
    if (options.fits_kernel)
      writing_.kernel = *options.fits_kernel ? CTF_EXT_KERNEL_FIT : CTF_EXT_KERNEL_IGNORE;
    if (options.into)
      suit_target(target_.emplace(options.into));
    if (options.drops_labels || !options.labels.empty())
      replace_labels();
    set_parent();
    writing_.byte_order = options.byte_order.value_or(writing_.byte_order);
  }

  /// Whether the --into file has the result already. Says nothing, even of failure.
  bool changes_nothing() const {
    size_t size = 0;
    const Malloced<unsigned char> bytes(ctf_ext_write(dict_, &writing_, &size));
    discard_queued(dict_);
    return bytes && target_ && target_->holds(new_format().section_name, {bytes.get(), size});
  }

  /// `parent_path` is the file of the dict's parent, if that is another.
  Written write(const char* parent_path = nullptr) const {
    size_t size = 0;
    const Malloced<unsigned char> bytes(ctf_ext_write(dict_, &writing_, &size));
    if (!bytes)
      fail_in_library(place_, dict_, ctf_errno(dict_));
    // The library warns that a distilled base is left behind, but the target keeps it.
    if (ctf_ext_parent_is_outline(dict_) == 1)
      discard_queued(dict_);
    report_queued(place_, dict_);
    if (writing_.parent)
      mind_base(writing_.parent, options_.uniquify);
    else if (ctf_dict_t* parent = ctf_parent_dict(dict_))
      mind_base(parent, parent_path);
    return write_output(options_.output, {new_format(), {bytes.get(), size}, linked_section_},
                        target_);
  }

private:
  const Format& new_format() const { return *ctf_ext_format_info(writing_.format); }

  /// A child that is BTF, or was, is of no use without exactly the right parent. `path` is null for
  /// one in the input's own file.
  void mind_base(ctf_dict_t* base, const char* path) const {
    if (!is_btf(new_format()) && !is_btf(base))
      return;
    const char* output = options_.output;
    if (path && std::string_view(output) != "-" && is_same_file(path, output))
      fail(output, "the result would replace the base that it needs");
    if (!is_btf(new_format()) || !is_btf(base) || is_parent_from_dwarf_ ||
        writing_.byte_order != ctf_ext_byte_order(base)) {
      report_warning(output,
                     "its parent is not %s as it is, but what convert makes of that with "
                     "the same format and byte order",
                     path ? path : "the input's");
    } else if (path && !options_.parent && !options_.uniquify) {
      const std::optional<std::string> beside = base_beside(output);
      if (!beside || !is_same_file(beside->c_str(), path))
        report_warning(output,
                       "this is split BTF, which cannot be read without %s; for a whole "
                       "file, name that as an input too",
                       path);
    }
  }

  void suit_target(const ElfFile& target) {
    target.require_model_of(dict_, place_);
    writing_.byte_order = target.byte_order();
    // The library itself warns where the format has one order only.
    if (new_format().dialect == CTF_EXT_DIALECT_GNU)
      warn_of_unknown_order(dict_, place_);
    Elf_Scn* section = target.fullest_table();
    if (!section)
      return;
    table_ = target.symbols_in(section);
    if (format_of(dict_).needs_symbol_table && !ctf_getsymsect(dict_).cts_data)
      pair_with_symbols(target);
    // BTF's functions and variables stand whatever the symbols are.
    if (is_btf(new_format()))
      return;
    writing_.symbols = &table_.symbols;
    writing_.strings = &table_.strings;
    writing_.symbol_order = target.byte_order();
    // Other formats name their symbols, which keeps them all and survives stripping.
    if (new_format().needs_symbol_table)
      linked_section_ = section;
    else
      writing_.symbol_form =
          target.section(SHT_DYNSYM) ? CTF_EXT_SYMBOLS_NAMED_FOR_DYNSYM : CTF_EXT_SYMBOLS_NAMED;
  }

  /// Opens the dict again with the target's table, without which its symbols have no names.
  void pair_with_symbols(const ElfFile& target) {
    const ctf_sect_t data = ctf_getdatasect(dict_);
    int code = 0;
    paired_.reset(ctf_bufopen(&data, &table_.symbols, &table_.strings, &code));
    if (!paired_)
      fail_in_library(place_, nullptr, code);
    ctf_symsect_endianness(paired_.get(), target.byte_order() == CTF_EXT_ORDER_LITTLE);
    if (ctf_dict_t* parent = ctf_parent_dict(dict_))
      import_parent(paired_.get(), place_, parent, ctf_parent_name(dict_));
    dict_ = paired_.get();
  }

  void replace_labels() {
    for (const std::string& text : options_.labels)
      given_labels_.push_back(parse_label(text));
    for (const auto& [name, last_type] : given_labels_)
      labels_.push_back({name.c_str(), last_type});
    writing_.label_count = labels_.size();
    // An empty vector's data may be null, which would keep the old labels.
    labels_.emplace_back();
    writing_.labels = labels_.data();
  }

  void set_parent() {
    writing_.parent_name = options_.parent_name;
    writing_.parent_label = options_.parent_label;
    if (options_.uniquify) {
      const Parent& parent = parents_.to_uniquify_against(writing_.format);
      writing_.parent = parent.dict.get();
      is_parent_from_dwarf_ = parent.is_from_dwarf();
      if (is_btf(new_format()) && ctf_ext_model_is_known(dict_) &&
          ctf_ext_model_is_known(writing_.parent) &&
          ctf_getmodel(dict_) != ctf_getmodel(writing_.parent))
        fail(place_, "its pointers differ in size from those of %s", options_.uniquify);
      if (!writing_.parent_name && !is_btf(new_format()))
        writing_.parent_name = last_part(options_.uniquify).data();
    } else if ((options_.parent_name || options_.parent_label) && !ctf_parent_name(dict_)) {
      fail(place_, "this is no child, so it records no parent; see --uniquify");
    }
  }

  const Options& options_;
  Parents& parents_;
  Place place_;
  /// The input's dict, or paired_.
  ctf_dict_t* dict_;
  std::optional<TargetFile> target_;
  SymbolTable table_{};
  Elf_Scn* linked_section_ = nullptr;
  bool is_parent_from_dwarf_ = false;
  /// It borrows the input's bytes and the target's table, so it comes after the target.
  Dict paired_;
  std::vector<GivenLabel> given_labels_;
  std::vector<ctf_ext_label_t> labels_;
  ctf_ext_write_options_t writing_{};
};

Dict merge(std::span<ctf_dict_t* const> dicts, const std::deque<Input>& inputs,
           const Options& options) {
  std::vector<std::string> paths;
  paths.reserve(inputs.size());
  for (const Input& input : inputs)
    paths.emplace_back(input.path());
  Selection kept = Selection::to_keep(options, paths);
  kept.set_dicts({dicts.begin(), dicts.end()});
  int code = 0;
  Dict merged(options.keeps_part() ? ctf_ext_merge_selection(kept.get(), &code)
                                   : ctf_ext_merge(dicts.data(), dicts.size(), &code));
  if (!merged && code == ECTF_NOTYPE)
    kept.fail_for_missing(nowhere, dicts);
  if (!merged)
    fail_in_library(options.output, nullptr, code);
  return merged;
}

Written write_merged(const std::deque<Input>& inputs, const Options& options, Parents& parents) {
  std::vector<ctf_dict_t*> dicts;
  CommonModel model;
  for (const Input& input : inputs)
    for (const InputDict& dict : input.dicts()) {
      if (ctf_ext_model_is_known(dict.get()))
        model.require(input.path(), ctf_getmodel(dict.get()));
      const bool is_whole_file = !input.has_several_members();
      dicts.push_back(is_whole_file ? parents.shared_with_children(dict.get(), input.path())
                                    : dict.get());
    }
  if (dicts.empty())
    fail(options.output, "no input has any %s", title_of_from(options.from));
  const InputDict merged{merge(dicts, inputs, options), nullptr, options.output};
  return Conversion(merged, dicts.front(), options, parents).write();
}

/// Whether the dicts of a lone input can only be written as one.
bool needs_merge(const Input& input, const Options& options, Parents& parents) {
  if (input.dicts().empty())
    return false;
  if (options.keeps_part())
    return true;
  const InputDict& first = input.dicts().front();
  const Format& format = *ctf_ext_format_info(options.format.value_or(ctf_ext_format(first.get())));
  if (input.dicts().size() > 1)
    return !format.has_archives || is_btf(first.get());
  // A distilled base is never written, so a child keeps it only in a file that stays as it is.
  return first.outline() && !Conversion(first, first.get(), options, parents).changes_nothing();
}

/// Without --format the first input that has types decides, and DWARF there means GNU's format.
DwarfForm dwarf_form_after(const Input* first, const Options& options) {
  const int usual = first ? ctf_ext_format(first->dicts().front().get()) : CTF_EXT_FORMAT_GNU_V3;
  return dwarf_form_for(*ctf_ext_format_info(options.format.value_or(usual)));
}

Written convert_one(const char* path, const Options& options) {
  Parents parents(options);
  std::deque<Input> inputs;
  const Input& input = inputs.emplace_back(path, options, parents, Input::Role::alone,
                                           dwarf_form_after(nullptr, options));
  if (!input.is_complete())
    throw Reported();
  for (const InputDict& dict : input.dicts())
    if (options.uniquify && is_btf(dict.get()) && ctf_parent_dict(dict.get()))
      fail(dict.place, "--uniquify makes a child, and this is split BTF already");
  if (needs_merge(input, options, parents))
    return write_merged(inputs, options, parents);
  const InputDict& dict = only_dict(input, options);
  return Conversion(dict, dict.get(), options, parents)
      .write(input.parent() ? input.parent()->name : nullptr);
}

Written convert_several(std::span<const std::string> paths, const Options& options) {
  Parents parents(options);
  parents.given(); // One that does not open is then reported once.
  std::deque<Input> inputs;
  bool ok = true;
  const Input* first = nullptr;
  LateProgress progress;
  for (const std::string& path : paths) {
    progress.show("reading inputs", inputs.size(), paths.size());
    const Input& input = inputs.emplace_back(
        path.c_str(), options, parents, Input::Role::one_of_many, dwarf_form_after(first, options));
    ok &= input.is_complete();
    if (!first && !input.dicts().empty())
      first = &input;
  }
  progress.erase();
  if (!ok)
    throw Reported();
  return write_merged(inputs, options, parents);
}

} // namespace

bool run_convert(const Options& options) {
  return run_writer(options, [&] {
    // A lone operand that is a file means that file, even if its name starts with @.
    const std::vector<std::string>& words = options.operands;
    const bool is_one_file = words.size() == 1 && access(words[0].c_str(), F_OK) == 0;
    const std::vector<std::string> paths = is_one_file ? words : with_lists_expanded(words);
    return paths.size() == 1 ? convert_one(paths[0].c_str(), options)
                             : convert_several(paths, options);
  });
}

} // namespace tools
