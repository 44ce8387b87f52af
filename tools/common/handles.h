// Owners of what the C libraries hand out.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <ctf-ext.h>
#include <memory>
#include <unistd.h>
#include <utility>

namespace tools {

template <auto release> struct Releaser {
  template <class T> void operator()(T* handle) const { release(handle); }
};
template <class T, auto release> using Handle = std::unique_ptr<T, Releaser<release>>;

using Dict = Handle<ctf_dict_t, ctf_dict_close>;
using Archive = Handle<ctf_archive_t, ctf_close>;
using Stream = Handle<FILE, fclose>;
template <class T> using Malloced = Handle<T, free>;

inline Dict another_reference(ctf_dict_t* dict) {
  ctf_ref(dict);
  return Dict(dict);
}

/// The state of a ctf_*_next function, which the library itself creates and, at the end, destroys.
class Cursor {
public:
  Cursor() = default;
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { ctf_next_destroy(state_); }

  ctf_next_t** get() { return &state_; }

private:
  ctf_next_t* state_ = nullptr;
};

class Descriptor {
public:
  /// Takes the result of open, which may be a failure.
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (*this)
      close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

private:
  int number_;
};

} // namespace tools
