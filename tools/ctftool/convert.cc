// ctftool convert: one dict in another format or byte order, or as a child.
#include "commands.h"
#include "input.h"
#include "output.h"

#include <cctype>
#include <cerrno>
#include <cstring>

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
  Conversion(const InputDict& source, const Options& options)
      : options_(options), place_(source.place), dict_(source.get()) {
    writing_.size = sizeof writing_;
    writing_.format = options.format.value_or(ctf_ext_format(dict_));
    writing_.byte_order = ctf_ext_byte_order(dict_);
    writing_.compress = options.compress.value_or(ctf_ext_is_compressed(dict_));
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
    Elf_Scn* section = target.section(SHT_SYMTAB);
    if (!section)
      section = target.section(SHT_DYNSYM);
    if (!section)
      return;
    table_ = target.symbols_in(section);
    // Other formats name their symbols, which keeps them all and survives stripping.
    if (new_format().needs_symbol_table) {
      linked_section_ = section;
      writing_.symbols = &table_.symbols;
      writing_.strings = &table_.strings;
      writing_.symbol_order = target.byte_order();
    }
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

} // namespace

bool run_convert(const Options& options) {
  const Input input(options.operands.front().c_str(), options);
  if (!input.is_complete())
    return false;
  Conversion(only_dict(input, options), options).write();
  return true;
}

} // namespace ctftool
