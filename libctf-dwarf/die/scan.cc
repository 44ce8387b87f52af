#include "die/scan.h"

#include "die/die.h"

#include <dwarf.h>

#include <charconv>

namespace ctf::dwarf {
namespace {

constexpr uint32_t first_room = 16;

constexpr uint32_t wanted_anywhere = (bit_of(Tag::member) - 1) | bit_of(Tag::subprogram) |
                                     bit_of(Tag::variable) | bit_of(Tag::chained_annotation) |
                                     bit_of(Tag::import);

/// By the tag of the parent.
constexpr auto wanted_children = [] {
  std::array<uint32_t, static_cast<size_t>(Tag::other) + 1> table{};
  table.fill(wanted_anywhere | bit_of(Tag::child_annotation));
  const auto of = [&](Tag tag) -> uint32_t& { return table[static_cast<size_t>(tag)]; };
  of(Tag::structure) = of(Tag::union_) |= bit_of(Tag::member);
  of(Tag::enumeration) |= bit_of(Tag::enumerator);
  of(Tag::array) |= bit_of(Tag::subrange);
  of(Tag::subroutine) = of(Tag::subprogram) |= bit_of(Tag::parameter) | bit_of(Tag::ellipsis);
  return table;
}();

unsigned clang_version_in(const char* producer) {
  constexpr size_t enough = 512;
  constexpr std::string_view mark = "clang version ";
  const std::string_view text(producer, strnlen(producer, enough));
  unsigned version = 0;
  if (const size_t at = text.find(mark); at != text.npos)
    std::from_chars(producer + at + mark.size(), producer + text.size(), version);
  return version;
}

} // namespace

bool Root::is_c() const {
  constexpr uint64_t c17 = 0x2c;
  constexpr uint64_t c23 = 0x3e;
  return language == 0 || language == DW_LANG_C89 || language == DW_LANG_C ||
         language == DW_LANG_C99 || language == DW_LANG_C11 || language == c17 || language == c23;
}

const Scan& Scan::shared(const Unit& unit, Budget& budget) {
  return unit.shared_scan.get([&](Scan& scan) {
    Expenses expenses(budget);
    scan.start(unit, expenses);
    scan.finish(expenses);
    expenses.settle();
  });
}

[[gnu::always_inline]] inline Stride Scan::pass_die(Cursor& cursor, uint64_t code) const {
  const Stride stride = abbreviations_->find(code);
  if (stride.position == 0) [[unlikely]]
    unit_->section->reject_at(cursor.at() - 1, "a DIE has an unknown abbreviation");
  if (stride.step_count != 0) {
    const uint32_t first = abbreviations_->all()[stride.position - 1].first_step;
    for (const Step& step : std::span(abbreviations_->steps() + first, stride.step_count)) {
      cursor.skip(step.skip);
      skip_value(cursor, step.storage, *unit_->section, unit_->encoding);
    }
  }
  cursor.skip(stride.tail);
  return stride;
}

// Tags follow each other unpredictably, so there is no branch on them.
std::span<const uint32_t> Scan::select(uint32_t tags, std::vector<uint32_t>& room) const {
  room.resize(std::max<size_t>(room.size(), count_));
  uint32_t* const first = room.data();
  size_t count = 0;
  for (uint32_t node = 1, end = count_; node < end; ++node) {
    first[count] = node;
    count += tags >> static_cast<unsigned>(nodes_[node].tag) & 1;
  }
  return {first, count};
}

void Scan::start(const Unit& unit, Expenses& expenses) {
  unit_ = &unit;
  root_ = {};
  count_ = tags_seen_ = 0;
  starts_.clear();
  const auto read = [&](Abbreviations& table) {
    table.read(unit.file->abbreviations, unit.abbreviations_offset, unit.encoding, expenses);
  };
  if (unit.shared_abbreviations) {
    abbreviations_ = &unit.shared_abbreviations->get(read);
  } else {
    if (!own_abbreviations_)
      own_abbreviations_ = std::make_unique<Abbreviations>();
    read(*own_abbreviations_);
    abbreviations_ = own_abbreviations_.get();
  }

  const std::byte* const first = unit.bytes.data();
  Cursor cursor(*unit.section, first + unit.header_size, first + unit.bytes.size());
  const uint64_t code = cursor.remaining() != 0 ? cursor.uleb() : 0;
  if (code == 0)
    return;
  const uint32_t values = cursor.at() - first;
  const Stride stride = pass_die(cursor, code);
  const Tag tag = stride.tag;
  if (tag != Tag::compile_unit && tag != Tag::partial_unit && tag != Tag::type_unit)
    unit.section->reject(unit.offset(), "a unit starts with a DIE that is no unit's");
  nodes_.resize(std::max<size_t>(nodes_.size(), first_room));
  nodes_[count_++] = {values, 1, stride.position - 1, tag, false};
  after_root_ = stride.has_children ? cursor.at() : nullptr;
  root_.has_children = stride.has_children;
  read_root();
}

void Scan::read_root() {
  const Unit& unit = *unit_;
  const File& file = *unit.file;
  const Die die({this, 0});
  // These come first, since the others may need them.
  const unsigned length_size = unit.encoding.offset_size == 8 ? 12 : 4;
  root_.str_offsets_base =
      die.offset(Attribute::str_offsets_base, file.str_offsets)
          .value_or(unit.str_offsets_start + (unit.encoding.version == 5 ? length_size + 4 : 0));
  root_.rnglists_base = die.offset(Attribute::rnglists_base, file.range_lists)
                            .value_or(unit.rnglists_start + length_size + 8);
  root_.addr_base = unit.skeleton ? unit.skeleton->addr_base
                                  : die.offset(Attribute::addr_base, file.addresses).value_or(0);
  root_.ranges_base = die.offset(Attribute::ranges_base, file.ranges).value_or(0);

  const auto text = [&](Attribute attribute) {
    return die.has(attribute) ? die.text(attribute) : nullptr;
  };
  root_.name = text(Attribute::name);
  root_.comp_dir = unit.skeleton ? unit.skeleton->comp_dir : text(Attribute::comp_dir);
  root_.dwo_name = text(Attribute::dwo_name);
  root_.dwo_id = unit.id ? unit.id : die.constant(Attribute::dwo_id);
  root_.language = die.constant(Attribute::language).value_or(0);
  root_.clang_version = clang_version_in(die.text(Attribute::producer));
  root_.base_address = unit.skeleton ? unit.skeleton->base_address
                                     : die.address(Attribute::low_pc).value_or(Place{});
}

void Scan::finish(Expenses& expenses) {
  if (count_ == 0 || !after_root_)
    return;
  const Section& section = *unit_->section;
  const std::byte* const first = unit_->bytes.data();
  expenses.add(unit_->bytes.size());
  starts_.assign(unit_->bytes.size() / 32 + 1, {});
  parents_.clear();
  Parent parent{0, wanted_children[static_cast<size_t>(Tag::compile_unit)], false};
  uint32_t count = count_;
  uint32_t tags_seen = 0;
  // A DIE can be one byte long. Memory is paid for even if an earlier unit has left it, so that the
  // limit does not depend on threads.
  size_t paid_nodes = first_room;
  size_t paid_depth = first_room;
  Cursor cursor(section, after_root_, first + unit_->bytes.size());
  while (cursor.remaining() != 0) {
    const size_t offset = cursor.at() - first;
    const uint64_t code = cursor.uleb();
    if (code == 0) {
      if (parents_.empty())
        break;
      nodes_[parent.node].end = count;
      parent = parents_.back();
      parents_.pop_back();
      continue;
    }
    const uint32_t values = cursor.at() - first;
    const Stride stride = pass_die(cursor, code);
    const Tag tag = stride.tag;
    const uint32_t is_wanted = parent.wanted >> static_cast<unsigned>(tag) & 1;
    if (count == paid_nodes) [[unlikely]] {
      expenses.add(uint64_t{paid_nodes} * 3 * sizeof(Node));
      nodes_.resize(std::max(nodes_.size(), paid_nodes *= 2));
    }
    nodes_[count] = {values, count + 1, stride.position - 1, tag, parent.is_local};
    starts_[offset / 32].bits |= is_wanted << offset % 32;
    tags_seen |= bit_of(tag);
    if (stride.has_children) {
      if (parents_.size() == paid_depth) [[unlikely]]
        expenses.add(uint64_t{std::exchange(paid_depth, 2 * paid_depth)} * 3 * sizeof(Parent));
      parents_.push_back(parent);
      // The children of a DIE that is no node would pass for those of its parent.
      parent = {is_wanted ? count : 0,
                is_wanted ? wanted_children[static_cast<size_t>(tag)] : wanted_anywhere,
                parent.is_local || tag == Tag::subprogram};
    }
    count += is_wanted;
  }
  if (!parents_.empty())
    section.reject_at(cursor.at(), "a unit ends among the children of a DIE");
  while (cursor.remaining() != 0)
    if (cursor.byte() != 0)
      section.reject_at(cursor.at() - 1, "a unit goes on after its last DIE");

  nodes_[0].end = count_ = count;
  tags_seen_ = tags_seen;
  for (uint32_t before = 1; Starts & starts : starts_)
    starts.before = std::exchange(before, before + count_ones(starts.bits));
}

} // namespace ctf::dwarf
