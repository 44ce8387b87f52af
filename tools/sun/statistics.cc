#include "listing.h"

#include <algorithm>
#include <array>

namespace tools {
namespace {

struct Tally {
  uint64_t count = 0;
  uint64_t total = 0;
  uint64_t most = 0;

  void add(uint64_t amount) {
    ++count;
    total += amount;
    most = std::max(most, amount);
  }
};

void print_figure(const std::string& caption, uint64_t value) {
  print_line("  %-36s= %" PRIu64, caption.c_str(), value);
}

void print_average(const std::string& caption, const Tally& tally) {
  // Sun's tools work in single precision, which shows in the last digit of a large average.
  if (tally.count != 0)
    print_line("  %-36s= %.2f", caption.c_str(),
               static_cast<float>(tally.total) / static_cast<float>(tally.count));
}

struct KindFigures {
  /// Of members or enumerators.
  Tally items;
  Tally sizes;
};

void print_containers(const std::string& kind, const KindFigures& figures) {
  putchar('\n');
  print_figure("total number of " + kind + " members", figures.items.total);
  print_figure("maximum number of " + kind + " members", figures.items.most);
  print_figure("total size of all " + kind + 's', figures.sizes.total);
  print_figure("maximum size of a " + kind, figures.sizes.most);
  print_average("average number of " + kind + " members", figures.items);
  print_average("average size of a " + kind, figures.sizes);
}

void print_symbol_figures(const Contents& contents, DumpStyle style) {
  print_figure("total number of data objects", contents.objects().size());
  Tally arguments;
  for (const FunctionEntry& function : contents.functions())
    arguments.add(function.signature.arguments.size() +
                  (style == DumpStyle::classic && function.signature.is_variadic));
  putchar('\n');
  print_figure("total number of functions", arguments.count);
  print_figure("total number of function arguments", arguments.total);
  print_figure("maximum argument list length", arguments.most);
  print_average("average argument list length", arguments);
}

void print_type_figures(const Contents& contents) {
  constexpr std::pair<int, const char*> captions[] = {{CTF_K_INTEGER, "integers"},
                                                      {CTF_K_FLOAT, "floats"},
                                                      {CTF_K_POINTER, "pointers"},
                                                      {CTF_K_ARRAY, "arrays"},
                                                      {CTF_K_FUNCTION, "func types"},
                                                      {CTF_K_STRUCT, "structs"},
                                                      {CTF_K_UNION, "unions"},
                                                      {CTF_K_ENUM, "enums"},
                                                      {CTF_K_FORWARD, "forward tags"},
                                                      {CTF_K_TYPEDEF, "typedefs"},
                                                      {CTF_K_VOLATILE, "volatile types"},
                                                      {CTF_K_CONST, "const types"},
                                                      {CTF_K_RESTRICT, "restrict types"},
                                                      {CTF_K_UNKNOWN, "unknowns (holes)"}};
  std::array<KindFigures, CTF_K_MAX + 1> kinds{};
  const std::vector<ListedType> types = contents.types();
  for (const ListedType& type : types) {
    const int kind = contents.kind_of(type.id);
    const bool is_container = kind == CTF_K_STRUCT || kind == CTF_K_UNION;
    kinds[kind].items.add(is_container
                              ? contents.checked(ctf_member_count(contents.dict(), type.id))
                          : kind == CTF_K_ENUM ? contents.enumerators(type.id).size()
                                               : 0);
    if (is_container)
      kinds[kind].sizes.add(contents.checked(ctf_type_size(contents.dict(), type.id)));
  }

  putchar('\n');
  print_figure("total number of types", types.size());
  for (const auto& [kind, caption] : captions)
    print_figure(std::string("total number of ") + caption, kinds[kind].items.count);
  print_containers("struct", kinds[CTF_K_STRUCT]);
  print_containers("union", kinds[CTF_K_UNION]);
  const Tally& enumerators = kinds[CTF_K_ENUM].items;
  putchar('\n');
  print_figure("total number of enum members", enumerators.total);
  print_figure("maximum number of enum members", enumerators.most);
  print_average("average number of enum members", enumerators);
}

void print_string_figures(const Contents& contents, DumpStyle style) {
  Tally bytes;
  contents.for_each_string([&](size_t, std::string_view text) { bytes.add(text.size() + 1); });
  putchar('\n');
  print_figure(style == DumpStyle::illumos ? "total number of strings"
                                           : "total number of unique strings",
               bytes.count);
  print_figure("bytes of string data", bytes.total);
  print_figure("maximum string length", bytes.most);
  print_average("average string length", bytes);
}

} // namespace

void print_statistics(const Contents& contents, DumpStyle style) {
  print_symbol_figures(contents, style);
  print_type_figures(contents);
  print_string_figures(contents, style);
  putchar('\n');
}

} // namespace tools
