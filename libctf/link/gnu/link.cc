// For LIBCTF_COMPAT=gnu. GNU stops at the classes, and never asks which definition of a tag a type
// cites. Classes that compete for a name are conflicted, as is all that cites them by content, and
// go to a child for each input that has them. The parent makes do with a forward:
//
//   a.c: struct s { int x; };  struct s *p;      parent:  int, long, struct s (forward), struct s *
//   b.c: struct s { long y; }; struct s *q;      a.c:     struct s { int x; }
//                                                b.c:     struct s { long y; }
//
// The result is GNU's, ID for ID, and depends on neither hashes nor threads.
#include "link/gnu/emit.h"

namespace ctf {

Link::Link(std::span<const LinkInput> given, const LinkOptions& options, Dict& output)
    : given(given), options(options), output(output),
      all({given.begin(), given.end()},
          {.follows_gnu = true, .reads_variables = !options.omit_variables}) {
  classes.reserve(all.classes.size());
  for (const TypeClass& type : std::exchange(all.classes, {}))
    classes.push_back({type});
}

LinkOutputs link_like_gnu(std::span<const LinkInput> inputs, const LinkOptions& options,
                          Dict& output) {
  Link link(inputs, options, output);
  find_conflicts(link);
  order_occurrences(link);
  Plan plan(link);
  plan.place_types();
  place_bindings(link.all, options, output, plan);
  Outputs outputs = emit(link, plan);
  apply_gnu_sizes(link, plan, outputs);

  LinkOutputs linked{{link.inputs, link.all.release_names()},
                     {link.inputs.size() == 1 ? link.inputs[0].cu_name : nullptr,
                      std::move(outputs.parent.extension)}};
  for (size_t at = 0; at < plan.children.size(); ++at)
    linked.children.push_back(
        {plan.children[at].cu_name, std::move(outputs.children[at].extension)});
  return linked;
}

} // namespace ctf
