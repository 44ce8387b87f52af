// The bounds-checked cursor through which untrusted bytes are parsed.
#pragma once

#include "support/bytes.h"
#include "support/result.h"

#include <cinttypes>

namespace ctf {

[[noreturn]] inline void fail_corrupt(const char* section, uint64_t offset, const char* problem) {
  fail(ECTF_CORRUPT, "%s, offset 0x%" PRIx64 ": %s", section, offset, problem);
}

/// Whether `size` bytes at `offset` lie within `total`, without overflow.
constexpr bool fits(uint64_t offset, uint64_t size, uint64_t total) {
  return offset <= total && size <= total - offset;
}

class Reader {
public:
  /// `section` names the bytes in the message of an overrun.
  Reader(Bytes bytes, endian order, const char* section)
      : bytes_(bytes), order_(order), section_(section) {}

  size_t offset() const { return offset_; }
  size_t remaining() const { return bytes_.size() - offset_; }
  bool at_end() const { return offset_ == bytes_.size(); }

  /// Marks the start of a record, which is where an overrun is reported.
  void begin_record() { record_ = offset_; }
  void seek(uint64_t offset) {
    if (offset > bytes_.size())
      fail_corrupt(section_, offset, "offset lies outside the section");
    record_ = offset_ = offset;
  }
  Bytes take(uint64_t size) {
    if (size > remaining())
      fail_corrupt(section_, record_, "record overruns the section");
    return bytes_.subspan(std::exchange(offset_, offset_ + size), size);
  }

  uint16_t u16() { return get<uint16_t>(); }
  uint32_t u32() { return get<uint32_t>(); }
  uint64_t u64() { return get<uint64_t>(); }

private:
  template <class T> T get() { return in_order(load<T>(take(sizeof(T)).data()), order_); }

  Bytes bytes_;
  endian order_;
  const char* section_;
  size_t offset_ = 0;
  size_t record_ = 0;
};

} // namespace ctf
