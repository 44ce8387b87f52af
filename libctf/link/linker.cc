#include "link/linker.h"

#include "support/callback.h"

#include <ctf-ext.h>

namespace ctf {

Status Linker::add_file(const char* name, std::unique_ptr<LinkFile> file) {
  if (has_linked_)
    return Error{ECTF_LINKADDEDLATE};
  Text unique;
  unique << name;
  if (const uint32_t ordinal = by_name_.find(name)) {
    if (files_[ordinal - 1].file->identity() == file->identity())
      return Done{};
    unique << '#' << Decimal{static_cast<int64_t>(files_.size())};
  }
  // One archive under two names would be closed twice.
  const uintptr_t archive = reinterpret_cast<uintptr_t>(file->identity());
  if (archive != 0 && owned_.find(archive))
    return Done{};

  const char* kept = names_.keep(unique.view());
  uint32_t& ordinal = by_name_[kept];
  owned_.reserve(owned_.size() + 1);
  files_.push_back({kept, std::move(file)});
  files_.back().file->take_ownership();
  ordinal = files_.size();
  if (archive != 0)
    owned_[archive] = true;
  return Done{};
}

Status Linker::add_mapping(const char* source, const char* target) {
  if (has_linked_)
    return Error{ECTF_LINKADDEDLATE};
  mappings_.add(source, target);
  return Done{};
}

Status Linker::set_symbols(const SymbolTable& table) {
  if (has_linked_)
    return Error{ECTF_LINKADDEDLATE};
  symbols_.emplace(OutputSymbols{table, output_.messages()});
  return Done{};
}

Status Linker::set_narrowing(Narrowing narrowing) {
  if (has_linked_)
    return Error{ECTF_LINKADDEDLATE};
  narrowing_ = std::move(narrowing);
  return Done{};
}

std::vector<InputGroup> Linker::open_files() {
  std::vector<InputGroup> groups;
  for (const auto& [name, file] : files_) {
    InputGroup& group = groups.emplace_back(InputGroup{name, {}});
    try {
      for (const DictRef& dict : file->open())
        group.dicts.push_back({{dict, name, dict->cu_name()}});
    } catch (const Failure& failure) {
      if (!failure.message.empty())
        output_.messages().error("%s", failure.message.c_str());
      fail(failure.code, "opening CTF %s failed", name);
    }
    for (const LinkInput& input : group.dicts)
      if (input.dict->stored_form().has_unread_functions)
        output_.messages().warn(
            "linker input %s has CTF func info but uses an old, unreleased func "
            "info format: this func info section will be dropped.",
            name);
  }
  return groups;
}

LinkOptions Linker::options_for(int flags) const {
  LinkOptions options;
  options.share_only_duplicated = flags & CTF_LINK_SHARE_DUPLICATED;
  options.omit_variables = flags & CTF_LINK_OMIT_VARIABLES_SECTION;
  options.renests_arrays = flags & CTF_EXT_LINK_RENEST_ARRAYS;
  options.output_symbols = symbols_ ? &*symbols_ : nullptr;
  options.is_mapped = !mappings_.empty();
  options.spill_name = [this](const char* name) { return mappings_.translate(name); };
  if (output_.attached().variable_filter.function)
    options.drops_variable =
        [filter = output_.attached().variable_filter](Dict& input, const char* name, TypeId type) {
          return call_back(filter.function, input.handle(), name, type.value, filter.argument) != 0;
        };
  if (flags & CTF_LINK_EMPTY_CU_MAPPINGS)
    options.required_children = mappings_.targets();
  return options;
}

void Linker::link(int flags) {
  if (has_linked_)
    return;
  if (!files_.empty()) {
    std::vector<InputGroup> groups = open_files();
    if (narrowing_)
      narrowing_(groups);
    const LinkOptions options = options_for(flags);
    try {
      children_ = deduplicate(
          mappings_.apply(std::move(groups), options.omit_variables, output_.data_model()), options,
          output_);
    } catch (const Failure& failure) {
      if (!failure.message.empty())
        output_.messages().error("%s", failure.message.c_str());
      fail(failure.code, "deduplication failed for %s",
           output_.cu_name() ? output_.cu_name() : "(unnamed)");
    }
    has_linked_ = true;
    files_.clear();
  }
  keeps_all_symbols_ = flags & CTF_LINK_NO_FILTER_REPORTED_SYMS;
}

} // namespace ctf
