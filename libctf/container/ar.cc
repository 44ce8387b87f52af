// An `ar` library is a magic line and then members, each a 60-byte text header and its bytes,
// padded to an even offset. GNU keeps long names in the member "//", and BSD before the bytes.
// A thin library holds only the headers of its members, whose names are paths.
// A member may be a library itself.
#include "container/ar.h"

#include "container/file_source.h"
#include "support/limits.h"
#include "support/text.h"

#include <ar.h>
#include <sys/stat.h>

#include <array>
#include <charconv>
#include <cinttypes>
#include <climits>
#include <set>

namespace ctf {
namespace {

constexpr std::string_view thin_magic = "!<thin>\n";

std::string_view text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

class Window final : public Source {
public:
  Window(const Source& whole, uint64_t start, uint64_t size)
      : whole_(whole), start_(start), size_(size) {}

  uint64_t size() const { return size_; }
  size_t read_some(uint64_t offset, std::byte* to, size_t size) const override {
    return offset >= size_
               ? 0
               : whole_.read_some(start_ + offset, to, std::min<uint64_t>(size, size_ - offset));
  }

private:
  const Source& whole_;
  uint64_t start_;
  uint64_t size_;
};

/// What the readers of a library and of all those inside it share.
struct Walk {
  const MemberVisitor& visit;
  /// Thin libraries can cite each other in a circle, or along countless paths.
  std::set<std::array<uint64_t, 3>> visited{};
};

bool is_static_library(const Source& source) {
  std::array<std::byte, SARMAG> start{};
  return has_static_library_magic({start.data(), source.read_some(0, start.data(), start.size())});
}

class LibraryReader {
public:
  /// `path` is for messages, and a thin library's members are sought in `directory`.
  LibraryReader(const Source& source, const char* path, std::string_view directory, Walk& walk,
                unsigned depth)
      : source_(source), path_(path), directory_(directory), walk_(walk), depth_(depth) {}

  void read_members() {
    if (depth_ > limits::library_depth)
      fail(ECTF_FMT, "%s: libraries lie within each other beyond the limit of %u levels", path_,
           limits::library_depth);
    is_thin_ = text_of(read(0, SARMAG).bytes()) == thin_magic;
    for (std::byte next; source_.read_some(header_, &next, 1) == 1;)
      header_ = round_up(read_member(), 2);
  }

private:
  [[noreturn]] void reject(const char* problem) const {
    fail(ECTF_FMT, "BFD format problem in %s: library member, offset 0x%" PRIx64 ": %s", path_,
         header_, problem);
  }

  Buffer read(uint64_t offset, uint64_t size) const {
    std::optional<Buffer> bytes = source_.read(offset, size);
    if (!bytes)
      reject("file truncated");
    return std::move(*bytes);
  }

  uint64_t number_in(std::string_view field) const {
    uint64_t value = 0;
    if (std::from_chars(field.data(), field.data() + field.size(), value).ec != std::errc())
      reject("malformed header");
    return value;
  }

  ar_hdr header_in(const Source& library, uint64_t offset) const {
    const std::optional<Buffer> bytes = library.read(offset, sizeof(ar_hdr));
    if (!bytes)
      reject("file truncated");
    const auto header = load<ar_hdr>(bytes->data());
    if (std::memcmp(header.ar_fmag, ARFMAG, sizeof header.ar_fmag) != 0)
      reject("malformed header");
    return header;
  }

  uint64_t size_in(const ar_hdr& header) const {
    return number_in({header.ar_size, sizeof header.ar_size});
  }

  std::string_view long_name(std::string_view field) const {
    const uint64_t offset = number_in(field.substr(1));
    if (offset >= long_names_.size())
      reject("name lies outside the table of names");
    const std::string_view rest = text_of(long_names_.bytes()).substr(offset, PATH_MAX);
    return rest.substr(0, rest.find("/\n"));
  }

  /// Returns where the member ends.
  uint64_t read_member() {
    const ar_hdr header = header_in(source_, header_);
    const std::string_view field(header.ar_name, sizeof header.ar_name);
    const uint64_t start = header_ + sizeof header;
    const uint64_t size = size_in(header);
    const bool has_long_name = field[0] == '/' && field[1] >= '0' && field[1] <= '9';
    const bool is_table = field[0] == '/' && !has_long_name;
    if (is_thin_ && !is_table) {
      read_thin_member(has_long_name ? long_name(field) : field.substr(0, field.find('/')), field);
      return start;
    }

    if (size > 0)
      read(start + size - 1, 1);
    if (field.starts_with("// ")) {
      long_names_ = read(start, size);
    } else if (field.starts_with("#1/")) {
      const uint64_t length = std::min(number_in(field.substr(3)), size);
      const Buffer name = read(start, std::min<uint64_t>(length, PATH_MAX));
      add(text_of(name.bytes()), Window(source_, start + length, size - length), directory_);
    } else if (!is_table) {
      add(has_long_name ? long_name(field) : field.substr(0, field.find_first_of("/ ")),
          Window(source_, start, size), directory_);
    }
    return start + size;
  }

  void read_thin_member(std::string_view name, std::string_view field) {
    Text path;
    path << (name.starts_with('/') ? "" : directory_) << name << '\0';
    const Descriptor file = open_cited_file(path.data());
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0)
      fail(errno, "cannot open %s, a member of the thin library %s", path.data(), path_);
    if (!S_ISREG(status.st_mode))
      fail(ECTF_FMT, "%s, a member of the thin library %s, is not a regular file", path.data(),
           path_);

    // "/NAME:OFFSET" stands for one member of an ordinary library.
    const FileSource whole(file.get());
    uint64_t start = 0;
    uint64_t size = status.st_size;
    if (const size_t colon = field.find(':'); field[0] == '/' && colon != field.npos) {
      const uint64_t offset = number_in(field.substr(colon + 1));
      size = size_in(header_in(whole, offset));
      start = offset + sizeof(ar_hdr);
    }
    if (walk_.visited.insert({status.st_dev, status.st_ino, start}).second)
      add(name, Window(whole, start, size), directory_of(path.data()));
  }

  void add(std::string_view name, const Window& member, std::string_view directory) {
    Text label;
    label << path_ << '(' << name.substr(0, name.find('\0')) << ')' << '\0';
    if (is_static_library(member))
      LibraryReader(member, label.data(), directory, walk_, depth_ + 1).read_members();
    else
      walk_.visit({member, member.size(), label.data(), directory});
  }

  const Source& source_;
  const char* path_;
  std::string_view directory_;
  Walk& walk_;
  unsigned depth_;
  bool is_thin_ = false;
  uint64_t header_ = SARMAG;
  Buffer long_names_;
};

} // namespace

bool has_static_library_magic(Bytes start) {
  return text_of(start).starts_with(ARMAG) || text_of(start).starts_with(thin_magic);
}

void for_each_library_member(const Source& library, const char* path, const MemberVisitor& visit) {
  Walk walk{visit};
  LibraryReader(library, path, directory_of(path), walk, 1).read_members();
}

} // namespace ctf
