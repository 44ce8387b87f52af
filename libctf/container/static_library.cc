// An `ar` library is a magic line and then members, each a 60-byte text header and its bytes,
// padded to an even offset. GNU keeps long names in the member "//", and BSD before the bytes.
// A thin library holds only the headers of its members, whose names are paths.
// A member may be a library itself.
#include "container/static_library.h"

#include "container/elf_ctf.h"
#include "container/elf_machine.h"
#include "container/file_source.h"
#include "container/link_archives.h"
#include "container/section.h"
#include "support/limits.h"

#include <ar.h>
#include <sys/stat.h>

#include <charconv>
#include <cinttypes>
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

/// The objects of a library and of all those inside it.
class Objects {
public:
  explicit Objects(int from) : from_(from) {}

  ArchiveLink link;

  void add(const ElfFile& elf) {
    std::unique_ptr<Archive> archive = open_elf(elf, from_);
    if (!archive)
      return;
    const Target target{elf.is_64_bit(), elf.order(), machine_of(elf)};
    if (first_name_.empty()) {
      first_name_ = elf.path();
      first_target_ = target;
    }
    if (const char* difference = target.difference_from(first_target_))
      fail(ECTF_DMODEL, "%s and %s are for machines that differ in %s: extract them to read them",
           first_name_.c_str(), elf.path(), difference);
    link.add(elf.path(), std::move(archive));
  }

  /// Thin libraries can cite each other in a circle, or along countless paths.
  bool is_first_visit(const struct stat& file, uint64_t offset) {
    return visited_.insert({file.st_dev, file.st_ino, offset}).second;
  }

private:
  int from_;

  /// What must agree, since the linked dict has one of each.
  struct Target {
    bool is_64_bit;
    endian order;
    Machine machine;

    const char* difference_from(const Target& other) const {
      if (is_64_bit != other.is_64_bit)
        return "the size of pointers";
      if (order != other.order)
        return "byte order";
      return machine == other.machine ? nullptr : "alignment";
    }
  };

  std::string first_name_;
  Target first_target_{};
  std::set<std::array<uint64_t, 3>> visited_;
};

bool is_static_library(const Source& source) {
  std::array<std::byte, SARMAG> start{};
  return has_static_library_magic({start.data(), source.read_some(0, start.data(), start.size())});
}

class LibraryReader {
public:
  /// `path` is for messages, and a thin library's members are sought in `directory`.
  LibraryReader(const Source& source, const char* path, std::string_view directory,
                Objects& objects, unsigned depth)
      : source_(source), path_(path), directory_(directory), objects_(objects), depth_(depth) {}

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
    if (objects_.is_first_visit(status, start))
      add(name, Window(whole, start, size), directory_of(path.data()));
  }

  void add(std::string_view name, const Source& member, std::string_view directory) {
    Text label;
    label << path_ << '(' << name.substr(0, name.find('\0')) << ')' << '\0';
    if (has_elf_magic(member))
      objects_.add(ElfFile(member, label.data()));
    else if (is_static_library(member))
      LibraryReader(member, label.data(), directory, objects_, depth_ + 1).read_members();
  }

  const Source& source_;
  const char* path_;
  std::string_view directory_;
  Objects& objects_;
  unsigned depth_;
  bool is_thin_ = false;
  uint64_t header_ = SARMAG;
  Buffer long_names_;
};

} // namespace

bool has_static_library_magic(Bytes start) {
  return text_of(start).starts_with(ARMAG) || text_of(start).starts_with(thin_magic);
}

std::unique_ptr<Archive> open_static_library(const Source& source, const char* path, int from) {
  Objects objects(from);
  LibraryReader(source, path, directory_of(path), objects, 1).read_members();
  if (objects.link.empty())
    return nullptr;
  const auto origin = std::make_shared<Origin>();
  const Bytes bytes = origin->keep(objects.link.finish());
  origin->provenance = objects.link.provenance();
  origin->file_model = objects.link.data_model();
  origin->names_its_symbols = true;
  return open_raw(bytes, origin);
}

} // namespace ctf
