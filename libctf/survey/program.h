#pragma once

#include "survey/selection.h"

namespace ctf::survey {

/// The types of a selection's dicts, seen through one. They are merged unless they are a single
/// dict, or a child and its parent.
class Program {
public:
  explicit Program(Selection& selection);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  Selection& selection() const { return selection_; }
  const Dict& dict() const { return *dict_; }
  /// The dict, and then any parent.
  std::span<const Dict* const> layers() const { return std::span(layers_).first(layer_count_); }
  /// Otherwise it is a parent that was not selected.
  bool is_selected(const Dict& layer) const { return is_merged_ || selection_.has(layer); }

  /// Numbers the types of all layers from 0.
  size_t size() const { return own_count_ + (layer_count_ > 1 ? layers_[1]->types().size() : 0); }
  size_t number_of(Type type) const {
    return type.index.value + (type.owner == dict_.get() ? 0 : own_count_);
  }

  /// Those of the given dicts, with the types that they have here.
  std::vector<Declared> declarations(std::span<Dict* const> dicts) const;

private:
  Selection& selection_;
  DictRef dict_;
  bool is_merged_ = false;
  std::array<const Dict*, 2> layers_{};
  size_t layer_count_ = 1;
  size_t own_count_ = 0;
};

/// Drops the warnings of a merge that the caller has not asked for.
DictRef merge_quietly(std::span<Dict* const> dicts);

} // namespace ctf::survey
