// What the command line asks of a command. Null or empty leaves the choice to the command.
#pragma once

#include <ctf-ext.h>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tools {

struct Command;

enum class SortKey { name, kind, size, padding };
enum class Shell { bash, zsh };

struct Options {
  /// Null if --help comes without one.
  const Command* command = nullptr;
  std::vector<std::string> operands;
  int from = CTF_EXT_FROM_ANY; // CTF_EXT_FROM_*, or from_dwarf.
  const char* parent = nullptr;
  const char* member = nullptr;
  std::optional<int> model; // CTF_MODEL_*.
  bool json = false;
  /// To complete commands in.
  std::optional<Shell> shell;

  bool expands = false;
  std::optional<uint64_t> cache_line;
  std::optional<bool> is_for_bpf;

  unsigned kinds = 0; // CTF_EXT_ITEM_*.
  const char* holds = nullptr;
  const char* points_to = nullptr;
  const char* has_member = nullptr;
  bool conflicts = false;
  SortKey sort_key = SortKey::name;
  bool reverses = false;
  std::optional<uint64_t> limit;
  bool exported = false;

  bool all_types = false;
  const char* new_parent = nullptr;
  std::optional<int> new_from;

  std::optional<uint64_t> offset;
  std::optional<uint64_t> count; // UINT64_MAX for all.
  const char* path = nullptr;
  std::optional<uint64_t> depth;
  std::optional<uint64_t> length;
  bool hex = false;

  const char* output = nullptr;
  const char* into = nullptr;
  std::optional<bool> compress;
  std::vector<std::string> kept_names;
  bool keeps_exported = false;

  int sharing = CTF_LINK_SHARE_UNCONFLICTED;
  bool omits_variables = false;
  std::vector<std::string> mappings;

  std::optional<int> format;     // CTF_EXT_FORMAT_*.
  std::optional<int> byte_order; // CTF_EXT_ORDER_*.
  std::optional<bool> fits_kernel;
  std::vector<std::string> labels;
  bool drops_labels = false;
  const char* uniquify = nullptr;
  const char* parent_name = nullptr;
  const char* parent_label = nullptr;

  std::span<const std::string> operands_from(size_t first) const {
    return std::span(operands).subspan(first);
  }
  bool keeps_part() const { return keeps_exported || !kept_names.empty(); }
};

} // namespace tools
