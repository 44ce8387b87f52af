// An `ar` library is a magic line and then members, each a 60-byte text header and its bytes,
// padded to an even offset. GNU keeps long names in the member "//", and BSD before the bytes.
// A thin library holds only the headers of its members, whose names are paths.
#include "container/static_library.h"

#include "container/elf_ctf.h"
#include "container/file_source.h"
#include "container/link_archives.h"
#include "container/section.h"

#include <ar.h>

#include <charconv>
#include <cinttypes>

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

class LibraryReader {
public:
  LibraryReader(const Source& source, const char* path) : source_(source), path_(path) {}

  ArchiveLink link;

  void read_members() {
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

  std::string_view long_name(std::string_view field) const {
    const uint64_t offset = number_in(field.substr(1));
    if (offset >= long_names_.size())
      reject("name lies outside the table of names");
    const std::string_view rest = text_of(long_names_.bytes()).substr(offset, PATH_MAX);
    return rest.substr(0, rest.find("/\n"));
  }

  /// Returns where the member ends.
  uint64_t read_member() {
    const auto header = load<ar_hdr>(read(header_, sizeof(ar_hdr)).data());
    if (std::memcmp(header.ar_fmag, ARFMAG, sizeof header.ar_fmag) != 0)
      reject("malformed header");
    const std::string_view field(header.ar_name, sizeof header.ar_name);
    const uint64_t start = header_ + sizeof header;
    const uint64_t size = number_in({header.ar_size, sizeof header.ar_size});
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
      add(text_of(name.bytes()), Window(source_, start + length, size - length));
    } else if (!is_table) {
      add(has_long_name ? long_name(field) : field.substr(0, field.find_first_of("/ ")),
          Window(source_, start, size));
    }
    return start + size;
  }

  void read_thin_member(std::string_view name, std::string_view field) {
    Text path;
    path << (name.starts_with('/') ? "" : directory_of(path_)) << name << '\0';
    const Descriptor file = open_for_reading(path.data());
    if (!file)
      fail(errno, "cannot open %s, a member of the thin library %s", path.data(), path_);
    const FileSource source(file.get());
    // "/NAME:OFFSET" stands for one member of an ordinary library.
    if (const size_t colon = field.find(':'); field[0] == '/' && colon != field.npos) {
      const uint64_t start = number_in(field.substr(colon + 1)) + sizeof(ar_hdr);
      return add(name, Window(source, start, INT64_MAX - start));
    }
    add(name, source);
  }

  void add(std::string_view name, const Source& member) {
    Text label;
    label << path_ << '(' << name.substr(0, name.find('\0')) << ')' << '\0';
    if (has_elf_magic(member))
      if (std::unique_ptr<Archive> archive = open_elf(ElfFile(member, label.data())))
        link.add(label.data(), std::move(archive));
  }

  const Source& source_;
  const char* path_;
  bool is_thin_ = false;
  uint64_t header_ = SARMAG;
  Buffer long_names_;
};

} // namespace

bool has_static_library_magic(Bytes start) {
  return text_of(start).starts_with(ARMAG) || text_of(start).starts_with(thin_magic);
}

std::unique_ptr<Archive> open_static_library(const Source& source, const char* path) {
  LibraryReader reader(source, path);
  reader.read_members();
  if (reader.link.empty())
    return nullptr;
  const auto origin = std::make_shared<Origin>();
  const Bytes bytes = origin->keep(reader.link.finish());
  origin->provenance = reader.link.provenance();
  origin->file_model = reader.link.data_model();
  origin->names_its_symbols = true;
  return open_raw(bytes, origin);
}

} // namespace ctf
