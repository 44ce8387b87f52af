// The threads that convert units, and what the caller is told of their progress.
#pragma once

#include "unit/converter.h"

#include <ctf-dwarf.h>

namespace ctf::dwarf {

struct Task {
  enum class Outcome : uint8_t {
    waiting,
    shares_types,
    empty,
    other_language,
    skeleton,
    converted
  };

  const Unit* unit;
  uint32_t module;
  Outcome outcome = Outcome::waiting;
  Root root{};
  /// Of the tasks that become one dict, the last has it.
  UnitOutput output{};
};

class Crew {
public:
  Crew(const ctf_dwarf_options_t& options, Budget& budget) : options_(options), budget_(budget) {}

  /// Does those that are waiting. Their outputs last as long as the crew.
  void work_off(std::span<Task> tasks);
  void tell_end() const { tell_progress(total()); }

private:
  struct Worker;
  /// Tasks that become one dict.
  using Batch = std::span<Task* const>;

  /// Combining takes about half the time that the units do.
  uint64_t total() const { return planned_ + planned_ / 2 + 1; }
  void tell_progress(uint64_t done) const;
  void run(std::span<const Batch> batches, uint64_t bytes);
  void perform(Task& task, Worker& worker, bool is_alone) const;

  const ctf_dwarf_options_t& options_;
  Budget& budget_;
  /// By worker.
  std::deque<Store> stores_;
  /// In bytes of DIEs.
  uint64_t planned_ = 0;
  std::atomic<uint64_t> done_ = 0;
};

} // namespace ctf::dwarf
