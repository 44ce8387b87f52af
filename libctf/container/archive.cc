#include "container/archive.h"

#include "container/archive_layout.h"
#include "formats/table.h"
#include "support/reader.h"

namespace ctf {
namespace {

using namespace archive_layout;

/// A real archive takes sections without a name to be absent.
SymbolSections without_nameless(SymbolSections sections) {
  for (auto* section : {&sections.symbols, &sections.strings})
    if (*section && !(*section)->cts_name)
      section->reset();
  return sections;
}

void own_name(std::optional<ctf_sect_t>& section, std::string& storage) {
  if (section)
    section->cts_name = storage.assign(section->cts_name).c_str();
}

bool names_parent(Bytes dict) {
  const Format* format = recognise_format(dict);
  return format && format->reader->names_parent(dict);
}

} // namespace

Archive::Archive(const ctf_sect_t& data, const SymbolSections& sections,
                 std::shared_ptr<Origin> origin)
    : bytes_(bytes_of(data)), sections_(without_nameless(sections)), origin_(std::move(origin)) {
  own_name(sections_.symbols, symbols_name_);
  own_name(sections_.strings, strings_name_);
  if (has_magic(bytes_)) {
    read_directory();
  } else {
    try {
      bare_ = open_dict(data, sections, origin_);
    } catch (const Failure& failure) {
      if (!failure.message.empty())
        open_messages().error("%s", failure.message.c_str());
      fail(failure.code, "ctf_arc_bufopen(): cannot open CTF");
    }
  }
  origin_->archive = handle();
}

Archive::Archive(DictRef dict) : origin_(dict->stored_form().origin), bare_(std::move(dict)) {
  if (const StoredForm& form = bare_->stored_form(); bare_->symbols().exists())
    sections_ = {form.symbols, form.strings, bare_->symbols().order};
  origin_->archive = handle();
}

Archive::~Archive() {
  origin_->archive = nullptr;
  flush();
}

void Archive::read_directory() {
  Reader reader(bytes_, endian::little, "archive header");
  reader.u64();
  model_ = reader.u64();
  const uint64_t count = reader.u64();
  names_offset_ = reader.u64();
  dicts_offset_ = reader.u64();
  if (count > reader.remaining() / entry_size)
    fail_corrupt("archive member table", header_size, "table overruns the archive");
  if (names_offset_ <= bytes_.size())
    names_ = StringSection(bytes_.subspan(names_offset_));
  cache_ = std::vector<std::atomic<Dict*>>(count);

  // Some writers' lengths leave out the word itself. Then the last dict has room for all of its.
  counted_length_size_ = length_size;
  if (const std::optional<uint64_t> last = last_member()) {
    const uint64_t end =
        names_offset_ > *last ? std::min<uint64_t>(names_offset_, bytes_.size()) : bytes_.size();
    if (fits(*last + length_size, length_word(*last), end))
      counted_length_size_ = 0;
  }
}

std::optional<uint64_t> Archive::last_member() const {
  uint64_t last = 0;
  for (size_t index = 0; index < size(); ++index)
    last = std::max(last, entry_field(index, offsetof(ctf_archive_modent_t, ctf_offset)));
  if (!fits(dicts_offset_, last, bytes_.size() - length_size))
    return std::nullopt;
  return dicts_offset_ + last;
}

uint64_t Archive::length_word(uint64_t start) const {
  return in_order(load<uint64_t>(&bytes_[start]), endian::little);
}

uint64_t Archive::entry_field(size_t index, size_t field) const {
  return in_order(load<uint64_t>(&bytes_[header_size + index * entry_size + field]),
                  endian::little);
}

const char* Archive::name_at(size_t index) const {
  if (is_bare())
    return default_member;
  const char* name = names_.find(entry_field(index, offsetof(ctf_archive_modent_t, name_offset)));
  if (!name)
    fail_corrupt("archive member table", header_size + index * entry_size,
                 "name lies outside the archive");
  return name;
}

Bytes Archive::bytes_at(size_t index) const {
  const uint64_t offset = entry_field(index, offsetof(ctf_archive_modent_t, ctf_offset));
  if (!fits(dicts_offset_, offset, bytes_.size()))
    fail_corrupt("archive member table", header_size + index * entry_size,
                 "member lies outside the archive");
  Reader reader(bytes_, endian::little, "archive member");
  reader.seek(dicts_offset_ + offset);
  return reader.take(reader.u64() - counted_length_size_);
}

size_t Archive::stored_length() const {
  if (is_bare())
    return bare_->stored_form().length;
  // Damage is left to be reported when the member is used.
  uint64_t last_name = 0;
  for (size_t index = 0; index < size(); ++index)
    last_name =
        std::max(last_name, entry_field(index, offsetof(ctf_archive_modent_t, name_offset)));
  if (size() == 0)
    return header_size;
  const char* name = names_.find(last_name);
  const std::optional<uint64_t> start = last_member();
  if (!name || !start)
    return bytes_.size();
  const uint64_t length = length_word(*start) + (length_size - counted_length_size_);
  return std::max({uint64_t{header_size + size() * entry_size},
                   names_offset_ + last_name + std::strlen(name) + 1,
                   *start + std::min<uint64_t>(length, bytes_.size() - *start)});
}

std::optional<size_t> Archive::index_of(const char* name) const {
  for (size_t low = 0, high = size(); low < high;) {
    const size_t middle = low + (high - low) / 2;
    const int order = std::strcmp(name, name_at(middle));
    if (order == 0)
      return middle;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return std::nullopt;
}

std::vector<bool> Archive::find_overlaps() const {
  std::vector<std::pair<uint64_t, size_t>> starts;
  for (size_t index = 0; index < size(); ++index)
    if (const uint64_t offset = entry_field(index, offsetof(ctf_archive_modent_t, ctf_offset));
        fits(dicts_offset_, offset, bytes_.size() - length_size))
      starts.emplace_back(dicts_offset_ + offset, index);
  std::ranges::sort(starts);

  // Of two that overlap, the first is at fault: it claims bytes beyond the start of the next.
  std::vector<bool> overlaps(size());
  for (size_t at = 0; at + 1 < starts.size(); ++at) {
    const auto [start, index] = starts[at];
    overlaps[index] = length_word(start) > starts[at + 1].first - start;
  }
  return overlaps;
}

DictRef Archive::open_alone(size_t index, const SymbolSections& sections) const {
  const Bytes bytes = bytes_at(index);
  if (overlaps_.get([this](std::vector<bool>& found) { found = find_overlaps(); })[index])
    fail_corrupt("archive member", bytes.data() - bytes_.data(), "member overlaps another");
  return open_dict({default_member, bytes.data(), bytes.size(), 1}, sections, origin_, model_);
}

void Archive::import_parent(Dict& child) const {
  // A dict can be a child by its IDs alone, and name no parent.
  const std::optional<size_t> index =
      child.parent_name() ? index_of(child.parent_name()) : std::nullopt;
  if (!index)
    return;
  // The header comes first, since a chain of named parents could be circular or of any length.
  if (names_parent(bytes_at(*index)) || shared(*index).is_child())
    fail(ECTF_CORRUPT, "archive member %s is named as a parent but is itself a child",
         child.parent_name());
  Dict& parent = shared(*index);
  // Other symbols may have given the child another model, but it describes the same program.
  child.set_data_model(parent.data_model());
  or_fail(child.import(&parent));
}

Dict& Archive::shared(size_t index) const {
  if (is_bare())
    return *bare_;
  std::atomic<Dict*>& cached = cache_[index];
  if (Dict* dict = cached.load(std::memory_order_acquire))
    return *dict;
  const std::lock_guard lock(opening_);
  if (!cached)
    cached = open(index).release();
  return *cached;
}

DictRef Archive::open(size_t index, const SymbolSections* sections) const {
  if (is_bare())
    return bare_;
  SymbolSections chosen = sections ? without_nameless(*sections) : sections_;
  chosen.order = sections_.order;
  if (sections_.fit == SymbolFit::joined)
    chosen.fit = SymbolFit::joined;
  DictRef dict = open_alone(index, chosen);
  import_parent(*dict);
  return dict;
}

std::vector<DictRef> Archive::all_members() const {
  std::vector<DictRef> members;
  for (size_t index = 0; index < size(); ++index)
    members.emplace_back(&shared(index));
  if (const std::optional<size_t> index = index_of(default_member)) {
    const auto parent = members.begin() + static_cast<ptrdiff_t>(*index);
    std::rotate(members.begin(), parent, parent + 1);
  }
  return members;
}

void Archive::flush() {
  finder_.forget();
  for (std::atomic<Dict*>& cached : cache_)
    DictRef::adopt(cached.exchange(nullptr));
  symbols_.forget();
}

void Archive::set_symbol_order(endian order) {
  symbols_.forget();
  sections_.order = order;
  if (bare_)
    bare_->set_symbol_order(order);
  for (Dict* dict : cache_)
    if (dict)
      dict->set_symbol_order(order);
}

Bytes first_dict_in(Bytes data) {
  if (!has_magic(data) || data.size() < header_size)
    return data;
  const uint64_t first =
      in_order(load<uint64_t>(&data[offsetof(ctf_archive, ctfa_ctfs)]), endian::little);
  return fits(first, length_size, data.size()) ? data.subspan(first + length_size) : Bytes();
}

} // namespace ctf
