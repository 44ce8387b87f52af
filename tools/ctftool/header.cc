// ctftool header: C that compiles to the file's layouts.
#include "commands.h"
#include "json.h"
#include "render.h"
#include "selection.h"

namespace tools {

bool run_header(const Options& options) {
  Selection selection(names_in(options.operands_from(1)), options.exported);
  Parents parents(options);
  const Input input(options.operands.front().c_str(), options, parents);
  input.require_complete();
  input.warn_of_unknown_compiler();
  const InputDict& first = input.dicts().front();
  std::vector<ctf_dict_t*> dicts = input.handles();
  // A module's header stands alone, but its base's exports are not its own.
  if (ctf_dict_t* parent = ctf_parent_dict(first.get()); parent && !options.exported)
    dicts.push_back(parent);
  selection.set_dicts(dicts);
  if (options.exported)
    selection.read_symbols(std::span(options.operands).first(1));

  ctf_ext_source_options_t source = source_options(options);
  if (options.is_for_bpf.value_or(is_btf(first.get()) && !first.is_from_dwarf))
    source.flags |= CTF_EXT_SOURCE_BPF;
  int code = 0;
  const Malloced<char> text(ctf_ext_header(selection.get(), &source, &code));
  if (!text && code == ECTF_NOTYPE)
    selection.fail_for_missing(input.path(), dicts);
  if (!text)
    fail_in_library(input.path(), first.get(), code);
  report_queued(input.path(), nullptr);
  if (options.json)
    JsonObject::write_line([&](JsonObject& out) {
      out.text("file", input.path());
      out.text("c", text.get());
    });
  else
    fputs(text.get(), stdout);
  return true;
}

} // namespace tools
