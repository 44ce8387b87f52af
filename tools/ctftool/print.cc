// ctftool print: bytes as values of a type.
#include "commands.h"
#include "finder.h"
#include "render.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <map>

namespace tools {
namespace {

/// The bytes exactly as they are: data that looks compressed is not unpacked.
class DataFile {
public:
  DataFile(const char* path, uint64_t offset)
      : path_(path),
        file_(is_standard_input(path) ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "r")) {
    if (!file_)
      fail_with_errno(path, errno);
    if (offset == 0 || fseeko(file_.get(), static_cast<off_t>(offset), SEEK_CUR) == 0)
      return;
    if (errno != ESPIPE)
      fail_with_errno(path, errno);
    while (offset != 0 && !read(std::min<uint64_t>(offset, block)).empty())
      offset -= bytes_.size();
  }

  /// Fewer at the end of the file.
  std::span<const unsigned char> read(size_t size) {
    // The memory grows with what there is, since a damaged type can have any size.
    for (bytes_.clear(); bytes_.size() < size && !feof(file_.get());) {
      const size_t done = bytes_.size();
      bytes_.resize(done + std::min(size - done, block));
      bytes_.resize(done + fread(&bytes_[done], 1, bytes_.size() - done, file_.get()));
      if (ferror(file_.get()))
        fail_with_errno(path_, errno);
    }
    return bytes_;
  }

private:
  static constexpr size_t block = 1 << 20;

  const char* path_;
  Stream file_;
  std::vector<unsigned char> bytes_;
};

/// A guess between definitions would give plausible wrong numbers.
Match only_type(const Input& input, const Options& options) {
  const char* name = options.operands[1].c_str();
  Finder finder(input, options.operands_from(1).first(1));
  std::vector<Match> matches = finder.find(name);
  if (!finder.is_ok())
    throw Reported();
  const auto has_no_size = [](const Match& match) {
    return ctf_type_size(match.viewer->get(), match.type) <= 0;
  };
  if (!std::ranges::all_of(matches, has_no_size))
    std::erase_if(matches, has_no_size);

  ctf_ext_source_options_t whole{sizeof whole, CTF_EXT_SOURCE_EXPAND, 0, nullptr};
  std::map<Rendered, const Match*> distinct;
  for (const Match& match : matches) {
    const ctf_id_t resolved = ctf_type_resolve(match.viewer->get(), match.type);
    distinct.emplace(matches.size() > 1 && resolved != CTF_ERR
                         ? Renderer(whole).type(*match.viewer, resolved)
                         : "",
                     &match);
  }
  if (distinct.size() == 1)
    return matches.front();
  for (const auto& [text, match] : distinct)
    report_error(input.path(), "'%s' may be type 0x%lx of %s", name, match->type, match->owner);
  fail(input.path(), "choose one by its keyword, or by its ID%s",
       input.has_several_members() ? " and --member" : "");
}

ctf_ext_value_options_t value_options(const Options& options) {
  size_t flags = (options.json ? CTF_EXT_VALUE_JSON : 0) | (options.hex ? CTF_EXT_VALUE_HEX : 0) |
                 (options.count ? 0 : CTF_EXT_VALUE_INDENTED);
  if (const std::optional<int> order = options.byte_order)
    flags |= (order == CTF_EXT_ORDER_HOST ? std::endian::native == std::endian::big
                                          : order == CTF_EXT_ORDER_BIG)
                 ? CTF_EXT_VALUE_BIG
                 : CTF_EXT_VALUE_LITTLE;
  const auto limit = [](std::optional<uint64_t> given) -> size_t {
    return std::min<uint64_t>(given.value_or(0), SIZE_MAX);
  };
  return {sizeof(ctf_ext_value_options_t), flags, limit(options.depth), limit(options.length)};
}

class Decoder {
public:
  Decoder(const Match& match, const Options& options)
      : options_(options), dict_(*match.viewer), format_(value_options(options)),
        record_size_(bytes_up_to(place_of(match.type, nullptr))),
        part_(place_of(match.type, options.path)), data_(data_path(), options.offset.value_or(0)) {}

  void print_one() {
    const size_t needed = bytes_up_to(part_);
    const std::span<const unsigned char> bytes = data_.read(needed);
    if (bytes.size() < needed)
      fail_as_short(bytes.size(), needed, 0);
    puts(decode(bytes).get());
  }

  void print_records(uint64_t count) {
    if (record_size_ == 0 || bytes_up_to(part_) > record_size_)
      fail(dict_.place, "--count needs a type that has a size, and a path that stays within it");
    uint64_t done = 0;
    std::span<const unsigned char> bytes;
    for (; done < count && !ferror(stdout) &&
           (bytes = data_.read(record_size_)).size() == record_size_;
         ++done) {
      const Malloced<char> text = decode(bytes);
      printf("%s\n  %s", done != 0 ? "," : options_.json ? "[" : "{", text.get());
    }
    const bool is_short =
        done < count && bytes.size() < record_size_ && (count != UINT64_MAX || !bytes.empty());
    if (done != 0)
      puts(options_.json ? "\n]" : "\n}");
    else if (!is_short)
      puts(options_.json ? "[]" : "{}");
    if (is_short)
      fail_as_short(bytes.size(), record_size_, done);
  }

private:
  const char* data_path() const { return options_.operands[2].c_str(); }

  [[noreturn]] void fail_for_type() const {
    const int code = ctf_errno(dict_.get());
    report_queued(dict_.place, dict_.get());
    // For these the queued message says it all.
    for (const int of_path : {+ECTF_SYNTAX, +ECTF_NOTSOU, +ECTF_NOMEMBNAM, +ECTF_NOTARRAY, ERANGE})
      if (code == of_path)
        throw Reported();
    fail(dict_.place, "'%s': %s", options_.operands[1].c_str(), ctf_errmsg(code));
  }

  [[noreturn]] void fail_as_short(size_t got, size_t needed, uint64_t records) const {
    fail(data_path(), "'%s' needs %zu byte%s at offset %" PRIu64 ", and the data has %zu there",
         options_.operands[1].c_str(), needed, plural(needed),
         options_.offset.value_or(0) + records * record_size_, got);
  }

  ctf_ext_place_t place_of(ctf_id_t type, const char* path) const {
    ctf_ext_place_t place;
    if (ctf_ext_path_place(dict_.get(), type, path, &place) < 0)
      fail_for_type();
    return place;
  }

  size_t bytes_up_to(const ctf_ext_place_t& place) const {
    constexpr uint64_t most = uint64_t{1} << 30;
    const uint64_t bytes = (place.bit_offset + place.bits + 7) / 8;
    if (bytes > most)
      fail(dict_.place, "the value lies beyond the limit of 1 GiB");
    return bytes;
  }

  Malloced<char> decode(std::span<const unsigned char> bytes) {
    Malloced<char> text(
        ctf_ext_format_value(dict_.get(), &part_, bytes.data(), bytes.size(), &format_));
    if (!text)
      fail_for_type();
    // Every record would repeat them.
    if (std::exchange(has_decoded_, true))
      discard_queued(dict_.get());
    else
      report_queued(dict_.place, dict_.get());
    return text;
  }

  const Options& options_;
  const InputDict& dict_;
  ctf_ext_value_options_t format_;
  size_t record_size_;
  ctf_ext_place_t part_;
  DataFile data_;
  bool has_decoded_ = false;
};

} // namespace

bool run_print(const Options& options) {
  Parents parents(options);
  const Input input(options.operands.front().c_str(), options, parents);
  input.require_complete();
  input.warn_of_unknown_compiler();
  Decoder decoder(only_type(input, options), options);
  if (options.count)
    decoder.print_records(*options.count);
  else
    decoder.print_one();
  return true;
}

} // namespace tools
