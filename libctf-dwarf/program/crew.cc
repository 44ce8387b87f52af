// After dwz or LTO, units share most of their types, and a copy for each unit would take quadratic
// time. Unless they are to be linked, such units of a file become only a few dicts.
#include "program/crew.h"

#include "support/callback.h"
#include "support/parallel.h"

namespace ctf::dwarf {
namespace {

using Outcome = Task::Outcome;

/// The result would change with this number, so it does not follow that of the threads.
constexpr uint64_t batches_per_file = 8;

std::vector<Task*> those_that_are(Outcome outcome, std::span<Task> tasks) {
  std::vector<Task*> found;
  for (Task& task : tasks)
    if (task.outcome == outcome)
      found.push_back(&task);
  return found;
}

uint64_t bytes_of(std::span<Task* const> tasks) {
  uint64_t bytes = 0;
  for (const Task* task : tasks)
    bytes += task->unit->bytes.size();
  return bytes;
}

/// Runs of about equal size, each of one file.
std::vector<std::span<Task* const>> in_batches(std::span<Task* const> tasks) {
  std::vector<std::span<Task* const>> batches;
  while (!tasks.empty()) {
    const auto other = std::ranges::find_if(
        tasks, [&](const Task* task) { return task->unit->file != tasks[0]->unit->file; });
    std::span<Task* const> rest = tasks.first(other - tasks.begin());
    tasks = tasks.subspan(rest.size());
    for (const uint64_t share = bytes_of(rest) / batches_per_file; !rest.empty();) {
      size_t count = 0;
      for (uint64_t bytes = 0; count < rest.size() && bytes <= share; ++count)
        bytes += rest[count]->unit->bytes.size();
      batches.push_back(rest.first(count));
      rest = rest.subspan(count);
    }
  }
  return batches;
}

} // namespace

/// What a thread keeps from one unit to the next.
struct alignas(64) Crew::Worker {
  Worker(Budget& budget, bool keeps_details)
      : expenses(budget), converter(keeps_details, expenses) {}

  Expenses expenses;
  Scan scan;
  Converter converter;
};

void Crew::tell_progress(uint64_t done) const {
  if (options_.progress && call_back(options_.progress, done, total(), options_.progress_arg))
    fail(ECANCELED);
}

void Crew::work_off(std::span<Task> tasks) {
  const std::vector<Task*> waiting = those_that_are(Outcome::waiting, tasks);
  std::vector<Batch> singles;
  singles.reserve(waiting.size());
  for (Task* const& task : waiting)
    singles.emplace_back(&task, 1);
  planned_ += bytes_of(waiting);
  tell_progress(done_);
  run(singles, bytes_of(waiting));

  if (const std::vector<Task*> sharing = those_that_are(Outcome::shares_types, tasks);
      !sharing.empty())
    run(in_batches(sharing), bytes_of(sharing));
  tell_progress(done_);
}

void Crew::run(std::span<const Batch> batches, uint64_t bytes) {
  constexpr size_t bytes_worth_a_thread = size_t{1} << 17;
  const unsigned count = workers_for(std::min<uint64_t>(bytes, SIZE_MAX), bytes_worth_a_thread);
  std::deque<Worker> workers;
  while (workers.size() < count)
    workers.emplace_back(budget_, options_.form == CTF_DWARF_ANNOTATED);
  stores_.resize(std::max<size_t>(stores_.size(), count));
  parallel_for(batches.size(), count, [&](unsigned number, size_t at) {
    for (Task* task : batches[at]) {
      perform(*task, workers[number], task->outcome == Outcome::waiting);
      if (task->outcome == Outcome::shares_types)
        continue;
      const uint64_t done = done_ += task->unit->bytes.size();
      if (number == 0)
        tell_progress(done);
    }
    batches[at].back()->output = workers[number].converter.finish(stores_[number]);
  });
  for (Worker& worker : workers)
    worker.expenses.settle();
}

void Crew::perform(Task& task, Worker& worker, bool is_alone) const {
  Scan& scan = worker.scan;
  const Unit& unit = *task.unit;
  scan.start(unit, worker.expenses);
  const Root& root = task.root = scan.root();
  // Under GCC's LTO such a unit has the addresses of code in any language.
  const bool is_artificial = root.name && std::strcmp(root.name, "<artificial>") == 0;
  if (scan.nodes().empty() || scan[0].tag == Tag::partial_unit) {
    task.outcome = Outcome::empty;
  } else if (root.dwo_name && unit.file->naming != Naming::split) {
    task.outcome = Outcome::skeleton;
  } else if (!root.is_c() && !is_artificial) {
    task.outcome = unit.holds_a_type ? Outcome::empty : Outcome::other_language;
  } else if (is_alone && options_.form < CTF_DWARF_LINKED && scan.abbreviations().reach_far()) {
    task.outcome = Outcome::shares_types;
  } else {
    scan.finish(worker.expenses);
    worker.converter.add(scan, is_alone);
    task.outcome = root.is_c() ? Outcome::converted : Outcome::empty;
  }
  unit.file->image.contents().release(unit.bytes);
}

} // namespace ctf::dwarf
