#include "link/cu_mappings.h"

#include "link/gnu_table_order.h"

namespace ctf {
namespace {

struct Target {
  const char* name;
  std::vector<uint32_t> sources; ///< Positions among the groups, ascending.
  std::vector<LinkInput> dicts;
};

void append_inputs(Target& target, bool omit_variables, int data_model,
                   std::vector<LinkInput>& inputs) {
  if (target.dicts.size() == 1 || !settings().gnu_compatible) {
    for (const LinkInput& input : target.dicts)
      inputs.push_back({{input.dict, input.file, target.name}, &input != target.dicts.data()});
    return;
  }
  const DictRef merged = DictRef::create();
  merged->set_data_model(data_model);
  LinkOptions options;
  options.omit_variables = omit_variables;
  options.into_one_dict = true;
  deduplicate(std::exchange(target.dicts, {}), options, *merged);
  inputs.push_back({{merged, target.name, target.name}, false, true});
}

/// GNU links the renamed inputs last, as they lie in its table of input names. It adds each
/// target to that table in turn, and then removes its source.
std::vector<Target*> in_order_of_renaming(std::span<const InputGroup> groups,
                                          std::vector<Target*> targets) {
  GnuTableOrder table;
  for (const InputGroup& group : groups)
    table.insert(gnu_name_hash(group.name));
  for (const Target* target : targets) {
    table.insert(gnu_name_hash(target->name));
    table.remove(target->sources[0], gnu_name_hash(groups[target->sources[0]].name));
  }
  std::vector<Target*> ordered;
  table.for_each([&](uint32_t key) {
    if (key >= groups.size())
      ordered.push_back(targets[key - groups.size()]);
  });
  return ordered;
}

} // namespace

void CuMappings::add(const char* source, const char* target) {
  uint32_t& mapped = by_source_[names_.keep(source)];
  const char* kept = names_.keep(target);
  uint32_t& ordinal = by_target_[kept];
  if (ordinal == 0) {
    targets_.push_back(kept);
    ordinal = targets_.size();
  }
  mapped = ordinal;
}

const char* CuMappings::translate(const char* name) const {
  const uint32_t ordinal = by_source_.find(name);
  return ordinal != 0 ? targets_[ordinal - 1] : name;
}

std::vector<const char*> CuMappings::targets() const {
  return in_gnu_table_order(targets_, std::identity());
}

std::vector<LinkInput> CuMappings::apply(std::vector<InputGroup> groups, bool omit_variables,
                                         int data_model) const {
  std::vector<Target> all(targets_.size());
  std::vector<Target*> target_of(groups.size());
  for (uint32_t at = 0; at < groups.size(); ++at)
    if (const uint32_t ordinal = by_source_.find(groups[at].name);
        ordinal != 0 && !groups[at].dicts.empty()) {
      Target& target = *(target_of[at] = &all[ordinal - 1]);
      target.name = targets_[ordinal - 1];
      target.sources.push_back(at);
      target.dicts.insert(target.dicts.end(), groups[at].dicts.begin(), groups[at].dicts.end());
    }

  bool only_renames = true;
  std::vector<Target*> active;
  for (const char* name : targets()) {
    Target& target = all[by_target_.find(name) - 1];
    if (target.dicts.size() == 1 && std::strcmp(groups[target.sources[0]].name, name) == 0)
      target_of[target.sources[0]] = nullptr;
    else if (!target.dicts.empty())
      active.push_back(&target);
    only_renames &= target.dicts.size() <= 1;
  }

  // Renaming alone gives GNU's bytes. Otherwise a target takes the place of its first source.
  std::vector<LinkInput> inputs;
  for (uint32_t at = 0; at < groups.size(); ++at)
    if (!target_of[at])
      inputs.insert(inputs.end(), groups[at].dicts.begin(), groups[at].dicts.end());
    else if (!only_renames && target_of[at]->sources[0] == at)
      append_inputs(*target_of[at], omit_variables, data_model, inputs);
  if (only_renames && !active.empty())
    for (Target* target : in_order_of_renaming(groups, active))
      append_inputs(*target, omit_variables, data_model, inputs);
  return inputs;
}

} // namespace ctf
