// Errors, warnings and progress, on standard error and escaped like all other text.
//
// An error is reported where it is found. The fail functions then throw Reported, which carries
// nothing, and `succeeds` marks each point from which the work goes on.
#pragma once

#include "printing.h"

#include <chrono>
#include <ctf-api.h>
#include <optional>
#include <string_view>
#include <vector>

namespace tools {

/// What a message is about, usually a file.
using Place = std::optional<std::string_view>;
inline constexpr Place nowhere;

/// The words around a message. A program sets them before its first.
struct MessageForm {
  const char* program = "";
  /// Before the program's name.
  const char* error_lead = "";
  const char* warning_lead = "";
  /// Before the place, and after it.
  const char* early_warning_mark = "";
  const char* late_warning_mark = "";
};
extern MessageForm message_form;

PRINTF_LIKE(2) void report_error(Place place, const char* format, ...);
PRINTF_LIKE(2) void report_warning(Place place, const char* format, ...);
void report_out_of_memory() noexcept;

/// Passes on the messages queued on dict, or those of failed opens if it is null.
void report_queued(Place place, ctf_dict_t* dict) noexcept;

/// As report_queued for a failed open, but returns the last error and does not report that.
std::string take_queued_error(Place place);

void discard_queued(ctf_dict_t* dict);

/// Reports a library error after the messages that explain it. dict may be null.
void report_library_error(Place place, ctf_dict_t* dict, int code);

struct KeptMessage {
  std::string place;
  bool is_warning;
  std::string text;
};

/// While it exists, it gets a copy of every message.
struct MessageLog {
  MessageLog();
  MessageLog(const MessageLog&) = delete;
  MessageLog& operator=(const MessageLog&) = delete;
  ~MessageLog();

  std::vector<KeptMessage> messages;
};

struct Reported {};

PRINTF_LIKE(2) [[noreturn]] void fail(Place place, const char* format, ...);
[[noreturn]] void fail_with_errno(Place place, int code);
[[noreturn]] void fail_in_library(Place place, ctf_dict_t* dict, int code);

template <class Work> [[nodiscard]] bool succeeds(Work work) {
  try {
    work();
    return true;
  } catch (const Reported&) {
    return false;
  }
}

/// A line that stays until the next one, any message, or the end of this object.
class Progress {
public:
  explicit Progress(bool is_wanted) : is_wanted_(is_wanted) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  PRINTF_LIKE(2) void show(const char* format, ...) const;

private:
  bool is_wanted_;
};

/// Progress for work of unknown length. It appears only on a terminal, and after a short wait.
class LateProgress {
public:
  LateProgress();
  LateProgress(const LateProgress&) = delete;
  LateProgress& operator=(const LateProgress&) = delete;
  ~LateProgress() { erase(); }

  void show(const char* activity, uint64_t done, uint64_t total);
  void erase() { line_.reset(); }

private:
  std::chrono::steady_clock::time_point due_;
  std::optional<Progress> line_;
};

} // namespace tools
