// The entries and strings of a file that is being written.
#pragma once

#include "formats/btf/entry.h"
#include "formats/btf/losses.h"
#include "support/arena.h"
#include "support/flat_table.h"

#include <map>

namespace ctf::btf {

/// What is written already, or is the base. New IDs and string offsets go on from it.
struct Earlier {
  uint32_t types = 0;
  std::vector<Bytes> strings{};
};

/// An entry's words.
using Words = std::vector<uint32_t>;

inline Words new_entry(uint32_t name, Code code, uint32_t third, uint32_t count = 0,
                       bool flag = false) {
  return {name, info_word(code, flag, count), third};
}

class Output {
public:
  /// The first `planned` entries have their IDs already. Any others follow those.
  Output(const Earlier& earlier, uint32_t planned, bool fits_kernel, Losses& losses);

  /// The offset of a string, which must outlive this.
  uint32_t text(const char* text);
  /// Makes the same call of text() quicker a little later.
  void expect(const char* text) const { offsets_.prefetch(text); }
  uint32_t own_text(std::string_view text);
  /// As text, for a name that a kernel checks. It needs one if `is_needed`.
  uint32_t identifier(const char* name, bool is_needed);

  void put_planned(const Words& entry);
  /// Each returns the entry's ID.
  uint32_t put_extra(const Words& entry);
  uint32_t put_once(const Words& entry);
  /// Lets put_once find a planned entry.
  void offer(const Words& entry, uint32_t id) { known_.emplace(entry, id); }

  /// The earlier ones count too.
  uint32_t type_count() const { return next_id_ - 1; }
  Buffer take_types();
  Buffer take_strings() { return std::move(strings_); }

private:
  bool fits_kernel_;
  Losses& losses_;
  uint32_t next_id_;
  Buffer planned_;
  Buffer extra_;
  std::map<Words, uint32_t> known_;

  size_t earlier_bytes_ = 0;
  Buffer strings_;
  NameMap offsets_;
  Arena texts_;
};

} // namespace ctf::btf
