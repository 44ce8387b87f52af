// All the bytes of a file, in memory that libelf may write to.
#pragma once

#include "container/source.h"

namespace ctf::dwarf {

bool is_elf(Bytes start);

class Contents final : public Source {
public:
  explicit Contents(Buffer copy) : copy_(std::move(copy)), bytes_(copy_.data(), copy_.size()) {}
  /// A large regular file is mapped.
  Contents(int fd, const char* path);

  std::span<std::byte> bytes() const { return bytes_; }
  size_t read_some(uint64_t offset, std::byte* to, size_t size) const override;

  /// Gives back the memory of a part that is not likely to be read again. It stays readable.
  void release(Bytes part) const;

private:
  struct Unmapper {
    size_t size;
    void operator()(std::byte* address) const;
  };

  Buffer copy_;
  std::unique_ptr<std::byte, Unmapper> mapping_{nullptr, {0}};
  std::span<std::byte> bytes_;
};

} // namespace ctf::dwarf
