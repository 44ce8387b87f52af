#include "values/format.h"

#include "values/literals.h"

namespace ctf::values {
namespace {

bool is_plain_char(const Place& element) {
  if (element.is_array() || element.bits != 8 || element.contents->element.kind() != Kind::integer)
    return false;
  return std::strcmp(element.contents->element.name(), "char") == 0;
}

class ValueWriter {
public:
  ValueWriter(const Dict& dict, const Memory& memory, const ctf_ext_value_options_t& options,
              Text& out)
      : dict_(dict), memory_(memory), out_(out), is_json_(options.flags & CTF_EXT_VALUE_JSON),
        is_indented_(options.flags & CTF_EXT_VALUE_INDENTED),
        depth_(options.depth != 0 ? options.depth : SIZE_MAX),
        length_(std::min(options.length != 0 ? options.length : SIZE_MAX, limits::source_bytes)),
        literals_(memory, is_json_, options.flags & CTF_EXT_VALUE_HEX, out) {}

  void write(const Place& place) {
    for (start(place, place.end()); !levels_.empty();) {
      step();
      if (out_.size() + passed_ > limits::source_bytes)
        fail(ECTF_CORRUPT, "the text of the value passes the limit of %zu bytes",
             limits::source_bytes);
    }
  }

private:
  /// A struct, union or array whose closing brace is still to come.
  struct Level {
    Place place;
    /// For an array.
    std::optional<Row> row;
    size_t first_field;
    uint64_t count;
    bool has_lines;
    LoopWatch<std::pair<TypeId, uint32_t>> watch;
    uint64_t next = 0;
  };

  void put_elided(const char* in_c) { out_ << (is_json_ ? "\"...\"" : in_c); }

  bool put_string(const Place& place) {
    std::string_view text(reinterpret_cast<const char*>(memory_.bytes.data()) + place.first_bit / 8,
                          place.bits / 8);
    text = text.substr(0, text.find_last_not_of('\0') + 1);
    const bool is_cut = text.size() > length_;
    size_t end = std::min(text.size(), length_);
    while (is_cut && end > 0 && length_ - end < 3 && (text[end] & 0xc0) == 0x80)
      --end;
    if (place.first_bit % 8 != 0 || !literals_.put_string(text.substr(0, end)))
      return false;
    if (is_cut && is_json_)
      out_.truncate(out_.size() - 1);
    out_ << (!is_cut ? "" : is_json_ ? "...\"" : " /* ... */");
    return true;
  }

  /// In C the last initialiser of a union wins, and the widest member keeps the most.
  void put_widest_last(Type container, std::span<MemberField> fields) const {
    if (is_json_ || container.kind() != Kind::union_ || fields.empty())
      return;
    auto widest = fields.begin();
    for (auto next = fields.begin(); next != fields.end(); ++next)
      if (next->contents && next->end() >= widest->end())
        widest = next;
    if (widest->first_bit == 0)
      std::rotate(widest, widest + 1, fields.end());
  }

  /// A member of a damaged type can reach beyond what holds it, which ends at `end`.
  void start(const Place& place, uint64_t end) {
    if (place.end() > end)
      return literals_.put_undecoded({}, 0);
    if (!place.is_array() && !place.has_members()) {
      if (!place.contents || !literals_.put_scalar(place))
        literals_.put_undecoded(place, length_);
      return;
    }
    Level level{place, {}, fields_.size(), 0, is_indented_, {}};
    if (place.is_array()) {
      level.row = row_at(dict_, place);
      if (is_plain_char(level.row->first) && level.row->count != 0 && put_string(place))
        return;
    }
    if (levels_.size() >= depth_)
      return put_elided("{0 /* ... */}");
    if (!levels_.empty())
      level.watch = levels_.back().watch;
    if (level.watch.returns_to({place.type, place.subscripts}))
      fail(cycle_at(dict_, place.type).code);
    if (level.row) {
      level.count = level.row->count;
      level.has_lines &= level.row->first.is_array() || level.row->first.has_members();
    } else {
      passed_ += append_named_fields(dict_, place.contents->element, fields_);
      put_widest_last(place.contents->element, std::span(fields_).subspan(level.first_field));
      level.count = fields_.size() - level.first_field;
    }
    out_ << (is_json_ && level.row ? '[' : '{');
    levels_.push_back(level);
  }

  void separate(const Level& level, const char* mark, size_t depth) {
    out_ << mark << (level.has_lines ? "\n" : *mark ? " " : "");
    out_.indent(level.has_lines ? 2 * depth : 0);
  }

  void step() {
    Level& level = levels_.back();
    const uint64_t at = level.next++;
    const bool is_cut = level.row && at == length_ && at < level.count;
    if (at < level.count)
      separate(level, at > 0 ? "," : "", levels_.size());
    if (is_cut)
      put_elided("/* ... */");
    if (is_cut || at == level.count) {
      if (at > 0)
        separate(level, "", levels_.size() - 1);
      out_ << (is_json_ && level.row ? ']' : '}');
      fields_.resize(level.first_field);
      levels_.pop_back();
    } else if (level.row) {
      Place element = level.row->first;
      element.first_bit += at * element.bits;
      start(element, level.place.end());
    } else {
      const MemberField& field = fields_[level.first_field + at];
      literals_.put_member_name(field.name);
      if (field.overlaps && !std::exchange(has_warned_, true))
        dict_.messages().warn(overlap_message, field.name);
      start(Place::of(field, level.place.first_bit), field.overlaps ? 0 : level.place.end());
    }
  }

  const Dict& dict_;
  const Memory& memory_;
  Text& out_;
  bool is_json_;
  bool is_indented_;
  size_t depth_;
  size_t length_;
  Literals literals_;
  std::vector<Level> levels_;
  std::vector<MemberField> fields_;
  /// Unnamed members cost work, and print nothing.
  uint64_t passed_ = 0;
  bool has_warned_ = false;
};

} // namespace

void append_value(const Dict& dict, const Memory& memory, const Place& place,
                  const ctf_ext_value_options_t& options, Text& out) {
  ValueWriter(dict, memory, options, out).write(place);
}

} // namespace ctf::values
