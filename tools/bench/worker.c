/* Runs one workload on one library and prints the result as a line of JSON. */

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "btf_side.h"
#include "library.h"
#include "support.h"
#include "workloads.h"

struct workload {
  const char* name;
  struct result (*run)(const struct options*);
  enum ability needs;
};

static const struct workload workloads[] = {
    {"open", run_open, READING},
    {"walk", run_walk, READING},
    {"lookup", run_lookup, READING},
    {"threads", run_threads, READING},
    {"aname", run_aname, READING},
    {"dump", run_dump, READING},
    {"build", run_build, BUILDING},
    {"link", run_link, LINKING},
    {"merge", run_merge, MERGING},
    {"btf-open", run_btf_open, BTF},
    {"btf-open-last", run_btf_open_last, BTF},
    {"btf-lookup", run_btf_lookup, BTF},
    {"btf-merge", run_btf_merge, BTF},
    {"btf-merge-files", run_btf_merge_files, BTF},
};

__attribute__((noreturn)) static void usage(void) {
  (void)fputs(
      "usage: bench-worker LIBRARY open|walk|lookup|aname|dump DICT\n"
      "       bench-worker LIBRARY threads DICT [--threads N]\n"
      "       bench-worker LIBRARY build [--structs N]\n"
      "       bench-worker LIBRARY link|merge LIST [--output FILE]\n"
      "       bench-worker LIBRARY btf-open BTF [--struct NAME]\n"
      "       bench-worker LIBRARY btf-open-last|btf-lookup BTF\n"
      "       bench-worker LIBRARY btf-merge|btf-merge-files LIST [--output FILE]\n"
      "DICT is a raw dict or an archive; LIST is a file with one such path a line.\n"
      "For BTF, LIST has a kernel and its modules, and --libbpf says that LIBRARY is that.\n"
      "--repeat N runs any workload N times and reports the best: use it to profile.\n",
      stderr);
  exit(2);
}

static size_t parse_count(const char* text) {
  char* end = NULL;
  errno = 0;
  const long count = strtol(text, &end, 10);
  if (errno != 0 || *end != '\0' || count <= 0) {
    fail(text, "not a positive number");
  }
  return (size_t)count;
}

static struct options parse_options(int argc, char** argv) {
  static const struct option known[] = {
      {"repeat", required_argument, NULL, 'r'},
      {"structs", required_argument, NULL, 's'},
      {"threads", required_argument, NULL, 't'},
      {"output", required_argument, NULL, 'o'},
      {"struct", required_argument, NULL, 'n'},
      {"libbpf", no_argument, NULL, 'b'},
      {NULL, 0, NULL, 0},
  };
  struct options options = {
      .repeat = 1, .structs = 50000, .threads = 2, .struct_name = "task_struct"};
  int letter = 0;
  while ((letter = getopt_long(argc, argv, "", known, NULL)) != -1) {
    switch (letter) {
    case 'r':
      options.repeat = parse_count(optarg);
      break;
    case 's':
      options.structs = parse_count(optarg);
      break;
    case 't':
      options.threads = parse_count(optarg);
      break;
    case 'o':
      options.output = optarg;
      break;
    case 'n':
      options.struct_name = optarg;
      break;
    case 'b':
      options.is_libbpf = true;
      break;
    default:
      usage();
    }
  }
  return options;
}

static const struct workload* find_workload(const char* name) {
  for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
    if (strcmp(workloads[i].name, name) == 0) {
      return &workloads[i];
    }
  }
  usage();
}

int main(int argc, char** argv) {
  struct options options = parse_options(argc, argv);
  char** operands = argv + optind;
  const int count = argc - optind;
  if (count < 2) {
    usage();
  }
  const struct workload* workload = find_workload(operands[1]);
  if (count != (workload->needs == BUILDING ? 2 : 3) ||
      (options.is_libbpf && workload->needs != BTF)) {
    usage();
  }
  options.input = operands[2];

  if (options.is_libbpf) {
    options.side = load_libbpf(operands[0]);
  } else {
    load_library(operands[0], workload->needs);
    options.side = &libctf_side;
  }
  const struct result result = workload->run(&options);
  struct rusage resources;
  getrusage(RUSAGE_SELF, &resources);
  printf("{\"seconds\": %.9f, \"peak_kib\": %ld, \"output_size\": %zu, "
         "\"checksum\": \"%" PRIu64 "\"}\n",
         result.seconds, resources.ru_maxrss, result.output_size, result.checksum);
  return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
