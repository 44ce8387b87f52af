#include "options.h"

#include "report.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void print_help(void) {
  fputs("Usage: ctftool show [OPTION]... FILE NAME...\n"
        "       ctftool dump [OPTION]... FILE\n"
        "       ctftool check [OPTION]... FILE...\n"
        "       ctftool link [OPTION]... -o OUT INPUT...\n"
        "       ctftool convert [OPTION]... -o OUT FILE\n"
        "\n"
        "  show     print types, variables and functions as C, with offsets and holes\n"
        "  dump     print everything\n"
        "  check    validate everything, and say what is wrong and where\n"
        "  link     deduplicate objects, libraries or dicts; @LIST names one a line\n"
        "  convert  rewrite one dict in another format or byte order\n"
        "\n"
        "Reading:\n"
        "  -p, --parent FILE        the parent of a child dict\n"
        "  -m, --member NAME        only this member of an archive (not for link)\n"
        "      --pointer-size 4|8   for raw dicts, which do not record it\n"
        "      --json               dump as JSON\n"
        "Writing:\n"
        "  -o, --output OUT         the file to write, or - for standard output\n"
        "      --into ELF           write a copy of ELF with the result as its CTF section\n"
        "      --compress, --no-compress\n"
        "link:\n"
        "      --share MODE         unconflicted (default) or duplicated\n"
        "      --map INPUT=CHILD    put INPUT's unshared types in CHILD; or --map @LIST\n"
        "      --no-variables       leave variables out, as ld does\n"
        "convert:\n"
        "      --format FORMAT      gnu, sun (version 2) or freebsd (version 3)\n"
        "      --byte-order ORDER   little, big or host\n"
        "      --label NAME[=ID]    label the types up to ID, or all; replaces old labels\n"
        "      --no-labels          drop the labels\n"
        "      --uniquify FILE      write a child of FILE, without the types that FILE has\n"
        "      --parent-name NAME, --parent-label LABEL\n"
        "                           what a child records about its parent\n"
        "\n"
        "  -h, --help               print this text\n"
        "  -V, --version            print the version\n"
        "\n"
        "Exit status: 0 for success, 1 for failure, 2 for a wrong command line.\n"
        "To shrink a program's CTF: ctftool link --into prog -o prog.new prog\n",
        stdout);
}

enum {
  POINTER_SIZE = 256,
  JSON,
  INTO,
  COMPRESS,
  NO_COMPRESS,
  SHARE,
  MAP,
  NO_VARIABLES,
  FORMAT,
  BYTE_ORDER_OPTION,
  LABEL,
  NO_LABELS,
  UNIQUIFY,
  PARENT_NAME,
  PARENT_LABEL,
};

enum { ANY_COMMAND = SHOW | DUMP | CHECK | LINK | CONVERT };

static const struct known_option {
  const char* name;
  int has_argument;
  int key;
  unsigned commands;
} known_options[] = {
    {"help", no_argument, 'h', ANY_COMMAND},
    {"version", no_argument, 'V', ANY_COMMAND},
    {"parent", required_argument, 'p', ANY_COMMAND},
    {"member", required_argument, 'm', ANY_COMMAND & ~LINK},
    {"pointer-size", required_argument, POINTER_SIZE, ANY_COMMAND},
    {"json", no_argument, JSON, DUMP},
    {"output", required_argument, 'o', LINK | CONVERT},
    {"into", required_argument, INTO, LINK | CONVERT},
    {"compress", no_argument, COMPRESS, LINK | CONVERT},
    {"no-compress", no_argument, NO_COMPRESS, LINK | CONVERT},
    {"share", required_argument, SHARE, LINK},
    {"map", required_argument, MAP, LINK},
    {"no-variables", no_argument, NO_VARIABLES, LINK},
    {"format", required_argument, FORMAT, CONVERT},
    {"byte-order", required_argument, BYTE_ORDER_OPTION, CONVERT},
    {"label", required_argument, LABEL, CONVERT},
    {"no-labels", no_argument, NO_LABELS, CONVERT},
    {"uniquify", required_argument, UNIQUIFY, CONVERT},
    {"parent-name", required_argument, PARENT_NAME, CONVERT},
    {"parent-label", required_argument, PARENT_LABEL, CONVERT},
};
enum { OPTION_COUNT = sizeof known_options / sizeof *known_options };

struct choice {
  const char* word;
  int value;
};

static const struct choice commands[] = {{"show", SHOW}, {"dump", DUMP},       {"check", CHECK},
                                         {"link", LINK}, {"convert", CONVERT}, {0}};
static const struct choice models[] = {{"4", CTF_MODEL_ILP32}, {"8", CTF_MODEL_LP64}, {0}};
static const struct choice sharing_modes[] = {
    {"unconflicted", CTF_LINK_SHARE_UNCONFLICTED}, {"duplicated", CTF_LINK_SHARE_DUPLICATED}, {0}};
static const struct choice formats[] = {{"gnu", CTF_EXT_FORMAT_GNU_V3},
                                        {"sun", CTF_EXT_FORMAT_SUN_V2},
                                        {"freebsd", CTF_EXT_FORMAT_FREEBSD_V3},
                                        {0}};
static const struct choice orders[] = {{"little", CTF_EXT_ORDER_LITTLE},
                                       {"big", CTF_EXT_ORDER_BIG},
                                       {"host", CTF_EXT_ORDER_HOST},
                                       {0}};

static bool choose(const char* what, const struct choice* choices, const char* word, int* value) {
  char words[80] = "";
  for (const struct choice* choice = choices; choice->word; ++choice) {
    if (strcmp(choice->word, word) == 0) {
      *value = choice->value;
      return true;
    }
    const size_t used = strlen(words);
    snprintf(words + used, sizeof words - used, "%s%s", used ? ", " : "", choice->word);
  }
  return FAIL(NULL, "unknown %s '%s'; choose from %s", what, word, words);
}

static bool apply(struct options* options, int key, const char* value) {
  switch (key) {
  case POINTER_SIZE:
    return choose("pointer size", models, value, &options->model);
  case SHARE:
    return choose("sharing mode", sharing_modes, value, &options->sharing);
  case FORMAT:
    return choose("format", formats, value, &options->format);
  case BYTE_ORDER_OPTION:
    return choose("byte order", orders, value, &options->byte_order);
  case 'p':
    options->parent = value;
    break;
  case 'm':
    options->member = value;
    break;
  case 'o':
    options->output = value;
    break;
  case JSON:
    options->json = true;
    break;
  case INTO:
    options->into = value;
    break;
  case COMPRESS:
  case NO_COMPRESS:
    options->compress = key == COMPRESS;
    break;
  case MAP:
    list_add(&options->mappings, value);
    break;
  case NO_VARIABLES:
    options->omits_variables = true;
    break;
  case LABEL:
    list_add(&options->labels, value);
    break;
  case NO_LABELS:
    options->drops_labels = true;
    break;
  case UNIQUIFY:
    options->uniquify = value;
    break;
  case PARENT_NAME:
    options->parent_name = value;
    break;
  case PARENT_LABEL:
    options->parent_label = value;
    break;
  default:
    break;
  }
  return true;
}

static bool is_complete(const struct options* options, const char* name) {
  const enum command command = options->command;
  const size_t count = options->operands.count;
  if (count == 0)
    return FAIL(NULL, "%s needs a file", name);
  if (command == SHOW && count == 1)
    return FAIL(NULL, "show needs a name after the file");
  if (command & (DUMP | CONVERT) && count > 1)
    return FAIL(NULL, "%s takes one file, but '%s' follows it", name, options->operands.items[1]);
  if (command & (LINK | CONVERT) && !(options->output && *options->output))
    return FAIL(NULL, "%s needs -o OUT", name);
  if (options->drops_labels && options->labels.count > 0)
    return FAIL(NULL, "--label and --no-labels contradict each other");
  if (options->uniquify && options->parent)
    return FAIL(NULL, "--uniquify makes a child and --parent reads one; give only one of them");
  return true;
}

static bool take_operands(struct options* options, char** words, const bool* is_given) {
  int command;
  if (!*words)
    return FAIL(NULL, "no command given");
  if (!choose("command", commands, *words, &command))
    return false;
  options->command = command;
  for (size_t at = 0; at < OPTION_COUNT; ++at)
    if (is_given[at] && !(known_options[at].commands & options->command))
      return FAIL(NULL, "%s does not take --%s", *words, known_options[at].name);
  for (char** word = words + 1; *word; ++word)
    list_add(&options->operands, *word);
  return is_complete(options, *words);
}

enum request options_parse(struct options* options, int argc, char** argv) {
  *options =
      (struct options){.model = UNSET, .compress = UNSET, .format = UNSET, .byte_order = UNSET};
  struct option table[OPTION_COUNT + 1] = {0};
  for (size_t at = 0; at < OPTION_COUNT; ++at) {
    const struct known_option* known = &known_options[at];
    table[at] = (struct option){known->name, known->has_argument, NULL, known->key};
  }

  bool is_given[OPTION_COUNT] = {0};
  bool ok = true;
  for (int key; ok && (key = getopt_long(argc, argv, ":hVp:m:o:", table, NULL)) != -1;) {
    if (key == 'h' || key == 'V')
      return key == 'h' ? PRINT_HELP : PRINT_VERSION;
    if (key == ':')
      ok = FAIL(NULL, "%s needs a value", argv[optind - 1]);
    else if (key == '?' && optopt != 0 && strncmp(argv[optind - 1], "--", 2) != 0)
      ok = FAIL(NULL, "unknown option -%c", optopt);
    else if (key == '?')
      ok = FAIL(NULL, "unknown option %s", argv[optind - 1]);
    else
      ok = apply(options, key, optarg);
    for (size_t at = 0; at < OPTION_COUNT; ++at)
      is_given[at] |= known_options[at].key == key;
  }
  return ok && take_operands(options, argv + optind, is_given) ? RUN : BAD_USAGE;
}

void options_free(struct options* options) {
  list_free(&options->operands);
  list_free(&options->mappings);
  list_free(&options->labels);
}
