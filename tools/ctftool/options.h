// What the command line asks of a command. Null or empty leaves the choice to the command.
#pragma once

#include <ctf-ext.h>
#include <optional>
#include <string>
#include <vector>

namespace ctftool {

struct Options {
  std::vector<std::string> operands;
  int from = CTF_EXT_FROM_ANY; // CTF_EXT_FROM_*, or from_dwarf.
  const char* parent = nullptr;
  const char* member = nullptr;
  std::optional<int> model; // CTF_MODEL_*.
  bool json = false;

  const char* output = nullptr;
  const char* into = nullptr;
  std::optional<bool> compress;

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
};

} // namespace ctftool
