#include "report.h"

#include "escape.h"
#include "walks.h"

#include <cstring>
#include <utility>

namespace tools {
namespace {

enum class Severity { error, warning };

constexpr std::chrono::milliseconds progress_delay{300};
constexpr std::chrono::milliseconds progress_interval{100};

bool is_showing_progress = false;

void clear_progress() {
  if (std::exchange(is_showing_progress, false))
    fputs("\r\033[K", stderr);
}

std::vector<KeptMessage>* kept_messages = nullptr;

/// It does not throw, so it serves in destructors and when memory has run out.
void put_message(Place place, Severity severity, std::string_view text) {
  try {
    if (kept_messages)
      kept_messages->push_back(
          {std::string(place.value_or("")), severity == Severity::warning, std::string(text)});
  } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): standard error still gets it
  }
  clear_progress();
  const bool is_warning = severity == Severity::warning;
  const MessageForm& form = message_form;
  fprintf(stderr, "%s%s: %s", is_warning ? form.warning_lead : form.error_lead, form.program,
          is_warning ? form.early_warning_mark : "");
  if (place) {
    put_escaped(stderr, *place);
    fputs(": ", stderr);
  }
  if (is_warning)
    fputs(form.late_warning_mark, stderr);
  put_escaped(stderr, text);
  fputc('\n', stderr);
}

} // namespace

MessageForm message_form;

MessageLog::MessageLog() { kept_messages = &messages; }
MessageLog::~MessageLog() { kept_messages = nullptr; }

void report_error(Place place, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_message(place, Severity::error, formatted_list(format, arguments));
  va_end(arguments);
}

void report_warning(Place place, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_message(place, Severity::warning, formatted_list(format, arguments));
  va_end(arguments);
}

void report_out_of_memory() noexcept { put_message(nowhere, Severity::error, "out of memory"); }

void report_queued(Place place, ctf_dict_t* dict) noexcept {
  for (const auto& [text, is_warning] : messages_of(dict))
    put_message(place, is_warning ? Severity::warning : Severity::error, text.get());
}

std::string take_queued_error(Place place) {
  std::string last;
  for (const auto& [text, is_warning] : messages_of(nullptr))
    if (is_warning)
      put_message(place, Severity::warning, text.get());
    else if (const std::string earlier = std::exchange(last, text.get()); !earlier.empty())
      put_message(place, Severity::error, earlier);
  return last;
}

void discard_queued(ctf_dict_t* dict) {
  for ([[maybe_unused]] const QueuedMessage& message : messages_of(dict)) {
  }
}

void report_library_error(Place place, ctf_dict_t* dict, int code) {
  if (dict)
    report_queued(place, dict);
  report_queued(place, nullptr);
  put_message(place, Severity::error, ctf_errmsg(code));
}

void fail(Place place, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  put_message(place, Severity::error, formatted_list(format, arguments));
  va_end(arguments);
  throw Reported();
}

void fail_with_errno(Place place, int code) { fail(place, "%s", strerror(code)); }

void fail_in_library(Place place, ctf_dict_t* dict, int code) {
  report_library_error(place, dict, code);
  throw Reported();
}

Progress::~Progress() { clear_progress(); }

void Progress::show(const char* format, ...) const {
  if (!is_wanted_)
    return;
  fprintf(stderr, "\r\033[K%s: ", message_form.program);
  is_showing_progress = true;
  va_list arguments;
  va_start(arguments, format);
  put_escaped(stderr, formatted_list(format, arguments));
  va_end(arguments);
}

LateProgress::LateProgress() : due_(std::chrono::steady_clock::now() + progress_delay) {}

void LateProgress::show(const char* activity, uint64_t done, uint64_t total) {
  const auto now = std::chrono::steady_clock::now();
  if (now < due_)
    return;
  due_ = now + progress_interval;
  if (!line_)
    line_.emplace(isatty(STDERR_FILENO));
  const double share = total ? static_cast<double>(done) / static_cast<double>(total) : 1;
  line_->show("%s: %d%%", activity, static_cast<int>(100 * share));
}

} // namespace tools
