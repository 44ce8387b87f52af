// The two ways in which work fails. Queries miss all the time, so they return a Result, which
// costs a branch. Parsers, the writer and the linker give up rarely and from deep inside, so
// they throw a Failure, which the C surface turns into a code and a queued message.
#pragma once

#include <ctf-api.h>

#include <cerrno>
#include <string>
#include <utility>

namespace ctf {

/// An ECTF_* or errno value; never 0.
struct Error {
  int code;
};

template <class T> class [[nodiscard]] Result {
public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : code_(error.code) {
    if (error.code == 0)
      __builtin_unreachable();
  }

  explicit operator bool() const { return code_ == 0; }
  Error error() const { return {code_}; }
  bool failed_with(int code) const { return code_ == code; }
  T& operator*() { return value_; }
  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }
  T value_or(T fallback) const { return code_ == 0 ? value_ : fallback; }

private:
  [[no_unique_address]] T value_{};
  int code_ = 0;
};

struct Done {};
using Status = Result<Done>;

/// Yields the value of a Result, or returns its error from the enclosing function.
#define CTF_TRY(...)                                                                               \
  __extension__({                                                                                  \
    auto tried_ = (__VA_ARGS__);                                                                   \
    if (!tried_) [[unlikely]]                                                                      \
      return tried_.error();                                                                       \
    std::move(*tried_);                                                                            \
  })

struct Failure {
  int code;
  std::string message; ///< Empty when the code says it all.
};

[[noreturn]] void fail(int code);
[[noreturn, gnu::format(printf, 2, 3)]] void fail(int code, const char* format, ...);

template <class T> T or_fail(Result<T> result) {
  if (!result)
    fail(result.error().code);
  return std::move(*result);
}

const char* error_text(int code);

} // namespace ctf
