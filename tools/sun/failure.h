// What a failed ctfconvert or ctfmerge does besides exiting.
#pragma once

namespace tools {

struct FailurePlan {
  /// The file to delete, or null.
  const char* doomed = nullptr;
  bool aborts = false;
  /// SIGINT, SIGQUIT and SIGTERM become failures, with a status of 1.
  bool catches_signals = false;
};

void arm_failure(const FailurePlan& plan);

/// Carries out the plan, if there is one.
void finish_failure();

} // namespace tools
