#include "survey/program.h"

#include "convert/merge.h"

namespace ctf::survey {

DictRef merge_quietly(std::span<Dict* const> dicts) {
  DictRef merged = merge(dicts);
  while (merged->messages().pop()) {
  }
  return merged;
}

Program::Program(Selection& selection) : selection_(selection) {
  const std::span<Dict* const> dicts = selection.dicts();
  if (dicts.size() == 1 || (dicts.size() == 2 && dicts[0]->parent() == dicts[1])) {
    dict_ = DictRef(dicts[0]);
  } else if (dicts.size() == 2 && dicts[1]->parent() == dicts[0]) {
    dict_ = DictRef(dicts[1]);
  } else {
    dict_ = merge_quietly(dicts);
    is_merged_ = true;
  }
  layers_ = {dict_.get(), dict_->parent()};
  layer_count_ += dict_->parent() != nullptr;
  own_count_ = dict_->types().size();
}

Program::~Program() {
  if (is_merged_)
    dict_->messages().move_to(open_messages());
}

std::vector<Declared> Program::declarations(std::span<Dict* const> dicts) const {
  std::vector<Declared> all = selection_.declarations(dicts);
  if (is_merged_)
    for (Declared& declared : all)
      declared.type = or_fail(merged_type(*dict_, *declared.dict, declared.type));
  return all;
}

} // namespace ctf::survey
