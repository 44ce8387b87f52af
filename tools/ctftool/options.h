// The command line.
#pragma once

#include "list.h"

enum command { SHOW = 1, DUMP = 2, CHECK = 4, LINK = 8, CONVERT = 16 };

enum request { RUN, PRINT_HELP, PRINT_VERSION, BAD_USAGE };

/// In a numeric option, leaves the choice to the command.
enum { UNSET = -1 };

struct options {
  enum command command;
  struct list operands;
  const char* parent;
  const char* member;
  int model; // CTF_MODEL_*.
  bool json;

  const char* output;
  const char* into;
  int compress;

  int sharing; // CTF_LINK_SHARE_*.
  bool omits_variables;
  struct list mappings;

  int format;     // CTF_EXT_FORMAT_*.
  int byte_order; // CTF_EXT_ORDER_*.
  struct list labels;
  bool drops_labels;
  const char* uniquify;
  const char* parent_name;
  const char* parent_label;
};

/// Reports bad usage. Call options_free whatever the result.
enum request options_parse(struct options* options, int argc, char** argv);
void options_free(struct options* options);

void print_help(void);
