// ctftool convert: a dict, or a merge of several, in another format or byte order, or as a child.
#include "commands.h"
#include "input.h"
#include "output.h"
#include "word_list.h"

#include <cctype>
#include <cerrno>
#include <cstring>
#include <deque>

namespace ctftool {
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
    const char* digits = &text[equals + 1];
    char* end = nullptr;
    errno = 0;
    label.last_type = strtoul(digits, &end, 0);
    is_valid &= isdigit(static_cast<unsigned char>(*digits)) && !*end && errno == 0;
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
  Conversion(const InputDict& source, ctf_dict_t* like, const Options& options)
      : options_(options), place_(source.place), dict_(source.get()) {
    writing_.size = sizeof writing_;
    writing_.format = options.format.value_or(ctf_ext_format(like));
    writing_.byte_order = ctf_ext_byte_order(like);
    writing_.compress = options.compress.value_or(ctf_ext_is_compressed(like));
    if (options.into)
      suit_target(target_.emplace(options.into));
    if (options.drops_labels || !options.labels.empty())
      replace_labels();
    set_parent();
    writing_.byte_order = options.byte_order.value_or(writing_.byte_order);
  }

  void write() const {
    size_t size = 0;
    const Malloced<unsigned char> bytes(ctf_ext_write(dict_, &writing_, &size));
    if (!bytes)
      fail_in_library(place_, dict_, ctf_errno(dict_));
    report_queued(place_, dict_);
    write_output(options_.output, {new_format(), {bytes.get(), size}, linked_section_}, target_);
  }

private:
  const Format& new_format() const { return *ctf_ext_format_info(writing_.format); }

  void suit_target(const ElfFile& target) {
    if (ctf_ext_model_is_known(dict_) && ctf_getmodel(dict_) != target.model())
      fail(place_, "its pointers differ in size from those of %s", target.path());
    writing_.byte_order = target.byte_order();
    // The library itself warns where the format has one order only.
    if (new_format().dialect == CTF_EXT_DIALECT_GNU)
      warn_of_unknown_order(dict_, place_);
    Elf_Scn* section = target.fullest_table();
    if (!section)
      return;
    table_ = target.symbols_in(section);
    writing_.symbols = &table_.symbols;
    writing_.strings = &table_.strings;
    writing_.symbol_order = target.byte_order();
    // Other formats name their symbols, which keeps them all and survives stripping.
    if (new_format().needs_symbol_table)
      linked_section_ = section;
    else
      writing_.symbol_form =
          target.section(SHT_DYNSYM) ? CTF_EXT_SYMBOLS_NAMED_FOR_DYNSYM : CTF_EXT_SYMBOLS_NAMED;
    if (format_of(dict_).needs_symbol_table && !ctf_getsymsect(dict_).cts_data)
      pair_with_symbols(target);
  }

  /// Opens the dict again with the target's table, without which its symbols have no names.
  void pair_with_symbols(const ElfFile& target) {
    const ctf_sect_t data = ctf_getdatasect(dict_);
    int code = 0;
    paired_.reset(ctf_bufopen(&data, &table_.symbols, &table_.strings, &code));
    if (!paired_)
      fail_in_library(place_, nullptr, code);
    ctf_symsect_endianness(paired_.get(), target.byte_order() == CTF_EXT_ORDER_LITTLE);
    adopt(paired_.get(), place_, ctf_parent_dict(dict_));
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
      new_parent_ = open_parent(options_.uniquify, options_).dict;
      writing_.parent = new_parent_.get();
      if (!writing_.parent_name)
        writing_.parent_name = basename(options_.uniquify);
    } else if ((options_.parent_name || options_.parent_label) && !ctf_parent_name(dict_)) {
      fail(place_, "this is no child, so it records no parent; see --uniquify");
    }
  }

  const Options& options_;
  Place place_;
  /// The input's dict, or paired_.
  ctf_dict_t* dict_;
  std::optional<ElfFile> target_;
  SymbolTable table_{};
  Elf_Scn* linked_section_ = nullptr;
  /// It borrows the input's bytes and the target's table, so it comes after the target.
  Dict paired_;
  Dict new_parent_;
  std::vector<GivenLabel> given_labels_;
  std::vector<ctf_ext_label_t> labels_;
  ctf_ext_write_options_t writing_{};
};

void write_merged(const std::deque<Input>& inputs, const Options& options) {
  std::vector<ctf_dict_t*> dicts;
  CommonModel model;
  for (const Input& input : inputs)
    for (const InputDict& dict : input.dicts()) {
      if (ctf_ext_model_is_known(dict.get()))
        model.require(input.path(), ctf_getmodel(dict.get()));
      dicts.push_back(dict.get());
    }
  if (dicts.empty())
    fail(options.output, "no input has any CTF");
  int code = 0;
  const InputDict merged{Dict(ctf_ext_merge(dicts.data(), dicts.size(), &code)), nullptr,
                         options.output};
  if (!merged.handle)
    fail_in_library(merged.place, nullptr, code);
  Conversion(merged, dicts.front(), options).write();
}

bool convert_one(const char* path, const Options& options) {
  std::deque<Input> inputs;
  const Input& input = inputs.emplace_back(path, options);
  if (!input.is_complete())
    return false;
  const std::vector<InputDict>& dicts = input.dicts();
  if (dicts.size() > 1 &&
      !ctf_ext_format_info(options.format.value_or(ctf_ext_format(dicts[0].get())))->has_archives) {
    write_merged(inputs, options);
  } else {
    const InputDict& dict = only_dict(input, options);
    Conversion(dict, dict.get(), options).write();
  }
  return true;
}

bool convert_several(std::span<const std::string> paths, const Options& options) {
  const Dict parent = options.parent ? open_parent(options.parent, options).dict : nullptr;
  std::deque<Input> inputs;
  bool ok = true;
  for (const std::string& path : paths)
    ok &= inputs.emplace_back(path.c_str(), options, parent.get()).is_complete();
  if (ok)
    write_merged(inputs, options);
  return ok;
}

} // namespace

bool run_convert(const Options& options) {
  // A lone operand that is a file means that file, even if its name starts with @.
  const std::vector<std::string>& words = options.operands;
  const bool is_one_file = words.size() == 1 && access(words[0].c_str(), F_OK) == 0;
  const std::vector<std::string> paths = is_one_file ? words : with_lists_expanded(words);
  return paths.size() == 1 ? convert_one(paths[0].c_str(), options)
                           : convert_several(paths, options);
}

} // namespace ctftool
